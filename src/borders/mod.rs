//! Which communities have real borders? See [`BorderTest`].

mod blur;
mod border;
mod chance;
mod clustering;
mod context;
mod follow;
mod given;
mod groups;
mod judge;
mod levels;
mod merge;
mod place;
mod propose;
mod samples;
mod search;
mod shape;
mod spells;
mod squares;
mod test;
mod timeline;
mod valley;
mod walk;

pub use border::{Border, Finding, closest_first};
pub(crate) use given::Appraisal;
pub use given::Standing;
pub use levels::Level;
pub(crate) use search::{Found, STAGE, find};
pub use test::{BorderTest, Distinction};
