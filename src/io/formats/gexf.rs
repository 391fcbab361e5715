//! GEXF, versions 1.1 to 1.3. Times are ignored, and nested nodes are flattened.

use std::collections::HashMap;

use super::declared::{Declared, SECOND_GRAPH, set_attribute};
use super::xml::{self, Element, Xml};
use crate::error::Cause;
use crate::io::Parsed;
use crate::io::draft::{Draft, Nodes};
use crate::io::kind::Direction;

struct Parser<'a> {
    declared: Declared<'a>,
    /// The titles of node attributes and of edge attributes, by their ids.
    titles: [HashMap<String, String>; 2],
    has_graph: bool,
    /// That of the edges that do not state their own.
    direction: Direction,
}

/// What the elements that are being read describe.
#[derive(Clone, Copy)]
enum Owner {
    Graph,
    Attributes { of_edges: bool },
    Node(u32),
    Edge(usize),
}

pub(super) fn read(document: &str, draft: &mut Draft) -> Parsed<Nodes> {
    let declared = Declared::new(draft);
    let mut parser = Parser {
        declared,
        titles: Default::default(),
        has_graph: false,
        direction: Direction::BothWays,
    };
    xml::read_root(document, "gexf", |xml| parser.read_children(xml, Owner::Graph))?;
    if !parser.has_graph {
        return Err(Cause::Empty.into());
    }
    parser.declared.finish(document, draft)
}

impl<'a> Parser<'a> {
    fn read_children(&mut self, xml: &mut Xml<'a>, owner: Owner) -> Result<(), Cause> {
        while let Some(element) = xml.child()? {
            let inner = match (element.name(), owner) {
                ("graph", _) if std::mem::replace(&mut self.has_graph, true) => {
                    return Err(SECOND_GRAPH);
                }
                ("graph", _) => {
                    self.direction = self.direction_in(&element, "defaultedgetype")?;
                    owner
                }
                ("attributes", _) => {
                    Owner::Attributes { of_edges: element.get("class")?.as_deref() == Some("edge") }
                }
                ("attribute", Owner::Attributes { of_edges }) => {
                    self.read_attribute(xml, &element, of_edges)?;
                    continue;
                }
                ("node", _) => Owner::Node(self.read_node(&element)?),
                ("edge", _) => Owner::Edge(self.read_edge(&element, xml.offset())?),
                ("attvalue", _) => self.read_value(&element, owner).map(|()| owner)?,
                _ => owner,
            };
            self.read_children(xml, inner)?;
        }
        Ok(())
    }

    fn read_attribute(
        &mut self,
        xml: &mut Xml<'a>,
        element: &Element,
        of_edges: bool,
    ) -> Result<(), Cause> {
        let id = element.require("id")?;
        let title = element.get("title")?.unwrap_or_else(|| id.clone());
        // Gephi's dynamic weights are the attribute with the id `weight` and the title `Weight`.
        let title = if of_edges && id == "weight" { id.clone() } else { title };
        if let Some(kind) = element.get("type")?.filter(|_| !of_edges) {
            self.declared.set_node_type(&title, &kind)?;
        }
        while let Some(child) = xml.child()? {
            match (xml.plain_text()?, child.name()) {
                (text, "default") if of_edges => {
                    self.declared.set_edge_attribute(&title, None, text)?
                }
                (text, "default") => self.declared.set_node_default(&title, &text)?,
                _ => {}
            }
        }
        self.titles[usize::from(of_edges)].insert(id.into_owned(), title.into_owned());
        Ok(())
    }

    fn read_node(&mut self, element: &Element) -> Result<u32, Cause> {
        let node = self.declared.node(&element.require("id")?)?;
        if let Some(label) = element.get("label")? {
            set_attribute(&mut self.declared.attributes, "label", node, &label)?;
        }
        Ok(node)
    }

    fn read_edge(&mut self, element: &Element, offset: usize) -> Result<usize, Cause> {
        let ends = [element.require("source")?, element.require("target")?];
        self.declared.direct(self.direction_in(element, "type")?);
        let edge = self.declared.edge([&ends[0], &ends[1]], offset)?;
        // The layers may be the edges' `kind`, `label` or `start`.
        for name in ["weight"].into_iter().chain(self.declared.extra.clone().as_deref()) {
            if let Some(value) = element.get(name)? {
                self.declared.set_edge_attribute(name, Some(edge), value.into_owned().into())?;
            }
        }
        Ok(edge)
    }

    fn direction_in(&self, element: &Element, name: &str) -> Result<Direction, Cause> {
        Ok(element.get(name)?.and_then(|word| Direction::named(&word)).unwrap_or(self.direction))
    }

    fn read_value(&mut self, element: &Element, owner: Owner) -> Result<(), Cause> {
        // Before version 1.1 it was `id`.
        let id = element.get("for")?.map_or_else(|| element.require("id"), Ok)?;
        let value = element.require("value")?;
        let titles = &self.titles[usize::from(matches!(owner, Owner::Edge(_)))];
        let title = titles.get(&*id).map_or(&*id, String::as_str);
        match owner {
            Owner::Node(node) => set_attribute(&mut self.declared.attributes, title, node, &value),
            Owner::Edge(edge) => {
                self.declared.set_edge_attribute(title, Some(edge), value.into_owned().into())
            }
            _ => Ok(()),
        }
    }
}
