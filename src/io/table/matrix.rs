//! Telling whether a table is a matrix, and which names it has along its sides.

use super::{GLANCE, Table};
use crate::error::Cause;
use crate::io::headings::{self, counts_from};
use crate::io::names::is_respelled;
use crate::io::row::Row;
use crate::io::weight::{amount, is_entry};
use crate::io::{Format, Kind, Parsed, Reader};

/// A square of numbers up to this size could as well be a few edges.
const SMALL: usize = 4;

#[derive(Clone, Copy)]
pub(in crate::io) struct Layout {
    pub(in crate::io) columns: usize,
    /// Where the names start in the first row, if it is a header.
    pub(in crate::io) column_names: Option<usize>,
    pub(in crate::io) has_row_names: bool,
    /// Whether the rows are nodes of one kind, and the columns nodes of another.
    pub(in crate::io) two_mode: bool,
}

impl Layout {
    /// The layout of the matrix, or `None` if the table has to be read in another way.
    pub(in crate::io) fn detect(table: &Table, options: &Reader) -> Parsed<Option<Self>> {
        let layout = Self::guess(table, options);
        let layout =
            Self { two_mode: layout.two_mode || layout.has_sides(table, options), ..layout };
        let has_columns = options.columns.is_some()
            || options.weight.is_some()
            || options.kind == Kind::Multilayer;
        if options.format.is_some() || has_columns {
            return Ok((options.format == Some(Format::Matrix)).then_some(layout));
        }
        let (top, size) = (&table.sample[0], layout.columns);
        let rows: Vec<&Row> = table.sample.iter().skip(layout.column_names.iter().len()).collect();
        let is_grid = |row: &&Row| row.len() >= layout.width() && layout.entries(row).all(is_entry);
        if size < 2 || rows.is_empty() || !rows.iter().take(SMALL).all(is_grid) {
            return Ok(None);
        }
        let entry = |i: usize, j| amount(rows[i].cell(layout.start() + j)).unwrap_or(0.0);
        let corner = 0..rows.len().min(size).min(GLANCE);
        let is_square = rows.len() == size || (!table.complete && rows.len() < size);
        let is_hollow = corner.clone().all(|i| entry(i, i) == 0.0);
        let is_symmetric = corner.clone().all(|i| (0..i).all(|j| entry(i, j) == entry(j, i)));
        let has_fractions = corner.clone().any(|i| (0..2).any(|j| entry(i, j).fract() != 0.0));
        let has_ends = headings::ends(top).is_some() && !headings::are_placeholders(top);
        let has_words = layout.has_row_names && !rows.iter().all(|row| is_entry(row.cell(0)));
        let both = layout.column_names.filter(|_| layout.has_row_names);
        let is_column = |row: &&Row| {
            top.cells().skip(both.unwrap_or(0)).any(|it| is_respelled(it, row.cell(0)))
        };
        let has_same_names = both.is_some() && rows.iter().take(2 * SMALL).all(is_column);
        let has_other_names = both.is_some() && !rows.iter().take(2 * SMALL).any(is_column);

        // Its names, its diagonal or its size show that a square is an adjacency matrix.
        let is_adjacency = is_square && size > 2 && (is_hollow || (is_symmetric && has_fractions));
        let is_large =
            is_square && size > SMALL && (both.is_none() || has_same_names || is_symmetric);
        let is_named = has_same_names && has_words && (is_square || size > 2 || top.indent() == 1);
        let is_unrivalled = !has_other_names && (is_symmetric || !has_ends);
        if is_named || (is_unrivalled && (is_adjacency || is_large)) {
            return Ok(Some(layout));
        } else if is_adjacency
            || (is_square
                && is_symmetric
                && !has_ends
                && (size > 2 || (has_words && both.is_some())))
        {
            return Err(Cause::ambiguous("these rows can be read in several ways").at(top.line));
        }
        // Rows with other names are another kind of node, given an empty corner or many zeros.
        let has_zeros = |&j: &usize| (0..rows.len()).any(|i| entry(i, j) == 0.0);
        let is_sparse = size > 2 && 2 * (0..size).filter(has_zeros).count() > size;
        let is_binary =
            || (0..rows.len()).all(|i| (0..size).all(|j| [0.0, 1.0].contains(&entry(i, j))));
        let is_incidence = match has_words {
            true => is_sparse || top.indent() == 1 || both == Some(0),
            false => is_sparse && is_binary(),
        };
        let is_incidence = is_incidence && has_other_names && !has_ends && table.is_key(0, 1);
        Ok(is_incidence.then_some(Self { two_mode: true, ..layout }))
    }

