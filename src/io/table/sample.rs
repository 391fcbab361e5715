//! What the first rows of a table show about its columns.

use foldhash::HashSet;

use super::Table;
use crate::io::headings::counts_from;
use crate::io::names::is_run;
use crate::io::weight::{self, is_gap, is_number};

impl Table<'_> {
    pub(in crate::io) fn column(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.sample.iter().map(move |row| row.cell(column))
    }

    fn values(&self, column: usize) -> HashSet<&str> {
        self.column(column).filter(|cell| !cell.is_empty()).collect()
    }

    /// Whether a column tells all rows from row `first` on apart, as their names would.
    pub(in crate::io) fn is_key(&self, column: usize, first: usize) -> bool {
        let mut seen = HashSet::default();
        self.column(column).skip(first).all(|cell| seen.insert(cell))
    }

    /// Whether a column is 0, 1, … or 1, 2, ….
    pub(in crate::io) fn counts_rows(&self, column: usize) -> bool {
        (0..2).any(|first| counts_from(first, self.column(column)))
    }

    /// Whether nearly all of a column from row `first` on has numbers.
    pub(in crate::io) fn is_numeric(&self, column: usize, first: usize) -> bool {
        let cells = self.column(column).skip(first).filter(|cell| !is_gap(cell));
        let (numbers, others): (Vec<&str>, Vec<&str>) = cells.partition(|cell| is_number(cell));
        numbers.len() > 9 * others.len()
    }

    pub(super) fn is_full(&self, column: usize) -> bool {
        !self.column(column).any(str::is_empty)
    }

    pub(super) fn has_fractions(&self, column: usize) -> bool {
        self.column(column).filter_map(weight::amount).any(|number| number.fract() != 0.0)
    }

    /// Whether a column has nothing but yes and no, in too many rows to name two nodes.
    pub(super) fn has_flags(&self, column: usize) -> bool {
        let is_flag = |cell| weight::amount(cell).is_some_and(|it| it == 0.0 || it == 1.0);
        self.sample.len() > 2 && self.column(column).all(is_flag)
    }

    /// Whether a column may say which rows are edges at all: some say no, and some say yes.
    pub(super) fn has_denials(&self, column: usize) -> bool {
        let amounts = self.column(column).filter_map(weight::amount);
        amounts.clone().any(|amount| amount <= 0.0)
            && amounts.clone().any(|amount| amount > 0.0)
            && !(self.sample.len() > 2 && self.is_key(column, 0) && amounts.is_sorted())
    }

    /// Whether a column has numbers, of which some are negative.
    pub(super) fn has_signs(&self, column: usize) -> bool {
        self.column(column).filter_map(weight::amount).any(|amount| amount < 0.0)
    }

    /// The number of values that two columns share, and their share of all values in both.
    pub(super) fn overlap(&self, columns: [usize; 2]) -> (usize, f64) {
        let [one, other] = columns.map(|column| self.values(column));
        let shared = one.intersection(&other).count();
        (shared, shared as f64 / (one.len() + other.len() - shared).max(1) as f64)
    }

    /// The pairs of these columns that share values, as an edge's ends do, the likeliest first.
    pub(super) fn overlapping_pairs(&self, columns: &[usize]) -> Vec<[usize; 2]> {
        let pairs = (0..columns.len()).flat_map(|j| (0..j).map(move |i| [columns[i], columns[j]]));
        let differ = |&[one, other]: &[usize; 2]| self.column(one).ne(self.column(other));
        let score = |(shared, share)| shared as f64 * share;
        let mut pairs: Vec<_> =
            pairs.filter(differ).map(|it| (score(self.overlap(it)), it)).collect();
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
        pairs.into_iter().take_while(|it| it.0 > 0.0).map(|(_, pair)| pair).collect()
    }

    pub(super) fn repeats(&self, [one, other]: [usize; 2]) -> bool {
        let mut seen = HashSet::default();
        !self.column(one).zip(self.column(other)).all(|pair| seen.insert(pair))
    }

    /// Whether two columns seem to count on their own: a row has one number twice, or each counts
    /// without gaps, and one goes further.
    pub(super) fn count_apart(&self, [one, other]: [usize; 2]) -> bool {
        let sizes = [one, other].map(|column| self.values(column).len());
        let are_runs = is_run(self.column(one), 0) && is_run(self.column(other), 0);
        self.column(one).zip(self.column(other)).any(|(one, other)| one == other)
            || (are_runs && sizes[0].min(sizes[1]) > 2 && sizes[0].abs_diff(sizes[1]) > 1)
    }

    /// Whether a column has dates or clock times, such as `2024-05-01`, `1/5/24` and `9:30`.
    pub(super) fn has_dates(&self, column: usize) -> bool {
        let is_date = |cell: &str| {
            let parts = cell.split(['-', '/', ':', ' ', 'T']);
            parts.clone().take(3).all(is_number) && (parts.count() > 2 || cell.contains(':'))
        };
        self.column(column).all(is_date)
    }

    /// Whether a column has Unix times, in seconds or milliseconds, from 1973 to 2033.
    pub(super) fn has_unix_times(&self, column: usize) -> bool {
        let is_time =
            |time: u64| [1, 1000].iter().any(|unit| (1..20).contains(&(time / unit / 100_000_000)));
        self.column(column).all(|cell| cell.parse().is_ok_and(is_time))
            && self.column(column).any(|cell| !cell.ends_with('0'))
    }

    /// Whether a column may tell when the `ends` met: pairs repeat, and it rises but never falls.
    pub(super) fn has_times(&self, column: usize, ends: [usize; 2]) -> bool {
        let amounts: Option<Vec<f64>> = self.column(column).map(weight::amount).collect();
        let rises = amounts.is_some_and(|times| times.is_sorted() && times.first() < times.last());
        (rises && self.repeats(ends))
            || (self.has_unix_times(column) && !self.has_unix_times(ends[0]))
    }
}
