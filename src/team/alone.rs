//! The team without the feature `serde`: one process, which keeps nothing.

use crate::error::Result;
use crate::job::{Deadline, Monitor};

pub(crate) trait Portable: Send {}

impl<T: Send> Portable for T {}

#[derive(Clone, Default)]
pub(crate) struct Venue {}

#[derive(Default)]
pub(crate) struct Team {}

impl Venue {
    pub(crate) fn host<N, S, T>(
        &self,
        _: N,
        _: S,
        _: &Monitor,
        work: impl FnOnce(&Team) -> Result<T>,
    ) -> Result<T> {
        work(&Team::default())
    }

    pub(crate) fn together<T>(&self, run: impl FnOnce() -> Result<T>) -> Result<T> {
        run()
    }
}

impl Team {
    pub(super) fn rank(&self) -> usize {
        0
    }

    pub(super) fn size(&self) -> usize {
        1
    }

    pub(crate) fn all<T>(&self, value: T) -> Result<Vec<T>> {
        Ok(vec![value])
    }

    pub(crate) fn recall<T>(&self, _: &str) -> Result<Option<T>> {
        Ok(None)
    }

    pub(crate) fn note<T>(&self, _: &str, _: &T) -> Result<()> {
        Ok(())
    }

    pub(crate) fn next_save(&self) -> Result<Deadline> {
        Ok(Deadline::default())
    }

    pub(crate) fn save<C, P>(&self, _: &str, _: &C, _: &[P]) -> Result<()> {
        Ok(())
    }
}
