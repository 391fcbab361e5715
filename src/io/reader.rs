//! The options for reading, and the way from a path or stream to the right parser.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::Encoding;

use super::draft::Draft;
use super::text::Text;
use super::{Format, Kind, Labels, Network, Parsed, labels};
use crate::error::{Cause, FileError, Result};
use crate::graph::Coupling;

/// Reads graphs and node labels. Most files need none of its options: an error has the
/// [remedies](FileError::remedies) for a file that does.
///
/// ```
/// use thermodularity::io::Reader;
///
/// let file = "Source;Target;Calls\nAnn Lee;Bo;1,5\nBo;Cy;2\n";
/// let network = Reader::new().weight("calls").read(file.as_bytes(), "calls.csv")?;
/// assert_eq!(network.graph.name(0), "Ann Lee");
/// assert_eq!(network.graph.total_weight(), 3.5);
/// # Ok::<(), thermodularity::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Reader {
    pub(super) format: Option<Format>,
    pub(super) kind: Kind,
    pub(super) layer: Option<String>,
    pub(super) coupling: Option<Coupling>,
    encoding: Option<String>,
    pub(super) separator: Option<char>,
    pub(super) decimal: Option<Decimal>,
    pub(super) header: Option<bool>,
    pub(super) no_comments: bool,
    pub(super) columns: Option<[String; 2]>,
    pub(super) weight: Option<String>,
    pub(super) unweighted: bool,
    pub(super) min_weight: Option<f64>,
    pub(super) drop_loops: bool,
    pub(super) repeats: Repeats,
    pub(super) two_mode: bool,
    pub(super) relations: Vec<String>,
    pub(super) node_column: Option<String>,
    pub(super) label_column: Option<String>,
    pub(super) label_order: Option<LabelOrder>,
}

/// Which node each label goes to, in a file that lists labels without their nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum LabelOrder {
    /// The nodes are named by numbers, and take their labels from the lowest up, as in Pajek.
    Number,
    /// The nodes take their labels in the order in which the graph's file first has them.
    Appearance,
}

/// What becomes of several edges between one pair of nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Repeats {
    /// They add up, but if every edge is listed in both directions, the two count as one.
    #[default]
    Auto,
    /// They always add up.
    Add,
    /// The pair counts once, with the largest of its weights.
    Once,
}

/// The mark before the fraction of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Decimal {
    /// As in 1,234.5.
    Point,
    /// As in 1.234,5.
    Comma,
}

impl Decimal {
    pub(super) fn character(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }
}

impl Reader {
    /// A reader that works everything out from the file.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the format, which is otherwise told from the content and then from the file's name.
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Sets what the graph keeps of the file: directions, sides, signs or layers. Sides that a file
    /// states are kept in any case.
    pub fn kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    /// Chooses the attribute with the layers, or the column by heading or by number from 1.
    /// The default is `layer`.
    pub fn layer(self, name: impl Into<String>) -> Self {
        Self { layer: Some(name.into()), ..self }
    }

    /// Sets which layers are coupled. By default, relations have no order, and other layers have.
    pub fn coupling(self, coupling: Coupling) -> Self {
        Self { coupling: Some(coupling), ..self }
    }

    /// Sets the encoding of files without a byte-order mark, by its label in the WHATWG Encoding
    /// Standard, such as `latin1` or `shift_jis`. The default is UTF-8, or what XML declares.
    pub fn encoding(self, label: impl Into<String>) -> Self {
        Self { encoding: Some(label.into()), ..self }
    }

    /// Sets the ASCII character between a table's columns. A space means any run of blanks.
    pub fn separator(self, separator: char) -> Self {
        Self { separator: Some(separator), ..self }
    }

    /// Sets a table's decimal mark. The other mark, or a space, may then separate thousands.
    pub fn decimal(self, mark: Decimal) -> Self {
        Self { decimal: Some(mark), ..self }
    }

    /// Says whether a table has a row of headings.
    pub fn header(self, present: bool) -> Self {
        Self { header: Some(present), ..self }
    }

    /// Reads a table's lines that start with `#` or `%` as data.
    pub fn no_comments(self) -> Self {
        Self { no_comments: true, ..self }
    }

    /// Chooses the columns with an edge's ends, by heading or by number from 1.
    pub fn columns(self, source: impl Into<String>, target: impl Into<String>) -> Self {
        Self { columns: Some([source.into(), target.into()]), ..self }
    }

    /// Chooses the edge attribute with the weights, or the column by heading or by number from 1.
    pub fn weight(self, name: impl Into<String>) -> Self {
        Self { weight: Some(name.into()), ..self }
    }

    /// Gives weight 1 to each listed edge that passes [`min_weight`](Self::min_weight), or −1 to a
    /// negative one of a signed graph.
    pub fn unweighted(self) -> Self {
        Self { unweighted: true, ..self }
    }

    /// Drops each listed edge that weighs less than this. At 0, that drops the negative ones.
    /// In a signed graph, edges are judged by their size.
    pub fn min_weight(self, threshold: f64) -> Self {
        Self { min_weight: Some(threshold), ..self }
    }

    /// Drops loops, which in a matrix are the diagonal.
    pub fn drop_loops(self) -> Self {
        Self { drop_loops: true, ..self }
    }

