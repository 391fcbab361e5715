//! What is known of the nodes besides their links.

use std::collections::BTreeMap;

use crate::graph::Graph;

/// A property that each node may have one value of.
pub(crate) struct Trait<'a> {
    pub(crate) heading: &'static str,
    pub(crate) values: Vec<&'a str>,
    /// For each node, a position in `values`.
    pub(crate) of: Vec<Option<usize>>,
}

/// The nodes' layers, sides and labels, as far as they have them.
pub(super) fn traits<'a>(graph: &'a Graph, labels: &'a [Option<String>]) -> Vec<Trait<'a>> {
    let layers = graph.layers().map(|layers| Trait {
        heading: "layer",
        values: layers.layer_names().iter().map(|name| &**name).collect(),
        of: layers.places().map(|(_, layer)| Some(layer)).collect(),
    });
    let sides = graph.sides().map(|sides| Trait {
        heading: "side",
        values: vec!["first", "second"],
        of: sides.iter().map(|&side| Some(side.into())).collect(),
    });
    let (mut values, mut positions) = (Vec::new(), BTreeMap::new());
    let mut position = |label: &'a str| {
        *positions.entry(label).or_insert_with(|| {
            values.push(label);
            values.len() - 1
        })
    };
    let of = labels.iter().map(|label| label.as_deref().map(&mut position)).collect();
    let labels = (!labels.is_empty()).then_some(Trait { heading: "label", values, of });
    [layers, sides, labels].into_iter().flatten().collect()
}
