//! The best partition with a given number of communities, at a resolution that favours so many.

use super::family::{Axis, Family};
use super::regroup::{absorb, merge_down, polish};
use crate::error::{Error, Result};
use crate::job::Monitor;
use crate::modularity::ModularityMatrix;
use crate::optimize::{Effort, maximise};
use crate::partition::{Partition, ScoredPartition};

/// The ends of the range of γ with the right number are found to within so many octaves.
const PRECISION: f64 = 1.0 / 16.0;
/// Where the number is skipped, the search goes on to this, in case it is only rare.
const LAST_PRECISION: f64 = 1.0 / 256.0;
/// Here communities are still large.
const FIRST_OCTAVE: i32 = -2;
/// Before a number is refused as too high, each octave beside the peak is tried in so many steps.
const STEPS_AT_PEAK: i32 = 8;

/// A partition into exactly `count` communities, scored at the γ that is returned with it.
pub(in crate::optimize) fn with_count(
    family: &Family,
    count: usize,
    effort: Effort,
    seed: u64,
    monitor: &Monitor,
) -> Result<(ScoredPartition, f64)> {
    let own = family.at(family.own_gamma())?;
    let fewest = check(&own, count)?;
    // Large communities shed more than single nodes before they split.
    let least = (own.node_count() as f64 / count as f64).ln().ceil().max(2.0) as usize;
    let probing = if effort == Effort::Quick { effort } else { Effort::Standard };
    let mut search =
        Search { family, count, least, effort: probing, seed, monitor, probes: Vec::new() };

    let at_own = maximise(&own, probing, None, seed, monitor).partition;
    let (gamma, found) = match at_own.community_count() == count
        && absorb(&own, &at_own, least) == at_own
    {
        true => (family.own_gamma(), at_own),
        false => search.natural(fewest).map(|it| (family.axis.gamma(it.octave), it.partition))?,
    };
    let matrix = family.at(gamma)?;
    let finish = |partition: &Partition| {
        matrix.scored(polish(&matrix, merge_down(&matrix, partition, count), least))
    };
    let mut best = finish(&found);
    if effort != probing {
        let searched = maximise(&matrix, effort, Some(&best.partition), seed, monitor).partition;
        let rival = finish(&absorb(&matrix, &searched, least));
        if rival.partition.community_count() == count && rival.modularity > best.modularity {
            best = rival;
        }
    }
    Ok((best, gamma))
}

/// Refuses a count that no partition into connected groups has. Returns the fewest that one has.
fn check(matrix: &ModularityMatrix, count: usize) -> Result<usize> {
    let sizes = Partition::from_indices(matrix.links.components(|_, _| true)).sizes();
    let (fewest, lone) = (sizes.len(), sizes.iter().filter(|&&size| size == 1).count());
    let most: usize = sizes.iter().map(|size| (size / 2).max(1)).sum();
    let requirement = match count {
        0 if fewest == 1 => "at least 1".into(),
        _ if count < fewest => format!(
            "at least {fewest}: a community is connected, and the graph has that many components{}",
            if lone > 0 { format!(", counting {lone} with a single node") } else { String::new() }
        ),
        _ if count > most => format!(
            "at most {most}: the graph has {} nodes, and more communities would be single nodes",
            matrix.node_count()
        ),
        _ => return Ok(fewest),
    };
    Err(refusal(count, requirement))
}

fn refusal(count: usize, requirement: String) -> Error {
    Error::parameter("the number of communities", count as f64, requirement)
}

/// The best partition at one resolution, with its scraps absorbed.
#[derive(Clone)]
struct Probe {
    octave: f64,
    partition: Partition,
}

impl Probe {
    fn count(&self) -> usize {
        self.partition.community_count()
    }
}

struct Search<'a, 'b> {
    family: &'a Family<'a>,
    count: usize,
    /// A community with fewer nodes is a scrap, unless it is a whole component.
    least: usize,
    effort: Effort,
    seed: u64,
    monitor: &'a Monitor<'b>,
    probes: Vec<Probe>,
}

