//! The partitions that a ladder keeps, each in the narrowest labels that hold it.

use std::sync::Arc;

use crate::partition::renumber;

/// One kept partition, with its Q.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Snapshot {
    /// Numbered from 0 in order of first appearance.
    pub(super) labels: Labels,
    pub(super) communities: usize,
    score: f64,
}

#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Labels {
    Bytes(#[cfg_attr(feature = "serde", serde(with = "crate::store::words"))] Box<[u8]>),
    Halves(#[cfg_attr(feature = "serde", serde(with = "crate::store::words"))] Box<[u16]>),
    Words(#[cfg_attr(feature = "serde", serde(with = "crate::store::words"))] Box<[u32]>),
}

/// Evaluates `$body` with `$slice` as the labels, whatever their width.
macro_rules! with_labels {
    ($labels:expr, $slice:ident => $body:expr) => {{
        use $crate::ensemble::frequency::snapshots::Labels;
        match $labels {
            Labels::Bytes($slice) => $body,
            Labels::Halves($slice) => $body,
            Labels::Words($slice) => $body,
        }
    }};
}
pub(super) use with_labels;

/// A label of any width.
pub(super) trait Label: Copy + Default + Eq + Send + Sync {
    fn index(self) -> usize;
    /// The label for an index that is known to fit.
    fn narrow(index: usize) -> Self;
}

macro_rules! label {
    ($($width:ty),*) => {$(
        impl Label for $width {
            #[inline(always)]
            fn index(self) -> usize {
                self as usize
            }

            #[inline(always)]
            fn narrow(index: usize) -> Self {
                index as Self
            }
        }
    )*};
}
label!(u8, u16, u32);

impl Labels {
    /// `length` zeros, wide enough to tell so many `communities` apart.
    pub(super) fn zeros(length: usize, communities: usize) -> Self {
        match communities {
            ..=0x100 => Self::Bytes(vec![0; length].into()),
            0x101..=0x1_0000 => Self::Halves(vec![0; length].into()),
            _ => Self::Words(vec![0; length].into()),
        }
    }
}

impl Snapshot {
    /// The partition with these labels, none of which is above their count.
    pub(crate) fn new(labels: &[u32], score: f64) -> Self {
        let mut wide = labels.to_vec();
        let communities = renumber(&mut wide);
        let mut labels = Labels::zeros(wide.len(), communities);
        with_labels!(&mut labels, narrow => {
            narrow.iter_mut().zip(wide).for_each(|(label, wide)| *label = Label::narrow(wide.index()))
        });
        Self { labels, communities, score }
    }

    /// About the memory of a partition of so many nodes into so many communities.
    pub(crate) fn bytes_for(nodes: usize, communities: f64) -> usize {
        /// What the allocator adds to each block, about.
        const OVERHEAD: usize = 16;
        let width = with_labels!(Labels::zeros(1, communities as usize), one => size_of_val(&*one));
        size_of::<Self>() + OVERHEAD + width * nodes
    }

    pub(super) fn to_vec(&self) -> Vec<u32> {
        with_labels!(&self.labels, labels => labels.iter().map(|label| label.index() as u32).collect())
    }
}

/// The partitions on all rungs of a ladder at a few moments. A clone shares them.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Snapshots {
    moments: Vec<Arc<[Snapshot]>>,
}

impl Snapshots {
    /// Adds a moment, with one partition for each rung.
    pub(crate) fn push(&mut self, moment: Vec<Snapshot>) {
        self.moments.push(moment.into());
    }

    pub(crate) fn append(&mut self, later: Self) {
        self.moments.extend(later.moments);
    }

    pub(crate) fn moments(&self) -> usize {
        self.moments.len()
    }

    /// Keeps the moments whose index `keep` accepts.
    pub(crate) fn retain(&mut self, mut keep: impl FnMut(usize) -> bool) {
        let mut indices = 0..;
        self.moments.retain(|_| indices.next().is_some_and(&mut keep));
    }

    /// The Q of each partition, in the order of [`iter`](Self::iter).
    pub(crate) fn scores(&self) -> Vec<f64> {
        self.iter().map(|snapshot| snapshot.score).collect()
    }

    /// All partitions, moment by moment and then rung by rung.
    pub(super) fn iter(&self) -> impl Iterator<Item = &Snapshot> {
        self.moments.iter().flat_map(|moment| moment.iter())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_are_as_narrow_as_their_count_allows() {
        const NODES: u32 = 70_000;
        for (communities, width) in [(1, 1), (256, 1), (257, 2), (65_536, 2), (65_537, 4)] {
            let compact: Vec<u32> = (0..NODES).map(|node| node % communities).collect();
            let labels: Vec<u32> = compact.iter().map(|label| NODES - label).collect();
            let snapshot = Snapshot::new(&labels, 0.0);
            assert!(snapshot.to_vec() == compact);
            assert_eq!(with_labels!(&snapshot.labels, all => size_of_val(&all[0])), width);
        }
    }

    #[test]
    fn thinning_leaves_a_clone_whole() {
        let mut snapshots = Snapshots::default();
        for moment in [0.0, 1.0, 2.0, 3.0] {
            snapshots.push([moment, moment + 0.5].map(|q| Snapshot::new(&[2, 0, 2], q)).into());
        }
        let whole = snapshots.clone();
        snapshots.retain(|moment| moment % 2 == 1);
        assert_eq!(snapshots.scores(), [1.0, 1.5, 3.0, 3.5]);
        assert_eq!(whole.moments(), 4);
    }
}
