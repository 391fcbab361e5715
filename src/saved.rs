//! A finished run in a file.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::analysis::{Analysis, StoredAnalysis};
use crate::ensemble::{Ensemble, StoredEnsemble};
use crate::error::{Error, FileError, Result};
use crate::io::write_atomically;
use crate::store::SAVED_RUN;

/// The result of a run, with its graph and its samples, for a file.
///
/// What is loaded answers all that the original did, whatever its variant. Later releases open the
/// files of earlier ones.
///
/// ```
/// use thermodularity::{Analyzer, NgModularity, SavedRun, generate};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("karate.run");
/// let analysis = Analyzer::new(generate::karate_club(), NgModularity).run()?;
/// SavedRun::from(&analysis).save(&path)?;
/// let loaded = SavedRun::load(&path)?.into_analysis()?;
/// assert_eq!(loaded.nodes_at(0.005)?, analysis.nodes_at(0.005)?);
/// # Ok::<(), thermodularity::Error>(())
/// ```
#[must_use]
pub struct SavedRun<'a>(Contents<'a>);

#[derive(Serialize, Deserialize)]
struct Contents<'a> {
    name: Option<String>,
    result: Outcome<'a>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Outcome<'a> {
    Ensemble(Box<StoredEnsemble>),
    Analysis(Box<StoredAnalysis<'a>>),
}

impl From<&Ensemble> for SavedRun<'_> {
    fn from(ensemble: &Ensemble) -> Self {
        Self(Contents { name: None, result: Outcome::Ensemble(Box::new(ensemble.into())) })
    }
}

impl<'a> From<&'a Analysis> for SavedRun<'a> {
    fn from(analysis: &'a Analysis) -> Self {
        Self(Contents { name: None, result: Outcome::Analysis(Box::new(analysis.into())) })
    }
}

impl SavedRun<'_> {
    /// Opens a file that [`save`](Self::save) wrote.
    ///
    /// # Errors
    /// If it is unreadable, cut short, damaged, of another kind, or from a later release.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        let file = File::open(path).map_err(|error| FileError::from(error).in_file(&name))?;
        Self::read(file, &name)
    }

    /// Like [`load`](Self::load), from any source of bytes. Errors call it by this `name`.
    ///
    /// # Errors
    /// As for `load`.
    pub fn read(source: impl Read, name: &str) -> Result<Self> {
        SAVED_RUN.read(source).map(Self).map_err(|cause| FileError::from(cause).in_file(name))
    }

    /// Writes the file, [atomically](write_atomically).
    ///
    /// # Errors
    /// If the operating system refuses.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_atomically(path, |file| self.write(file))
    }

    /// Writes the bytes of the file to any destination.
    ///
    /// # Errors
    /// Those of the destination.
    pub fn write(&self, mut destination: impl Write) -> std::io::Result<()> {
        SAVED_RUN.write(&mut destination, &self.0)
    }

    /// Whether a file that starts with this text is a saved run.
    pub fn is_own(start: &str) -> bool {
        start.starts_with(&SAVED_RUN.first_line())
    }

    /// Gives the network a name, which is stored with it.
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self(Contents { name: Some(name.into()), ..self.0 })
    }

    /// The network's name, if it was given one.
    pub fn name(&self) -> Option<&str> {
        self.0.name.as_deref()
    }

    /// Whether it holds an analysis, and not just the result of the sampler.
    pub fn is_analysis(&self) -> bool {
        matches!(self.0.result, Outcome::Analysis(_))
    }

    /// The analysis.
    ///
    /// # Errors
    /// If only the sampler was run.
    pub fn into_analysis(self) -> Result<Analysis> {
        let reason = "it holds only the result of the sampler".into();
        match self.0.result {
            Outcome::Analysis(stored) => Ok((*stored).into()),
            Outcome::Ensemble(_) => Err(Error::Undefined { what: "the saved analysis", reason }),
        }
    }

    /// The result of the sampler, which an analysis has too.
    pub fn into_ensemble(self) -> Ensemble {
        match self.0.result {
            Outcome::Analysis(stored) => Analysis::from(*stored).ensemble,
            Outcome::Ensemble(stored) => (*stored).into(),
        }
    }
}
