//! What the kernel moves in one step: a single node, or the part of a block that shares a community.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16, u32x16};

use super::couplings::{Couplings, Entry, Ties};
use super::squares::Portion;
use super::vector::{HALVES, Lanes, both};

/// One community for each lane.
pub(super) type Communities<S> = [u32x16<S>; HALVES];
/// A yes or no for each lane.
pub(super) type Flags<S> = [mask32x16<S>; HALVES];

/// A volume for each lane, and the loss for each unit of that kind of volume in the same community.
pub(super) type Load<S> = ([u32x16<S>; HALVES], [f32x16<S>; HALVES]);

/// Stands for the far end of a link that is not the unit's in some lane.
pub(super) const NOWHERE: u32 = u32::MAX;

/// Nodes that leave one community for another together. `from` is always that of the anchor.
pub(super) trait Unit {
    type Link: Copy;

    /// A node that always belongs to it.
    fn anchor(&self) -> usize;

    /// Its positive links, and its negative ones.
    fn ties(&self) -> [Ties<'_, Self::Link>; 2];

    /// The link's share of the strength.
    fn share(link: Self::Link) -> i32;

    /// The community at the link's far end, or [`NOWHERE`].
    fn far_end<S: Simd>(
        simd: S,
        labels: &[Lanes<u32>],
        link: Self::Link,
        from: Communities<S>,
    ) -> Communities<S>;

    /// Its load in the first square of the null term.
    fn load<S: Simd>(&self, simd: S, labels: &[Lanes<u32>], from: Communities<S>) -> Load<S>;

    /// What its nodes may have in each further square.
    fn portions(&self) -> impl Iterator<Item = &[Portion]>;

    /// Its load in the square of these `portions`, while it is in the community `home`.
    fn load_of<S: Simd>(
        simd: S,
        labels: &[Lanes<u32>],
        portions: &[Portion],
        home: Communities<S>,
    ) -> Load<S>;

    /// The volume above which it is more than a node or two.
    fn group_volume(&self) -> u32;

    /// Moves it in the lanes that have `accepted` that, if it can, and says where it did.
    fn relabel<S: Simd>(
        &self,
        simd: S,
        labels: &mut [Lanes<u32>],
        ends: [Communities<S>; 2],
        accepted: Flags<S>,
    ) -> Flags<S>;

    /// The share of these `links` that goes to the community `to`.
    #[inline(always)]
    fn links_to<S: Simd>(
        simd: S,
        labels: &[Lanes<u32>],
        links: &[Self::Link],
        [from, to]: [Communities<S>; 2],
    ) -> [i32x16<S>; HALVES] {
        let mut sum = [i32x16::splat(simd, 0); HALVES];
        for &link in links {
            let (ends, share) = (Self::far_end(simd, labels, link, from), Self::share(link));
            sum = both!(|half| ends[half].simd_eq(to[half]).select(sum[half] + share, sum[half]));
        }
        sum
    }
}

pub(super) struct Single<'a> {
    pub(super) couplings: &'a Couplings,
    pub(super) node: usize,
}

impl Unit for Single<'_> {
    type Link = Entry;

    #[inline(always)]
    fn anchor(&self) -> usize {
        self.node
    }

    #[inline(always)]
    fn ties(&self) -> [Ties<'_, Entry>; 2] {
        self.couplings.ties(self.node)
    }

    #[inline(always)]
    fn share(link: Entry) -> i32 {
        link.share
    }

    #[inline(always)]
    fn far_end<S: Simd>(
        simd: S,
        labels: &[Lanes<u32>],
        link: Entry,
        _: Communities<S>,
    ) -> Communities<S> {
        let row = &labels[link.neighbour as usize];
        both!(|half| row.load(simd, half))
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, _: &[Lanes<u32>], _: Communities<S>) -> Load<S> {
        let node = &self.couplings.nodes[self.node];
        ([u32x16::splat(simd, node.volume); HALVES], [f32x16::splat(simd, node.pull); HALVES])
    }

    #[inline(always)]
    fn portions(&self) -> impl Iterator<Item = &[Portion]> {
        self.couplings.squares.of(self.node).iter().map(std::slice::from_ref)
    }

    #[inline(always)]
    fn load_of<S: Simd>(simd: S, _: &[Lanes<u32>], own: &[Portion], _: Communities<S>) -> Load<S> {
        ([u32x16::splat(simd, own[0].amount); HALVES], [f32x16::splat(simd, own[0].pull); HALVES])
    }

    #[inline(always)]
    fn group_volume(&self) -> u32 {
        u32::MAX
    }

    #[inline(always)]
    fn relabel<S: Simd>(
        &self,
        _: S,
        labels: &mut [Lanes<u32>],
        [from, to]: [Communities<S>; 2],
        accepted: Flags<S>,
    ) -> Flags<S> {
        let row = &mut labels[self.node];
        both!(|half| row.store(half, accepted[half].select(to[half], from[half])));
        accepted
    }
}

