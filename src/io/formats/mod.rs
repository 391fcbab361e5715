//! The formats, and how each is recognised.

mod declared;
mod edge_list;
mod extras;
#[cfg(feature = "xml")]
mod gexf;
mod gml;
#[cfg(feature = "xml")]
mod graphml;
#[cfg(feature = "json")]
mod json;
mod konect;
mod lists;
mod matrix;
mod matrix_market;
mod metis;
mod pajek;
mod relations;
mod tabular;
mod weigher;
#[cfg(feature = "xml")]
mod xml;

use std::path::Path;

use super::draft::{Draft, Nodes};
use super::network::no_such_column;
use super::text::Text;
use super::{Kind, Parsed, Reader, foreign, limits};
use crate::error::{Cause, excerpt};

/// The formats that graphs are read from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Format {
    /// An edge on each row, as in CSV files and SNAP's.
    #[default]
    #[cfg_attr(feature = "cli", value(alias = "csv", alias = "edgelist", alias = "edges"))]
    EdgeList,
    /// A table of weights, with a row and a column for each node.
    Matrix,
    /// The Graph Modelling Language.
    Gml,
    /// GraphML. The library needs the feature `xml` for it.
    #[cfg_attr(feature = "cli", value(name = "graphml"))]
    #[cfg_attr(feature = "serde", serde(rename = "graphml"))]
    GraphMl,
    /// Gephi's GEXF. The library needs the feature `xml` for it.
    Gexf,
    /// Pajek's `.net`.
    Pajek,
    /// MatrixMarket, sparse or dense.
    #[cfg_attr(feature = "cli", value(alias = "mtx"))]
    MatrixMarket,
    /// METIS adjacency lists.
    Metis,
    /// KONECT's `out.*`.
    Konect,
    /// A node and its neighbours on each row.
    #[cfg_attr(feature = "cli", value(alias = "adjlist"))]
    AdjacencyList,
    /// Cytoscape's Simple Interaction Format.
    Sif,
    /// Node-link JSON. The library needs the feature `json` for it.
    Json,
}

/// Pajek's first keyword is looked for in this many lines.
const MAX_TITLE_LINES: usize = 50;

impl Format {
    /// Tells the format from the start of a file, or else from its name. Any table is an edge list
    /// until its rows are seen.
    pub(super) fn detect(head: &str, name: &str) -> Result<Self, Cause> {
        let lines = head.lines().map(str::trim).filter(|line| !line.is_empty());
        let first = lines.clone().next().unwrap_or_default().to_lowercase();
        let content = lines.clone().find(|line| !line.starts_with(['%', '#']));
        let content = content.unwrap_or_default().to_lowercase();
        let name = name.to_lowercase();
        let extension = Path::new(name.strip_suffix(".gz").unwrap_or(&name)).extension();
        let extension = extension.and_then(|it| it.to_str()).unwrap_or_default();
        let has_root = |root: &str| {
            let mut tags =
                head.split('<').filter_map(|tag| tag.split([' ', '\n', '\t', '>']).next());
            tags.any(|tag| tag.rsplit(':').next() == Some(root))
        };
        let is_markup = first.starts_with('<')
            && (["<?xml", "<!", "<html"].iter().any(|it| first.starts_with(it))
                || has_root("graphml")
                || has_root("gexf"));
        Ok(if first.trim_start_matches(['%', ' ']).starts_with("matrixmarket") {
            Self::MatrixMarket
        } else if konect::is_banner(&first) {
            Self::Konect
        } else if is_markup && has_root("graphml") {
            Self::GraphMl
        } else if is_markup && has_root("gexf") {
            Self::Gexf
        } else if is_markup {
            let advice = "save the graph as GraphML, GEXF or an edge list";
            return Err(Cause::Unsupported { what: "this kind of XML or HTML", advice });
        } else if pajek::starts(
            &content,
            lines.filter(|it| !it.starts_with(['%', '#'])).take(MAX_TITLE_LINES),
        ) {
            Self::Pajek
        } else if gml::starts(head) {
            Self::Gml
        } else if is_json(head) {
            Self::Json
        } else if head.lines().nth(1).is_some_and(|it| it.starts_with(lists::NETWORKX_STAMP))
            && head.lines().nth(2).is_some_and(|it| it.starts_with('#'))
        {
            Self::AdjacencyList
        } else if let Some(refusal) = foreign::text(head, &content, extension) {
            return Err(refusal);
        } else {
            Self::of_extension(extension)
        })
    }

    fn of_extension(extension: &str) -> Self {
        match extension {
            "graph" | "metis" => Self::Metis,
            "gml" => Self::Gml,
            "graphml" => Self::GraphMl,
            "gexf" => Self::Gexf,
            "mtx" => Self::MatrixMarket,
            "adjlist" => Self::AdjacencyList,
            "sif" => Self::Sif,
            "json" => Self::Json,
            _ => Self::EdgeList,
        }
    }

