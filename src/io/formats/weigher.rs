//! The weight of each row of an edge list.

use crate::error::{Cause, excerpt};
use crate::io::Parsed;
use crate::io::draft::Draft;
use crate::io::network::no_such_column;
use crate::io::row::Row;
use crate::io::table::{Table, Weights};
use crate::io::weight::{self, Numbers};

/// Takes the weight from each row, and keeps track of those that have none.
pub(super) struct Weigher {
    weights: Weights,
    numbers: Numbers,
    /// The key to look for in dictionaries.
    pub(super) key: String,
    /// The first other key that has a number.
    spare_key: Option<String>,
    weighted: usize,
    first_bare_line: Option<usize>,
}

impl Weigher {
    pub(super) fn new(weights: Weights, table: &Table, draft: &Draft) -> Self {
        let numbers = Numbers::new(draft.options.decimal, table.separator);
        let wanted = draft.options.weight.as_deref();
        let keys = table.column(2).flat_map(entries).map(|(key, _)| key);
        let best = keys.filter_map(|key| Some((weight::rank(key, wanted)?, key))).min();
        let key = best.map(|(_, key)| key).or(wanted).unwrap_or("weight").to_owned();
        Self { weights, numbers, key, spare_key: None, weighted: 0, first_bare_line: None }
    }

    #[inline]
    pub(super) fn weigh(&mut self, row: &Row) -> Parsed<f64> {
        let cell = match self.weights {
            Weights::None | Weights::Unused(_) => return Ok(1.0),
            Weights::Column(column) => Some(row.cell(column)),
            Weights::Optional(column) => (column < row.width()).then(|| row.cell(column)),
            Weights::Dictionary => self.look_up(row.cell(2)).map_err(|cause| cause.at(row.line))?,
        };
        let Some(cell) = cell else {
            self.first_bare_line.get_or_insert(row.line);
            return Ok(1.0);
        };
        self.weighted += 1;
        self.numbers.parse(cell, row.line)
    }

    fn look_up<'a>(&mut self, dictionary: &'a str) -> Result<Option<&'a str>, Cause> {
        if !dictionary.ends_with('}') {
            return Err(Cause::syntax("attributes in braces", dictionary));
        }
        let found = entries(dictionary).find(|entry| entry.0 == self.key);
        if found.is_none() && self.spare_key.is_none() {
            let spare = entries(dictionary).find(|entry| weight::is_number(entry.1));
            self.spare_key = spare.map(|entry| entry.0.to_owned());
        }
        Ok(found.map(|entry| entry.1))
    }

    /// Call this after the last row. Returns whether any row had a weight.
    pub(super) fn finish(&self, draft: &mut Draft) -> Parsed<bool> {
        self.numbers.finish()?;
        if self.weighted == 0 {
            if let Some(name) =
                draft.options.weight.as_ref().filter(|_| self.weights != Weights::None)
            {
                return Err(no_such_column(name, self.spare_key.as_deref().into_iter()).into());
            }
            self.spare_key
                .iter()
                .for_each(|key| draft.unused_weights(&format!("{:?}", excerpt(key)), key));
        } else if let Some(line) = self.first_bare_line {
            let bare = draft.summary.listed - self.weighted;
            // Among weighted rows a bare one has lost its weight. Among bare rows, one is an extra.
            if bare <= self.weighted && self.weights != Weights::Dictionary {
                return Err(Cause::NotAWeight(String::new()).at(line));
            }
            draft.remark(format!("edges without a weight, which count 1: {bare}"));
        }
        Ok(self.weighted > 0)
    }
}

/// The keys and values of a flat Python dictionary. NumPy prints 2 as `np.int64(2)`.
pub(super) fn entries(dictionary: &str) -> impl Iterator<Item = (&str, &str)> {
    let inside = dictionary.strip_prefix('{').unwrap_or_default().trim_end_matches('}');
    inside.split(',').filter_map(|entry| entry.split_once(':')).map(|(key, value)| {
        let value = value.split_once('(').map_or(value, |(_, inner)| inner.trim_end_matches(')'));
        (key.trim_matches([' ', '\'']), value.trim_matches([' ', '\'']))
    })
}
