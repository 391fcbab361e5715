//! Graphs that another program holds in memory, read by the same rules as files.

use super::draft::{Draft, Nodes};
use super::kind::Direction;
use super::names::{SIDES, numbered};
use super::network::Attribute;
use super::table::{Columns, Table, Weights};
use super::text::Text;
use super::{Format, Kind, Network, Parsed, Reader, Remedy, Repeats};
use crate::error::{Cause, Error, FileError, Result, check_length, check_node};
use crate::graph::{Graph, check_node_count, checked_offsets};

/// What errors call such a graph.
const NAME: &str = "the graph";

/// A graph that is given edge by edge, from [`Reader::list`].
///
/// ```
/// use thermodularity::io::{Kind, Reader};
///
/// let reader = Reader::new().kind(Kind::Multilayer);
/// let mut listing = reader.list(["ann", "bo", "cy"])?;
/// listing.edge(0, 1, 1.0, Some("2024"))?;
/// listing.edge(1, 2, 1.0, Some("2023"))?;
/// assert_eq!(listing.finish()?.graph.name(0), "bo@2023");
/// # Ok::<(), thermodularity::Error>(())
/// ```
pub struct Listing<'a> {
    draft: Draft<'a>,
    nodes: Nodes,
}

/// Which columns of an edge list hold what, counted from 0. From [`Reader::choose_columns`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// The sources and the targets.
    pub ends: [usize; 2],
    /// The weights.
    pub weight: Option<usize>,
    /// The layers of a multilayer graph, or the signs of a signed one.
    pub tag: Option<usize>,
    /// Whether each end has its own names.
    pub two_mode: bool,
    /// Choices that an option would change.
    pub alternatives: Vec<Remedy>,
}

impl Reader {
    /// Starts a graph on nodes with these names.
    ///
    /// # Errors
    /// If the options do not fit together, or a name is repeated.
    pub fn list<N: AsRef<str>>(&self, names: impl IntoIterator<Item = N>) -> Result<Listing<'_>> {
        let names: Vec<Box<str>> = names.into_iter().map(|name| name.as_ref().into()).collect();
        check_node_count(names.len())?;
        let mut seen = foldhash::HashSet::default();
        if let Some(name) = names.iter().find(|&name| !seen.insert(name)) {
            return Err(Error::RepeatedNode { name: name.to_string() });
        }
        self.listing(names.into())
    }

    fn listing(&self, nodes: Nodes) -> Result<Listing<'_>> {
        self.check().map_err(|error| error.in_file(NAME))?;
        Ok(Listing { draft: Draft::new(self), nodes })
    }

    /// Reads a matrix with `width` columns in compressed rows, as [`Graph::from_csr`] takes them.
    /// As in a file, its diagonal holds loops, and it need not be symmetric. If it is two-mode,
    /// its rows come before its columns, in `names` too, unless they have the same ones.
    ///
    /// # Errors
    /// If the arrays do not fit together, or an entry is no valid weight.
    pub fn read_csr<O, C>(
        &self,
        offsets: &[O],
        columns: &[C],
        values: Option<&[f64]>,
        width: usize,
        names: Option<Vec<String>>,
    ) -> Result<Network>
    where
        O: Copy + TryInto<usize>,
        C: Copy + TryInto<usize>,
    {
        let offsets = checked_offsets(offsets, columns.len(), values)?;
        let rows = offsets.len().saturating_sub(1);
        check_node_count(width)?;
        let is_square = rows == width && !self.two_mode;
        let symmetric = |allowed: fn(f64) -> bool| {
            let share = f64::from(!self.drop_loops);
            is_square
                .then(|| Graph::from_symmetric_rows(&offsets, columns, values, allowed, share))?
        };
        if self.takes_weights_as_they_are()
            && let Some(graph) = symmetric(|weight| (0.0..f64::INFINITY).contains(&weight))
        {
            self.check().map_err(|error| error.in_file(NAME))?;
            return Ok(names.into_iter().try_fold(graph, Graph::with_names)?.into());
        }
        let is_adjacency =
            || symmetric(f64::is_finite).is_some_and(|it| it.edges().all(|e| e.0 != e.1));
        let two_mode = !is_square || (self.kind == Kind::Bipartite && !is_adjacency());
        let shift = if two_mode { rows } else { 0 };
        let side = |(mark, count)| (0..count).map(move |number| format!("{mark}{number}").into());
        let marked = |mark, names: &[String]| {
            names.iter().map(|it| format!("{mark}{it}")).collect::<Vec<_>>()
        };
        let mut listing = match names {
            Some(names) if two_mode && rows == width && names.len() == rows => {
                self.list(SIDES.into_iter().flat_map(|mark| marked(mark, &names)))?
            }
            Some(names) => {
                check_length("the list of names", shift + width, names.len())?;
                self.list(names)?
            }
            None if two_mode => {
                check_node_count(rows + width)?;
                let names: Vec<_> = SIDES.into_iter().zip([rows, width]).flat_map(side).collect();
                self.listing(names.into())?
            }
            None => self.listing(numbered(0, rows).into())?,
        };
        listing.draft.summary.format = Format::Matrix;
        match two_mode {
            true => listing.sides((0..rows + width).map(|node| node >= rows).collect())?,
            false => listing.draft.direct(Direction::Entry),
        }
        let mut parts: Vec<(usize, f64)> = Vec::new();
        for (row, span) in offsets.windows(2).enumerate() {
            let column = |at: usize| columns[at].try_into().unwrap_or(usize::MAX);
            parts.clear();
            parts
                .extend((span[0]..span[1]).map(|at| (column(at), values.map_or(1.0, |it| it[at]))));
            parts.sort_by_key(|part| part.0);
            for parts in parts.chunk_by(|a, b| a.0 == b.0) {
                let (column, entry) = (parts[0].0, parts.iter().map(|part| part.1).sum::<f64>());
                check_node(column, width)?;
                let is_gap = entry.is_nan() && row == shift + column && self.skips_empty_diagonal();
                if entry != 0.0 && !is_gap {
                    listing.edge(row, shift + column, entry, None)?;
                }
            }
        }
        listing.finish()
    }

    fn takes_weights_as_they_are(&self) -> bool {
        (self.kind, self.repeats) == (Kind::Plain, Repeats::Auto)
            && !self.unweighted
            && self.min_weight.is_none()
    }

    /// Chooses the columns of an edge list, given its headings and first rows as CSV.
    ///
    /// # Errors
    /// If several choices fit, or none.
    pub fn choose_columns(&self, sample: &str) -> Result<Choice> {
        let options = self.clone().separator(',').header(true).no_comments();
        let choose = || -> Parsed<Choice> {
            let mut table = Table::open(Text::new(sample.as_bytes(), None)?, &options)?;
            let header = table.take_header(&options);
            let columns = Columns::detect(&table, header, &options)?;
            let mut draft = Draft::new(&options);
            columns.remark(&mut draft);
            let is_sided = self.kind == Kind::Bipartite;
            Ok(Choice {
                ends: columns.ends,
                weight: match columns.weights {
                    Weights::Column(at) | Weights::Optional(at) => Some(at),
                    _ => None,
                },
                tag: columns.layer.or(columns.sign.filter(|_| self.kind == Kind::Signed)),
                two_mode: self.two_mode
                    || (is_sided && columns.may_have_two_modes(&table, columns.ends)),
                alternatives: draft.summary.alternatives,
            })
        };
        choose().map_err(|mut error| {
            error.line = None;
            error.in_file("the table")
        })
    }
}

