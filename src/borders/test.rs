//! The public entry point.

use super::border::Border;
use super::search::{STAGE, find};
use crate::error::{Result, check_length};
use crate::graph::Graph;
use crate::job::{Job, Pace, job_setters};
use crate::modularity::{GeneralizedModularity, ModularityMatrix};
use crate::partition::{Partition, ScoredPartition};

/// What a [`BorderTest`] found.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Distinction {
    /// The communities whose borders are real, or one community if there are none.
    pub distinct: ScoredPartition,
    /// The evidence on each adjacent pair of them.
    pub borders: Vec<Border>,
    /// The same for the [given partition](BorderTest::partition), before any merges.
    pub given_borders: Option<Vec<Border>>,
    /// How many more triangles the network has than well-mixed communities would: 0 for planted
    /// groups, and 0.5 for points in a plane.
    pub clustering: f64,
}

/// Finds the communities whose borders are real, without sampling and without null networks.
///
/// A border is real if fewer links cross it than chance gives, and it is a step, not a line drawn
/// across a continuum. The test merges what modularity cuts up, and splits what it lumps together.
/// It reads only the graph, so the variant changes nothing but the Q that is reported. Time and
/// memory are nearly linear in the graph.
///
/// ```
/// use thermodularity::{BorderTest, NgModularity, Optimizer, generate};
///
/// let planted = generate::planted(4, 32, 1024, 0.8, 1)?;
/// let found = BorderTest::new(&planted.graph, NgModularity).run()?;
/// assert_eq!(found.distinct.partition, planted.groups);
///
/// // The optimiser cuts a lattice into patches, but none has a real border.
/// let lattice = generate::lattice(15)?;
/// let patches = Optimizer::new(&lattice, NgModularity).run()?.best.partition;
/// let found = BorderTest::new(&lattice, NgModularity).partition(patches).run()?;
/// assert_eq!(found.distinct.partition.community_count(), 1);
/// # Ok::<(), thermodularity::Error>(())
/// ```
#[must_use]
pub struct BorderTest<'a> {
    graph: Graph,
    variant: Box<dyn GeneralizedModularity + 'a>,
    partition: Option<Partition>,
    job: Job<'a>,
}

impl<'a> BorderTest<'a> {
    /// A test that looks for the communities itself.
    pub fn new(graph: impl Into<Graph>, variant: impl GeneralizedModularity + 'a) -> Self {
        Self {
            graph: graph.into(),
            variant: Box::new(variant),
            partition: None,
            job: Job::default(),
        }
    }

    /// Tests these communities instead, and joins those without a real border between them. None
    /// is split, and no node moves. The partition may have been found on this same graph.
    pub fn partition(self, partition: Partition) -> Self {
        Self { partition: Some(partition), ..self }
    }

    job_setters!();

    /// Runs the test.
    ///
    /// # Errors
    /// If the graph has no edges, the variant is undefined for it, the partition has a different
    /// number of nodes, the number of threads is zero, or the callback cancels the run.
    pub fn run(self) -> Result<Distinction> {
        let given = self.partition.as_ref();
        if let Some(given) = given {
            check_length("the partition", self.graph.node_count(), given.node_count())?;
        }
        self.job.run(|| {
            let matrix = ModularityMatrix::new(&self.graph, &self.variant)?;
            let proceed = || self.job.monitor.proceed(STAGE, 0.0);
            let found = find(&self.graph, given, self.job.seed, Pace::default(), &proceed)?;
            Ok(Distinction {
                distinct: matrix.scored(found.partition),
                borders: found.borders,
                given_borders: found.given_borders,
                clustering: found.clustering,
            })
        })
    }
}
