//! Node-link JSON, as NetworkX and D3 have it, or a bare list of such links.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::declared::{Declared, set_attribute};
use crate::error::Cause;
use crate::io::draft::{Draft, Nodes};
use crate::io::kind::Direction;
use crate::io::text::line_at;
use crate::io::{Parsed, weight};

const OTHER_JSON: Cause = Cause::Unsupported {
    what: "JSON without a list of `edges` or `links`",
    advice: "save the graph with NetworkX's `node_link_data`, or as GraphML",
};

/// Values stay unparsed until they are needed, so nesting costs no stack.
type Object<'a> = BTreeMap<String, &'a RawValue>;

pub(super) fn read(document: &str, draft: &mut Draft) -> Parsed<Nodes> {
    let root: &RawValue = serde_json::from_str(document).map_err(|error| {
        let found = document.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
        let found = found.get(error.column().saturating_sub(1)..).unwrap_or(found);
        match error.is_eof() {
            true => Cause::Truncated("its last bracket").into(),
            false => Cause::syntax("valid JSON", found).at(error.line()),
        }
    })?;
    let top = object(root).unwrap_or_default();
    let edges = top.get("edges").or(top.get("links")).copied().unwrap_or(root);
    let edges = list(edges).ok_or(OTHER_JSON)?;
    let nodes = top.get("nodes").map(|nodes| list(nodes).ok_or(OTHER_JSON)).transpose()?;

    let offset = |value: &RawValue| value.get().as_ptr().addr() - document.as_ptr().addr();
    let place = |value| move |cause: Cause| cause.at(line_at(document, offset(value)));
    let first_end = edges.first().and_then(|edge| take(&mut object(edge).ok()?, &["source"]));
    let mut parser = Parser {
        declared: Declared::new(draft),
        by_position: first_end.is_some_and(|end| weight::is_number(end.get()))
            && !nodes.iter().flatten().any(|node| has_numeric_id(node)),
    };
    if let Some(is_directed) = top.get("directed").and_then(|flag| flag.get().parse().ok()) {
        parser.declared.direct_all(Direction::stated(is_directed));
    }
    for (position, &node) in nodes.iter().flatten().enumerate() {
        parser.read_node(node, position).map_err(place(node))?;
    }
    for &edge in &edges {
        parser.read_edge(edge, offset(edge)).map_err(place(edge))?;
    }
    if nodes.is_none() {
        parser.declared.declare_all();
    }
    parser.declared.finish(document, draft)
}

struct Parser<'a> {
    declared: Declared<'a>,
    /// Whether links name their nodes by their places in the list, as older writers do.
    by_position: bool,
}

impl<'a> Parser<'a> {
    fn read_node(&mut self, node: &'a RawValue, position: usize) -> Result<(), Cause> {
        let mut fields = object(node)?;
        let id = if self.by_position {
            take(&mut fields, &["id"])
                .into_iter()
                .for_each(|id| _ = fields.entry("label".into()).or_insert(id));
            position.to_string().into()
        } else {
            let id = take(&mut fields, &["id", "key", "name"]);
            text(id.ok_or_else(|| Cause::syntax("a node with an id", node.get()))?)
        };
        let node = self.declared.node(&id)?;
        let attributes = &mut self.declared.attributes;
        fields
            .into_iter()
            .try_for_each(|(name, value)| set_attribute(attributes, &name, node, &text(value)))
    }

    fn read_edge(&mut self, edge: &'a RawValue, offset: usize) -> Result<(), Cause> {
        let mut fields = object(edge)?;
        let ends = take(&mut fields, &["source", "from"]).zip(take(&mut fields, &["target", "to"]));
        let (source, target) =
            ends.ok_or_else(|| Cause::syntax("a source and a target", edge.get()))?;
        let edge = self.declared.edge([&text(source), &text(target)], offset)?;
        (fields.into_iter()).try_for_each(|(name, value)| {
            self.declared.set_edge_attribute(&name, Some(edge), text(value))
        })
    }
}

fn list(value: &RawValue) -> Option<Vec<&RawValue>> {
    serde_json::from_str(value.get()).ok()
}

/// An object's fields, with those that some writers keep in an inner object.
fn object(value: &RawValue) -> Result<Object<'_>, Cause> {
    let parse = |value| serde_json::from_str::<Object>(RawValue::get(value)).ok();
    let mut fields = parse(value).ok_or_else(|| Cause::syntax("an object", value.get()))?;
    for name in ["attributes", "data"] {
        if let Some(mut inner) = fields.get(name).and_then(|inner| parse(inner)) {
            fields.remove(name);
            inner.append(&mut fields);
            fields = inner;
        }
    }
    Ok(fields)
}

fn take<'a>(fields: &mut Object<'a>, names: &[&str]) -> Option<&'a RawValue> {
    names.iter().find_map(|&name| fields.remove(name))
}

fn has_numeric_id(node: &RawValue) -> bool {
    let id = object(node).ok().and_then(|mut fields| take(&mut fields, &["id", "key"]));
    id.is_some_and(|id| weight::is_number(&text(id)))
}

/// A string's content, nothing for `null`, or any other value without its indentation.
fn text(value: &RawValue) -> Cow<'_, str> {
    match value.get() {
        "null" => "".into(),
        raw if raw.starts_with('[') => raw.split_whitespace().collect::<String>().into(),
        // A NUL stays escaped, since no name may have one.
        raw if raw.starts_with('"') && !raw.contains("\\u0000") => {
            serde_json::from_str::<String>(raw).map_or(raw.into(), Cow::Owned)
        }
        raw => raw.into(),
    }
}