impl Listing<'_> {
    /// Says whether the edges that come next have directions.
    pub fn directed(&mut self, is_directed: bool) {
        self.draft.direct(Direction::stated(is_directed));
    }

    /// Says whether each node is on the second side.
    ///
    /// # Errors
    /// If there is not one entry for each node.
    pub fn sides(&mut self, sides: Vec<bool>) -> Result<()> {
        check_length("the list of sides", self.nodes.names.len(), sides.len())?;
        self.nodes.sides = Some(sides);
        Ok(())
    }

    /// Adds a node attribute, with a value or none for each node.
    pub fn attribute(&mut self, name: &str, values: impl IntoIterator<Item = Option<String>>) {
        let values = values.into_iter().zip(0..).filter_map(|(it, node)| Some((node, it?.into())));
        let attribute = Attribute { values: values.collect(), ..Attribute::default() };
        self.nodes.attributes.insert(name.into(), attribute);
    }

    /// Adds an edge. Its `tag` is its layer in a multilayer graph, and its sign in a signed one.
    ///
    /// # Errors
    /// If a node does not exist, or the weight or the tag does not fit the kind of graph.
    #[inline]
    pub fn edge(&mut self, from: usize, to: usize, weight: f64, tag: Option<&str>) -> Result<()> {
        let Self { draft, nodes: Nodes { names, .. } } = self;
        check_node(from.max(to), names.len())?;
        if !weight.is_finite() && draft.options.reads_weights() {
            let [from, to] = [from, to].map(|node| names[node].to_string());
            return Err(Error::InvalidWeight { from, to, weight });
        }
        let weight = if draft.options.reads_weights() { weight } else { 1.0 };
        let name = |node: u32| &names[node as usize];
        (draft.tagged(weight, tag))
            .and_then(|weight| draft.edge([from as u32, to as u32], weight, name))
            .map_err(|cause: Cause| FileError::from(cause).in_file(NAME))
    }

    /// The graph, with an account of what was merged and dropped.
    ///
    /// # Errors
    /// If the edges do not make a graph of the reader's kind.
    pub fn finish(self) -> Result<Network> {
        let network = self.draft.finish(self.nodes).map_err(|error| error.in_file(NAME))?;
        Ok(Network { file: NAME.into(), ..network })
    }
}
