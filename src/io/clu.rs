//! Labels in a single column, as in Pajek's `.clu` files, and which node each goes to.

use std::io::{self, Write};

use super::names::plain_number;
use super::row::Row;
use super::table::Table;
use super::weight::is_number;
use super::{LabelOrder, Network, Parsed};
use crate::error::{Cause, FileError, Remedy};

/// The start of the comment with which a file of ours marks its order.
pub(super) const MARK: &str = "% thermodularity: the vertices are in order of ";

impl LabelOrder {
    fn name(self) -> &'static str {
        if self == Self::Number { "number" } else { "appearance" }
    }
}

/// Each node's place by number, if the nodes are named 0, 1, … or 1, 2, … without gaps.
fn places(network: &Network) -> Option<Vec<usize>> {
    let numbers: Vec<usize> =
        network.graph.names().map(|name| plain_number(&name)).collect::<Option<_>>()?;
    let first = usize::from(!numbers.contains(&0));
    numbers.iter().map(|number| Some(number - first).filter(|&it| it < numbers.len())).collect()
}

/// Whether the names, if they are numbers, are those of the vertices and not labels beside them.
fn names_are_ids(network: &Network) -> bool {
    network.graph.names().zip(&network.ids).all(|(name, id)| *name == **id)
}

pub(super) fn write(network: &Network, labels: &[usize], mut output: impl Write) -> io::Result<()> {
    let places = places(network).filter(|_| names_are_ids(network));
    let order = if places.is_some() { LabelOrder::Number } else { LabelOrder::Appearance };
    let mut column = labels.to_vec();
    places.iter().flatten().zip(labels).for_each(|(&place, &label)| column[place] = label);
    // Pajek is a Windows program, and wants its line ends.
    write!(output, "{MARK}{}\r\n*Vertices {}\r\n", order.name(), labels.len())?;
    column.iter().try_for_each(|label| write!(output, "{}\r\n", label + 1))
}

/// Whether a table is a `.clu` file or a bare column.
pub(super) fn is_column(table: &Table) -> bool {
    table.sample.iter().any(is_vertices) || table.sample.iter().all(|row| row.width() == 1)
}

fn is_vertices(row: &Row) -> bool {
    row.cell(0).to_lowercase().starts_with("*vertices")
}

/// Returns each node's label, and a note on their order.
pub(super) fn read(
    mut table: Table,
    network: &Network,
    chosen: Option<LabelOrder>,
) -> Parsed<(Vec<String>, String)> {
    let marked = [LabelOrder::Number, LabelOrder::Appearance].into_iter().find(|order| {
        table
            .preamble
            .iter()
            .any(|(_, line)| line.trim_end().strip_prefix(MARK) == Some(order.name()))
    });
    let vertices = table.sample.iter().position(is_vertices);
    table.skip(vertices.map_or(0, |at| at + 1));
    let column = read_column(table, network.graph.node_count())?;
    let by_number: Option<Vec<String>> =
        places(network).map(|places| places.iter().map(|&place| column[place].clone()).collect());
    let offer = |purpose, order: LabelOrder| Remedy::new(purpose).set("label_order", order.name());
    let refuse =
        |doubt, offers: Vec<Remedy>| Err(FileError::from(Cause::ambiguous(doubt)).offer(offers));
    let order = match (marked.or(chosen), vertices, &by_number) {
        (Some(order), ..) => order,
        (None, None, Some(_)) => LabelOrder::Number,
        (None, None, None) => {
            let offer =
                offer("if they follow the order of the graph's file", LabelOrder::Appearance);
            return refuse(
                "the labels come without their nodes, which are not numbered",
                vec![offer],
            );
        }
        (None, Some(_), Some(other)) if *other != column && names_are_ids(network) => {
            let offers = vec![
                offer("if it comes from Pajek, which counts by number", LabelOrder::Number),
                offer("if thermodularity 0.1.0 wrote it", LabelOrder::Appearance),
            ];
            return refuse(
                "the labels may follow the nodes' numbers, or their order in the graph's file",
                offers,
            );
        }
        (None, Some(_), _) => LabelOrder::Appearance,
    };
    let labels = if order == LabelOrder::Number { by_number } else { Some(column) };
    let doubt =
        "the labels are in order of number, but the graph's nodes are not numbered without gaps";
    let labels = labels.ok_or(Cause::ambiguous(doubt))?;
    Ok((labels, format!("the labels are given to the nodes in order of {}", order.name())))
}

fn read_column(mut table: Table, declared: usize) -> Parsed<Vec<String>> {
    let (mut column, mut row) = (Vec::new(), Row::default());
    while table.next(&mut row)? {
        if row.width() > 1 {
            return Err(Cause::Ragged { expected: 1, found: row.width() }.at(row.line));
        }
        column.push(row.cell(0).to_owned());
    }
    // R and pandas put a heading above the column.
    if column.len() == declared + 1
        && !is_number(&column[0])
        && column[1..].iter().all(|it| is_number(it))
    {
        column.remove(0);
    }
    match column.len() {
        found if found == declared => Ok(column),
        found => Err(Cause::Count { what: "labels, one for each node", declared, found }.into()),
    }
}
