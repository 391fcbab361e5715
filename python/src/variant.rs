//! A built-in variant by its name, or one that is written in Python.

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use thermodularity::{
    Error, GeneralizedModularity, Graph, Ingredients, Term, Variant, VariantName,
};

use crate::error::raise;
use crate::network::{Edges, Network};
use crate::options::{Options, choose};
use crate::work::Watch;

/// The variant that the options `variant`, `gamma` and `omega` choose, or else the one in `recipe`.
pub fn variant(options: &Options, watch: &Watch) -> PyResult<Box<dyn GeneralizedModularity>> {
    Ok(match options.get("recipe", "callable")? {
        Some(recipe) => Box::new(Custom { recipe, watch: watch.clone() }),
        None => Box::new(named(options)?),
    })
}

fn named(options: &Options) -> PyResult<Variant> {
    let name: Option<VariantName> = options.choice("variant")?;
    let is_free = options.is_set("chooses_gamma")?;
    let gamma =
        options.number("gamma")?.or(name.filter(|_| is_free).and_then(VariantName::free_gamma));
    Variant::new(name, gamma, options.number("omega")?).map_err(raise)
}

/// The kind of graph that the variant with this name reads.
#[pyfunction]
pub fn kind_of(name: &str) -> PyResult<String> {
    Ok(format!("{:?}", choose::<VariantName>("variant", name)?.kind()).to_lowercase())
}

/// Python is called once for each graph, and never during the moves.
struct Custom {
    recipe: Py<PyAny>,
    watch: Watch,
}

type Vector<'py> = PyReadonlyArray1<'py, f64>;
/// σ, u, v and the nodes.
type TermParts<'py> = (f64, Vector<'py>, Option<Vector<'py>>, Option<Vec<usize>>);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Parts<'py> {
    first: Option<(f64, Vector<'py>)>,
    terms: Vec<TermParts<'py>>,
    adjacency: Option<Edges<'py>>,
    diagonal: Option<Vector<'py>>,
    norm: Option<f64>,
    signed: bool,
}

impl GeneralizedModularity for Custom {
    fn ingredients(&self, graph: &Graph) -> thermodularity::Result<Ingredients> {
        let outcome = Python::try_attach(|py| {
            let parts = self.recipe.bind(py).call1((Network::from(graph),))?;
            parts.extract::<Parts>()?.assemble(graph)
        });
        outcome.ok_or(Error::Cancelled)?.map_err(|error| {
            self.watch.fail(error);
            Error::Cancelled
        })
    }
}

impl Parts<'_> {
    fn assemble(self, graph: &Graph) -> PyResult<Ingredients> {
        let owned = |vector: &Vector| vector.as_array().to_vec();
        let mut all = match &self.first {
            Some((sigma, v)) => Ingredients::new(*sigma, owned(v)),
            None => Ingredients::from_terms([]),
        };
        for (sigma, u, v, nodes) in self.terms {
            let term = match &v {
                Some(v) => Term::between(sigma, owned(&u), owned(v)),
                None => Term::new(sigma, owned(&u)),
            };
            all = all.term(nodes.into_iter().fold(term, Term::on));
        }
        if let Some(edges) = &self.adjacency {
            all = all.adjacency(graph.with_signed_edges(edges.iter()?).map_err(raise)?);
        }
        all = self.diagonal.iter().map(owned).fold(all, Ingredients::diagonal);
        all = self.norm.into_iter().fold(all, Ingredients::norm);
        Ok(if self.signed { all.signed() } else { all })
    }
}
