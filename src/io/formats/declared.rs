//! What GML, GraphML, GEXF and JSON share: nodes declared by id, and attributes by name.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};

use crate::error::{Cause, excerpt};
use crate::io::draft::{Draft, Nodes};
use crate::io::kind::Direction;
use crate::io::names::{Names, composed};
use crate::io::network::{Attribute, Attributes, ORIGINAL, no_such_column};
use crate::io::text::line_at;
use crate::io::{Kind, Parsed, limits, weight};

pub(super) const SECOND_GRAPH: Cause = Cause::Unsupported {
    what: "a second graph in one file",
    advice: "give each graph its own file",
};

/// The nodes and edges of a document. Edges wait until it is known which attribute weighs them.
#[derive(Default)]
pub(super) struct Declared<'a> {
    ids: Names,
    /// For each node that is not declared yet, the offset of its first mention.
    undeclared: BTreeMap<u32, usize>,
    pub(super) attributes: Attributes,
    /// Each edge's ends, and its offset in the document.
    edges: Vec<([u32; 2], usize)>,
    edge_attributes: BTreeMap<String, EdgeAttribute<'a>>,
    wanted: Option<String>,
    /// The attribute that is kept besides the weights: that of the layers, or of the signs.
    pub(super) extra: Option<String>,
    /// The direction of the edges from each of these numbers on.
    directions: Vec<(usize, Direction)>,
    node_types: BTreeMap<String, Option<&'static str>>,
}

struct EdgeAttribute<'a> {
    /// How well it fits as the weight. The values are kept only if it does, or is the extra.
    rank: Option<usize>,
    is_extra: bool,
    values: Vec<(usize, Cow<'a, str>)>,
    default: Option<Cow<'a, str>>,
    is_numeric: bool,
}

impl<'a> Declared<'a> {
    pub(super) fn new(draft: &Draft) -> Self {
        let extra = match draft.options.kind {
            Kind::Multilayer => Some(draft.options.layer_name().into()),
            Kind::Signed => Some(weight::SIGN.into()),
            _ => None,
        };
        Self { wanted: draft.options.weight.clone(), extra, ..Self::default() }
    }

    /// Sets the direction of the edges that come next.
    #[cfg(feature = "xml")]
    pub(super) fn direct(&mut self, direction: Direction) {
        if self.directions.last().is_none_or(|last| last.1 != direction) {
            self.directions.push((self.edges.len(), direction));
        }
    }

    pub(super) fn direct_all(&mut self, direction: Direction) {
        self.directions = vec![(0, direction)];
    }

    pub(super) fn node(&mut self, id: &str) -> Result<u32, Cause> {
        let known = self.ids.len();
        let node = self.ids.node(id)?;
        if (node as usize) < known && self.undeclared.remove(&node).is_none() {
            return Err(Cause::RepeatedNode(excerpt(id)));
        }
        Ok(node)
    }

    /// Adds an edge, whose nodes may be declared later, and returns its number.
    pub(super) fn edge(&mut self, ids: [&str; 2], offset: usize) -> Result<usize, Cause> {
        let known = self.ids.len();
        let ends = [self.ids.node(ids[0])?, self.ids.node(ids[1])?];
        self.undeclared.extend((known..self.ids.len()).map(|node| (node as u32, offset)));
        self.edges.push((ends, offset));
        Ok(self.edges.len() - 1)
    }

    /// Takes the nodes that edges mention as declared, for a file that has no list of them.
    #[cfg(feature = "json")]
    pub(super) fn declare_all(&mut self) {
        self.undeclared.clear();
    }

    /// Sets an attribute of this edge or, without one, its default.
    pub(super) fn set_edge_attribute(
        &mut self,
        name: &str,
        edge: Option<usize>,
        value: Cow<'a, str>,
    ) -> Result<(), Cause> {
        let attribute = entry(&mut self.edge_attributes, name, || EdgeAttribute {
            rank: weight::rank(name, self.wanted.as_deref()),
            is_extra: self.extra.as_ref().is_some_and(|it| weight::rank(name, Some(it)).is_some()),
            values: Vec::new(),
            default: None,
            is_numeric: weight::is_number(&value),
        })?;
        match edge {
            Some(edge) if attribute.rank.is_some() || attribute.is_extra => {
                attribute.values.push((edge, value));
            }
            Some(_) => {}
            None => {
                check_key(&value)?;
                attribute.default = Some(value);
            }
        }
        Ok(())
    }

