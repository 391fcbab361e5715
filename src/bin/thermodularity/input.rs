//! The graph that a command works on.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::BoolishValueParser;
use thermodularity::io::{
    Decimal, Format, Kind, LabelOrder, Labels, Network, Reader, Repeats, Setting,
};
use thermodularity::{Coupling, Error, Graph, Partition};

use crate::{Result, output};

const HEADING: &str = "Reading the graph";
const LABELS: &str = "Reading labels";
const STANDARD_INPUT: &str = "standard input";

#[derive(Args)]
pub struct Input {
    /// The graph's file, gzipped or not, or - for standard input
    graph: PathBuf,

    /// The file's format [default: told from its content]
    #[arg(long, ignore_case = true, help_heading = HEADING)]
    format: Option<Format>,

    /// The encoding of files without a byte-order mark, such as windows-1252 [default: utf-8]
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    encoding: Option<String>,

    /// What parts a table's columns: one character, tab or space
    #[arg(long, value_name = "CHAR", value_parser = separator, help_heading = HEADING)]
    separator: Option<char>,

    /// The decimal mark of a table's numbers
    #[arg(long, value_name = "MARK", help_heading = HEADING)]
    decimal: Option<Decimal>,

    /// Whether a table has a row of headings
    #[arg(long, value_name = "yes|no", hide_possible_values = true, help_heading = HEADING)]
    #[arg(value_parser = BoolishValueParser::new())]
    header: Option<bool>,

    /// Read lines that start with # or % as data
    #[arg(long, help_heading = HEADING)]
    no_comments: bool,

    /// The columns with an edge's ends, by heading or by number from 1
    #[arg(long, value_name = "FROM,TO", value_parser = columns, help_heading = HEADING)]
    columns: Option<(String, String)>,

    /// The column or edge attribute with the weights [default: weight, value and the like]
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    weight: Option<String>,

    /// Give weight 1 to every edge that is listed
    #[arg(long, help_heading = HEADING)]
    unweighted: bool,

    /// Drop edges that weigh less than this; 0 drops the negative ones
    #[arg(long, value_name = "X", allow_negative_numbers = true, help_heading = HEADING)]
    min_weight: Option<f64>,

    /// Drop loops, which in a matrix are the diagonal
    #[arg(long, alias = "drop-diagonal", help_heading = HEADING)]
    drop_loops: bool,

    /// What becomes of several edges between one pair of nodes
    #[arg(long, value_name = "RULE", default_value = "auto", help_heading = HEADING)]
    repeats: Repeats,

    /// The two columns, or a matrix's rows and columns, are two kinds of node with their own names
    #[arg(long, help_heading = HEADING)]
    two_mode: bool,

    /// Keep this relation of a Pajek or SIF file, by name or number, or all; may be repeated
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    relation: Vec<String>,

    /// The column or edge attribute with the layers, for --variant multilayer [default: layer]
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    layer: Option<String>,

    /// Which layers are coupled [default: ordered, but unordered for relations]
    #[arg(long, value_name = "HOW", help_heading = HEADING)]
    coupling: Option<Coupling>,
}

/// How to read a partition or annotations.
#[derive(Args)]
pub struct LabelOptions {
    /// The column with the labels, by heading or by number from 1 [default: community and the like]
    #[arg(long, value_name = "NAME", help_heading = LABELS)]
    label_column: Option<String>,

    /// The column with the nodes [default: the one that names the most]
    #[arg(long, value_name = "NAME", help_heading = LABELS)]
    node_column: Option<String>,

    /// The order of a .clu file or a bare column of labels that does not mark its own
    #[arg(long, value_name = "ORDER", help_heading = LABELS)]
    label_order: Option<LabelOrder>,
}

/// A graph with whatever else its file told.
pub struct Loaded {
    pub graph: Graph,
    pub network: Network,
    reader: Reader,
}

impl Input {
    pub fn path(&self) -> &Path {
        &self.graph
    }

    /// The name of the graph's file, unless it comes from standard input.
    pub fn file_name(&self) -> Option<String> {
        let name = self.graph.file_name().filter(|_| !is_standard_input(&self.graph));
        name.map(|name| name.to_string_lossy().into())
    }

    pub fn load(&self, kind: Kind) -> Result<Loaded> {
        let reader = self.reader().kind(kind);
        let network = match is_standard_input(&self.graph) {
            true => reader.read(std::io::stdin().lock(), STANDARD_INPUT)?,
            false => reader.open(&self.graph)?,
        };
        tell(&network.summary.word(spell));
        Ok(Loaded { graph: network.graph.clone(), network, reader })
    }

