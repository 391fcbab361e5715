//! A node and its neighbours on each line: adjacency lists, and Cytoscape's SIF.

use foldhash::HashSet;

use super::relations::Relations;
use crate::error::Cause;
use crate::io::Parsed;
use crate::io::draft::{Draft, Nodes};
use crate::io::names::Names;
use crate::io::row::Row;
use crate::io::table::Table;
use crate::io::text::Text;

pub(super) fn read_adjacency(text: Text, draft: &mut Draft) -> Parsed<Nodes> {
    let mut table = Table::open(text, draft.options)?;
    // Only a blank line tells a title from a node without neighbours.
    let titles = table.count_titles();
    let line = |row: usize| table.sample.get(row).map(|row| row.line);
    if titles > 0 && line(titles) > line(titles - 1).map(|line| line + 1) {
        draft.summary.remarks.extend(table.skip(titles));
    }
    let is_named_first = draft.options.header.is_none() && table.starts_with_series();
    let header =
        if is_named_first { table.sample.pop_front() } else { table.take_header(draft.options) };
    // R fills short rows with `NA`, and people type `a: b, c`.
    let gap = if header.is_some() { "NA" } else { "" };
    let has_colons = table.column(0).all(|cell| cell.ends_with(':') || cell.contains(": "));
    let (mut names, mut row) = (Names::default(), Row::default());
    while table.next(&mut row)? {
        let split = row.cell(0).split_once(':').filter(|_| has_colons);
        let (node, first) = split.unwrap_or((row.cell(0), ""));
        let cells = [first.trim()].into_iter().chain(row.cells().skip(1));
        let cells = cells.flat_map(|cell| cell.split(|c| has_colons && c == ','));
        let neighbours = cells.filter(|cell| !["", ":", "->", gap].contains(cell));
        if node.is_empty() || row.cells().any(|cell| cell.starts_with('{')) {
            return Err(Cause::syntax(
                "a node and its neighbours, and no attributes",
                &row.excerpt(),
            )
            .at(row.line));
        }
        add_edges(node.trim(), neighbours, &mut names, draft)
            .map_err(|cause| cause.at(row.line))?;
    }
    let header = header.map_or(String::new(), |row| format!(", below {:?}", row.excerpt()));
    draft.summary.reading = Some(format!("read as a node and its neighbours on each row{header}"));
    let names = names.into_vec();
    Ok(if draft.options.two_mode { Nodes::sided(names).plainly_named() } else { names.into() })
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