    #[cfg(feature = "xml")]
    pub(super) fn set_node_default(&mut self, name: &str, value: &str) -> Result<(), Cause> {
        check_key(value)?;
        entry(&mut self.attributes, name, Attribute::default)?.default = Some(value.into());
        Ok(())
    }

    /// Remembers the type that a node attribute is declared to have, if GraphML has it too.
    #[cfg(feature = "xml")]
    pub(super) fn set_node_type(&mut self, name: &str, declared: &str) -> Result<(), Cause> {
        check_key(name)?;
        let declared = if declared == "integer" { "int" } else { declared };
        let kind = ["boolean", "int", "long", "float", "double", "string"]
            .into_iter()
            .find(|&it| it == declared);
        // NetworkX declares a name once for each type that its values have.
        self.node_types.entry(name.to_owned()).and_modify(|known| *known = None).or_insert(kind);
        Ok(())
    }

    pub(super) fn finish(self, document: &str, draft: &mut Draft) -> Parsed<Nodes> {
        if let Some((&node, &offset)) = self.undeclared.first_key_value() {
            let cause = Cause::UnknownNode(excerpt(self.ids.name(node)));
            return Err(cause.at(line_at(document, offset)));
        }
        let mut weights: Vec<Option<&str>> = vec![None; self.edges.len()];
        if let Some(attribute) = self.choose_weights(draft)? {
            weights = attribute.column(self.edges.len());
            if attribute.values.windows(2).any(|pair| pair[0].0 == pair[1].0) {
                draft.remark("some edges have several weights, of which the last is used".into());
            }
            let bare = weights.iter().filter(|weight| weight.is_none()).count();
            if bare > 0 {
                draft.remark(format!("edges without a weight, which count 1: {bare}"));
            }
        }
        let extras = self.choose_extra(draft)?.map_or(Vec::new(), |it| it.column(weights.len()));
        let mut directions = self.directions.iter().peekable();
        for (edge, (&(ends, offset), text)) in self.edges.iter().zip(weights).enumerate() {
            while let Some(&(_, direction)) = directions.next_if(|next| next.0 <= edge) {
                draft.direct(direction);
            }
            (text.map_or(Ok(1.0), weight::parse))
                .and_then(|weight| draft.tagged(weight, extras.get(edge).copied().flatten()))
                .and_then(|weight| draft.edge(ends, weight, |node| self.ids.name(node)))
                .map_err(|cause| cause.at(line_at(document, offset)))?;
        }
        let typed = |(name, attribute): (String, Attribute)| {
            let kind = self.node_types.get(&name).copied().flatten();
            (name, Attribute { kind, ..attribute })
        };
        let attributes = self.attributes.into_iter().map(typed).collect();
        Ok(name_by_labels(self.ids.into_vec(), attributes, draft))
    }

