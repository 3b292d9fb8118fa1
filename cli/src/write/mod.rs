//! The one way in which the command replaces files: all of them whole, or none.

mod destination;
mod replacement;

use std::path::Path;

pub use self::destination::{Destination, FileId};
use self::replacement::Replacement;
use crate::Failure;

/// Gives each file its new content. A failure or a signal leaves all of them old or all new, and
/// no other file behind.
pub fn files(files: &[(&Path, &[u8])]) -> Result<(), Failure> {
    #[cfg(unix)]
    let _held = HeldSignals::new()?;
    let cannot = |path: &Path, error| format!("cannot write {}: {error}", path.display());
    let mut ready = Vec::new();
    for &(path, content) in files {
        let replacement = Replacement::prepare(path, content);
        ready.push((path, replacement.map_err(|error| cannot(path, error))?));
    }
    // What is written in place can still run out of room, so it goes first.
    ready.sort_by_key(|(_, replacement)| !replacement.is_in_place());
    let mut turns = ready.iter_mut().enumerate();
    let failure = turns.find_map(|(position, (path, replacement))| {
        replacement.commit().err().map(|error| (position, cannot(path, error)))
    });
    let Some((failed, mut message)) = failure else { return Ok(()) };
    // The unused temporary files give back the room that the old content needs.
    ready.truncate(failed + 1);
    for (path, replacement) in &ready {
        if let Err(error) = replacement.undo() {
            message += &format!("; {} cannot be restored: {error}", path.display());
        }
    }
    Err(message.into())
}

/// While this lives, signals wait. The command has no other thread by then that could take one.
#[cfg(unix)]
struct HeldSignals(nix::sys::signal::SigSet);

#[cfg(unix)]
impl HeldSignals {
    fn new() -> nix::Result<Self> {
        use nix::sys::signal::{SigSet, SigmaskHow};
        SigSet::all().thread_swap_mask(SigmaskHow::SIG_BLOCK).map(Self)
    }
}

#[cfg(unix)]
impl Drop for HeldSignals {
    fn drop(&mut self) {
        let _ = self.0.thread_set_mask();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;

    use super::Replacement;

    #[test]
    fn undoing_gives_back_what_was_there() {
        let folder = tempfile::tempdir().unwrap();
        let [swapped, linked, new] = ["swapped", "linked", "new"].map(|it| folder.path().join(it));
        fs::write(&swapped, "old").unwrap();
        fs::write(&linked, "old").unwrap();
        fs::hard_link(&linked, folder.path().join("twin")).unwrap();
        for (path, old) in [(swapped, Some("old")), (linked, Some("old")), (new, None)] {
            let mut replacement = Replacement::prepare(&path, b"something longer").unwrap();
            replacement.commit().unwrap();
            assert_eq!(fs::read_to_string(&path).unwrap(), "something longer");
            replacement.undo().unwrap();
            assert_eq!(fs::read_to_string(&path).ok().as_deref(), old);
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }
}
