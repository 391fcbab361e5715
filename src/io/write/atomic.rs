//! Writing a file so that it is either whole or untouched.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{FileError, Result};

/// Linux gives up after this many links too.
const MAX_LINKS: usize = 40;

/// Tells whether [`write_atomically`] could write to this path, and changes nothing. Call it before
/// a long run.
///
/// # Errors
/// If the path is a folder or a read-only file, or its folder is missing or read-only.
pub fn check_writable(path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    stage(path).map(drop).map_err(|error| FileError::from(error).in_file(path.display()))
}

/// The file that [`write_atomically`] would create or replace for this path, with all links
/// followed. There is none for a device, a pipe, or an open stream such as `/dev/stdout`.
///
/// # Errors
/// If the path is a folder, or its folder is missing.
pub fn destination(path: impl AsRef<Path>) -> Result<Option<PathBuf>> {
    let path = path.as_ref();
    resolve(path).map_err(|error| FileError::from(error).in_file(path.display()))
}

/// Lets `write` fill a temporary file, which then takes the place of `path`. If anything fails or
/// the program is stopped, a file that was there stays whole.
///
/// Links are followed and permissions are kept. Devices, pipes and open streams such as
/// `/dev/stdout` are added to, and never replaced.
///
/// # Errors
/// If `write` or the operating system fails.
pub fn write_atomically(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let path = path.as_ref();
    let fill = |file: &File| {
        let mut buffered = BufWriter::new(file);
        write(&mut buffered).and_then(|()| buffered.flush())
    };
    let outcome = stage(path).and_then(|staged| match staged {
        None => fill(&File::options().append(true).open(path)?),
        Some((temporary, target)) => {
            fill(temporary.as_file())?;
            temporary.as_file().sync_all()?;
            temporary.persist(target).map(drop).map_err(|failure| failure.error)
        }
    });
    outcome.map_err(|error| FileError::from(error).in_file(path.display()))
}

/// Removes the temporary files that writes to this path left behind when they were killed.
#[cfg(feature = "serde")]
pub(crate) fn remove_leftovers(path: &Path) {
    let Ok(Some(target)) = resolve(path) else { return };
    let (prefix, files) = (prefix(&target), target.parent().and_then(|it| it.read_dir().ok()));
    for file in files.into_iter().flatten().flatten() {
        if file.file_name().to_string_lossy().starts_with(&prefix) {
            _ = fs::remove_file(file.path());
        }
    }
}

/// How the names of a file's temporary files start. Its own name might make them too long.
fn prefix(target: &Path) -> String {
    let mut crc = flate2::Crc::new();
    crc.update(target.file_name().unwrap_or_default().as_encoded_bytes());
    format!(".thermodularity-{:08x}-", crc.sum())
}

fn resolve(path: &Path) -> io::Result<Option<PathBuf>> {
    match fs::metadata(path) {
        Ok(existing) if existing.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        Ok(existing) if !existing.is_file() => return Ok(None),
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
        _ => {}
    }
    // One link at a time, since the last may lead to a file that is yet to be made.
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        let folder = path.parent().and_then(|it| it.canonicalize().ok()).filter(|_| !names_folder);
        let missing = || io::Error::new(ErrorKind::NotFound, "its folder does not exist");
        let (folder, name) = folder.zip(path.file_name()).ok_or_else(missing)?;
        if folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
        {
            return fs::metadata(&path).map(|_| None);
        }
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(Some(folder.join(name))),
        }
    }
    Err(io::Error::other("it leads through too many links"))
}

/// A temporary file and the path that it is to take, or `None` if there is no file to replace.
fn stage(path: &Path) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    let Some(target) = resolve(path)? else { return Ok(None) };
    let permissions = fs::metadata(&target).ok().map(|existing| existing.permissions());
    if permissions.is_some() {
        // Renaming would get past a file's write protection.
        File::options().write(true).open(&target)?;
    }
    let folder = target.parent().unwrap_or(&target);
    // Unlike the default, which is private, this gives the permissions of any new file.
    let create = |path: &Path| File::create_new(path);
    let temporary = tempfile::Builder::new().prefix(&prefix(&target)).make_in(folder, create)?;
    if let Some(permissions) = permissions {
        temporary.as_file().set_permissions(permissions)?;
    }
    Ok(Some((temporary, target)))
}
