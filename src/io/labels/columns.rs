//! Which columns of a table hold the nodes and their labels.

use std::cmp::Reverse;

use foldhash::HashSet;

use super::index::Index;
use crate::error::{Cause, FileError, Remedy};
use crate::io::headings::{self, Headings};
use crate::io::row::{BLANKS, Row};
use crate::io::table::Table;
use crate::io::weight::{self, is_number, keyword, rank_in};
use crate::io::{Parsed, Reader};

/// The headings of labels, in groups from the likeliest. Two of one group leave a doubt.
const LABEL_HEADINGS: [&str; 3] = [
    "community",
    "modularityclass cluster clusters module membership partition leiden louvain seuratclusters",
    "group class category",
];
const NODE_HEADINGS: &str = "node nodeid id name vertex cell barcode";
/// Nodes and labels are looked for in this many columns.
const MAX_COLUMNS: usize = 200;
const MAX_OFFERS: usize = 12;

pub(super) struct Columns {
    /// The rows of titles and headings.
    pub(super) above: usize,
    pub(super) headings: Headings,
    node: usize,
    /// The column with the layers, if the graph has any.
    pub(super) layer: Option<usize>,
    /// A column that names as many nodes, where there are no headings to choose by.
    rival: Option<usize>,
    /// The distinct nodes that the first rows name.
    pub(super) matches: usize,
}

/// How well a heading fits labels, 0 being best. A number after it, as in `leiden_0.5`, is ignored.
fn label_rank(heading: &str) -> Option<usize> {
    let word = keyword(heading);
    let word = word.trim_end_matches(char::is_numeric);
    LABEL_HEADINGS
        .iter()
        .position(|group| rank_in(group, word.strip_suffix("res").unwrap_or(word)).is_some())
}

fn is_node_heading(heading: &str) -> bool {
    rank_in(NODE_HEADINGS, &keyword(heading)).is_some()
}

/// Whether a row is pandas' header for an index and unnamed columns.
fn counts_columns(row: &Row) -> bool {
    row.indent() == 1 && row.width() > 1 && headings::are_placeholders(row)
}

impl Columns {
    /// Finds the headings, and the column that names the most nodes.
    pub(super) fn find_nodes(table: &Table, index: &Index, options: &Reader) -> Self {
        let is_chosen = |cell: &str| {
            options
                .label_column
                .iter()
                .any(|it| !is_number(it) && weight::rank(cell, Some(it)).is_some())
        };
        let heads_labels = |row: &Row| {
            row.cells().take(MAX_COLUMNS).any(|cell| label_rank(cell).is_some() || is_chosen(cell))
        };
        let is_stranger = |row: &&Row| row.cells().all(|cell| index.find(cell).is_none());
        let mut above = table.sample.iter().take_while(is_stranger).count();
        // A node may be called `node`.
        let is_header = |row: &Row| {
            (heads_labels(row) && row.cells().any(is_node_heading)) || counts_columns(row)
        };
        above += usize::from(table.sample.get(above).is_some_and(is_header));
        // If the first rows have no node at all, only the very first can be a header.
        if above == table.sample.len() {
            above = usize::from(heads_labels(&table.sample[0]));
        }
        let body = table.sample.range(above..);
        let width = body.clone().map(Row::width).max().unwrap_or(0).min(MAX_COLUMNS);
        let count = |column: usize| {
            body.clone()
                .filter_map(|row| index.find(row.cell(column)))
                .collect::<HashSet<_>>()
                .len()
        };
        let comment = table.last_comment().filter(|row| row.width() == width);
        let tops = comment.iter().chain(table.sample.range(..above));
        let tops = tops
            .filter(|row| counts_columns(row) || (row.width() > 1 && !row.cells().any(is_number)));
        let header = tops
            .clone()
            .rfind(|row| heads_labels(row))
            .or_else(|| tops.clone().rfind(|row| row.line > 0 || row.cells().any(is_node_heading)));
        let all = |row: &Row| {
            (0..row.len().min(width).max(row.width()).min(MAX_COLUMNS))
                .map(|at| row.cell(at).into())
                .collect()
        };
        let mut headings: Vec<String> = header.map(all).unwrap_or_default();
        // R's `write.table` has no heading for the row names.
        let is_short =
            header.is_some() && body.clone().all(|row| row.width() == headings.len() + 1);
        if is_short && table.is_key(0, above) && (count(1) > 0 || !is_node_heading(&headings[0])) {
            headings.insert(0, String::new());
        }
        let width = if headings.is_empty() { width } else { headings.len() };
        // Without headings, the nodes come first, unless row numbers do.
        let is_numbered = width > 2 && table.is_key(0, above) && table.is_numeric(0, above);
        let searched = if is_numbered { width } else { headings.len().max(1) };
        let counts: Vec<usize> = (0..searched).map(count).collect();
        let most = counts.iter().copied().max().unwrap_or(0);
        // Row names may be mere row numbers, which match numbered nodes by accident.
        let fitness = |&at: &usize| {
            let heading = headings.get(at).map_or("", String::as_str);
            let is_named = is_node_heading(heading) && 2 * counts[at] > most;
            let is_headed = width > 2 && !heading.is_empty();
            (
                counts[at] > 0,
                label_rank(heading).is_none(),
                is_named,
                counts[at],
                is_headed,
                Reverse(at),
            )
        };
        let node = (0..counts.len()).max_by_key(fitness).unwrap_or(0);
        let differs = |at| table.column(at).ne(table.column(node));
        let rival = (node + 1..searched)
            .find(|&at| headings.is_empty() && counts[at] == most && differs(at));
        Self {
            above,
            headings: Headings { words: headings, width },
            node,
            layer: None,
            rival,
            matches: counts[node],
        }
    }

