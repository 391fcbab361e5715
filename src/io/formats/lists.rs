//! A node and its neighbours on each line: adjacency lists, and Cytoscape's SIF.

use foldhash::HashSet;

use super::relations::Relations;
use crate::error::Cause;
use crate::io::Parsed;
use crate::io::draft::{Draft, Nodes};
use crate::io::headings::counts_from;
use crate::io::names::Names;
use crate::io::row::Row;
use crate::io::table::Table;
use crate::io::text::Text;
use crate::io::weight::is_number;

/// How the second comment above NetworkX's lists starts.
pub(super) const NETWORKX_STAMP: &str = "# GMT ";

pub(super) fn read_adjacency(text: Text, draft: &mut Draft) -> Parsed<Nodes> {
    let mut table = Table::open(text, draft.options)?;
    let is_from_networkx = table.preamble.iter().any(|(_, line)| line.starts_with(NETWORKX_STAMP));
    let header = if is_from_networkx { None } else { take_header(&mut table, draft) };
    // R fills short rows with `NA`, and people type `a: b, c`.
    let gap = if header.is_some() { "NA" } else { "" };
    let has_colons = table.column(0).all(|cell| cell.ends_with(':') || cell.contains(": "));
    let (mut names, mut row, mut rows) = (Names::default(), Row::default(), 0);
    while table.next(&mut row)? {
        let split = row.cell(0).split_once(':').filter(|_| has_colons);
        let (node, first) = split.unwrap_or((row.cell(0), ""));
        let cells = [first.trim()].into_iter().chain(row.cells().skip(1));
        let cells = cells.flat_map(|cell| cell.split(|c| has_colons && c == ','));
        let neighbours = cells.filter(|cell| !["", ":", "->", gap].contains(cell));
        if node.is_empty() {
            return Err(Cause::syntax("a node and its neighbours", &row.excerpt()).at(row.line));
        } else if row.cells().any(|cell| cell.starts_with('{')) {
            let what = "an adjacency list with attributes, such as NetworkX's multi-line one,";
            let advice = "save the graph as GraphML or an edge list";
            return Err(Cause::Unsupported { what, advice }.at(row.line));
        }
        add_edges(node.trim(), neighbours, &mut names, draft)
            .map_err(|cause| cause.at(row.line))?;
        rows += 1;
    }
    // NetworkX gives each node a row, and never quotes its name.
    if is_from_networkx && names.len() != rows && !draft.options.two_mode {
        return Err(Cause::ambiguous(format!(
            "{rows} rows have {} names, so the file is incomplete or its names contain the \
             separator; save the graph with another `delimiter`, or as GraphML",
            names.len()
        ))
        .into());
    }
    let header = header.map_or(String::new(), |row| format!(", below {:?}", row.excerpt()));
    draft.summary.reading = Some(format!("read as a node and its neighbours on each row{header}"));
    let names = names.into_vec();
    Ok(if draft.options.two_mode { Nodes::sided(names).plainly_named() } else { names.into() })
}

/// Takes titles and headings off the list. Headings, unlike nodes, do not occur again.
fn take_header(table: &mut Table, draft: &mut Draft) -> Option<Row> {
    // Only a blank line tells a title from a node without neighbours.
    draft.summary.remarks.extend(table.skip_titles(true));
    let first = table.sample.front()?;
    let names: HashSet<&str> = first.cells().filter(|cell| !cell.is_empty()).collect();
    let recurs = table.sample.range(1..).flat_map(Row::cells).any(|cell| names.contains(cell));
    let is_series = is_series(first);
    match draft.options.header {
        None if recurs => None,
        None if is_series && !table.has_names_like(0, [1, 2]) => table.sample.pop_front(),
        _ => table.take_header(draft.options),
    }
}

/// Whether a row is like `name`, `friend1`, `friend2`.
fn is_series(row: &Row) -> bool {
    let stem = row.cell(1).strip_suffix('1').filter(|stem| !stem.is_empty() && !is_number(stem));
    let numbers = row.cells().skip(1).map(|cell| stem.and_then(|it| cell.strip_prefix(it)));
    row.width() > 2 && counts_from(1, numbers.map(Option::unwrap_or_default))
}

fn add_edges<'a>(
    node: &str,
    neighbours: impl Iterator<Item = &'a str>,
    names: &mut Names,
    draft: &mut Draft,
) -> Result<(), Cause> {
    let two_mode = draft.options.two_mode;
    let find = |names: &mut Names, side, name: &str| match two_mode {
        true => names.sided_node(side, name),
        false => names.cell(name),
    };
    let from = find(names, 0, node)?;
    for neighbour in neighbours {
        let to = find(names, 1, neighbour)?;
        draft.edge([from, to], 1.0, |node| names.name(node))?;
    }
    Ok(())
}

/// A node, a relation and any neighbours. Tabs part them if the file has any, and repeats are
/// ignored.
pub(super) fn read_sif(mut text: Text, draft: &mut Draft) -> Parsed<Nodes> {
    let separator = if text.head()?.contains('\t') { '\t' } else { ' ' };
    let (mut names, mut seen) = (Names::default(), HashSet::default());
    let mut relations = Relations::new(draft.options, true);
    while let Some((number, line)) = text.next_line()? {
        let mut words = line.split(separator).map(str::trim).filter(|word| !word.is_empty());
        let Some(source) = words.next() else { continue };
        let read = || {
            let from = names.node(source)?;
            let Some(relation) = words.next() else { return Ok(()) };
            if words.clone().next().is_none() {
                return Err(Cause::syntax("a node, a relation and another node", line));
            }
            let relation = relations.declare(relation, "")?;
            for target in words {
                let ends = [from, names.node(target)?];
                if relations.keeps(relation) && seen.insert((ends, relation)) {
                    relations.enter(Some(relation), draft)?;
                    draft.edge(ends, 1.0, |node| names.name(node))?;
                }
            }
            Ok(())
        };
        read().map_err(|cause| cause.at(number))?;
    }
    relations.finish(draft)?;
    Ok(names.into_vec().into())
}
