//! KONECT: `% sym positive`, perhaps `% edges nodes nodes`, and then `from to [weight [time]]`.

use std::collections::BTreeMap;

use super::{count, for_each_line, node_count};
use crate::error::{Cause, FileError, Remedy};
use crate::io::draft::{Draft, Nodes};
use crate::io::kind::Direction;
use crate::io::names::Names;
use crate::io::text::Text;
use crate::io::{Parsed, limits, weight};

pub(super) fn is_banner(line: &str) -> bool {
    let mut words = line.strip_prefix('%').unwrap_or_default().split_whitespace();
    matches!(words.next(), Some("sym" | "asym" | "bip"))
}

/// The numbers of edges, and of nodes in the first and second column, if this line gives them.
fn size(line: &str) -> Result<Option<[usize; 3]>, Cause> {
    let words: Vec<&str> = line.trim_start_matches('%').split_whitespace().take(4).collect();
    match words[..] {
        [edges, left, right]
            if line.starts_with('%') && words.iter().all(|w| weight::is_number(w)) =>
        {
            let edges = count(Some(edges), "the number of edges")?;
            let [left, right] = [node_count(Some(left))?, node_count(Some(right))?];
            limits::check_unmentioned(left.max(right), edges.saturating_mul(2))?;
            Ok(Some([edges, left, right]))
        }
        _ => Ok(None),
    }
}

pub(super) fn read(mut text: Text, draft: &mut Draft) -> Parsed<Nodes> {
    let mut head = text.head()?.lines();
    let banner = head.next().filter(|line| is_banner(line)).unwrap_or_default();
    let is_bipartite = banner.contains("bip") || draft.options.two_mode;
    let (is_dynamic, is_directed) = (banner.contains("dynamic"), banner.contains("asym"));
    let size = size(head.next().unwrap_or_default()).map_err(|cause| cause.at(2))?;
    match banner.split(['%', ' ', '\t']).find(|word| !word.is_empty()) {
        Some("asym") => draft.direct(Direction::OneWay),
        Some("sym") => draft.direct(Direction::BothWays),
        _ => {}
    }
    if draft.layers.is_some()
        && (is_dynamic || !["time", "4"].contains(&draft.options.layer_name()))
    {
        let offer = Remedy::new("for a layer at each time").set("layer", "time");
        return Err(FileError::from(Cause::NoLayer).offer((!is_dynamic).then_some(offer)));
    }
    let mut names = Names::default();
    let node = |names: &mut Names, side: usize, id: &str| match is_bipartite {
        true => names.sided_node(side, id),
        false => names.node(id),
    };
    // In a dynamic network, +1 adds an edge and -1 removes it: each pair's last time and sign.
    let (mut events, mut found) = (BTreeMap::<[u32; 2], (f64, f64)>::new(), 0);
    for_each_line(&mut text, |line| {
        let mut words = line.split_ascii_whitespace();
        let Some(from) = words.next() else { return Ok(()) };
        let to = words.next().ok_or_else(|| Cause::syntax("two nodes", line))?;
        let ends @ [from, to] = [node(&mut names, 0, from)?, node(&mut names, 1, to)?];
        let weight = words.next().filter(|_| is_dynamic || draft.options.reads_weights());
        let weight = weight.map_or(Ok(1.0), weight::parse)?;
        found += 1;
        if !is_dynamic {
            draft.enter_layer(words.next().unwrap_or_default())?;
            return draft.edge(ends, weight, |node| names.name(node));
        }
        let event = (words.next().map_or(Ok(0.0), weight::parse)?, weight);
        let last =
            events.entry(if is_directed || from < to { ends } else { [to, from] }).or_insert(event);
        *last = if event.0 >= last.0 { event } else { *last };
        Ok(())
    })?;
    for (ends, (_, sign)) in events.into_iter().filter(|(_, (_, sign))| *sign > 0.0) {
        draft.edge(ends, sign, |node| names.name(node))?;
    }
    if is_dynamic {
        draft
            .remark("edges come and go in this file; those that remain at its end are read".into());
    }
    if let Some([declared, left, right]) = size {
        if found < declared {
            return Err(Cause::Count { what: "edges", declared, found }.into());
        }
        let nodes = if is_bipartite { left + right } else { left.max(right) };
        for (side, id) in (1..=left).map(|id| (0, id)).chain((1..=right).map(|id| (1, id))) {
            if names.len() >= nodes {
                break;
            }
            node(&mut names, side, &id.to_string())?;
        }
    }
    if is_bipartite {
        draft.remark("the two kinds of node are named L1, L2, … and R1, R2, …".into());
        return Ok(Nodes::sided(names.into_vec()));
    }
    Ok(names.into_vec().into())
}