/// A link from a block to a node outside it.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub(super) member: u32,
    pub(super) entry: Entry,
}

/// The members of a block that are in the anchor's community.
///
/// It may not join a community that holds other members. So it is the same set after the move, and
/// its links to the other members count for nothing before and after.
pub(super) struct Cluster<'a> {
    pub(super) couplings: &'a Couplings,
    pub(super) anchor: usize,
    pub(super) members: &'a [u32],
    pub(super) exits: [Ties<'a, Exit>; 2],
    /// Sorted by square.
    pub(super) portions: &'a [Portion],
}

impl Unit for Cluster<'_> {
    type Link = Exit;

    #[inline(always)]
    fn anchor(&self) -> usize {
        self.anchor
    }

    #[inline(always)]
    fn ties(&self) -> [Ties<'_, Exit>; 2] {
        self.exits
    }

    #[inline(always)]
    fn share(link: Exit) -> i32 {
        link.entry.share
    }

    #[inline(always)]
    fn far_end<S: Simd>(
        simd: S,
        labels: &[Lanes<u32>],
        link: Exit,
        from: Communities<S>,
    ) -> Communities<S> {
        let (near, far) = (&labels[link.member as usize], &labels[link.entry.neighbour as usize]);
        both!(|half| {
            let is_own = near.load(simd, half).simd_eq(from[half]);
            is_own.select(far.load(simd, half), u32x16::splat(simd, NOWHERE))
        })
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, labels: &[Lanes<u32>], from: Communities<S>) -> Load<S> {
        let entry = |&member: &u32| {
            let node = &self.couplings.nodes[member as usize];
            (member, node.volume, node.pull)
        };
        load_in(simd, labels, self.members.iter().map(entry), from)
    }

    #[inline(always)]
    fn portions(&self) -> impl Iterator<Item = &[Portion]> {
        self.portions.chunk_by(|a, b| a.square == b.square)
    }

    #[inline(always)]
    fn load_of<S: Simd>(
        simd: S,
        labels: &[Lanes<u32>],
        portions: &[Portion],
        home: Communities<S>,
    ) -> Load<S> {
        load_in(simd, labels, portions.iter().map(|it| (it.node, it.amount, it.pull)), home)
    }

    #[inline(always)]
    fn group_volume(&self) -> u32 {
        self.couplings.nodes[self.anchor].volume.saturating_mul(2)
    }

    #[inline(always)]
    fn relabel<S: Simd>(
        &self,
        simd: S,
        labels: &mut [Lanes<u32>],
        [from, to]: [Communities<S>; 2],
        mut accepted: Flags<S>,
    ) -> Flags<S> {
        if !(accepted[0] | accepted[1]).any_true() {
            return accepted;
        }
        for &member in self.members {
            let row = &labels[member as usize];
            accepted = both!(|half| accepted[half] & row.load(simd, half).simd_ne(to[half]));
        }
        for &member in self.members {
            let row = &mut labels[member as usize];
            both!(|half| {
                let own = row.load(simd, half);
                row.store(half, (accepted[half] & own.simd_eq(from[half])).select(to[half], own));
            });
        }
        accepted
    }
}

/// The sums over those (node, volume, pull) whose node is in the community `home`.
#[inline(always)]
fn load_in<S: Simd>(
    simd: S,
    labels: &[Lanes<u32>],
    entries: impl Iterator<Item = (u32, u32, f32)>,
    home: Communities<S>,
) -> Load<S> {
    let mut volumes = [u32x16::splat(simd, 0); HALVES];
    let mut pulls = [f32x16::splat(simd, 0.0); HALVES];
    for (node, volume, pull) in entries {
        let row = &labels[node as usize];
        both!(|half| {
            let is_own = row.load(simd, half).simd_eq(home[half]);
            volumes[half] = is_own.select(volumes[half] + volume, volumes[half]);
            pulls[half] = is_own.select(pulls[half] + pull, pulls[half]);
        });
    }
    (volumes, pulls)
}
