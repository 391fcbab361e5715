//! The test of the user's partition as text.

use std::cmp::Reverse;

use thermodularity::Graph;
use thermodularity::analysis::{Tested, TestedCommunity};

use crate::output::{self, one_line, remainder};

const LISTED_COMMUNITIES: usize = 30;
const LISTED_NODES: usize = 10;
const THE_REST: &str = "--tables and --json have them all";
const KEY: &str = "\
Cohesion is how well good divisions keep to a group, from 0 to 1. A group is not distinct if it has no
real border with the one that it should join. It is divisible if it hides several distinct parts.
`borders --partition` lists the evidence on each border.";

pub fn text(graph: &Graph, tested: &Tested) -> String {
    let name = |label: usize| one_line(&tested.communities[label].label);
    let mut listed: Vec<&TestedCommunity> = tested.communities.iter().collect();
    listed.sort_by_key(|community| Reverse(community.size));
    let row = |it: &&TestedCommunity| {
        vec![
            one_line(&it.label),
            it.size.to_string(),
            match it.size {
                1 => "–".into(),
                _ => format!("{:.2} ± {:.2}", it.cohesion, it.cohesion_error),
            },
            it.joins.map_or("–".into(), name),
            if it.divisible { it.parts.to_string() } else { "–".into() },
            it.state().into(),
        ]
    };
    let headings = ["community", "size", "cohesion", "should join", "parts", ""];
    let distinct = listed.iter().filter(|community| community.distinct).count();
    format!(
        "{}Distinct from their neighbours: {distinct} of {}\n{}\n{}{}\n{KEY}\n{}",
        output::headline("Your partition", &tested.given),
        listed.len(),
        output::headline("After merging", &tested.merged),
        output::table(&headings, listed.iter().take(LISTED_COMMUNITIES).map(row)),
        remainder(listed.len(), LISTED_COMMUNITIES, THE_REST),
        misplaced(graph, tested),
    )
}

/// The nodes that sit more often with a community that theirs is not merged with.
fn misplaced(graph: &Graph, Tested { nodes, communities, .. }: &Tested) -> String {
    let doubt = |node: usize| {
        let (own, other) = (&nodes[node], nodes[node].alternative()?);
        let [home, rival] = [own.community, other.community].map(|label| &communities[label]);
        let is_doubtful = other.frequency > own.frequency && home.merged_into != rival.merged_into;
        is_doubtful.then_some((node, [(home, own.frequency), (rival, other.frequency)]))
    };
    let mut doubts: Vec<_> = (0..nodes.len()).filter_map(doubt).collect();
    if doubts.is_empty() {
        return String::new();
    }
    doubts.sort_by(|(_, a), (_, b)| (a[0].1 - a[1].1).total_cmp(&(b[0].1 - b[1].1)));
    let rows = doubts.iter().take(LISTED_NODES).map(|(node, shares)| {
        let shares =
            shares.map(|(it, share)| format!("{:.0}% with {}", 100.0 * share, one_line(&it.label)));
        [output::members(graph, &[*node])].into_iter().chain(shares).collect()
    });
    format!(
        "\nNodes that good divisions put with another of your communities more often than with \
         their own:\n\n{}{}",
        output::table(&["node", "own", "other"], rows),
        remainder(doubts.len(), LISTED_NODES, THE_REST),
    )
}
