//! Telling a table's titles and headings from its first row of data.

use super::{GLANCE, PREAMBLE_ROWS, Table};
use crate::io::Reader;
use crate::io::headings::{self, MAX_HEADINGS};
use crate::io::row::{BLANKS, Row};
use crate::io::weight::{self, is_gap, is_number, keyword};

impl Table<'_> {
    /// Drops the titles, and says so. If `is_strict`, a blank line must follow them.
    pub(in crate::io) fn skip_titles(&mut self, is_strict: bool) -> Option<String> {
        let titles = self.count_titles();
        let (last, next) = (&self.sample[titles.checked_sub(1)?], self.sample.get(titles)?);
        let is_sure = next.line > last.line + 1 && !is_number(last.cell(2));
        self.skip(if is_sure || !is_strict { titles } else { 0 })
    }

    /// The number of rows above the headings, or above the data if there are none.
    fn count_titles(&self) -> usize {
        if let Some(header) = self.find_usual_header() {
            return header;
        }
        let Some(body) = self.sample.get(self.sample.len() * 3 / 4) else { return 0 };
        let top = || self.sample.iter().take(PREAMBLE_ROWS).enumerate();
        let start = top().position(|(_, row)| row.width() == body.width()).unwrap_or(0);
        // A title has neither the shape of the table nor any of its names.
        let is_title = |&(at, row): &(usize, &Row)| {
            let is_set_apart = at < start && self.sample[start].line - row.line > start - at;
            let is_weighted_edge = row.width() == 3 && is_number(row.cell(2));
            let is_prose =
                self.separator == BLANKS && row.width() > body.width() && !is_weighted_edge;
            let is_alone = row.width() == row.indent() + 1 && row.width() < body.width();
            (is_alone || is_set_apart || is_prose)
                && !is_number(row.cell(0))
                && !self.recurs(at, [0, 1])
                && 2 * row.cells().take(GLANCE).filter(|&cell| self.is_below(at, cell)).count()
                    < row.width().min(GLANCE)
        };
        top().take_while(is_title).count()
    }

    /// Takes the headings off the table, if it has any.
    pub(in crate::io) fn take_header(&mut self, options: &Reader) -> Option<Row> {
        let first = self.sample.front()?;
        let mut chosen =
            options.columns.iter().flatten().chain(&options.weight).chain(&options.layer);
        let is_chosen = chosen.any(|name| {
            !is_number(name) && first.cells().any(|cell| weight::rank(cell, Some(name)).is_some())
        });
        if options.header.unwrap_or_else(|| is_chosen || self.starts_with_header()) {
            // Counts, or numbers for headings, say nothing about the columns.
            return self.sample.pop_front().filter(|header| !header.cells().all(is_number));
        }
        let row = self.last_comment().filter(|_| options.header.is_none())?;
        (row.width() == first.width() && headings::ends(&row).is_some()).then_some(row)
    }

    /// The last comment above the table, which may hold headings, as in `# source target weight`.
    pub(in crate::io) fn last_comment(&self) -> Option<Row> {
        let (_, comment) = self.preamble.last()?;
        Some(Row::of(comment.trim_start_matches(['#', '%', ' ']), self.separator))
    }

    /// The first row with the usual headings, unless they turn out to be names of nodes.
    fn find_usual_header(&self) -> Option<usize> {
        self.sample.iter().take(PREAMBLE_ROWS).enumerate().position(|(at, row)| {
            // A title in prose may well have "from" and "to" in it.
            let is_prose = self.separator == BLANKS
                && self.sample.back().is_some_and(|last| row.width() > last.width());
            headings::ends(row).filter(|_| !is_prose).is_some_and(|ends| {
                let is_plain = at == 0 && keyword(row.cell(ends.columns[1])) == "target";
                is_plain || !self.has_names_like(at, ends.columns)
            })
        })
    }

    /// Whether the first row has headings of any kind: nouns, placeholders, or words above numbers.
    fn starts_with_header(&self) -> bool {
        let row = &self.sample[0];
        if self.find_usual_header() == Some(0) {
            return true;
        } else if row.width() > MAX_HEADINGS || self.sample.len() == 1 {
            return false;
        } else if row.indent() > 0 && row.width() > 2 {
            return self.sample.range(1..).all(|row| row.indent() == 0);
        } else if headings::counts_from(0, row.cells()) {
            return !self.sample.range(1..).any(|row| row.cells().take(2).any(is_number));
        }
        let heads_numbers = |(column, cell)| !is_gap(cell) && self.is_numeric(column, 1);
        let is_header = row.cells().all(headings::is_noun)
            || (headings::are_placeholders(row) && !self.has_names_like(0, [0, 1]))
            || row.cells().enumerate().any(heads_numbers);
        is_header && !row.cells().any(is_number) && !self.recurs(0, [0, 1])
    }

    /// Whether a later row starts with this name, as it does with a neighbour in a list of them.
    fn is_below(&self, at: usize, name: &str) -> bool {
        !name.is_empty()
            && self.column(0).skip(at + 1).any(|cell| cell.trim_end_matches(':') == name)
    }

    /// Whether a later, different row has one of the names in these columns of row `at`.
    fn recurs(&self, at: usize, columns: [usize; 2]) -> bool {
        let names = columns.map(|column| self.sample[at].cell(column));
        self.sample.range(at + 1..).any(|row| {
            let later = columns.map(|column| row.cell(column));
            later != names && later.iter().any(|name| !name.is_empty() && names.contains(name))
        })
    }

    /// Whether those names recur, or others of their pattern do, as `v7` is to `v1`, or `k` to `u`.
    pub(in crate::io) fn has_names_like(&self, at: usize, columns: [usize; 2]) -> bool {
        let pattern = |name: &'_ str| {
            let mut letters = name.chars();
            letters.next_back().map(|last| (letters.as_str().to_owned(), last.is_ascii_digit()))
        };
        let names = columns.map(|column| self.sample[at].cell(column));
        let mut others = self.sample.iter().flat_map(|row| columns.map(|column| row.cell(column)));
        self.recurs(at, columns)
            || others.any(|other| !names.contains(&other) && pattern(other) == pattern(names[0]))
    }
}
