//! Labels for the nodes of a graph: communities, or annotations.

mod columns;
mod copies;
mod index;

use std::borrow::Cow;

use super::names::{composed, is_missing, lookalikes};
use super::row::Row;
use super::table::Table;
use super::text::Text;
use super::weight::is_number;
use super::{Network, Parsed, Reader, clu};
use crate::error::{Cause, FileError, Result, excerpt};
use crate::graph::Graph;
use crate::partition::Partition;
use columns::Columns;
use copies::Copies;
use index::Index;

/// A label for some or all of a graph's nodes, from a file or a node attribute.
#[derive(Clone, Debug)]
pub struct Labels {
    /// Each node's label, if it has one.
    pub values: Vec<Option<String>>,
    /// What the reader skipped or chose, as sentences for the user.
    pub notes: Vec<String>,
    graph: Graph,
    file: String,
}

type Values = Vec<Option<String>>;

impl Labels {
    pub(super) fn new(
        graph: &Graph,
        mut values: Values,
        mut notes: Vec<String>,
        file: String,
    ) -> Self {
        // Among `EU` and `AF`, `NA` is North America.
        let is_code =
            |label: &String| label.len() == 2 && label.bytes().all(|it| it.is_ascii_uppercase());
        if !values.iter().flatten().all(is_code) {
            let gaps = values.iter_mut().filter_map(|value| value.take_if(|it| is_missing(it)));
            if let gaps @ [gap, ..] = &gaps.collect::<Vec<_>>()[..] {
                notes
                    .push(format!("nodes whose label is missing, written {gap:?}: {}", gaps.len()));
            }
        }
        Self { values, notes, graph: graph.clone(), file }
    }

    /// The partition in which nodes with equal labels are together.
    ///
    /// # Errors
    /// If a node has no label.
    pub fn partition(&self) -> Result<Partition> {
        Ok(Partition::from_labels(self.complete()?))
    }

    /// The label of every node.
    ///
    /// # Errors
    /// If a node has none.
    pub fn complete(&self) -> Result<Vec<&str>> {
        let Some(first) = self.values.iter().position(Option::is_none) else {
            return Ok(self.values.iter().flatten().map(String::as_str).collect());
        };
        let count = self.values.iter().filter(|value| value.is_none()).count();
        let cause = Cause::Unlabelled { count, first: excerpt(&self.graph.name(first)) };
        Err(FileError::from(cause).in_file(&self.file))
    }
}

/// Returns each node's label, and notes.
pub(super) fn read(
    text: Text,
    network: &Network,
    options: &Reader,
) -> Parsed<(Values, Vec<String>)> {
    let table = Table::open(text, &Reader::new())?;
    if table.sample.is_empty() {
        return Err(Cause::Empty.into());
    } else if clu::is_column(&table) {
        let (labels, note) = clu::read(table, network, options.label_order)?;
        return Ok((labels.into_iter().map(Some).collect(), vec![note]));
    }
    let mut notes = Vec::new();
    let mut index = Index::new(network.graph.names());
    let mut columns = Columns::find_nodes(&table, &index, options);
    if !network.ids.is_empty() && network.graph.layers().is_none() {
        let ids = Index::new(network.ids.iter().map(|id| Cow::from(&**id)));
        let by_id = Columns::find_nodes(&table, &ids, options);
        if by_id.matches > columns.matches {
            notes.push("the nodes are matched by their ids, not by their labels".into());
            (index, columns) = (ids, by_id);
        }
    }
    let copies = network.graph.layers().map(Copies::new).filter(|copies| {
        let by_node = Columns::find_nodes(&table, &copies.nodes, options);
        let is_better = by_node.matches >= columns.matches;
        if is_better {
            columns = by_node;
            columns.layer = Copies::column(&columns.headings, options);
        }
        is_better
    });
    let rows = table.first_rows();
    let values = read_rows(table, &columns, &index, copies, options, &mut notes)
        .map_err(|error| error.showing(rows))?;
    notes.extend(lookalikes(values.iter().flatten().map(String::as_str)));
    Ok((values, notes))
}

fn read_rows(
    mut table: Table,
    columns: &Columns,
    index: &Index,
    copies: Option<Copies>,
    options: &Reader,
    notes: &mut Vec<String>,
) -> Parsed<Values> {
    let [nodes, labels] = columns.choose(&table, options)?;
    notes.insert(
        0,
        format!(
            "read as nodes in {} and their labels in {}",
            columns.headings.title(nodes),
            columns.headings.title(labels)
        ),
    );
    let is_free_text = columns.is_free_text(&table, labels);
    notes.extend(table.skip(columns.above).filter(|_| !columns.has_only_a_header()));

    let (mut values, mut row) = (vec![None; index.len()], Row::default());
    let (mut unknown, mut first_unknown) = (0, None);
    while table.next(&mut row)? {
        let found = match &copies {
            Some(copies) => copies.find(row.cell(nodes), columns.layer.map(|at| row.cell(at))),
            None => index.find(row.cell(nodes)).map(|node| vec![node]),
        };
        let Some(found) = found else {
            unknown += 1;
            first_unknown.get_or_insert_with(|| (row.line, excerpt(row.cell(nodes))));
            continue;
        };
        let label = match row.cell(labels) {
            "" => continue,
            word if is_free_text && !is_number(word) => {
                composed(&row.cells().skip(labels).collect::<Vec<_>>().join(" ")).into()
            }
            label => composed(label).into_owned(),
        };
        if found.iter().any(|&node| *values[node].get_or_insert_with(|| label.clone()) != label) {
            return Err(Cause::RepeatedNode(excerpt(row.cell(nodes))).at(row.line));
        }
    }
    if let Some(line) = table.doubtful_comment {
        notes.push(format!(
            "line {line} is skipped as a comment; if it names a node, quote the name"
        ));
    }
    if let Some((line, name)) = first_unknown {
        if values.iter().all(Option::is_none) {
            return Err(Cause::syntax("a node of the graph on some line", &name).at(line));
        }
        notes.push(format!("lines for nodes that the graph lacks, such as {name:?}: {unknown}"));
    }
    Ok(values)
}
