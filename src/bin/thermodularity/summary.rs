//! An analysis as text.

use std::cmp::Reverse;

use thermodularity::analysis::{Analysis, Grouping, Settling, Verdict, overlapping};
use thermodularity::ensemble::Stop;

use crate::output::{self, number, remainder};
use crate::{borders, levels, sample, tested};

const LISTED_COMMUNITIES: usize = 20;
const LISTED_NODES: usize = 10;
const LISTED_MEMBERSHIPS: usize = 4;
/// The frequencies at which the hierarchy is cut for the summary.
const CUTS: [f64; 5] = [0.9, 0.7, 0.5, 0.3, 0.1];
const THE_REST: &str = "--tables and --json have them all";

pub fn text(analysis: &Analysis) -> String {
    let mut parts = vec![verdict(analysis)];
    parts.extend(analysis.tested.iter().map(|it| tested::text(&analysis.graph, it)));
    let levels = levels::text(&analysis.levels, &analysis.distinct.partition);
    let grouping = analysis.communities_from;
    if grouping == Grouping::Consensus {
        parts.extend([communities(analysis), shared_nodes(analysis), levels]);
    } else {
        if analysis.distinct.partition.community_count() > 1 {
            let borders = borders::table("them", &analysis.borders, |label| label.to_string());
            parts.extend([communities(analysis), levels, shared_nodes(analysis), borders]);
        }
        parts.push(format!(
            "Consensus, real or not: divisions with a high Q agree on {}.\n\
             --communities-from consensus lists them.\n",
            counted(analysis.consensus.partition.community_count(), "group"),
        ));
    }
    parts.extend([hierarchy(analysis), melting(analysis), settling(analysis)]);
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

fn melting(analysis: &Analysis) -> String {
    let pruning = analysis.pruned.as_ref().map_or(String::new(), |pruned| {
        format!("It was sampled without {} leaves.\n", pruned.leaf_count())
    });
    let roughness = match (analysis.ensemble.converged, analysis.ensemble.diagnostics.stop) {
        (true, _) => "",
        (_, Stop::Converged) => "Melting points are rough; --converge-curves sharpens them.\n",
        _ => "Melting points are rough.\n",
    };
    format!(
        "Good divisions were drawn at the temperature m·T = {}, where m is the number of links. The\n\
         higher it is, the poorer the divisions that count. Most structure melts at the transition.\n\
         {pruning}{}{roughness}",
        number(analysis.sampled_graph().edge_count() as f64 * analysis.temperature),
        sample::transitions(analysis.sampled_graph(), &analysis.ensemble),
    )
}

fn settling(analysis: &Analysis) -> String {
    let Settling { settled, membership_error, cohesion_error, .. } = analysis.settling;
    let state = if settled { "Settled" } else { "Not settled" };
    format!(
        "Independent runs, called ladders, agree on how often a node is with its group to ± {:.1}%,\n\
         and on cohesions to ± {cohesion_error:.3}. The seed was {}.\n{}",
        100.0 * membership_error,
        analysis.seed,
        sample::closing_line(&analysis.ensemble, state, settled),
    )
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
                format!("{:.2} ± {:.2}", community.rounded_cohesion(), community.cohesion_error)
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
        _ => "Consensus, the groups that divisions with a high Q agree on",
    };
    let rest = remainder(labels.len(), LISTED_COMMUNITIES, THE_REST);
    let cohesive = if analysis.verdict == Verdict::Robust { "solid" } else { "unproven" };
    format!(
        "{title}:\n\n{table}{rest}\n\
         Cohesion is how well good divisions, those with a high Q, keep to a group, from 0 to 1. From 0.80\n\
         it is {cohesive}, and below that fragile. It melts at the temperature, m·T, where that falls to 0.5.\n"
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
        let shares =
            memberships.map(|it| format!("{:.0}% with {}", 100.0 * it.frequency, it.community));
        let name = output::members(&analysis.graph, &[node]);
        vec![name, nodes[node].community.to_string(), shares.collect::<Vec<_>>().join(", ")]
    };
    let table =
        output::table(&["node", "community", ""], shared.iter().take(LISTED_NODES).map(row));
    let rest = remainder(shared.len(), LISTED_NODES, THE_REST);
    format!(
        "Overlapping nodes, and how often good divisions put them with each community. Each is with\n\
         another at least a third as often as with its own:\n\n{table}{rest}"
    )
}

fn hierarchy(analysis: &Analysis) -> String {
    let row = |frequency: f64| {
        let sizes = analysis.hierarchy.cut(frequency).sizes();
        let lone = sizes.iter().filter(|&&size| size == 1).count();
        let largest = sizes.iter().copied().max().unwrap_or(0);
        let counts = [sizes.len() - lone, largest, lone].map(|count| count.to_string());
        [format!("{:.0}%", 100.0 * frequency)].into_iter().chain(counts).collect()
    };
    let table = output::table(&["together", "groups", "largest", "lone nodes"], CUTS.map(row));
    format!(
        "Hierarchy: the groups whose members good divisions put together at least this often:\n\n{table}"
    )
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
