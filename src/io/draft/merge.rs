//! The rules for several edges between one pair of nodes.

use super::Draft;
use crate::error::Result;
use crate::graph::{Bundle, Graph, SortedEdges};
use crate::io::kind::Direction;
use crate::io::{Kind, Repeats, Summary};

/// Two numbers that differ by less than this share differ by rounding to six digits.
const ROUNDING: f64 = 1e-5;

/// What the listed edges have in common.
struct Pattern {
    is_mirrored: bool,
    are_loops_doubled: bool,
    /// Whether some edge starts at its lower node, and whether some starts at its higher.
    runs: [bool; 2],
}

pub(super) fn graph(nodes: usize, draft: &mut Draft) -> Result<Graph> {
    let edges = std::mem::take(&mut draft.edges).sort(nodes);
    let pattern = survey(&edges, &mut draft.summary);
    let Pattern { is_mirrored, are_loops_doubled, .. } = pattern;
    let (kind, repeats) = (draft.options.kind, draft.options.repeats);
    if pattern.shows_directions(draft) {
        draft.suggest(Kind::Directed);
    }
    if draft.two_way > 0 {
        draft.remark(format!("edges without a direction, which run both ways: {}", draft.two_way));
    }
    let summary = &mut draft.summary;
    if kind == Kind::Directed {
        summary.merged = if repeats == Repeats::Once { repeats } else { Repeats::Add };
        return Graph::from_directed_bundles(edges, |bundle| match repeats {
            Repeats::Once => bundle.largest,
            _ => bundle.sums,
        });
    }
    let merged = match repeats {
        Repeats::Auto if !is_mirrored || summary.reciprocal == 0 => Repeats::Add,
        chosen => chosen,
    };
    summary.merged = merged;
    // Some programs mirror loops along with the other edges, and some list them once.
    if merged == Repeats::Auto && are_loops_doubled {
        summary.repeats -= summary.loops;
    }
    let drops_loops = kind == Kind::Signed && are_correlations(&edges, summary.loops);
    if drops_loops {
        summary.loops = 0;
        summary.remarks.push("these are correlations, so their diagonal of ones is dropped".into());
    }
    Graph::from_bundles(edges, |bundle| match merged {
        _ if drops_loops && bundle.is_loop() => 0.0,
        Repeats::Auto if are_loops_doubled || !bundle.is_loop() => bundle.mean(),
        Repeats::Auto | Repeats::Add => bundle.total(),
        Repeats::Once => bundle.heaviest(),
    })
}

fn survey(edges: &SortedEdges, summary: &mut Summary) -> Pattern {
    let mut pattern = Pattern { is_mirrored: true, are_loops_doubled: true, runs: [false; 2] };
    edges.bundles().for_each(|bundle| {
        let [forward, back] = bundle.counts;
        summary.repeats += forward.saturating_sub(1) + back.saturating_sub(1);
        summary.reciprocal += usize::from(forward > 0 && back > 0);
        if bundle.is_loop() {
            summary.loops += 1;
            pattern.are_loops_doubled &= forward == 2 && bundle.total() == 2.0 * bundle.largest[0];
        } else {
            pattern.is_mirrored &= bundle.is_mirrored(ROUNDING);
            pattern.runs = [pattern.runs[0] | (forward > 0), pattern.runs[1] | (back > 0)];
        }
    });
    pattern
}

impl Pattern {
    fn shows_directions(&self, draft: &Draft) -> bool {
        let states = |direction| draft.directions.contains(&direction);
        let is_lopsided_matrix = states(Direction::Entry) && self.runs == [true; 2];
        let has_replies = draft.directions.is_empty() && draft.summary.reciprocal > 0;
        !self.is_mirrored && (states(Direction::OneWay) || is_lopsided_matrix || has_replies)
    }
}

/// Whether most nodes have a loop, all loops weigh 1, and no edge is heavier.
fn are_correlations(edges: &SortedEdges, loops: usize) -> bool {
    let fits = |bundle: Bundle| match bundle.is_loop() {
        true => (bundle.total() - 1.0).abs() <= ROUNDING,
        false => bundle.heaviest().abs() <= 1.0 + ROUNDING,
    };
    2 * loops > edges.node_count() && edges.bundles().all(fits)
}
