//! A partition, in the formats of other tools.

use std::io::{self, Write};
use std::path::Path;

use super::{Cell, write_atomically, write_csv};
use crate::error::{Cause, FileError, Result, check_length};
use crate::io::weight::{LAYER, is_number};
use crate::io::{Network, clu};
use crate::partition::Partition;

/// The formats that a partition is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutputFormat {
    /// A row for each node, with its name, its layer if it has one, its community and its figures.
    Csv,
    /// Pajek's `.clu`: each node's community, counted from 1. Numbered nodes go by their
    /// numbers, and a comment marks the order.
    Clu,
    /// The graph, with communities, figures and its own node attributes, for Gephi or Cytoscape.
    #[cfg(feature = "xml")]
    GraphMl,
}

impl OutputFormat {
    /// The format that goes with a path's extension.
    ///
    /// # Errors
    /// If there is none.
    pub fn of(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "csv" => Ok(Self::Csv),
            "clu" => Ok(Self::Clu),
            #[cfg(feature = "xml")]
            "graphml" => Ok(Self::GraphMl),
            _ => {
                let advice = match cfg!(feature = "xml") {
                    true => "use .csv, .clu or .graphml",
                    false => "use .csv or .clu, or the feature `xml` for .graphml",
                };
                let cause =
                    Cause::Unsupported { what: "writing files with this extension", advice };
                Err(FileError::from(cause).in_file(path.display()))
            }
        }
    }

    /// Whether a file that starts with this text is one that [`Export`] wrote in this format, and
    /// so may be replaced. The more of it, the surer the answer.
    pub fn is_own(self, start: &str) -> bool {
        match self {
            Self::Csv => [r#""node","community""#, r#""node","layer","community""#]
                .iter()
                .zip(1..)
                .any(|(headings, names)| start.starts_with(headings) && has_our_rows(start, names)),
            Self::Clu => start.starts_with(clu::MARK),
            #[cfg(feature = "xml")]
            Self::GraphMl => start.starts_with(super::graphml::OPENING),
        }
    }
}

/// Whether communities are numbered in order of appearance, and only numbers follow the
/// columns of `names`.
fn has_our_rows(start: &str, names: usize) -> bool {
    let whole_lines = start.rsplit_once('\n').map_or(start, |(lines, _)| lines);
    let mut table = csv::ReaderBuilder::new().flexible(true).from_reader(whole_lines.as_bytes());
    let mut communities = 0;
    // The text may end within a name that has several lines.
    let mut rows = table.records().flatten().filter(|row| row.len() > names);
    rows.all(|row| {
        let label = row[names].parse().unwrap_or(usize::MAX);
        communities += usize::from(label == communities);
        label < communities
            && row.iter().skip(names + 1).all(|cell| cell.is_empty() || is_number(cell))
    })
}

/// A partition of a network, with any figures for its nodes, ready to be written.
///
/// ```
/// use thermodularity::io::{Export, Network, OutputFormat};
/// use thermodularity::{Graph, Partition};
///
/// let network = Network::from(Graph::from_named_edges([("ann", "bo"), ("bo", "cy")])?);
/// let partition = Partition::from_labels([0, 0, 1]);
/// let mut file = Vec::new();
/// Export::new(&network, &partition)?.write(OutputFormat::Clu, &mut file)?;
/// assert!(file.ends_with(b"*Vertices 3\r\n1\r\n1\r\n2\r\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Export<'a> {
    pub(super) network: &'a Network,
    pub(super) partition: &'a Partition,
    pub(super) figures: Vec<(&'a str, &'a [f64])>,
}

impl<'a> Export<'a> {
    /// Pairs a network with a partition of its nodes.
    ///
    /// # Errors
    /// If their numbers of nodes differ.
    pub fn new(network: &'a Network, partition: &'a Partition) -> Result<Self> {
        check_length("the partition", network.graph.node_count(), partition.node_count())?;
        Ok(Self { network, partition, figures: Vec::new() })
    }

    /// Adds a number for each node. Those that are not finite are left out of the file.
    ///
    /// # Errors
    /// If the number of values is wrong.
    pub fn figure(mut self, name: &'a str, values: &'a [f64]) -> Result<Self> {
        check_length("a figure for the nodes", self.partition.node_count(), values.len())?;
        self.figures.push((name, values));
        Ok(self)
    }

    /// Writes a file [atomically](write_atomically), in the format that its extension names.
    ///
    /// # Errors
    /// If the extension is unknown, or the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let format = OutputFormat::of(&path)?;
        write_atomically(path, |output| self.write(format, output))
    }

    /// Writes to any stream, which is best buffered.
    ///
    /// # Errors
    /// If `output` fails, or a text has a control character that XML cannot hold.
    pub fn write(&self, format: OutputFormat, output: impl Write) -> io::Result<()> {
        let labels = self.partition.labels();
        match format {
            OutputFormat::Csv => {
                let graph = &self.network.graph;
                let places: Vec<_> =
                    graph.layers().iter().flat_map(|it| it.named_places()).collect();
                let mut headings = vec!["node"];
                headings.extend(graph.layers().map(|_| LAYER).into_iter().chain(["community"]));
                headings.extend(self.figures.iter().map(|figure| figure.0));
                let rows = graph.names().enumerate().map(|(node, name)| {
                    let place = places.get(node);
                    let name = place.map_or(name, |place| place.0.into());
                    let names = [name].into_iter().chain(place.map(|place| place.1.into()));
                    let figures = self.figures.iter().map(move |figure| figure.1[node]);
                    let numbers = [labels[node] as f64].into_iter().chain(figures);
                    names.map(Cell::Text).chain(numbers.map(Cell::Number))
                });
                write_csv(output, &headings, rows)
            }
            OutputFormat::Clu => clu::write(self.network, labels, output),
            #[cfg(feature = "xml")]
            OutputFormat::GraphMl => super::graphml::write(self, output),
        }
    }
}
