//! An analysis as text.

use std::cmp::Reverse;

use thermodularity::analysis::{Analysis, Grouping, Settling, Verdict, overlapping};
use thermodularity::ensemble::Stop;

use crate::output::{self, number, remainder};
use crate::{borders, sample};

const LISTED_COMMUNITIES: usize = 20;
const LISTED_NODES: usize = 10;
const LISTED_MEMBERSHIPS: usize = 4;
/// The frequencies at which the hierarchy is cut for the summary.
const CUTS: [f64; 5] = [0.9, 0.7, 0.5, 0.3, 0.1];
const THE_REST: &str = "--tables and --json have them all";

pub fn text(analysis: &Analysis) -> String {
    let mut parts = vec![verdict(analysis)];
    let grouping = analysis.communities_from;
    if grouping == Grouping::Consensus {
        parts.extend([communities(analysis), shared_nodes(analysis)]);
    } else {
        if analysis.distinct.partition.community_count() > 1 {
            let borders = borders::table("them", &analysis.borders, |label| label.to_string());
            parts.extend([communities(analysis), borders, shared_nodes(analysis)]);
        }
        let headline = output::headline("Consensus, real or not", &analysis.consensus);
        parts.push(headline + "--communities-from consensus lists them.\n");
    }
    let pruning = analysis.pruned.as_ref().map_or(String::new(), |pruned| {
        format!("Sampled without {} leaves:\n", pruned.leaf_count())
    });
    let summary = sample::summary(analysis.sampled_graph(), &analysis.ensemble);
    parts.extend([levels(analysis), pruning + &summary + &settling(analysis)]);
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

fn settling(analysis: &Analysis) -> String {
    let Settling { settled, membership_error, cohesion_error, .. } = analysis.settling;
    let curves = match (analysis.ensemble.converged, analysis.ensemble.diagnostics.stop) {
        (true, _) => "",
        (_, Stop::Converged) => "Melting points are rough; --converge-curves sharpens them.\n",
        _ => "Melting points are rough.\n",
    };
    let state = format!(
        "{}, with memberships to ± {membership_error:.3} and cohesions to ± {cohesion_error:.3},",
        if settled { "Settled" } else { "Not settled" },
    );
    curves.to_string() + &sample::closing_line(&analysis.ensemble, &state, settled)
}

fn verdict(analysis: &Analysis) -> String {
    let verdict = analysis.verdict;
    let evidence = analysis.evidence.iter().map(|sentence| format!("  {sentence}\n"));
    let warning = match verdict {
        Verdict::Robust => "",
        _ => "  No group below is shown to be real. Noise falls into such groups too.\n",
    };
    format!("Verdict: {verdict}. {}\n{}{warning}", verdict.meaning(), evidence.collect::<String>())
}

fn communities(analysis: &Analysis) -> String {
    let edges = analysis.sampled_graph().edge_count() as f64;
    let shown = analysis.description(analysis.communities_from);
    let members = shown.partition.partition.communities();
    let mut labels: Vec<usize> = (0..members.len()).collect();
    labels.sort_by_key(|&label| Reverse(members[label].len()));
    let row = |&label: &usize| {
        let community = &shown.communities[label];
        vec![
            label.to_string(),
            community.size.to_string(),
            if community.size > 1 {
                format!("{:.2} ± {:.2}", community.cohesion, community.cohesion_error)
            } else {
                "–".into()
            },
            community.melting_temperature.map_or("–".into(), |at| output::rounded(edges * at, 2)),
            community.state().into(),
            output::members(&analysis.graph, &members[label]),
        ]
    };
    let headings = ["community", "size", "cohesion", "melts at m·T", "state", ""];
    let table = output::table(&headings, labels.iter().take(LISTED_COMMUNITIES).map(row));
    let title = match analysis.communities_from {
        Grouping::Distinct => "Distinct communities",
        _ => "Consensus",
    };
    let headline = output::headline(title, shown.partition);
    let rest = remainder(labels.len(), LISTED_COMMUNITIES, THE_REST);
    format!(
        "{headline}\n{table}{rest}\nCohesion is how well good partitions respect a community, from 0 to 1, at \
         the temperature m·T = {}.\n",
        number(edges * analysis.temperature)
    )
}

fn shared_nodes(analysis: &Analysis) -> String {
    let nodes = analysis.description(analysis.communities_from).nodes;
    let shared = overlapping(nodes);
    if shared.is_empty() {
        return "No node is shared between communities.\n".into();
    }
    let row = |&node: &usize| {
        let memberships = nodes[node].memberships.iter().take(LISTED_MEMBERSHIPS);
        let shares = memberships.map(|it| format!("{:.2} with {}", it.frequency, it.community));
        vec![output::members(&analysis.graph, &[node]), shares.collect::<Vec<_>>().join(", ")]
    };
    let table = output::table(&["node", ""], shared.iter().take(LISTED_NODES).map(row));
    let rest = remainder(shared.len(), LISTED_NODES, THE_REST);
    format!("Overlapping nodes, and how often they sit with each community:\n\n{table}{rest}")
}

fn levels(analysis: &Analysis) -> String {
    let row = |frequency: f64| {
        let sizes = analysis.hierarchy.cut(frequency).sizes();
        let lone = sizes.iter().filter(|&&size| size == 1).count();
        let largest = sizes.iter().copied().max().unwrap_or(0);
        let counts = [sizes.len() - lone, largest, lone].map(|count| count.to_string());
        [frequency.to_string()].into_iter().chain(counts).collect()
    };
    let table = output::table(&["frequency", "groups", "largest", "lone nodes"], CUTS.map(row));
    format!("Hierarchy, cut where groups are together at least this often:\n\n{table}")
}
