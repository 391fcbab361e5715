//! What the script knows of every node, group and border.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{card, nodes};
use crate::analysis::Node;
use crate::borders::{Border, closest_first};
use crate::report::layout::first_of_each;
use crate::report::subject::{Subject, View};
use crate::report::text::{compared, hundredths, weight};

/// A view lists about so many borders at most, and at least so many of each group.
const MOST_BORDERS: usize = 30_000;
const FEWEST_BORDERS: usize = 2;

/// JSON, gzipped and in base 64. That keeps a large page small, and no name can end the element.
pub(super) fn nodes_and_groups(subject: &Subject) -> String {
    let traits = subject
        .traits
        .iter()
        .map(|it| json!({ "heading": it.heading, "values": it.values, "of": it.of }));
    let mut data = json!({
        "names": Value::from_iter(subject.graph.names()),
        "degrees": Value::from_iter(subject.graph.degrees().iter().map(|&degree| weight(degree))),
        "traits": Value::from_iter(traits),
    });
    data["views"] = Value::Array(subject.views.par_iter().map(|it| view(subject, it)).collect());
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(3));
    let packed = encoder.write_all(data.to_string().as_bytes()).and_then(|()| encoder.finish());
    BASE64_STANDARD.encode(packed.expect("it goes to memory"))
}

fn view(subject: &Subject, view: &View) -> Value {
    let of_groups =
        |field: &dyn Fn(usize) -> String| Value::from_iter((0..view.members.len()).map(field));
    let of_nodes = |field: &dyn Fn(&Node) -> Value| Value::from_iter(view.nodes.iter().map(field));
    let is_alone = |node: &Node| view.size(node.community) == 1;
    let with_own = |node: &Node, percent: i32| json!((!is_alone(node)).then_some(percent));

    let mut neighbours = vec![0; view.members.len()];
    view.borders.iter().flat_map(|it| it.communities).for_each(|group| neighbours[group] += 1);
    let quota = (MOST_BORDERS / view.groups().len().max(1)).max(FEWEST_BORDERS);
    let mut borders = closest_first(view.borders);
    borders.retain(first_of_each(quota, neighbours.len(), |it: &&Border| it.communities));
    let fields = [
        ("noun", subject.noun(view)[0].into()),
        ("names", of_groups(&|group| view.name(group))),
        ("colours", of_groups(&|group| view.colours[group].to_string())),
        ("letterings", of_groups(&|group| view.colours[group].lettering().to_string())),
        ("facts", of_groups(&|group| card::facts(view, group))),
        ("neighbours", neighbours.into()),
        ("borderCount", view.borders.len().into()),
        ("borders", borders.into_iter().map(border).collect()),
        ("group", view.partition.labels().into()),
        ("own", of_nodes(&|node| with_own(node, hundredths(node.frequency)))),
        ("error", of_nodes(&|node| with_own(node, hundredths(node.frequency_error)))),
        ("standing", of_nodes(&|node| nodes::standing(node, is_alone(node)).into())),
        ("other", of_nodes(&|node| node.alternative().map(|it| it.community).into())),
        (
            "elsewhere",
            of_nodes(&|node| node.alternative().map(|it| hundredths(it.frequency)).into()),
        ),
    ];
    Value::from_iter(fields)
}

fn border(border: &Border) -> Value {
    let [blur, limit] = compared([border.blur.unwrap_or(0.0), border.blur_limit]);
    json!({
        "pair": border.communities,
        "links": weight(border.links),
        "expected": weight(border.expected_links),
        "negative": weight(border.negative_links),
        "negativeExpected": weight(border.expected_negative_links),
        "p": if border.p_value < 0.001 { "<0.001".into() } else { format!("{:.3}", border.p_value) },
        "blur": border.blur.map(|_| blur),
        "limit": border.blur.map(|_| limit),
        "finding": border.finding.to_string(),
    })
}
