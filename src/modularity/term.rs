//! The terms that a recipe can add to its null model, and their conversion to squares.

use ndarray::Array1;

use super::null::{NullTerm, Square};
use crate::error::{Error, Result, check_length, check_node, check_positive, check_vector};

/// One term σ(uvᵀ + vuᵀ)/2 of a null model. σ and the vectors may have any signs.
///
/// A term with a vector of zeros is left out, whatever its σ, so that one may divide by a sum.
///
/// ```
/// use thermodularity::{GeneralizedModularity, Graph, Ingredients, Optimizer, Result, Term};
///
/// /// Newman–Girvan, less the links that members of one class have anyway.
/// struct BeyondClass(Vec<Vec<usize>>);
///
/// impl GeneralizedModularity for BeyondClass {
///     fn ingredients(&self, graph: &Graph) -> Result<Ingredients> {
///         let class = |nodes: &Vec<usize>| Term::new(0.05, vec![1.0; nodes.len()]).on(nodes.clone());
///         let usual = Ingredients::new(1.0 / graph.volume(), graph.degrees().to_owned());
///         Ok(self.0.iter().map(class).fold(usual, Ingredients::term))
///     }
/// }
///
/// let classes = BeyondClass(vec![(0..17).collect(), (17..34).collect()]);
/// let best = Optimizer::new(thermodularity::generate::karate_club(), classes).run()?.best;
/// assert!(best.modularity < 0.419);
/// # Ok::<(), thermodularity::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Term {
    sigma: f64,
    u: Array1<f64>,
    /// `None` if it is u.
    v: Option<Array1<f64>>,
    nodes: Option<Vec<usize>>,
}

impl Term {
    /// The term σvvᵀ.
    pub fn new(sigma: f64, v: impl Into<Array1<f64>>) -> Self {
        Self { sigma, u: v.into(), v: None, nodes: None }
    }

    /// The term σ(uvᵀ + vuᵀ)/2.
    pub fn between(sigma: f64, u: impl Into<Array1<f64>>, v: impl Into<Array1<f64>>) -> Self {
        Self { sigma, u: u.into(), v: Some(v.into()), nodes: None }
    }

    /// Says that the vectors list only these nodes, and are zero on all others. A variant can have
    /// thousands of such terms at little cost, if each node has a part in only a few.
    pub fn on(self, nodes: impl IntoIterator<Item = usize>) -> Self {
        Self { nodes: Some(nodes.into_iter().collect()), ..self }
    }

    fn vectors(&self) -> impl Iterator<Item = &Array1<f64>> {
        std::iter::once(&self.u).chain(&self.v)
    }

    fn is_zero(&self) -> bool {
        self.vectors().any(|vector| vector.iter().all(|&entry| entry == 0.0))
    }

    fn may_attract(&self) -> bool {
        self.sigma < 0.0 || self.vectors().flatten().any(|&entry| entry < 0.0)
    }

    fn check(&self, nodes: usize) -> Result<()> {
        let mut listed = self.nodes.clone().unwrap_or_default();
        listed.sort_unstable();
        listed.last().map(|&node| check_node(node, nodes)).transpose()?;
        if let Some(pair) = listed.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Error::RepeatedNode { name: pair[0].to_string() });
        }
        for vector in self.vectors() {
            let what = "a vector of the variant's null model";
            check_length(what, self.nodes.as_ref().map_or(nodes, Vec::len), vector.len())?;
            check_vector(what, vector, "finite", f64::MIN)?;
        }
        match self.sigma.is_finite() || self.is_zero() {
            true => Ok(()),
            false => Err(Error::parameter("the variant's σ", self.sigma, "finite")),
        }
    }

    /// The term as (σ, w): uvᵀ + vuᵀ is half of (u + v)(u + v)ᵀ − (u − v)(u − v)ᵀ.
    fn squares(&self) -> Vec<(f64, Array1<f64>)> {
        let Some(v) = &self.v else { return vec![(self.sigma, self.u.clone())] };
        // With equal sizes, the two squares lose few digits to each other.
        let ratio = (self.u.abs().sum() / v.abs().sum()).log2().round().exp2();
        let (sigma, v) = (self.sigma / ratio / 4.0, v * ratio);
        vec![(sigma, &self.u + &v), (-sigma, &self.u - &v)]
    }
}

/// The checked sum of a `first` σvvᵀ, if there is one, and some `terms`, on so many `nodes`.
pub(super) fn assemble(
    mut first: Option<(f64, Array1<f64>)>,
    mut terms: Vec<Term>,
    nodes: usize,
) -> Result<NullTerm> {
    if let Some((sigma, v)) = &first {
        check_length("the variant's v", nodes, v.len())?;
        check_vector("the variant's v", v, "finite and not negative", 0.0)?;
        check_positive("the sum of the variant's v", v.sum())?;
        check_positive("the variant's σ", *sigma)?;
    }
    terms.iter().try_for_each(|term| term.check(nodes))?;
    terms.retain(|term| !term.is_zero() && term.sigma != 0.0);

    let mut squares = Vec::new();
    for term in &terms {
        for (sigma, w) in term.squares() {
            if first.is_none() && term.nodes.is_none() && sigma > 0.0 && !term.may_attract() {
                first = Some((sigma, w));
                continue;
            }
            let node = |at: usize| term.nodes.as_ref().map_or(at, |nodes| nodes[at]) as u32;
            let entries = w.indexed_iter().filter(|entry| *entry.1 != 0.0);
            let entries = entries.map(|(at, &entry)| (node(at), entry)).collect();
            squares.push(Square { sigma, entries });
        }
    }
    squares.retain(|square| !square.entries.is_empty());
    let (sigma, v) =
        first.map_or_else(|| (0.0, sizes(&squares, nodes)), |it| (it.0, it.1.to_vec()));
    check_positive("the size of the variant's null model", v.iter().sum())?;
    Ok(NullTerm::new(sigma, v, &squares, terms.iter().any(Term::may_attract)))
}

/// Where no square can be the first, its vector only serves to weigh the nodes.
fn sizes(squares: &[Square], nodes: usize) -> Vec<f64> {
    let mut sizes = vec![0.0; nodes];
    for &(node, entry) in squares.iter().flat_map(|square| &square.entries) {
        sizes[node as usize] += entry.abs();
    }
    sizes
}
