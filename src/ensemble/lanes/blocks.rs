//! Fixed sets of nodes that the lanes move in one piece.

use std::ops::Range;

use super::couplings::{Couplings, Entry, Row};
use super::squares::Portion;
use super::unit::{Cluster, Exit};
use crate::graph::Links;

struct Block {
    members: Range<u32>,
    exits: Row,
    portions: Range<u32>,
}

/// Sets of nodes with the links that leave them. They may overlap.
#[derive(Default)]
pub(crate) struct Blocks {
    blocks: Vec<Block>,
    members: Vec<u32>,
    exits: Vec<Exit>,
    portions: Vec<Portion>,
}

impl Blocks {
    pub(crate) fn new<'a>(
        links: &Links,
        couplings: &Couplings,
        sets: impl IntoIterator<Item = &'a [u32]>,
    ) -> Self {
        let (mut all, mut is_inside) = (Self::default(), vec![false; links.node_count()]);
        let mut leaving = Vec::new();
        for set in sets {
            set.iter().for_each(|&member| is_inside[member as usize] = true);
            leaving.clear();
            for &member in set {
                let exits = links.row(member as usize).filter(|&(end, _)| !is_inside[end]);
                leaving.extend(exits.map(|(end, weight)| ([member, end as u32], weight)));
            }
            set.iter().for_each(|&member| is_inside[member as usize] = false);

            let exit = |[member, neighbour]: [u32; 2], share| Exit {
                member,
                entry: Entry { neighbour, share },
            };
            let exits =
                Row::push(&mut all.exits, leaving.iter().copied(), couplings.extent(), exit);
            let (members, portions) = (all.members.len(), all.portions.len());
            all.members.extend(set);
            all.portions.extend(set.iter().flat_map(|&it| couplings.squares.of(it as usize)));
            all.portions[portions..].sort_by_key(|portion| portion.square);
            all.blocks.push(Block {
                members: members as u32..all.members.len() as u32,
                exits,
                portions: portions as u32..all.portions.len() as u32,
            });
        }
        all
    }

    pub(super) fn len(&self) -> usize {
        self.blocks.len()
    }

    /// The work of moving each block once in one pack.
    pub(crate) fn work(&self, links: &Links) -> f64 {
        let looks = self.exits.len() + self.members.len() + self.portions.len();
        super::work::work(links, self.blocks.len(), 2 * looks)
    }

    /// The cluster of a block whose anchor is chosen by 32 random bits.
    #[inline(always)]
    pub(super) fn cluster<'a>(
        &'a self,
        couplings: &'a Couplings,
        index: usize,
        bits: u32,
    ) -> Cluster<'a> {
        let Block { members, exits, portions } = &self.blocks[index];
        let members = &self.members[members.start as usize..members.end as usize];
        Cluster {
            couplings,
            anchor: members[((u64::from(bits) * members.len() as u64) >> 32) as usize] as usize,
            members,
            exits: exits.ties(&self.exits),
            portions: &self.portions[portions.start as usize..portions.end as usize],
        }
    }
}
