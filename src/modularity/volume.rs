//! All that the null term needs to know of a set of nodes: its sum of each term's vector.
//!
//! Every matrix has a first term, and most have no other. So the first sum is stored on its own,
//! and the further ones cost nothing where there are none.

use std::iter::Sum;

use smallvec::SmallVec;

/// (term, sum), by rising term. A copy in one of many layers has just one entry.
pub(super) type Further = SmallVec<[(u32, f64); 1]>;

/// The volume of a node or a set. The default is the empty set's, but others can have it too.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Volume<'a> {
    pub(super) first: f64,
    pub(super) further: Option<&'a Further>,
}

/// A volume that is being added up.
#[derive(Clone, Debug, Default)]
pub(crate) struct Total {
    first: f64,
    further: Further,
}

/// The volumes of numbered sets.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Volumes {
    #[cfg_attr(feature = "serde", serde(with = "crate::store::words"))]
    pub(super) first: Vec<f64>,
    /// Empty if the null term has no further terms.
    pub(super) further: Vec<Further>,
}

impl<'a> Volume<'a> {
    /// One number to balance or weigh sets by. It adds up as volumes do, and no set's is negative.
    pub(crate) fn size(self) -> f64 {
        self.first
    }

    pub(super) fn entries(self) -> &'a [(u32, f64)] {
        self.further.map_or(&[], |further| further)
    }
}

impl Total {
    #[inline]
    pub(crate) fn volume(&self) -> Volume<'_> {
        Volume { first: self.first, further: (!self.further.is_empty()).then_some(&self.further) }
    }

    /// Adds so many `copies` of a set.
    #[inline]
    pub(crate) fn add(&mut self, volume: Volume, copies: f64) {
        self.first += copies * volume.first;
        if let Some(further) = volume.further {
            add_entries(&mut self.further, further, copies);
        }
    }

    pub(super) fn new(first: f64, further: impl IntoIterator<Item = f64>) -> Self {
        Self { first, further: (0..).zip(further).collect() }
    }
}

impl<'a> Sum<Volume<'a>> for Total {
    fn sum<I: Iterator<Item = Volume<'a>>>(volumes: I) -> Self {
        let mut total = Self::default();
        volumes.for_each(|volume| total.add(volume, 1.0));
        total
    }
}

impl Volumes {
    #[inline(always)]
    pub(crate) fn get(&self, set: usize) -> Volume<'_> {
        Volume { first: self.first[set], further: self.further.get(set) }
    }

    pub(super) fn total(&self) -> Total {
        let mut total = Total { first: self.first.iter().sum(), further: Further::new() };
        self.further.iter().for_each(|own| add_entries(&mut total.further, own, 1.0));
        total
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = Volume<'_>> + Clone {
        (0..self.first.len()).map(|set| self.get(set))
    }

    /// Adds so many `copies` of a node or a set to one of the sets.
    #[inline(always)]
    pub(crate) fn add(&mut self, set: usize, volume: Volume, copies: f64) {
        self.first[set] += copies * volume.first;
        if let Some(further) = volume.further {
            add_entries(&mut self.further[set], further, copies);
        }
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self, set: usize) {
        self.first[set] = 0.0;
        if let Some(further) = self.further.get_mut(set) {
            further.clear();
        }
    }

    /// Becomes `count` empty sets for the nodes of `model`, and keeps its memory.
    pub(super) fn reset(&mut self, model: &Self, count: usize) {
        self.first.clear();
        self.first.resize(count, 0.0);
        self.further.truncate(count);
        self.further.iter_mut().for_each(Further::clear);
        self.further.resize(if model.further.is_empty() { 0 } else { count }, Further::new());
    }
}

/// Where a term is in a list, or would be.
#[inline]
pub(super) fn locate(entries: &[(u32, f64)], term: u32) -> Result<usize, usize> {
    match entries.get(term as usize) {
        Some(entry) if entry.0 == term => Ok(term as usize),
        _ => entries.binary_search_by_key(&term, |entry| entry.0),
    }
}

#[cold]
fn add_entries(sums: &mut Further, entries: &[(u32, f64)], copies: f64) {
    for &(term, amount) in entries {
        match locate(sums, term) {
            Ok(at) => sums[at].1 += copies * amount,
            Err(at) => sums.insert(at, (term, copies * amount)),
        }
    }
}
