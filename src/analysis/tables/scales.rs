//! The tables of the levels, and of the user's own partition.

use std::io::{self, Write};

use super::{MISSING, Table, named};
use crate::analysis::{Analysis, Tested};
use crate::io::{Cell, write_csv};

pub(super) fn levels(analysis: &Analysis, output: &mut dyn Write) -> io::Result<()> {
    let rows = (1_u32..).zip(&analysis.levels).flat_map(|(number, level)| {
        let [from, to] = level.gamma.map_or([MISSING; 2], |range| [range.from, range.to]);
        level.communities.partition.sizes().into_iter().enumerate().map(move |(label, size)| {
            let parent = if number > 1 { level.parents[label] as f64 } else { MISSING };
            [number.into(), label as f64, parent, size as f64, from, to].map(Cell::Number)
        })
    });
    write_csv(output, Table::Levels.headings(), rows)
}

pub(super) fn node_levels(analysis: &Analysis, output: &mut dyn Write) -> io::Result<()> {
    let rows = (0..analysis.graph.node_count()).flat_map(|node| {
        (1_u32..).zip(&analysis.levels).map(move |(number, level)| {
            named(
                analysis,
                node,
                [number.into(), level.communities.partition.labels()[node] as f64],
            )
        })
    });
    write_csv(output, Table::NodeLevels.headings(), rows)
}

pub(super) fn tested(analysis: &Analysis, output: &mut dyn Write) -> io::Result<()> {
    let rows = analysis.tested.iter().flat_map(|tested| {
        tested.communities.iter().map(move |it| {
            let first = [it.size as f64, it.cohesion, it.distinct.into()].map(Cell::Number);
            let last =
                [it.merged_into as f64, it.divisible.into(), it.parts as f64, it.cohesion_error];
            let cells = [Cell::Text(it.label.as_str().into())].into_iter().chain(first);
            cells.chain([label(tested, it.joins)]).chain(last.map(Cell::Number))
        })
    });
    write_csv(output, Table::Tested.headings(), rows)
}

pub(super) fn tested_nodes(analysis: &Analysis, output: &mut dyn Write) -> io::Result<()> {
    let rows = analysis.tested.iter().flat_map(|tested| {
        tested.nodes.iter().enumerate().map(move |(index, node)| {
            let other = node.alternative();
            [
                Cell::Text(analysis.graph.name(index)),
                label(tested, Some(node.community)),
                Cell::Number(tested.communities[node.community].merged_into as f64),
                Cell::Number(node.frequency),
                label(tested, other.map(|it| it.community)),
                Cell::Number(other.map_or(MISSING, |it| it.frequency)),
                Cell::Number(node.frequency_error),
            ]
        })
    });
    write_csv(output, Table::TestedNodes.headings(), rows)
}

fn label(tested: &Tested, community: Option<usize>) -> Cell<'_> {
    community.map_or(Cell::Number(MISSING), |it| {
        Cell::Text(tested.communities[it].label.as_str().into())
    })
}
