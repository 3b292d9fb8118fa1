//! One file on its way from its old content to the new.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::Destination;

pub struct Replacement<'a> {
    target: PathBuf,
    old: Option<Vec<u8>>,
    new: &'a [u8],
    /// The new content beside the target. Without one, the target is written in place.
    stand_in: Option<TempPath>,
    is_touched: bool,
}

impl<'a> Replacement<'a> {
    /// Does all that can be done without touching the file.
    pub fn prepare(path: &Path, new: &'a [u8]) -> io::Result<Self> {
        let Destination::File(target) = Destination::of(path)? else {
            return Err(io::Error::other("it is not an ordinary file"));
        };
        // A rename asks only for the folder's permission, so the file's own is asked for here.
        let metadata = match File::options().write(true).open(&target) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            opened => Some(opened?.metadata()?),
        };
        let old = metadata.as_ref().map(|_| fs::read(&target)).transpose()?;
        let stand_in = stand_in(&target, metadata.as_ref(), new)?;
        Ok(Self { target, old, new, stand_in, is_touched: false })
    }

    pub fn is_in_place(&self) -> bool {
        self.stand_in.is_none()
    }

    pub fn commit(&mut self) -> io::Result<()> {
        let renamed =
            self.stand_in.take().map(|it| it.persist(&self.target).map_err(|it| it.error));
        match renamed {
            // A file that is mounted by itself, as into a container, cannot be renamed over.
            Some(Err(error)) if error.kind() != ErrorKind::ResourceBusy => Err(error),
            Some(Ok(())) => {
                self.is_touched = true;
                Ok(())
            }
            _ => {
                // Not emptied first, so that the old content keeps its room on the disk.
                let mut options = File::options();
                let mut file =
                    options.write(true).create(true).truncate(false).open(&self.target)?;
                self.is_touched = true;
                file.write_all(self.new)?;
                file.set_len(self.new.len() as u64)
            }
        }
    }

    /// Takes back whatever [`Self::commit`] did.
    pub fn undo(&self) -> io::Result<()> {
        match &self.old {
            _ if !self.is_touched => Ok(()),
            Some(old) if fs::read(&self.target)? == *old => Ok(()),
            Some(old) => Replacement::prepare(&self.target, old)?.commit(),
            None => fs::remove_file(&self.target),
        }
    }
}

/// A file with the new content that differs from the old one in nothing else. There is none for a
/// file with a second name, or with an owner or a folder that is not the user's.
#[cfg(unix)]
fn stand_in(target: &Path, old: Option<&Metadata>, new: &[u8]) -> io::Result<Option<TempPath>> {
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};

    if old.is_some_and(|old| old.nlink() > 1) {
        return Ok(None);
    }
    let create = |path: &Path| {
        let mode = if old.is_some() { 0o600 } else { 0o666 };
        File::options().write(true).create_new(true).mode(mode).open(path)
    };
    let made = tempfile::Builder::new().make_in(target.parent().unwrap_or(target), create);
    let alike = made.and_then(|file| {
        if let Some(old) = old {
            fchown(file.as_file(), Some(old.uid()), Some(old.gid()))?;
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(file.into_parts())
    });
    match alike {
        Ok((mut file, path)) => {
            file.write_all(new).and_then(|()| file.sync_all()).map(|()| Some(path))
        }
        Err(error) => match error.kind() {
            // An owner that a container's namespace does not map is invalid input.
            ErrorKind::PermissionDenied
            | ErrorKind::ReadOnlyFilesystem
            | ErrorKind::InvalidInput
            | ErrorKind::Unsupported => Ok(None),
            _ => Err(error),
        },
    }
}

/// WASI can neither read nor set a file's owner and permissions.
#[cfg(not(unix))]
fn stand_in(_: &Path, _: Option<&Metadata>, _: &[u8]) -> io::Result<Option<TempPath>> {
    Ok(None)
}
