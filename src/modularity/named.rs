//! The choice of a built-in variant by its name, as the command and Python make it.

use super::{
    AfgModularity, BipartiteModularity, DirectedModularity, GeneralizedModularity, Ingredients,
    MultilayerModularity, NgModularity, NormalizedModularity, RbModularity, RnModularity,
    SignedModularity,
};
use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::io::Kind;

/// The names of the built-in variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum VariantName {
    /// Newman–Girvan
    Ng,
    /// Newman–Girvan, scaled by the square roots of the degrees
    Normalized,
    /// Reichardt–Bornholdt: Newman–Girvan at resolution γ
    Rb,
    /// Ronhovde–Nussinov: each pair in a community costs γ
    Rn,
    /// Arenas–Fernández–Gómez: γ is added to each degree
    Afg,
    /// Leicht–Newman, for edges with directions
    Directed,
    /// Barber, for nodes on two sides, such as an edge list's two columns
    Bipartite,
    /// Gómez–Jensen–Arenas, for weights of either sign
    Signed,
    /// Mucha and others, for edges in layers
    Multilayer,
}

impl VariantName {
    /// What a [`Reader`](crate::io::Reader) has to keep for this variant.
    pub fn kind(self) -> Kind {
        match self {
            Self::Directed => Kind::Directed,
            Self::Bipartite => Kind::Bipartite,
            Self::Signed => Kind::Signed,
            Self::Multilayer => Kind::Multilayer,
            _ => Kind::Plain,
        }
    }

    /// A stand-in for γ if the variant needs one, for a search that chooses the resolution itself.
    pub fn free_gamma(self) -> Option<f64> {
        matches!(self, Self::Rn | Self::Afg).then_some(1.0)
    }
}

/// A built-in variant that is chosen while the program runs.
///
/// ```
/// use thermodularity::io::Reader;
/// use thermodularity::{Optimizer, Variant, VariantName};
///
/// let variant = Variant::new(Some(VariantName::Signed), None, None)?;
/// let network = Reader::new().kind(variant.kind()).read(&b"a b 1\nb c -1\n"[..], "votes")?;
/// let optimum = Optimizer::new(network.graph, variant).run()?;
/// assert_eq!(optimum.best.partition.labels(), [0, 0, 1]);
/// # Ok::<(), thermodularity::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Variant {
    name: VariantName,
    gamma: f64,
    omega: f64,
}

impl Variant {
    /// The variant with this name, resolution γ and coupling ω. Without a name it is `Ng`, or `Rb`
    /// if γ is given. Both numbers are 1 by default, but `Rn` and `Afg` have no default.
    ///
    /// # Errors
    /// If the variant needs a number that is missing, or has no use for one that is given.
    pub fn new(name: Option<VariantName>, gamma: Option<f64>, omega: Option<f64>) -> Result<Self> {
        use VariantName::*;
        let name = name.unwrap_or(if gamma.is_some() { Rb } else { Ng });
        let unfit = |option, requirement| Err(Error::InvalidOption { option, requirement });
        match (name, gamma) {
            (Rn | Afg, None) => unfit("gamma", "given for rn and afg, in the unit of the weights"),
            (Ng | Normalized, Some(_)) => {
                unfit("gamma", "left out for ng and normalized; rb is ng with a resolution")
            }
            _ if omega.is_some() && name != Multilayer => {
                unfit("omega", "left out unless the variant is multilayer")
            }
            _ => Ok(Self { name, gamma: gamma.unwrap_or(1.0), omega: omega.unwrap_or(1.0) }),
        }
    }

    /// What a [`Reader`](crate::io::Reader) has to keep for it.
    pub fn kind(&self) -> Kind {
        self.name.kind()
    }

    fn recipe(&self) -> Box<dyn GeneralizedModularity> {
        let Self { name, gamma, omega } = *self;
        match name {
            VariantName::Ng => Box::new(NgModularity),
            VariantName::Normalized => Box::new(NormalizedModularity),
            VariantName::Rb => Box::new(RbModularity { gamma }),
            VariantName::Rn => Box::new(RnModularity { gamma }),
            VariantName::Afg => Box::new(AfgModularity { gamma }),
            VariantName::Directed => Box::new(DirectedModularity { gamma }),
            VariantName::Bipartite => Box::new(BipartiteModularity { gamma }),
            VariantName::Signed => Box::new(SignedModularity { gamma }),
            VariantName::Multilayer => Box::new(MultilayerModularity { gamma, omega }),
        }
    }
}

impl GeneralizedModularity for Variant {
    fn ingredients(&self, graph: &Graph) -> Result<Ingredients> {
        self.recipe().ingredients(graph)
    }

    fn gamma(&self) -> f64 {
        self.recipe().gamma()
    }

    fn with_gamma(&self, gamma: f64) -> Option<Box<dyn GeneralizedModularity>> {
        self.recipe().with_gamma(gamma)
    }
}