    /// Whether sides are wanted, and the rows are not the columns again: by their names or, without
    /// both, by symmetry around an empty diagonal.
    fn has_sides(&self, table: &Table, options: &Reader) -> bool {
        let rows: Vec<&Row> = table.sample.iter().skip(self.column_names.iter().len()).collect();
        if options.kind != Kind::Bipartite || rows.is_empty() {
            return false;
        } else if let Some(start) = self.column_names.filter(|_| self.has_row_names) {
            let is_column =
                |name| table.sample[0].cells().skip(start).any(|it| is_respelled(it, name));
            if !is_entry(rows[0].cell(0)) {
                return !is_column(rows[0].cell(0));
            }
        }
        let entry = |i: usize, j| amount(rows[i].cell(self.start() + j)).unwrap_or(0.0);
        let mirrors = |i| entry(i, i) == 0.0 && (0..i).all(|j| entry(i, j) == entry(j, i));
        let is_square =
            rows.len() == self.columns || (!table.complete && rows.len() < self.columns);
        !(is_square && (0..rows.len()).all(mirrors))
    }

    /// The layout that the table has if it is a matrix.
    fn guess(table: &Table, options: &Reader) -> Self {
        let (first, two_mode) = (&table.sample[0], options.two_mode);
        let second = table.sample.get(1).unwrap_or(first);
        let is_numbered = [0, 1].iter().any(|&from| counts_from(from, first.cells()))
            && (first.width() > 3 || (first.width() == 3 && table.sample.len() == 4))
            && !(table.complete && table.sample.len() == first.width());
        let is_lone_word = !is_entry(first.cell(0)) && first.cells().skip(1).all(is_entry);
        let is_corner =
            headings::is_noun(first.cell(0)) || (is_lone_word && table.is_numeric(0, 1));
        let heads_names = is_corner && table.is_key(0, 1);
        let has_corner = heads_names || names_its_rows(table) || !is_entry(second.cell(0));
        let has_header = is_numbered
            || !first.cells().skip(1).all(is_entry)
            || (has_corner && (heads_names || first.indent() == 1 || names_its_rows(table)));
        if !options.header.unwrap_or(has_header) {
            // Rows may end in empty entries, or in a needless separator.
            let widest = table.sample.iter().map(Row::width).max().unwrap_or(0);
            let rows = table.sample.len();
            let is_one_wider = widest == rows + 1 || (widest > rows && !table.complete);
            let has_row_names =
                !is_entry(first.cell(0)) || (rows > 2 && is_one_wider && table.counts_rows(0));
            let start = usize::from(has_row_names);
            let columns = widest.max(first.len().min(rows + start)) - start;
            return Self { columns, column_names: None, has_row_names, two_mode };
        }
        let lacks_corner = second.width() > first.width()
            || (second.len() > first.len() && !is_entry(second.cell(0)));
        let start = usize::from(!lacks_corner && (has_corner || first.indent() > 0));
        let has_row_names = start == 1 || lacks_corner;
        Self { columns: first.width() - start, column_names: Some(start), has_row_names, two_mode }
    }

    pub(in crate::io) fn start(&self) -> usize {
        usize::from(self.has_row_names)
    }

    pub(in crate::io) fn width(&self) -> usize {
        self.start() + self.columns
    }

    pub(in crate::io) fn entries<'a>(
        &self,
        row: &'a Row,
    ) -> impl Iterator<Item = &'a str> + use<'a> {
        (self.start()..self.width()).map(|column| row.cell(column))
    }
}

/// Whether the first row repeats the first column, after a corner that is no number, or none.
fn names_its_rows(table: &Table) -> bool {
    let first = &table.sample[0];
    let repeats_from =
        |start| first.cells().skip(start).zip(table.column(0).skip(1)).all(|(a, b)| a == b);
    let lacks_corner = table.sample.get(1).is_some_and(|row| row.len() == first.len() + 1);
    table.is_key(0, 1)
        && !table.has_fractions(0)
        && first.width() > 2
        && if lacks_corner {
            repeats_from(0)
        } else {
            amount(first.cell(0)).is_none() && repeats_from(1)
        }
}
