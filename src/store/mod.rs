//! Values as bytes, and the files that hold them. `docs/runs.md` describes the format.

mod container;
pub(crate) mod words;

pub(crate) use container::{CHECKPOINT, SAVED_RUN};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Cause;

/// A value as MessagePack, with the names of its fields, so that later releases can add some.
pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(value).expect("plain data can be written to memory")
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Cause> {
    rmp_serde::from_slice(bytes).map_err(|error| Cause::Damaged(error.to_string()))
}

/// A number that changes with almost any change to a value.
pub(crate) fn fingerprint(value: &impl Serialize) -> u32 {
    container::write_summed(&mut std::io::sink(), &[], value).expect("a sink takes anything")
}
