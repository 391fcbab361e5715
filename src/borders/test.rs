//! The public entry point.

use super::border::Border;
use super::given::Standing;
use super::levels::Level;
use super::search::{STAGE, find};
use crate::error::{Error, Result, check_length};
use crate::graph::Graph;
use crate::job::{Job, Pace, job_setters};
use crate::modularity::{GeneralizedModularity, ModularityMatrix};
use crate::optimize::Family;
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
    /// Each scale at which communities are distinct, coarsest first. Unless a partition was given,
    /// `distinct` is one of them.
    #[cfg_attr(feature = "serde", serde(default))]
    pub levels: Vec<Level>,
    /// The evidence on the [given partition](BorderTest::partition), before any merges.
    pub given_borders: Option<Vec<Border>>,
    /// What the test says of each given community.
    #[cfg_attr(feature = "serde", serde(default))]
    pub given_communities: Option<Vec<Standing>>,
    /// How many more triangles the network has than well-mixed communities would: 0 for planted
    /// groups, and 0.5 for points in a plane.
    pub clustering: f64,
    /// The seed of the run.
    #[cfg_attr(feature = "serde", serde(default))]
    pub seed: u64,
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
            let (matrix, seed) =
                (ModularityMatrix::new(&self.graph, &self.variant)?, self.job.seed);
            let family = Family::new(&self.graph, &*self.variant, &matrix).ok();
            let proceed = || self.job.monitor.proceed(STAGE, 0.0);
            let mut found = find(&self.graph, seed, Pace::default(), &proceed)?;
            let levels = found.levels(&matrix, family.as_ref(), seed, Pace::default(), &proceed);
            let appraisal = given.map(|given| found.appraise(given, &levels, &proceed));
            let (distinct, borders, given_borders, given_communities) = match appraisal {
                Some(it) => (it.merged, it.merged_borders, Some(it.borders), Some(it.standings)),
                None => (found.partition, found.borders, None, None),
            };
            if self.job.monitor.is_cancelled() {
                return Err(Error::Cancelled);
            }
            let (distinct, clustering) = (matrix.scored(distinct), found.clustering);
            Ok(Distinction {
                distinct,
                borders,
                levels,
                given_borders,
                given_communities,
                clustering,
                seed,
            })
        })
    }
}
