//! Matrices: square ones, and those whose rows and columns are two kinds of node.

use crate::error::{Cause, Remedy, excerpt};
use crate::io::Parsed;
use crate::io::draft::{Draft, Nodes};
use crate::io::kind::Direction;
use crate::io::names::{Names, is_respelled, numbered};
use crate::io::row::Row;
use crate::io::table::{Layout, Table};
use crate::io::weight::{Numbers, keyword, rank_in};

const TOTALS: &str = "total totals grandtotal sum all";

struct Parser {
    layout: Layout,
    columns: Names,
    rows: Names,
    /// Whether a row finds its node by its name among the columns, and not by its position.
    is_keyed: bool,
    /// Whether nodes may have only a row or only a column, as in a cross-tabulation of edges.
    is_partial: bool,
    /// Whether the rows end at the diagonal.
    is_triangle: bool,
    numbers: Numbers,
    /// The sums of all entries, of those in the last row so far, and of those in the last column.
    sums: [f64; 3],
}

pub(super) fn read(mut table: Table, layout: Layout, draft: &mut Draft) -> Parsed<Nodes> {
    let (mut columns, mut row) = (Names::default(), Row::default());
    if let Some(start) = layout.column_names {
        table.next(&mut row)?;
        for name in row.cells().skip(start) {
            columns.add(name).map_err(|cause| cause.at(row.line))?;
        }
    }
    if table.sample.is_empty() {
        return Err(Cause::Empty.into());
    }
    let headings: Vec<&str> = row.cells().skip(layout.column_names.unwrap_or(0)).collect();
    let is_column = |(at, name): (usize, &str)| {
        headings.get(at).is_some_and(|it| is_respelled(it, name)) || headings.contains(&name)
    };
    let is_keyed =
        layout.has_row_names && !layout.two_mode && table.column(0).enumerate().any(is_column);
    let is_partial = is_keyed && draft.options.format.is_some();
    let is_triangle = table.sample.iter().zip(1..).all(|(row, n)| row.len() <= n + layout.start());
    let mut parser = Parser {
        layout,
        columns,
        rows: Names::default(),
        is_keyed,
        is_partial,
        is_triangle: is_triangle && !layout.two_mode,
        numbers: Numbers::new(draft.options.decimal, table.separator),
        sums: [0.0; 3],
    };
    let is_half = |(row, n): (&Row, usize)| layout.entries(row).take(n).all(str::is_empty);
    let is_upper = table.sample.len() > 1 && table.sample.iter().zip(0..).all(is_half);
    let is_lower = table.sample.iter().zip(1..).all(|(row, n)| row.width() <= n + layout.start());
    if !layout.two_mode {
        draft.direct(if is_upper || is_lower { Direction::BothWays } else { Direction::Entry });
    }
    while table.next(&mut row)? {
        let node = parser.add_row(&row).map_err(|cause| cause.at(row.line))?;
        parser.read_entries(&row, node, draft)?;
    }
    parser.finish(draft)
}

impl Parser {
    /// Checks the next row, and returns its node.
    fn add_row(&mut self, row: &Row) -> Result<u32, Cause> {
        let (layout, name, position) = (self.layout, row.cell(0), self.rows.len());
        let least = if self.is_triangle { layout.start() + position } else { layout.width() };
        if row.len() < least || row.width() > layout.width() {
            return Err(Cause::Ragged { expected: layout.width(), found: row.len() });
        } else if position == layout.columns && !layout.two_mode && !self.is_partial {
            return Err(Cause::syntax("the end of a square matrix", &row.excerpt()));
        } else if !self.is_keyed {
            let node = self.rows.add(&if layout.has_row_names {
                name.into()
            } else {
                position.to_string()
            })?;
            // The nodes of the columns come first.
            return Ok(node + if layout.two_mode { layout.columns as u32 } else { 0 });
        }
        let is_in_place =
            position < layout.columns && is_respelled(self.columns.name(position as u32), name);
        let node = if is_in_place { position as u32 } else { self.columns.node(name)? };
        if node as usize >= layout.columns && !self.is_partial {
            return Err(Cause::syntax("a row named as one of the matrix's columns", name));
        }
        self.rows.add(self.columns.name(node)).map_err(|_| Cause::RepeatedNode(excerpt(name)))?;
        Ok(node)
    }

    fn read_entries(&mut self, row: &Row, from: u32, draft: &mut Draft) -> Parsed<()> {
        let name = |node: u32| match node {
            _ if node == from => self.rows.name(self.rows.len() as u32 - 1).to_owned(),
            _ if (node as usize) < self.columns.len() => self.columns.name(node).to_owned(),
            _ => node.to_string(),
        };
        self.sums[1] = 0.0;
        for (cell, to) in self.layout.entries(row).zip(0..).filter(|(cell, _)| !cell.is_empty()) {
            let entry = match self.numbers.parse(cell, row.line) {
                Err(_) if from == to && draft.options.skips_empty_diagonal() => continue,
                // Ignoring the weights would not tell which entries are edges.
                Err(error) if matches!(error.cause, Cause::NotAWeight(_)) => {
                    let skip = Remedy::new("to skip the diagonal").switch("drop_loops");
                    return Err(error.only((from == to).then_some(skip)));
                }
                Ok(0.0) => continue,
                entry => entry?,
            };
            let [all, row_sum, column_sum] = self.sums;
            let is_last = to as usize + 1 == self.layout.columns;
            self.sums =
                [all + entry, row_sum + entry, column_sum + if is_last { entry } else { 0.0 }];
            draft.entry([from, to], entry, name).map_err(|cause| cause.at(row.line))?;
        }
        Ok(())
    }

    /// Refuses a last row or column that is named as a total, and is one.
    fn check_totals(&self) -> Result<(), Cause> {
        let [all, row_sum, column_sum] = self.sums;
        for (names, sum) in [(&self.rows, row_sum), (&self.columns, column_sum)] {
            let last = names.len().checked_sub(1).map_or("", |last| names.name(last as u32));
            if rank_in(TOTALS, &keyword(last)).is_some() && (2.0 * sum - all).abs() <= 1e-3 * all {
                return Err(Cause::syntax("a matrix without its totals", last));
            }
        }
        Ok(())
    }

    fn finish(self, draft: &mut Draft) -> Parsed<Nodes> {
        self.numbers.finish()?;
        self.check_totals()?;
        let Layout { columns: declared, column_names, has_row_names, two_mode } = self.layout;
        let found = self.rows.len();
        let only_rows = self.columns.len().saturating_sub(declared);
        if only_rows > 0 {
            let name = excerpt(self.columns.name(declared as u32));
            draft.remark(format!("nodes with a row but no column, such as {name:?}: {only_rows}"));
        } else if found < declared && !two_mode {
            return Err(
                Cause::Count { what: "rows in this adjacency matrix", declared, found }.into()
            );
        }
        let kind = if two_mode { "a matrix of two kinds of node" } else { "an adjacency matrix" };
        let names = match (has_row_names, column_names) {
            (true, Some(_)) => "rows and columns",
            (true, None) => "rows",
            (false, Some(_)) => "columns",
            (false, None) => "neither rows nor columns",
        };
        draft.summary.reading =
            Some(format!("read as {kind}, {found} by {declared}, with names for {names}"));
        let columns =
            column_names.map_or_else(|| numbered(0, declared), |_| self.columns.into_vec());
        Ok(match (two_mode, has_row_names && !self.is_keyed) {
            (true, _) => Nodes::of_matrix(columns, self.rows.into_vec()),
            (false, true) => self.rows.into_vec().into(),
            (false, false) => columns.into(),
        })
    }
}
