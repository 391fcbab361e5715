//! Optimising across the resolution γ: at all of a range, for a number of communities, or to tell
//! where a partition is at home.

mod count;
mod curve;
mod envelope;
mod family;
mod favour;
mod probe;
mod profile;
mod regroup;
mod scan;

pub(super) use count::with_count;
pub(crate) use family::Family;
pub use favour::GammaRange;
pub(crate) use favour::favouring;
pub use profile::{Profile, Step};
pub use scan::Scan;