    /// The edge attribute with the layers or the signs. The nodes may have the layers instead.
    fn choose_extra(&self, draft: &mut Draft) -> Result<Option<&EdgeAttribute<'a>>, Cause> {
        let is_named = |name: &String, usual| weight::rank(name, Some(usual)).is_some();
        for (usual, kind) in [(weight::LAYER, Kind::Multilayer), (weight::SIGN, Kind::Signed)] {
            if self.edge_attributes.keys().any(|name| is_named(name, usual)) {
                draft.suggest(kind);
            }
        }
        let extra = self.edge_attributes.values().find(|attribute| attribute.is_extra);
        let wanted = draft.options.layer_name();
        let Some(layers) = &mut draft.layers else { return Ok(extra) };
        let of_nodes = self.attributes.iter().find(|(name, _)| is_named(name, wanted));
        let (of_nodes, originals) = match (of_nodes, self.attributes.get(ORIGINAL), extra) {
            (Some((_, of_nodes)), Some(originals), _) => (of_nodes, originals),
            (_, _, Some(_)) => return Ok(extra),
            _ => return Err(no_such_column(wanted, self.edge_attributes.keys().map(|it| &**it))),
        };
        for node in 0..self.ids.len() {
            let lacking = || Cause::syntax("a node with a layer", self.ids.name(node as u32));
            let (original, layer) =
                originals.get(node).zip(of_nodes.get(node)).ok_or_else(lacking)?;
            layers.add_copy(original, layer)?;
        }
        Ok(None)
    }

    fn choose_weights(&self, draft: &mut Draft) -> Result<Option<&EdgeAttribute<'a>>, Cause> {
        if !draft.options.reads_weights() {
            return Ok(None);
        }
        let mut all = self.edge_attributes.iter();
        // A `value` that holds words is a kind of edge, but a `weight` that does is a mistake.
        let fits = |attribute: &EdgeAttribute| {
            attribute
                .rank
                .is_some_and(|rank| rank == 0 || attribute.is_numeric || self.wanted.is_some())
        };
        let best = all.clone().filter(|entry| fits(entry.1)).min_by_key(|entry| entry.1.rank);
        if let Some((name, attribute)) = best {
            draft.summary.weight = Some(excerpt(name));
            return Ok(Some(attribute));
        }
        if let Some(wanted) = &self.wanted {
            return Err(no_such_column(wanted, self.edge_attributes.keys().map(String::as_str)));
        }
        let spare = all.find(|(name, attribute)| {
            attribute.is_numeric && !attribute.is_extra && !matches!(name.as_str(), "id" | "key")
        });
        if let Some((name, _)) = spare {
            draft.unused_weights(&format!("{:?}", excerpt(name)), name);
        }
        Ok(None)
    }
}

impl EdgeAttribute<'_> {
    /// The value for each edge.
    fn column(&self, edges: usize) -> Vec<Option<&str>> {
        let mut column = vec![self.default.as_deref(); edges];
        self.values.iter().for_each(|(edge, value)| column[*edge] = Some(value));
        column
    }
}

pub(super) fn set_attribute(
    attributes: &mut Attributes,
    name: &str,
    node: u32,
    value: &str,
) -> Result<(), Cause> {
    entry(attributes, name, Attribute::default)?.values.insert(node, composed(value).into());
    Ok(())
}

fn check_key(text: &str) -> Result<(), Cause> {
    limits::check("the length of an attribute's name or default", text.len(), limits::MAX_KEY_BYTES)
}

fn entry<'m, T>(
    attributes: &'m mut BTreeMap<String, T>,
    name: &str,
    new: impl FnOnce() -> T,
) -> Result<&'m mut T, Cause> {
    check_key(name)?;
    let count = attributes.len() + usize::from(!attributes.contains_key(name));
    limits::check("the number of attributes", count, limits::MAX_ATTRIBUTES)?;
    Ok(attributes.entry(name.to_owned()).or_insert_with(new))
}

/// Names the nodes by their labels, if those tell them apart and their ids are mere serial numbers.
pub(super) fn name_by_labels(
    ids: Vec<Box<str>>,
    attributes: Attributes,
    draft: &mut Draft,
) -> Nodes {
    let is_serial = |id: &str| weight::is_number(id.strip_prefix('n').unwrap_or(id));
    let mut candidates =
        ["label", "name"].iter().filter_map(|&name| attributes.get(name)).peekable();
    if candidates.peek().is_none() || !ids.iter().all(|id| is_serial(id)) {
        return Nodes { names: ids, attributes, ..Nodes::default() };
    }
    let labels = candidates.find_map(|attribute| {
        let mut seen = HashSet::new();
        let label = |node| attribute.get(node).filter(|&label| seen.insert(label)).map(Box::from);
        (0..ids.len()).map(label).collect::<Option<Vec<Box<str>>>>()
    });
    match labels {
        Some(names) => Nodes { names, ids, attributes, sides: None },
        None => {
            draft.remark(
                "some labels are missing or repeated, so the nodes are named by their ids".into(),
            );
            Nodes { names: ids, attributes, ..Nodes::default() }
        }
    }
}
