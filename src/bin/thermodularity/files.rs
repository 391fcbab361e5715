//! Every file that a command reads or writes, and the checks that no output destroys anything.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use same_file::Handle;
use thermodularity::io;

use crate::Result;

/// This much of an existing file tells whether the command wrote it.
const START_BYTES: u64 = 1 << 16;

/// The inputs and outputs of one run. [`check`](Self::check) them before the work starts.
#[derive(Default)]
pub struct Files {
    inputs: Vec<PathBuf>,
    outputs: Vec<Output>,
    folders: Vec<PathBuf>,
    overwrites: bool,
}

struct Output {
    path: PathBuf,
    /// Whether a file that starts with this text is an earlier version of this output.
    is_own: Box<dyn Fn(&str) -> bool>,
}

/// The folders that were made for the outputs. Those that stay empty are removed again.
pub struct Checked(Vec<PathBuf>);

impl Files {
    /// Adds inputs: files, or folders of files. Standard input is always one.
    pub fn reads(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        for path in paths {
            let entries = fs::read_dir(&path).into_iter().flatten().flatten();
            self.inputs.extend(entries.map(|entry| entry.path()).chain([path.as_ref().into()]));
        }
        self
    }

    /// Adds an output, which may replace a file only if `is_own` accepts the start of it.
    pub fn writes(
        mut self,
        path: impl AsRef<Path>,
        is_own: impl Fn(&str) -> bool + 'static,
    ) -> Self {
        self.outputs.push(Output { path: path.as_ref().into(), is_own: Box::new(is_own) });
        self
    }

    /// Adds a folder for outputs, which is made if need be.
    pub fn makes(mut self, folder: &Path) -> Self {
        self.folders.push(folder.into());
        self
    }

    /// Lets outputs replace any file that is not an input.
    pub fn overwrites(self, overwrites: bool) -> Self {
        Self { overwrites, ..self }
    }

    /// Refuses an output that cannot be written, or that would destroy an input, another output or
    /// a file of the user's own.
    pub fn check(self) -> Result<Checked> {
        let mut made = Checked(Vec::new());
        for folder in &self.folders {
            made.0.extend(folder.ancestors().take_while(|it| !it.exists()).map(PathBuf::from));
            fs::create_dir_all(folder).map_err(|error| {
                format!("{}: cannot make this folder: {error}", folder.display())
            })?;
        }
        let streams = [Handle::stdout().ok(), Handle::stderr().ok()];
        let inputs: Vec<Handle> =
            self.inputs.iter().filter_map(|it| identity(it)).chain(Handle::stdin()).collect();
        let mut destinations = Vec::new();
        for Output { path, is_own } in &self.outputs {
            let refuse = |reason| Err(format!("{}: {reason}", path.display()).into());
            let existing = identity(path);
            if existing.as_ref().is_some_and(|it| inputs.contains(it)) {
                return refuse("writing here would replace an input; choose another name");
            }
            let Some(destination) = io::destination(path)? else { continue };
            if destinations.contains(&destination)
                || (existing.is_some() && streams.contains(&existing))
            {
                return refuse("two outputs would go to this file; give each its own name");
            }
            io::check_writable(path)?;
            if existing.is_some()
                && !self.overwrites
                && !start(path).is_ok_and(|it| it.is_empty() || is_own(&it))
            {
                return refuse(
                    "this file is not an earlier output of the same kind; choose another name, or \
                     replace it with --overwrite",
                );
            }
            destinations.push(destination);
        }
        Ok(made)
    }
}

impl Drop for Checked {
    fn drop(&mut self) {
        self.0.iter().for_each(|folder| _ = fs::remove_dir(folder));
    }
}

/// What tells a plain file from others under any of its names. Opening a pipe could block.
fn identity(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

fn start(path: &Path) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(START_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Whether the start of a file is just these headings, quoted as we do.
pub fn has_headings(start: &str, headings: &[&str]) -> bool {
    start.lines().next() == Some(&format!(r#""{}""#, headings.join(r#"",""#)))
}

/// Reports every failure among writes that have all been tried, so that none is skipped.
pub fn all_written(outcomes: impl IntoIterator<Item = Result<()>>) -> Result<()> {
    let failures: Vec<String> =
        outcomes.into_iter().filter_map(|it| Some(it.err()?.to_string())).collect();
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\nerror: ").into()) }
}
