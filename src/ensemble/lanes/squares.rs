//! The further squares of a null term of higher rank, and the communities' volumes in them.
//!
//! A table of volumes has a row for each label. With many squares, as in a network of many layers,
//! a pack keeps tables for only some, and fills one from its labels when it comes to need it.

use super::gather::Table;
use super::vector::{LANES, Lanes};

/// A pack has room for so many tables, or for so many divided by the nodes if that is more.
const TABLES: usize = 16;
const TABLES_BY_NODES: usize = 1 << 16;

/// A node's entry in one square.
#[derive(Clone, Copy)]
pub(super) struct Portion {
    pub(super) square: u32,
    pub(super) node: u32,
    /// It may be negative. Sums of amounts wrap around, and are read as signed numbers.
    pub(super) amount: u32,
    /// The loss for each unit of the square's volume in the node's community.
    pub(super) pull: f32,
}

/// All portions, by square and by node.
pub(crate) struct Squares {
    by_square: Vec<Vec<Portion>>,
    by_node: Vec<Portion>,
    /// Where each node's portions start, and the end. Empty if there are none.
    starts: Vec<usize>,
    /// The most tables that a pack keeps.
    pub(crate) room: usize,
    /// The most squares that one node has a part in.
    widest: usize,
}

impl Squares {
    /// From `portions` that are sorted by square.
    pub(super) fn new(portions: Vec<Portion>, nodes: usize) -> Self {
        let by_square = portions.chunk_by(|a, b| a.square == b.square).map(Vec::from).collect();
        let mut by_node = portions;
        by_node.sort_by_key(|portion| portion.node);
        let start = |node| by_node.partition_point(|portion| (portion.node as usize) < node);
        let starts: Vec<usize> = (0..=nodes).filter(|_| !by_node.is_empty()).map(start).collect();
        let widest = starts.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap_or(0);
        let room = TABLES.max(TABLES_BY_NODES / nodes).max(widest);
        Self { by_square, by_node, starts, room, widest }
    }

    /// Whether a pack has the tables of all squares at all times.
    pub(crate) fn all_fit(&self) -> bool {
        self.by_square.len() <= self.room
    }

    /// The tables that a pass over single nodes should use. The fewer, the more stay in the cache.
    pub(super) fn room_for_nodes(&self) -> usize {
        self.widest.min(self.room)
    }

    #[inline(always)]
    pub(super) fn of(&self, node: usize) -> &[Portion] {
        match self.starts.get(node..node + 2) {
            Some(&[start, end]) => &self.by_node[start..end],
            _ => &[],
        }
    }
}

/// A pack's tables of volumes. Each that it has is up to date.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Ledger {
    pages: Vec<Page>,
    /// By square: its page, if it has one.
    places: Vec<Option<u32>>,
    /// So many of the pages may be given to other squares.
    pub(super) room: usize,
    clock: u64,
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Page {
    square: u32,
    last_use: u64,
    #[cfg_attr(feature = "serde", serde(with = "crate::store::words"))]
    volumes: Table,
}

impl Ledger {
    /// The tables for these `labels`, which are below `rows`.
    pub(super) fn new(squares: &Squares, labels: &[Lanes<u32>], rows: usize) -> Self {
        let mut ledger = Self { places: vec![None; squares.by_square.len()], ..Self::default() };
        for (square, portions) in (0..).zip(&squares.by_square).take(squares.room) {
            let mut volumes = vec![[0; LANES]; rows];
            fill(&mut volumes, portions, labels);
            ledger.pages.push(Page { square, last_use: 0, volumes });
            ledger.places[square as usize] = Some(square);
        }
        ledger
    }

    pub(super) fn grow(&mut self, rows: usize) {
        self.pages.iter_mut().for_each(|page| page.volumes.resize(rows, [0; LANES]));
    }

    /// The square's table, if it is at hand.
    #[inline(always)]
    pub(super) fn get(&self, square: u32) -> Option<&Table> {
        Some(&self.pages[self.places[square as usize]? as usize].volumes)
    }

    #[inline(always)]
    pub(super) fn get_mut(&mut self, square: u32) -> Option<&mut Table> {
        Some(&mut self.pages[self.places[square as usize]? as usize].volumes)
    }

    /// The square's table, which may have to take the place of the one that has waited longest.
    #[inline(always)]
    pub(super) fn fetch(&mut self, square: u32, all: &Squares, labels: &[Lanes<u32>]) -> &Table {
        let place = self.places[square as usize].unwrap_or_else(|| self.turn(square, all, labels));
        self.clock += 1;
        let page = &mut self.pages[place as usize];
        page.last_use = self.clock;
        &page.volumes
    }

    #[cold]
    fn turn(&mut self, square: u32, all: &Squares, labels: &[Lanes<u32>]) -> u32 {
        let place = (0..self.room).min_by_key(|&place| self.pages[place].last_use).unwrap_or(0);
        let page = &mut self.pages[place];
        let old = &all.by_square[page.square as usize];
        if page.volumes.len() <= 8 * old.len() {
            page.volumes.fill([0; LANES]);
        } else {
            for row in old.iter().map(|portion| &labels[portion.node as usize]) {
                (0..LANES).for_each(|lane| page.volumes[row[lane] as usize][lane] = 0);
            }
        }
        fill(&mut page.volumes, &all.by_square[square as usize], labels);
        self.places[std::mem::replace(&mut page.square, square) as usize] = None;
        *self.places[square as usize].insert(place as u32)
    }
}

fn fill(volumes: &mut [[u32; LANES]], portions: &[Portion], labels: &[Lanes<u32>]) {
    for portion in portions {
        let row = &labels[portion.node as usize];
        for lane in 0..LANES {
            let volume = &mut volumes[row[lane] as usize][lane];
            *volume = volume.wrapping_add(portion.amount);
        }
    }
}
