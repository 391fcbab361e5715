//! For each community of each draw, how many of its nodes each group has. That gives the sum of a
//! node's frequencies with every group, without the matrix F.

use rayon::prelude::*;

use super::draws::{Draw, Draws};
use super::groups::Groups;
use crate::modularity::Tally;

/// A group, and how many of its nodes are in a drawn community.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub(super) group: u32,
    pub(super) count: u32,
}

/// Where a drawn community's entries are. They can grow in place up to `room`.
#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    length: u32,
    room: u32,
}

/// The counts of one draw, none of which is zero.
pub(super) struct Sheet<'a> {
    pub(super) draw: &'a Draw,
    spans: Vec<Span>,
    entries: Vec<Entry>,
}

impl<'a> Sheet<'a> {
    fn new(groups: &Groups, draw: &'a Draw) -> Self {
        let mut spans = vec![Span::default(); draw.sizes.len()];
        let (mut tally, mut found) = (Tally::new(spans.len()), Vec::new());
        for &(group, ref nodes) in &groups.members {
            nodes.iter().for_each(|&node| tally.add(draw.labels[node as usize], 1.0));
            tally.drain(|drawn, count| {
                spans[drawn as usize].room += 1;
                found.push((drawn, Entry { group, count: count as u32 }));
            });
        }
        let mut end = 0;
        for span in &mut spans {
            span.start = end;
            end += span.room;
        }
        let mut entries = vec![Entry::default(); found.len()];
        for (drawn, entry) in found {
            let span = &mut spans[drawn as usize];
            entries[(span.start + span.length) as usize] = entry;
            span.length += 1;
        }
        Self { draw, spans, entries }
    }

    /// The groups that have nodes with `node`. The counts include the node.
    #[inline]
    pub(super) fn company(&self, node: usize) -> &[Entry] {
        self.entries_of(self.spans[self.draw.labels[node] as usize])
    }

    #[inline]
    fn entries_of(&self, span: Span) -> &[Entry] {
        &self.entries[span.start as usize..][..span.length as usize]
    }

    fn transfer(&mut self, node: usize, from: u32, to: u32) {
        let span = &mut self.spans[self.draw.labels[node] as usize];
        let own = &mut self.entries[span.start as usize..][..span.length as usize];
        let left = own.iter().position(|it| it.group == from).expect("the node was counted");
        let joined = own.iter_mut().find(|it| it.group == to).map(|it| it.count += 1);
        own[left].count -= 1;
        if own[left].count == 0 {
            span.length -= 1;
            own.swap(left, span.length as usize);
        }
        if joined.is_some() {
            return;
        }
        if span.length == span.room {
            let start = self.entries.len();
            self.entries.extend_from_within(span.start as usize..(span.start + span.room) as usize);
            (span.start, span.room) = (start as u32, 2 * span.room);
            self.entries.resize(start + span.room as usize, Entry::default());
        }
        self.entries[(span.start + span.length) as usize] = Entry { group: to, count: 1 };
        span.length += 1;
    }
}

pub(super) struct Census<'a> {
    /// One for each draw, in their order.
    pub(super) sheets: Vec<Sheet<'a>>,
    draws: usize,
}

impl<'a> Census<'a> {
    pub(super) fn new(groups: &Groups, draws: &'a Draws) -> Self {
        let sheets = draws.all.par_iter().map(|draw| Sheet::new(groups, draw)).collect();
        Self { sheets, draws: draws.count }
    }

    /// For each of so many groups, the mean number of its pairs that a draw has together.
    pub(super) fn shared_pairs(&self, groups: usize) -> Vec<f64> {
        // Whole numbers add up alike in any order.
        let add_sheet = |mut sums: Vec<u64>, sheet: &Sheet| {
            for entry in sheet.spans.iter().flat_map(|&span| sheet.entries_of(span)) {
                let count = u64::from(entry.count);
                sums[entry.group as usize] += sheet.draw.repeats as u64 * count * (count - 1) / 2;
            }
            sums
        };
        let add = |a: Vec<u64>, b: Vec<u64>| a.into_iter().zip(b).map(|(a, b)| a + b).collect();
        let sums = self.sheets.par_iter().with_min_len(4).fold(|| vec![0; groups], add_sheet);
        let sums = sums.reduce_with(add).unwrap_or_default();
        sums.into_iter().map(|sum| sum as f64 / self.draws as f64).collect()
    }

    pub(super) fn transfer(&mut self, node: usize, from: u32, to: u32) {
        self.sheets.iter_mut().for_each(|sheet| sheet.transfer(node, from, to));
    }
}
