//! Everything that can go wrong, each with its cause and its place.

mod file;
mod remedy;

pub use file::*;
pub use remedy::{Remedy, Setting};

/// The result of any fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused, or could not finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No edge has a positive weight.
    #[error("the graph has no edges, so its modularity is undefined")]
    NoEdges,

    /// A weight is negative, infinite or NaN.
    #[error("the edge {from} – {to} has weight {weight}, but {}", weight_rule(*weight))]
    InvalidWeight {
        /// The name of one end.
        from: String,
        /// The name of the other end.
        to: String,
        /// The weight that was given.
        weight: f64,
    },

    /// An edge does not fit the variant, such as one within a side of a bipartite graph.
    #[error("the edge {from} – {to} {reason}")]
    UnfitEdge {
        /// The name of one end.
        from: String,
        /// The name of the other end.
        to: String,
        /// What is wrong with it.
        reason: &'static str,
    },

    /// The weights are valid one by one, but their sum is beyond floating point.
    #[error("the weights add up to {total:e}, outside 1e-300 to 1e300; give them in another unit")]
    WeightScale {
        /// The sum of all weights.
        total: f64,
    },

    /// An adjacency matrix differs from its transpose.
    #[error(
        "the adjacency matrix is not symmetric: entry ({row}, {column}) is {entry}, but its mirror is {mirror}"
    )]
    NotSymmetric {
        /// The entry's row.
        row: usize,
        /// The entry's column.
        column: usize,
        /// Its value.
        entry: f64,
        /// The value across the diagonal.
        mirror: f64,
    },

    /// A node index is past the end of the graph.
    #[error("there is no node {node} in a graph of {nodes} nodes")]
    NoSuchNode {
        /// The index that was given.
        node: usize,
        /// The number of nodes.
        nodes: usize,
    },

    /// A list that must name each node at most once names one twice.
    #[error("the node {name} is listed twice")]
    RepeatedNode {
        /// The node's name, or its index.
        name: String,
    },

    /// A second graph on the same nodes has one that the first lacks.
    #[error("it has a node {name}, which the network does not have")]
    UnknownNode {
        /// The node's name.
        name: String,
    },

    /// A second graph on the same nodes lacks many of them.
    #[error(
        "it lacks {count} of the network's nodes, such as {name}; if they have no edges there, use a format that lists the nodes"
    )]
    MissingNodes {
        /// How many are missing.
        count: usize,
        /// The name of the first.
        name: String,
    },

    /// A vector, partition or list has the wrong number of entries.
    #[error("{what} has {found} entries, but {expected} are needed")]
    WrongLength {
        /// What was measured.
        what: &'static str,
        /// The length that fits.
        expected: usize,
        /// The length that was given.
        found: usize,
    },

    /// One entry of a vector is out of range.
    #[error("entry {index} of {what} is {value}, but it must be {requirement}")]
    InvalidEntry {
        /// The vector.
        what: &'static str,
        /// The entry's position.
        index: usize,
        /// Its value.
        value: f64,
        /// The values that are allowed.
        requirement: &'static str,
    },

    /// A setting or a variant's parameter is out of range.
    #[error("{name} is {}, but it must be {requirement}", brief(*value))]
    InvalidParameter {
        /// The parameter.
        name: &'static str,
        /// The value that was given.
        value: f64,
        /// The values that are allowed.
        requirement: String,
    },

    /// An option does not go with the others.
    #[error("`{option}` must be {requirement}")]
    InvalidOption {
        /// Its name.
        option: &'static str,
        /// What the others ask of it.
        requirement: &'static str,
    },

    /// The input is past one of the crate's stated limits.
    #[error("{what} is {size}, above the limit of {limit}; {advice}")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// The count.
        size: usize,
        /// The largest count that is accepted.
        limit: usize,
        /// What to do instead.
        advice: &'static str,
    },

    /// An eigenvalue solver gave up.
    #[error(
        "the eigenvalue solver did not converge: the relative residual is {residual:e} after {products} products"
    )]
    NotConverged {
        /// The relative residual that it reached.
        residual: f64,
        /// The matrix–vector products that it spent.
        products: usize,
    },

    /// The question has no answer for this input.
    #[error("{what} is undefined: {reason}")]
    Undefined {
        /// What was asked for.
        what: &'static str,
        /// The condition that fails.
        reason: String,
    },

    /// The progress callback stopped work that has no partial result.
    #[error("the work was cancelled before it had a result")]
    Cancelled,

    /// The operating system refused to start the threads.
    #[error("cannot start the threads: {0}")]
    Threads(String),

    /// Another process of a shared run has failed, or is out of step.
    #[error("on rank {rank}: {message}")]
    Rank {
        /// The number of that process.
        rank: usize,
        /// What went wrong there.
        message: String,
    },

    /// A file cannot be read or written.
    #[error(transparent)]
    File(#[from] FileError),
}

impl Error {
    /// An [`Error::InvalidParameter`], for variants of your own as for the built-in ones.
    pub fn parameter(name: &'static str, value: f64, requirement: impl Into<String>) -> Self {
        Self::InvalidParameter { name, value, requirement: requirement.into() }
    }

    /// The message, in which `spell` writes each option as its user would.
    pub fn word(&self, spell: impl Fn(&Setting) -> String) -> String {
        match self {
            Self::File(error) => error.word(spell),
            Self::InvalidOption { option, requirement } => {
                format!("{} must be {requirement}", spell(&Setting::bare(option)))
            }
            _ => self.to_string(),
        }
    }
}

fn weight_rule(weight: f64) -> &'static str {
    match weight.is_finite() {
        true => "only a signed graph can have negative weights: see `Graph::from_signed_edges`",
        false => "weights must be finite",
    }
}

/// A number as one would type it, with an exponent if it is very large or small.
fn brief(value: f64) -> String {
    let is_plain = value == 0.0 || (1e-4..1e12).contains(&value.abs());
    if is_plain { format!("{value}") } else { format!("{value:e}") }
}

/// Passes a finite, positive number, and refuses anything else, NaN included.
pub(crate) fn check_positive(name: &'static str, value: f64) -> Result<f64> {
    if value.is_finite() && value > 0.0 {
        Ok(value)
    } else {
        Err(Error::parameter(name, value, "finite and positive"))
    }
}

pub(crate) fn check_length(what: &'static str, expected: usize, found: usize) -> Result<()> {
    if found == expected { Ok(()) } else { Err(Error::WrongLength { what, expected, found }) }
}

/// Refuses an entry that is below `least`, or not finite.
pub(crate) fn check_vector(
    what: &'static str,
    vector: &ndarray::ArrayRef1<f64>,
    requirement: &'static str,
    least: f64,
) -> Result<()> {
    match vector.iter().position(|value| !(least..=f64::MAX).contains(value)) {
        Some(index) => Err(Error::InvalidEntry { what, index, value: vector[index], requirement }),
        None => Ok(()),
    }
}

pub(crate) fn check_node(node: usize, nodes: usize) -> Result<()> {
    if node < nodes { Ok(()) } else { Err(Error::NoSuchNode { node, nodes }) }
}

pub(crate) fn check_limit(
    what: &'static str,
    size: usize,
    limit: usize,
    advice: &'static str,
) -> Result<()> {
    if size <= limit { Ok(()) } else { Err(Error::TooLarge { what, size, limit, advice }) }
}
