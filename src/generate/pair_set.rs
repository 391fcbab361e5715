//! A set of pairs of nodes that can fetch its memory ahead of time.
//!
//! A swap of edges touches four unrelated places, and in a large graph waiting for them is nearly
//! all of its cost. The standard sets cannot be told what will be needed next.

use prefetch_index::prefetch_index;

/// Two distinct nodes.
pub(crate) type Pair = (u32, u32);

/// The same pair, with the lower node first.
#[inline]
pub(super) fn ordered((i, j): Pair) -> Pair {
    (i.min(j), i.max(j))
}

/// No pair has the same node twice.
const EMPTY: Pair = (0, 0);
/// Slots for each pair. Searches are short in a table this empty.
const ROOM: usize = 3;

/// A table with linear probing, to which the order within a pair means nothing. It
/// never holds more pairs than it started with.
pub(crate) struct PairSet {
    slots: Vec<Pair>,
}

impl PairSet {
    pub(crate) fn new(pairs: impl ExactSizeIterator<Item = Pair>) -> Self {
        let mut set = Self { slots: vec![EMPTY; ROOM * pairs.len() + 1] };
        for pair in pairs.map(ordered) {
            let slot = set.find(pair);
            set.slots[slot] = pair;
        }
        set
    }

    #[inline]
    pub(crate) fn prefetch(&self, pair: Pair) {
        prefetch_index(&self.slots, self.home(ordered(pair)));
    }

    /// Whether a new edge may join this pair: it is no loop, and not in the set.
    #[inline]
    pub(crate) fn admits(&self, pair: Pair) -> bool {
        pair.0 != pair.1 && self.slots[self.find(ordered(pair))] == EMPTY
    }

    /// Replaces a pair that is in the set by one that it admits.
    #[inline]
    pub(crate) fn replace(&mut self, old: Pair, new: Pair) {
        let (mut hole, new) = (self.find(ordered(old)), ordered(new));
        // Pairs that were pushed past the hole move back, so that searches still reach them.
        let mut slot = self.next(hole);
        while self.slots[slot] != EMPTY {
            let home = self.home(self.slots[slot]);
            if slot.wrapping_sub(home) >= slot.wrapping_sub(hole) {
                self.slots[hole] = self.slots[slot];
                hole = slot;
            }
            slot = self.next(slot);
        }
        self.slots[hole] = EMPTY;
        let slot = self.find(new);
        self.slots[slot] = new;
    }

    /// The slot that holds a pair, or the empty one where it would go.
    #[inline]
    fn find(&self, pair: Pair) -> usize {
        let mut slot = self.home(pair);
        while self.slots[slot] != EMPTY && self.slots[slot] != pair {
            slot = self.next(slot);
        }
        slot
    }

    #[inline]
    fn home(&self, (i, j): Pair) -> usize {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let mixed = (u64::from(i) << 32 | u64::from(j)).wrapping_mul(ODD);
        let mixed = (mixed ^ mixed >> 32).wrapping_mul(ODD);
        ((u128::from(mixed) * self.slots.len() as u128) >> 64) as usize
    }

    #[inline]
    fn next(&self, slot: usize) -> usize {
        if slot + 1 == self.slots.len() { 0 } else { slot + 1 }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random::stream;

    #[test]
    fn it_agrees_with_a_list() {
        let random = &mut stream(1, 0);
        for count in [1, 2, 5, 20] {
            let mut list: Vec<Pair> = (1..=count).map(|node| (0, node)).collect();
            let mut set = PairSet::new(list.iter().copied());
            for _ in 0..20_000 {
                let [i, j] = [0; 2].map(|_| random.random_range(0..=count + 2));
                let (pair, place) = ((i.min(j), i.max(j)), random.random_range(0..list.len()));
                assert_eq!(set.admits(pair), i != j && !list.contains(&pair));
                if set.admits(pair) {
                    set.replace(std::mem::replace(&mut list[place], pair), pair);
                }
            }
        }
    }
}
