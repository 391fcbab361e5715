//! Replicas side by side, one in each SIMD lane.

mod blocks;
mod couplings;
mod gather;
mod kernel;
mod offer;
mod pack;
mod replica;
mod scores;
mod squares;
mod unit;
mod vector;
mod work;

pub(super) use blocks::Blocks;
pub(super) use couplings::Couplings;
pub(super) use kernel::Proposal;
pub(super) use pack::Pack;
pub(super) use replica::Replica;
pub(super) use vector::LANES;
pub(super) use work::sweep_work;