    /// Refuses the options that would be without effect on this format.
    fn check(self, options: &Reader) -> Result<(), Cause> {
        use Format::*;
        let left_out = |option| {
            Err(Cause::InvalidOption { option, requirement: "left out for a file of this format" })
        };
        match &options.weight {
            Some(name)
                if name != "weight"
                    && !matches!(self, EdgeList | Matrix | Gml | GraphMl | Gexf | Json) =>
            {
                Err(no_such_column(name, ["weight"].into_iter()))
            }
            _ if options.two_mode
                && !matches!(self, EdgeList | Matrix | AdjacencyList | MatrixMarket | Konect) =>
            {
                left_out("two_mode")
            }
            _ if !options.relations.is_empty() && !matches!(self, Pajek | Sif) => {
                left_out("relation")
            }
            _ if options.kind == Kind::Multilayer
                && matches!(self, Matrix | AdjacencyList | MatrixMarket | Metis) =>
            {
                Err(Cause::NoLayer)
            }
            _ if options.layer.is_some() && matches!(self, Pajek | Sif) => left_out("layer"),
            _ => Ok(()),
        }
    }

    pub(super) fn parse(self, text: Text, draft: &mut Draft) -> Parsed<Nodes> {
        draft.summary.format = self;
        self.check(draft.options)?;
        match self {
            Self::EdgeList | Self::Matrix => tabular::read(text, draft),
            Self::Gml => gml::read(&text.into_document()?, draft),
            #[cfg(feature = "xml")]
            Self::GraphMl => graphml::read(&text.into_document()?, draft),
            #[cfg(feature = "xml")]
            Self::Gexf => gexf::read(&text.into_document()?, draft),
            #[cfg(not(feature = "xml"))]
            Self::GraphMl | Self::Gexf => {
                Err(Cause::Unsupported { what: "XML", advice: "enable the feature `xml`" }.into())
            }
            Self::Pajek => pajek::read(text, draft),
            Self::MatrixMarket => matrix_market::read(text, draft),
            Self::Metis => metis::read(text, draft),
            Self::Konect => konect::read(text, draft),
            Self::AdjacencyList => lists::read_adjacency(text, draft),
            Self::Sif => lists::read_sif(text, draft),
            #[cfg(feature = "json")]
            Self::Json => json::read(&text.into_document()?, draft),
            #[cfg(not(feature = "json"))]
            Self::Json => {
                Err(Cause::Unsupported { what: "JSON", advice: "enable the feature `json`" }.into())
            }
        }
    }
}

fn is_json(head: &str) -> bool {
    let mut marks = head.bytes().filter(|byte| !byte.is_ascii_whitespace());
    matches!(
        (marks.next(), marks.next()),
        (Some(b'{'), Some(b'"')) | (Some(b'['), Some(b'{' | b'['))
    )
}

/// A whole number in a header, or an error that says what was `expected`.
fn count(word: Option<&str>, expected: &'static str) -> Result<usize, Cause> {
    let word = word.unwrap_or_default();
    let is_digits = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    if is_digits {
        Ok(word.parse().unwrap_or(usize::MAX))
    } else {
        Err(Cause::syntax(expected, word))
    }
}

fn node_count(word: Option<&str>) -> Result<usize, Cause> {
    limits::check_nodes(count(word, "the number of nodes")?)
}

/// The index of a node that the file numbers from 1 to `nodes`.
fn node_index(word: Option<&str>, nodes: usize) -> Result<u32, Cause> {
    match count(word, "the number of a node")? {
        number if (1..=nodes).contains(&number) => Ok(number as u32 - 1),
        _ => Err(Cause::UnknownNode(excerpt(word.unwrap_or_default()))),
    }
}

fn check_count(what: &'static str, declared: usize, found: usize) -> Result<(), Cause> {
    if declared == found { Ok(()) } else { Err(Cause::Count { what, declared, found }) }
}

/// Passes each line that is no `%` comment to `read`, and places its errors.
fn for_each_line(text: &mut Text, mut read: impl FnMut(&str) -> Result<(), Cause>) -> Parsed<()> {
    while let Some((number, line)) = text.next_line()? {
        let line = line.trim_ascii();
        if !line.starts_with('%') {
            read(line).map_err(|cause| cause.at(number))?;
        }
    }
    Ok(())
}

/// Passes the next line that is neither blank nor a comment to `read`.
fn header<T>(text: &mut Text, read: impl FnOnce(&str) -> Result<T, Cause>) -> Parsed<T> {
    while let Some((number, line)) = text.next_line()? {
        if !line.trim_ascii().is_empty() && !line.trim_ascii().starts_with('%') {
            return read(line).map_err(|cause| cause.at(number));
        }
    }
    Err(Cause::Truncated("the line with its size").into())
}
