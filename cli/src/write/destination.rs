//! What a path leads to.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::input::is_stdio;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub enum Destination {
    Stdout,
    Stderr,
    /// A pipe, a device or a descriptor that the caller opened: it is added to, never replaced.
    Stream,
    /// An ordinary file, which may not exist yet, by its path without links.
    File(PathBuf),
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Self> {
        if is_stdio(path) {
            return Ok(Self::Stdout);
        }
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            let is_folder = path.is_dir() || path.to_string_lossy().ends_with('/');
            let Some(name) = path.file_name().filter(|_| !is_folder) else {
                return Err(io::ErrorKind::IsADirectory.into());
            };
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
            let folder = folder.unwrap_or(Path::new(".")).canonicalize()?;
            if folder == Path::new("/dev/fd")
                || folder.starts_with("/proc") && folder.ends_with("fd")
            {
                return Ok(match name.to_str() {
                    Some("1") => Self::Stdout,
                    Some("2") => Self::Stderr,
                    _ => Self::Stream,
                });
            }
            path = folder.join(name);
            match path.symlink_metadata() {
                Ok(found) if found.is_symlink() => path = folder.join(fs::read_link(&path)?),
                Ok(found) if !found.is_file() => return Ok(Self::Stream),
                _ => return Ok(Self::File(path)),
            }
        }
        Err(io::Error::other("its links go round in a circle"))
    }
}

/// What all the names of one ordinary file have in common.
#[derive(PartialEq)]
pub enum FileId {
    #[cfg(unix)]
    Inode(u64, u64),
    Path(PathBuf),
}

impl FileId {
    /// `None` for anything but an ordinary file, or a place where one could be made.
    pub fn of(path: &Path) -> Option<Self> {
        #[cfg(unix)]
        if let Ok(found) = path.metadata() {
            use std::os::unix::fs::MetadataExt;
            return found.is_file().then(|| Self::Inode(found.dev(), found.ino()));
        }
        match Destination::of(path) {
            Ok(Destination::File(path)) => Some(Self::Path(path)),
            _ => None,
        }
    }
}