impl Search<'_, '_> {
    /// The probe in the middle of the range that gives the count, or else the nearest with more.
    fn natural(&mut self, fewest: usize) -> Result<Probe> {
        let enough = self.climb()?;
        let (mut lowest, mut stride) = (enough, 1.0);
        while lowest > -Axis::OCTAVES && self.probe(lowest)? >= self.count.max(fewest + 1) {
            (lowest, stride) = ((lowest - stride).max(-Axis::OCTAVES), 2.0 * stride);
        }
        if self.probe(lowest)? > self.count {
            // No γ is low enough, as where negative links keep communities apart.
            self.probe(0.0)?;
            return self.choose(|probe| (probe.count(), probe.octave.abs().to_bits()));
        }
        let mut first = self.edge(lowest, enough, self.count, PRECISION)?;
        if self.probe(first[1])? > self.count {
            first = self.edge(first[0], first[1], self.count, LAST_PRECISION)?;
        }
        if self.probe(first[1])? == self.count {
            let mut beyond = enough.max(first[1]);
            while self.probe(beyond)? == self.count && beyond < first[1] + 4.0 {
                beyond = beyond.floor() + 1.0;
            }
            let [last, _] = self.edge(first[1], beyond, self.count + 1, PRECISION)?;
            let middle = f64::midpoint(first[1], last);
            self.probe(middle)?;
            first[1] = middle;
        }
        self.choose(|probe| {
            (probe.count() != self.count, (probe.octave - first[1]).abs().to_bits())
        })
    }

    /// Of the probes with enough communities, the one with the lowest key.
    fn choose<K: Ord>(&self, key: impl Fn(&Probe) -> K) -> Result<Probe> {
        let sufficient = self.probes.iter().filter(|probe| probe.count() >= self.count);
        sufficient.min_by_key(|probe| key(probe)).cloned().ok_or(Error::Cancelled)
    }

    /// An octave with enough communities. Their number rises with γ, until they crumble into scraps.
    fn climb(&mut self) -> Result<f64> {
        let (mut peak, mut most) = (0.0, 0);
        for octave in (FIRST_OCTAVE..Axis::OCTAVES as i32).map(f64::from) {
            match self.probe(octave)? {
                found if found >= self.count => return Ok(octave),
                found if found > most => (peak, most) = (octave, found),
                found if found < most => break,
                _ => {}
            }
        }
        for step in -STEPS_AT_PEAK..STEPS_AT_PEAK {
            let octave = peak + f64::from(step) / f64::from(STEPS_AT_PEAK);
            most = most.max(self.probe(octave)?);
            if most >= self.count {
                return Ok(octave);
            }
        }
        let least = self.least;
        let requirement = format!(
            "lower: no resolution was found with more than {most} of at least {least} nodes each, \
             and the others would be scraps"
        );
        Err(if self.monitor.is_cancelled() {
            Error::Cancelled
        } else {
            refusal(self.count, requirement)
        })
    }

    /// Narrows an interval of octaves down to where the number of communities reaches `count`.
    fn edge(
        &mut self,
        mut low: f64,
        mut high: f64,
        count: usize,
        precision: f64,
    ) -> Result<[f64; 2]> {
        while high - low > precision && !self.monitor.is_cancelled() {
            let middle = f64::midpoint(low, high);
            *(if self.probe(middle)? >= count { &mut high } else { &mut low }) = middle;
        }
        Ok([low, high])
    }

    /// The number of communities at an octave.
    fn probe(&mut self, octave: f64) -> Result<usize> {
        if let Some(known) = self.probes.iter().find(|probe| probe.octave == octave) {
            return Ok(known.count());
        }
        let matrix = self.family.at(self.family.axis.gamma(octave))?;
        let found = maximise(&matrix, self.effort, None, self.seed, self.monitor).partition;
        let probe = Probe { octave, partition: absorb(&matrix, &found, self.least) };
        let count = probe.count();
        self.probes.push(probe);
        Ok(count)
    }
}
