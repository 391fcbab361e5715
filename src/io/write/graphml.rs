//! GraphML for Gephi, Cytoscape, igraph and NetworkX.

use std::borrow::Cow;
use std::io::{self, ErrorKind, Write};

use super::Export;
use super::spreadsheet::number;
use crate::error::excerpt;
use crate::io::network::{Attribute, ORIGINAL};
use crate::io::weight::LAYER;

/// How each of our files starts: its first key is always the community.
pub(super) const OPENING: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="d0" for="node" attr.name="community" attr.type="int"/>"#;

/// A node attribute to be written.
struct Key<'a> {
    name: String,
    kind: &'static str,
    value: Box<dyn Fn(usize) -> Option<Cow<'a, str>> + 'a>,
}

impl<'a> Key<'a> {
    fn new(
        name: &str,
        kind: &'static str,
        value: impl Fn(usize) -> Option<Cow<'a, str>> + 'a,
    ) -> Self {
        Self { name: name.into(), kind, value: Box::new(value) }
    }
}

pub(super) fn write(export: &Export, mut output: impl Write) -> io::Result<()> {
    let graph = &export.network.graph;
    let keys = keys(export);
    writeln!(output, "{OPENING}")?;
    // Gephi knows labels and weights by the ids of their keys.
    let id = |at: usize| if keys[at].name == "label" { "label".into() } else { format!("d{at}") };
    for (at, key) in keys.iter().enumerate().skip(1) {
        let (id, name, kind) = (id(at), escaped(&key.name)?, key.kind);
        writeln!(output, r#"  <key id="{id}" for="node" attr.name="{name}" attr.type="{kind}"/>"#)?;
    }
    writeln!(output, r#"  <key id="weight" for="edge" attr.name="weight" attr.type="double"/>"#)?;
    if graph.layers().is_some() {
        let key = r#"<key id="coupling" for="graph" attr.name="coupling" attr.type="string"/>"#;
        writeln!(output, "  {key}")?;
    }
    let direction = if graph.is_directed() { "directed" } else { "undirected" };
    writeln!(output, r#"  <graph edgedefault="{direction}">"#)?;
    if let Some(layers) = graph.layers() {
        let coupling = format!("{:?}", layers.coupling()).to_lowercase();
        writeln!(output, r#"    <data key="coupling">{coupling}</data>"#)?;
    }
    let names: Vec<String> = graph.names().map(|name| escaped(&name)).collect::<Result<_, _>>()?;
    for (node, name) in names.iter().enumerate() {
        write!(output, r#"    <node id="{name}">"#)?;
        for (at, key) in keys.iter().enumerate() {
            if let Some(value) = (key.value)(node) {
                write!(output, r#"<data key="{}">{}</data>"#, id(at), escaped(&value)?)?;
            }
        }
        writeln!(output, "</node>")?;
    }
    for (from, to, weight) in graph.listed() {
        write!(output, r#"    <edge source="{}" target="{}">"#, names[from], names[to])?;
        writeln!(output, r#"<data key="weight">{}</data></edge>"#, number(weight))?;
    }
    writeln!(output, "  </graph>\n</graphml>")
}

/// The results, the layers and the sides, then the file's own attributes, then the names as labels.
fn keys<'a>(export: &Export<'a>) -> Vec<Key<'a>> {
    let (network, labels) = (export.network, export.partition.labels());
    let mut keys = vec![Key::new("community", "int", |node| Some(labels[node].to_string().into()))];
    for &(name, values) in &export.figures {
        let value = |node: usize| values[node].is_finite().then(|| number(values[node]).into());
        keys.push(Key::new(name, "double", value));
    }
    let figures = keys.len();
    if let Some(layers) = network.graph.layers() {
        let (nodes, layers): (Vec<&str>, Vec<&str>) = layers.named_places().unzip();
        keys.push(Key::new(ORIGINAL, "string", move |copy| Some(nodes[copy].into())));
        keys.push(Key::new(LAYER, "string", move |copy| Some(layers[copy].into())));
    }
    keys.extend(network.sides().map(|sides| {
        Key::new("side", "int", |node| Some(u8::from(sides[node]).to_string().into()))
    }));
    let results = keys.len();
    for (name, attribute) in &network.attributes {
        let agrees = |key: &Key| {
            (0..labels.len()).all(|node| (key.value)(node).as_deref() == attribute.get(node))
        };
        if keys[figures..results].iter().any(|key| key.name == *name && agrees(key)) {
            continue;
        }
        let is_result = |name: &String| keys[..results].iter().any(|key| key.name == *name);
        let is_free = |name: &String| !is_result(name) && !network.attributes.contains_key(name);
        let renamed = (1..)
            .map(|count| format!("{name}_{count}"))
            .take_while(|_| is_result(name))
            .find(is_free);
        let kind = if matches!(&**name, "label" | "name") { "string" } else { kind(attribute) };
        let value = move |node| {
            let value = attribute.get(node)?;
            Some(if kind == "boolean" { value.trim().to_lowercase().into() } else { value.into() })
        };
        keys.push(Key::new(renamed.as_ref().unwrap_or(name), kind, value));
    }
    if keys.iter().all(|key| key.name != "label") {
        keys.push(Key::new("label", "string", |node| Some(network.graph.name(node))));
    }
    keys
}

/// The declared type if the values have it, or else the narrowest that loses nothing: `007` and a
/// 20-digit id stay text.
fn kind(attribute: &Attribute) -> &'static str {
    let values = attribute.values.values().chain(&attribute.default);
    let values = values.map(|value| &**value).filter(|value| !value.is_empty());
    let parses = |kind: &str, value: &str| match kind {
        "boolean" => ["true", "false", "0", "1"].iter().any(|it| value.eq_ignore_ascii_case(it)),
        "int" => value.parse::<i32>().is_ok(),
        "long" => value.parse::<i64>().is_ok(),
        "float" | "double" => value.parse::<f64>().is_ok(),
        _ => true,
    };
    let is_plain = |value: &str| {
        let whole = value.split(['.', 'e', 'E']).next().unwrap_or_default();
        let is_whole = whole == "-0" || whole.parse().is_ok_and(|it: i64| it.to_string() == whole);
        (is_whole && value.parse().is_ok_and(f64::is_finite))
            || value.starts_with(['t', 'T', 'f', 'F'])
    };
    let declared = attribute.kind.filter(|kind| values.clone().all(|it| parses(kind, it.trim())));
    let fits = |kind: &&str| values.clone().all(|value| is_plain(value) && parses(kind, value));
    declared
        .or_else(|| ["int", "long", "double", "boolean"].into_iter().find(fits))
        .unwrap_or("string")
}

/// Text for an element or an attribute, where a parser would turn tabs and line ends into spaces.
fn escaped(text: &str) -> io::Result<String> {
    let is_control = |c: char| c < ' ' && !matches!(c, '\t' | '\n' | '\r');
    if text.contains(is_control) || text.contains(['\u{fffe}', '\u{ffff}']) {
        let message = format!("XML cannot hold the control character in {:?}", excerpt(text));
        return Err(io::Error::new(ErrorKind::InvalidData, message));
    }
    Ok(quick_xml::escape::escape(text).replace('\n', "&#10;").replace('\t', "&#9;"))
}
