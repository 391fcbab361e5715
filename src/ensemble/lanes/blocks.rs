//! Fixed sets of nodes that the lanes move in one piece.

use std::ops::Range;

use super::couplings::{Couplings, shares};
use super::unit::{Cluster, Exit};
use crate::graph::Links;

struct Block {
    members: Range<u32>,
    exits: Range<u32>,
    strength: f32,
}

/// Sets of nodes with the links that leave them. They may overlap.
#[derive(Default)]
pub(crate) struct Blocks {
    blocks: Vec<Block>,
    members: Vec<u32>,
    exits: Vec<Exit>,
}

impl Blocks {
    pub(crate) fn new<'a>(
        links: &Links,
        couplings: &Couplings,
        sets: impl IntoIterator<Item = &'a [u32]>,
    ) -> Self {
        let (mut all, mut is_inside) = (Self::default(), vec![false; links.node_count()]);
        let (mut inner_ends, mut leaving) = (Vec::new(), Vec::new());
        for set in sets {
            set.iter().for_each(|&member| is_inside[member as usize] = true);
            for &member in set {
                leaving.extend(links.row(member as usize).filter(|&(end, _)| !is_inside[end]));
                inner_ends.resize(leaving.len(), member);
            }
            set.iter().for_each(|&member| is_inside[member as usize] = false);

            let weight: f64 = leaving.iter().map(|link| link.1).sum();
            let (members, exits) = (all.members.len() as u32, all.exits.len() as u32);
            let ends = inner_ends.drain(..).zip(shares(leaving.drain(..), weight));
            all.exits.extend(ends.map(|(member, entry)| Exit { member, entry }));
            all.members.extend(set);
            all.blocks.push(Block {
                members: members..all.members.len() as u32,
                exits: exits..all.exits.len() as u32,
                strength: couplings.gain_of(weight),
            });
        }
        all
    }

    pub(super) fn len(&self) -> usize {
        self.blocks.len()
    }

    /// The work of moving each block once in one pack.
    pub(crate) fn work(&self, links: &Links) -> f64 {
        super::work::work(links, self.blocks.len(), 2 * self.exits.len() + 2 * self.members.len())
    }

    /// The cluster of a block whose anchor is chosen by 32 random bits.
    #[inline(always)]
    pub(super) fn cluster<'a>(
        &'a self,
        couplings: &'a Couplings,
        index: usize,
        bits: u32,
    ) -> Cluster<'a> {
        let Block { members, exits, strength } = &self.blocks[index];
        let members = &self.members[members.start as usize..members.end as usize];
        Cluster {
            couplings,
            anchor: members[((u64::from(bits) * members.len() as u64) >> 32) as usize] as usize,
            members,
            exits: &self.exits[exits.start as usize..exits.end as usize],
            strength: *strength,
        }
    }
}