    fn reader(&self) -> Reader {
        let mut reader = Reader::new().repeats(self.repeats);
        reader = self.format.into_iter().fold(reader, Reader::format);
        reader = self.encoding.iter().fold(reader, Reader::encoding);
        reader = self.separator.into_iter().fold(reader, Reader::separator);
        reader = self.decimal.into_iter().fold(reader, Reader::decimal);
        reader = self.header.into_iter().fold(reader, Reader::header);
        reader = self.columns.iter().fold(reader, |reader, (from, to)| reader.columns(from, to));
        reader = self.weight.iter().fold(reader, Reader::weight);
        reader = self.min_weight.into_iter().fold(reader, Reader::min_weight);
        reader = self.relation.iter().fold(reader, Reader::relation);
        reader = self.layer.iter().fold(reader, Reader::layer);
        reader = self.coupling.into_iter().fold(reader, Reader::coupling);
        reader = if self.two_mode { reader.two_mode() } else { reader };
        reader = if self.no_comments { reader.no_comments() } else { reader };
        reader = if self.unweighted { reader.unweighted() } else { reader };
        if self.drop_loops { reader.drop_loops() } else { reader }
    }
}

impl From<&Graph> for Loaded {
    fn from(graph: &Graph) -> Self {
        Self { graph: graph.clone(), network: graph.into(), reader: Reader::new() }
    }
}

impl Loaded {
    /// The networks in a folder, in the order of their files' names, read as the graph was and put
    /// on its nodes. Hidden files are passed over.
    pub fn counterparts(&self, folder: &Path) -> Result<Vec<Graph>> {
        let fault = |path: &Path, cause: &dyn Display| format!("{}: {cause}", path.display());
        let entries = fs::read_dir(folder).and_then(|it| it.collect::<std::io::Result<Vec<_>>>());
        let entries = entries.map_err(|error| fault(folder, &error))?;
        let shown =
            entries.iter().filter(|it| !it.file_name().as_encoded_bytes().starts_with(b"."));
        let mut paths: Vec<PathBuf> = shown.map(|entry| entry.path()).collect();
        paths.sort();
        if paths.is_empty() {
            return Err(fault(folder, &"this folder has no networks").into());
        }
        let read = |path: &PathBuf| -> Result<Graph> {
            let graph = self.graph.with_edges_of(&self.reader.open(path)?.graph);
            Ok(graph.map_err(|error| fault(path, &error))?)
        };
        paths.iter().map(read).collect()
    }
}

impl LabelOptions {
    /// The partition in a file, or in a node attribute of that name.
    pub fn partition(&self, loaded: &Loaded, source: &Path) -> Result<Partition> {
        Ok(self.labels(loaded, source)?.partition()?)
    }

    /// Labels for some of the nodes, from a file or from a node attribute of that name.
    pub fn labels(&self, Loaded { network, reader, .. }: &Loaded, source: &Path) -> Result<Labels> {
        let mut reader = self.label_order.into_iter().fold(reader.clone(), Reader::label_order);
        reader = self.label_column.iter().fold(reader, Reader::label_column);
        reader = self.node_column.iter().fold(reader, Reader::node_column);
        let is_file = source.exists() && !source.is_dir();
        let labels = if is_standard_input(source) {
            reader.read_labels(std::io::stdin().lock(), STANDARD_INPUT, network)?
        } else if is_file || network.attribute_names().next().is_none() {
            reader.open_labels(source, network)?
        } else {
            let attribute = network.attribute(&source.to_string_lossy());
            attribute
                .map_err(|error| format!("there is no file {}, and in {error}", source.display()))?
        };
        tell(&labels.notes);
        Ok(labels)
    }
}

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// An error's message, with its options as they are typed here.
pub fn message(error: &(dyn std::error::Error + 'static)) -> String {
    error.downcast_ref().map_or_else(|| error.to_string(), |error: &Error| error.word(spell))
}

/// An option as a shell takes it.
fn spell(setting: &Setting) -> String {
    let option = if setting.option == "kind" { "variant" } else { &setting.option };
    let flag = format!("--{}", option.replace('_', "-"));
    match setting.value.as_deref() {
        None => flag,
        Some(" ") => format!("{flag} space"),
        Some("\t") => format!("{flag} tab"),
        Some(value) => {
            let joint = if value.starts_with('-') { '=' } else { ' ' };
            match value.chars().all(|c| c.is_alphanumeric() || "_-.,".contains(c)) {
                true => format!("{flag}{joint}{value}"),
                false => format!("{flag}{joint}'{}'", value.replace('\'', r"'\''")),
            }
        }
    }
}

fn tell(notes: &[String]) {
    notes.iter().for_each(|note| output::note(format_args!("note: {note}")));
}

fn separator(text: &str) -> std::result::Result<char, &'static str> {
    match text {
        "tab" | "\\t" => Ok('\t'),
        "space" => Ok(' '),
        "comma" => Ok(','),
        "semicolon" => Ok(';'),
        _ => text.parse().map_err(|_| "give one character, tab or space"),
    }
}

fn columns(text: &str) -> std::result::Result<(String, String), &'static str> {
    let (from, to) = text.split_once(',').ok_or("give two columns, with a comma between")?;
    Ok((from.trim().into(), to.trim().into()))
}
