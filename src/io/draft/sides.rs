//! The two sides of a graph whose format does not state them.

use super::{Draft, Nodes};
use crate::error::Result;
use crate::graph::Graph;
use crate::io::{Format, Kind};

/// Where we, NetworkX and igraph keep the sides.
const ATTRIBUTES: [&str; 3] = ["side", "bipartite", "type"];

/// The sides in a node attribute with two values. Edges within a side show that it means something
/// else, unless sides were asked for and its name is plain.
pub(super) fn of_attributes(nodes: &Nodes, draft: &Draft) -> Option<Vec<bool>> {
    ATTRIBUTES.into_iter().find_map(|name| {
        let attribute = nodes.attributes.get(name)?;
        let values = (0..nodes.names.len()).map(|node| attribute.get(node));
        let values: Vec<&str> = values.collect::<Option<_>>()?;
        let (first, second) = (values.iter().min()?, values.iter().max()?);
        let has_two = first != second && values.iter().all(|it| it == first || it == second);
        let sides: Vec<bool> = values.iter().map(|value| value == second).collect();
        let crosses = |&[from, to]: &[u32; 2]| sides[from as usize] != sides[to as usize];
        let is_meant = draft.options.kind == Kind::Bipartite && name != "type";
        (has_two && (is_meant || draft.edges.ends.iter().all(crosses))).then_some(sides)
    })
}

/// The sources and the targets as sides, if no node is both. Unless sides were asked for, that
/// counts only in an edge list with cycles, where it is no accident.
pub(super) fn of_ends(nodes: usize, draft: &Draft) -> Option<Vec<bool>> {
    let (ends, kind) = (draft.ends(), draft.options.kind);
    let is_telling = draft.summary.format == Format::EdgeList && ends.len() >= nodes.max(1);
    if kind != Kind::Bipartite && !is_telling {
        return None;
    }
    let mut sides = vec![None; nodes];
    let mut is_on = |node: u32, side| *sides[node as usize].get_or_insert(side) == side;
    let are_apart = ends.iter().all(|&[from, to]| is_on(from, false) && is_on(to, true));
    are_apart.then(|| sides.into_iter().map(Option::unwrap_or_default).collect())
}

/// The graph with these sides or, if it must have some, with those that its edges imply.
pub(super) fn put_on(graph: Graph, sides: Option<Vec<bool>>, draft: &mut Draft) -> Result<Graph> {
    if let Some(sides) = sides {
        draft.suggest(Kind::Bipartite);
        return graph.with_sides(sides);
    } else if draft.options.kind != Kind::Bipartite {
        return Ok(graph);
    }
    let parts = graph.components().sizes().iter().filter(|&&size| size > 1).count();
    let mut remark = String::from("the file has no sides, so they are told from the edges");
    if parts > 1 {
        remark += &format!("; which is the first is a guess in each of {parts} separate parts");
    }
    draft.remark(remark);
    graph.with_implied_sides()
}
