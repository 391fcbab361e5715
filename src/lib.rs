//! Is a network's community structure real?
//!
//! Every community-detection tool returns a "best" partition, even of a random graph. This crate
//! looks at all partitions, each with weight exp(Q/T), to tell what the good ones agree on.
//!
//! ```
//! use thermodularity::{Graph, NgModularity, Sampler};
//!
//! let graph = Graph::from_edges([(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)])?;
//! let ensemble = Sampler::new(graph, NgModularity).run()?;
//! assert_eq!(ensemble.best.partition.communities(), [[0, 1, 2], [3, 4, 5]]);
//! # Ok::<(), thermodularity::Error>(())
//! ```
//!
//! | question | entry point |
//! |---|---|
//! | Are the communities real, which ones, and how do they nest? | [`Analyzer`] |
//! | Which communities have real borders, and do mine? | [`BorderTest`] |
//! | How do Q, its fluctuations and the frequencies of pairs change with T? | [`Sampler`] |
//! | Which partition has the highest Q? | [`Optimizer`] |
//! | Which has it at each resolution? | [`Scan`] |
//! | What do the eigenvectors say? | [`Bisection`], [`Ssgb`] |
//! | What is the Q of this partition? | [`ModularityMatrix`] |
//!
//! Each takes a [`Graph`] and a variant of modularity: [`NgModularity`], one of eight others, or
//! [your own](GeneralizedModularity). Graphs come from edges, [files](io) or [generators](generate).
//!
//! The library never prints, and bad input gives an [`Error`]. The same input, settings and build
//! give the same result on any number of threads, unless time is the budget.
//!
//! # Features
//!
//! | feature | adds |
//! |---|---|
//! | `report` | plots as SVG, and the HTML report |
//! | `xml` | reading GraphML and GEXF, and writing GraphML |
//! | `json` | reading node-link JSON, and with `serde`, results in the shape that the command prints |
//! | `serde` | serialization of results, saved runs and checkpoints |
//! | `petgraph` | conversion from petgraph's graphs |
//! | `cli` | the command `thermodularity`, with `report`, `xml`, `json` and `serde` |
//! | `full` | all of the above |
//! | `lapack` | a dense eigen-solver on the system's OpenBLAS, which you can select |
//! | `mpi` | runs that are shared among processes, on the system's MPI |

mod error;
mod graph;
mod job;
mod modularity;
mod partition;
mod random;
#[cfg(feature = "serde")]
mod saved;
#[cfg(feature = "serde")]
mod store;
mod team;

pub mod analysis;
pub mod borders;
pub mod ensemble;
pub mod generate;
pub mod io;
#[cfg(all(feature = "json", feature = "serde"))]
pub mod json;
pub mod linalg;
pub mod optimize;
#[cfg(feature = "report")]
pub mod report;
pub mod spectral;

pub use ndarray;

pub use analysis::Analyzer;
pub use borders::BorderTest;
pub use ensemble::{Ensemble, Sampler};
pub use error::{Error, FileError, Result};
pub use graph::{Coupling, Graph, Layers};
pub use job::Progress;
pub use modularity::{
    AfgModularity, BipartiteModularity, DirectedModularity, GeneralizedModularity, Ingredients,
    ModularityMatrix, MultilayerModularity, NgModularity, NormalizedModularity, RbModularity,
    RnModularity, SignedModularity, Term, Variant, VariantName,
};
pub use optimize::{Optimizer, Scan};
pub use partition::{Partition, ScoredPartition};
#[cfg(feature = "serde")]
pub use saved::SavedRun;
pub use spectral::{Bisection, Ssgb};
#[cfg(feature = "serde")]
pub use team::{Checkpoint, Communicator, Ranks};

/// Runs the examples in the README and the manual as tests.
#[cfg(all(doctest, feature = "full"))]
mod manual {
    macro_rules! pages {
        ($($page:ident)*) => {$(
            #[doc = include_str!(concat!("../docs/", stringify!($page), ".md"))]
            mod $page {}
        )*};
    }
    pages!(analysis borders files frequencies kinds levels modularity optimize report);
    pages!(resolution runs sampler spectral your_clusters);

    #[doc = include_str!("../README.md")]
    mod readme {}
}
