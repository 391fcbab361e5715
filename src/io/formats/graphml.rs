//! GraphML: keys that declare attributes, and a graph whose nodes may hold further graphs.

use std::borrow::Cow;
use std::collections::HashMap;
use std::rc::Rc;

use super::declared::{Declared, SECOND_GRAPH, set_attribute};
use super::xml::{self, Element, Xml};
use crate::error::Cause;
use crate::graph::Coupling;
use crate::io::draft::{Draft, Nodes};
use crate::io::kind::Direction;
use crate::io::{Kind, Parsed, weight};

struct Parser<'a> {
    declared: Declared<'a>,
    /// The name of each key, by its id.
    keys: HashMap<String, Rc<str>>,
    /// That of the open graph's edges that do not state their own.
    direction: Direction,
    /// How our own files say that their layers are coupled.
    coupling: Option<Coupling>,
}

/// What a `<data>` element belongs to.
#[derive(Clone, Copy)]
enum Owner {
    Graph,
    Node(u32),
    Edge(usize),
}

pub(super) fn read(document: &str, draft: &mut Draft) -> Parsed<Nodes> {
    let (keys, direction, coupling) = Default::default();
    let mut parser = Parser { declared: Declared::new(draft), keys, direction, coupling };
    xml::read_root(document, "graphml", |xml| {
        let mut has_graph = false;
        while let Some(element) = xml.child()? {
            match element.name() {
                "key" => parser.read_key(xml, &element)?,
                "graph" if std::mem::replace(&mut has_graph, true) => return Err(SECOND_GRAPH),
                "graph" => parser.read_graph(xml, &element)?,
                _ => xml.skip()?,
            }
        }
        if has_graph { Ok(()) } else { Err(Cause::Empty) }
    })?;
    if let (Some(layers), Some(coupling)) = (&mut draft.layers, parser.coupling) {
        (layers.coupling, layers.is_in_order) = (Some(coupling), true);
    } else if parser.coupling.is_some() {
        let doubt = "the nodes are copies in layers, which stay apart; to couple them";
        draft.summary.alternatives.push(Kind::Multilayer.offer(doubt));
    }
    parser.declared.finish(document, draft)
}

impl<'a> Parser<'a> {
    fn read_key(&mut self, xml: &mut Xml<'a>, key: &Element) -> Result<(), Cause> {
        let id = key.require("id")?;
        let name = key.get("attr.name")?.unwrap_or_else(|| id.clone());
        let domain = key.get("for")?.unwrap_or("all".into());
        if let Some(kind) = key.get("attr.type")?.filter(|_| matches!(&*domain, "node" | "all")) {
            self.declared.set_node_type(&name, &kind)?;
        }
        while let Some(child) = xml.child()? {
            let text = xml.plain_text()?;
            if child.name() == "default" && matches!(&*domain, "node" | "all") {
                self.declared.set_node_default(&name, &text)?;
            }
            if child.name() == "default" && matches!(&*domain, "edge" | "all") {
                self.declared.set_edge_attribute(&name, None, text)?;
            }
        }
        self.keys.insert(id.into_owned(), name.into());
        Ok(())
    }

    /// Nested graphs are flattened.
    fn read_graph(&mut self, xml: &mut Xml<'a>, graph: &Element) -> Result<(), Cause> {
        let own = graph.get("edgedefault")?.and_then(|word| Direction::named(&word));
        let outer = self.direction;
        self.direction = own.unwrap_or(outer);
        self.read_children(xml, Owner::Graph)?;
        self.direction = outer;
        Ok(())
    }

    fn read_children(&mut self, xml: &mut Xml<'a>, owner: Owner) -> Result<(), Cause> {
        while let Some(element) = xml.child()? {
            let inner = match element.name() {
                "graph" => {
                    self.read_graph(xml, &element)?;
                    continue;
                }
                "node" => Owner::Node(self.declared.node(&element.require("id")?)?),
                "edge" => {
                    let ends = [element.require("source")?, element.require("target")?];
                    let own = element.get("directed")?.and_then(|flag| weight::amount(&flag));
                    self.declared
                        .direct(own.map_or(self.direction, |it| Direction::stated(it != 0.0)));
                    let edge = self.declared.edge([&ends[0], &ends[1]], xml.offset())?;
                    // Not in the specification, but some programs write it.
                    if let Some(weight) = element.get("weight")? {
                        self.set(Owner::Edge(edge), "weight", weight.into_owned().into())?;
                    }
                    Owner::Edge(edge)
                }
                "hyperedge" => {
                    let advice = "replace it by edges between pairs";
                    return Err(Cause::Unsupported { what: "a hyperedge", advice });
                }
                "data" => {
                    self.read_data(xml, &element, owner)?;
                    continue;
                }
                _ => {
                    xml.skip()?;
                    continue;
                }
            };
            self.read_children(xml, inner)?;
        }
        Ok(())
    }

    fn read_data(&mut self, xml: &mut Xml<'a>, data: &Element, owner: Owner) -> Result<(), Cause> {
        let (mut label, mut is_drawing) = (None, false);
        let text = xml.text(|xml, _| {
            is_drawing = true;
            find_yed_label(xml, &mut label)
        })?;
        if is_drawing {
            return label.map_or(Ok(()), |label| self.set(owner, "label", label));
        }
        let key = data.require("key")?;
        let name = self.keys.get(&*key).cloned();
        self.set(owner, name.as_deref().unwrap_or(&key), text)
    }

    fn set(&mut self, owner: Owner, name: &str, value: Cow<'a, str>) -> Result<(), Cause> {
        match owner {
            Owner::Graph => {
                match (name, &*value) {
                    ("coupling", "ordered") => self.coupling = Some(Coupling::Ordered),
                    ("coupling", "unordered") => self.coupling = Some(Coupling::Unordered),
                    _ => {}
                }
                Ok(())
            }
            Owner::Node(node) => set_attribute(&mut self.declared.attributes, name, node, &value),
            Owner::Edge(edge) => self.declared.set_edge_attribute(name, Some(edge), value),
        }
    }
}

/// yEd keeps a node's label deep in its drawing.
fn find_yed_label<'a>(xml: &mut Xml<'a>, label: &mut Option<Cow<'a, str>>) -> Result<(), Cause> {
    while let Some(element) = xml.child()? {
        if element.name() == "NodeLabel" && label.is_none() {
            *label = Some(xml.plain_text()?.trim().to_owned().into());
        } else {
            find_yed_label(xml, label)?;
        }
    }
    Ok(())
}