    /// The columns of the nodes and of the labels, if the options or the table leave one choice.
    pub(super) fn choose(&self, table: &Table, options: &Reader) -> Parsed<[usize; 2]> {
        if self.above == table.sample.len() {
            return Err(Cause::Empty.into());
        }
        let node =
            options.node_column.as_ref().map_or(Ok(self.node), |name| self.headings.find(name))?;
        if let Some(name) = &options.label_column {
            return Ok([node, self.headings.find(name)?]);
        }
        let has_row_names = self.headings.width > 2
            && self.headings.words.first().map_or_else(|| table.counts_rows(0), String::is_empty);
        let others: Vec<usize> = (usize::from(has_row_names)..self.headings.width)
            .filter(|&at| at != node && Some(at) != self.layer)
            .collect();
        let rank = |column: &usize| label_rank(self.headings.get(*column));
        let best = others.iter().filter_map(rank).min();
        let mut fitting: Vec<usize> =
            others.iter().copied().filter(|at| rank(at) == best).collect();
        let has_words = !table.column(1).skip(self.above).any(is_number);
        match fitting[..] {
            [label] => return Ok([node, label]),
            [1, ..] if self.is_free_text(table, 1) && has_words => return Ok([node, 1]),
            _ => {}
        }
        // Labels are shared by many nodes, unlike most measurements.
        fitting.sort_by_cached_key(|&at| table.column(at).collect::<HashSet<_>>().len());
        let offer = |&at: &usize| {
            Remedy::new(format!("for the labels in {}", self.headings.title(at)))
                .set("label_column", self.headings.key(at))
        };
        let mut offers: Vec<Remedy> = fitting.iter().take(MAX_OFFERS).map(offer).collect();
        if let Some(rival) = self.rival.filter(|_| options.node_column.is_none()) {
            offers.iter_mut().for_each(|it| {
                it.purpose += &format!(" of the nodes in {}", self.headings.title(node))
            });
            let purpose = format!("if the nodes are in {}", self.headings.title(rival));
            offers.push(Remedy::new(purpose).set("node_column", self.headings.key(rival)));
        }
        Err(FileError::from(Cause::ambiguous("it is unclear which column holds the labels"))
            .offer(offers))
    }

    /// Whether labels in this column may be several words without quotes. A column of numbers to
    /// the right of it is no part of them.
    pub(super) fn is_free_text(&self, table: &Table, column: usize) -> bool {
        let has_figures = |at| table.column(at).skip(self.above).all(is_number);
        let is_last = match self.headings.words.is_empty() {
            true => column == 1 && !(2..self.headings.width).any(has_figures),
            false => column + 1 == self.headings.width,
        };
        table.separator == BLANKS && is_last
    }

    pub(super) fn has_only_a_header(&self) -> bool {
        self.above == 1 && !self.headings.words.is_empty()
    }
}