    /// Sets what becomes of repeated edges, and of the two directions of a pair.
    pub fn repeats(self, repeats: Repeats) -> Self {
        Self { repeats, ..self }
    }

    /// Says that there are two kinds of node, each with its own names: the two columns of an edge
    /// list, or the rows and the columns of a matrix. See [`Network::sides`].
    pub fn two_mode(self) -> Self {
        Self { two_mode: true, ..self }
    }

    /// Keeps the edges of this relation of a Pajek or SIF file, by its name or number, besides
    /// those chosen so far. `all` keeps every relation.
    pub fn relation(mut self, name: impl Into<String>) -> Self {
        self.relations.push(name.into());
        self
    }

    /// Chooses the column with the nodes in a table of labels, by heading or by number from 1.
    pub fn node_column(self, name: impl Into<String>) -> Self {
        Self { node_column: Some(name.into()), ..self }
    }

    /// Chooses the column with the labels in a table of labels, by heading or by number from 1.
    pub fn label_column(self, name: impl Into<String>) -> Self {
        Self { label_column: Some(name.into()), ..self }
    }

    /// Sets the order of a `.clu` file or a bare column of labels, unless the file marks its own.
    pub fn label_order(self, order: LabelOrder) -> Self {
        Self { label_order: Some(order), ..self }
    }

    /// Reads the graph in a file, gzipped or not.
    ///
    /// # Errors
    /// A [`FileError`], if the file is unreadable, malformed, ambiguous or past a
    /// [limit](super::limits).
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Network> {
        self.read(open(path.as_ref())?, &path.as_ref().to_string_lossy())
    }

    /// Reads the graph in a stream. `name` stands for the file's name, in errors and as a hint at
    /// the format.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn read(&self, source: impl Read, name: &str) -> Result<Network> {
        let network = self.text(source).and_then(|text| self.parse(text, name));
        Ok(Network { file: name.to_owned(), ..network.map_err(|error| error.in_file(name))? })
    }

    /// Reads labels for a network's nodes: a table of nodes and labels, or a Pajek `.clu` file.
    /// Of the options, only the encoding and those for labels apply.
    ///
    /// # Errors
    /// If the file is unreadable, gives a node two labels, or names no node of the network.
    pub fn open_labels(&self, path: impl AsRef<Path>, network: &Network) -> Result<Labels> {
        self.read_labels(open(path.as_ref())?, &path.as_ref().to_string_lossy(), network)
    }

    /// Like [`open_labels`](Self::open_labels), from a stream that errors call `name`.
    ///
    /// # Errors
    /// As for [`open_labels`](Self::open_labels).
    pub fn read_labels(&self, source: impl Read, name: &str, network: &Network) -> Result<Labels> {
        let labels = self.text(source).and_then(|text| labels::read(text, network, self));
        let (values, notes) = labels.map_err(|error| error.in_file(name))?;
        Ok(Labels::new(&network.graph, values, notes, name.to_owned()))
    }

    pub(super) fn reads_weights(&self) -> bool {
        !self.unweighted || self.min_weight.is_some() || self.kind == Kind::Signed
    }

    pub(super) fn layer_name(&self) -> &str {
        self.layer.as_deref().unwrap_or(super::weight::LAYER)
    }

    /// Whether the two ends of an edge list's rows have their own names.
    pub(super) fn has_sided_columns(&self) -> bool {
        self.two_mode || self.kind == Kind::Bipartite
    }

    fn text<'a>(&self, source: impl Read + 'a) -> Parsed<Text<'a>> {
        let known = |label: &String| Encoding::for_label_no_replacement(label.as_bytes());
        let requirement = "the name of an encoding, such as utf-8, windows-1252 or shift_jis";
        let encoding = self.encoding.as_ref().map(|label| {
            known(label).ok_or(Cause::InvalidOption { option: "encoding", requirement })
        });
        Text::new(source, encoding.transpose()?)
    }

    /// Whether a matrix may have gaps on its diagonal, as R's correlations often do.
    pub(super) fn skips_empty_diagonal(&self) -> bool {
        self.drop_loops || self.kind == Kind::Signed
    }

    /// Refuses options that no graph fits.
    pub(super) fn check(&self) -> Parsed<()> {
        if self.min_weight.is_some_and(|least| !(least.is_finite() && least >= 0.0)) {
            let requirement = "finite and not negative";
            return Err(Cause::InvalidOption { option: "min_weight", requirement }.into());
        }
        if self.kind != Kind::Multilayer && (self.layer.is_some() || self.coupling.is_some()) {
            let option = if self.layer.is_some() { "layer" } else { "coupling" };
            let cause = Cause::InvalidOption { option, requirement: "left out without layers" };
            return Err(FileError::from(cause).offer([Kind::Multilayer.offer("to read layers")]));
        }
        Ok(())
    }

    fn parse(&self, mut text: Text, name: &str) -> Parsed<Network> {
        self.check()?;
        let head = text.head()?;
        if head.is_empty() {
            return Err(Cause::Empty.into());
        }
        let mut draft = Draft::new(self);
        let format = self.format.map_or_else(|| Format::detect(head, name), Ok)?;
        let nodes = format.parse(text, &mut draft)?;
        draft.finish(nodes)
    }
}

fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|error| FileError::from(error).in_file(path.display()))
}
