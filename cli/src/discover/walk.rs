//! Lists the files in a folder and below it, each once.

use std::collections::{HashSet, VecDeque};
use std::io;
use std::path::{Path, PathBuf};

use planlens_core::report::SkipReason;
use walkdir::WalkDir;

/// Their files are not the working tree's, so they are passed over without a word.
const VERSION_CONTROL: [&str; 4] = [".git", ".hg", ".svn", ".jj"];
/// What tools download and keep. Plans in them are other people's, or left from earlier runs.
const TOOL_FOLDERS: [&str; 4] = [".terraform", ".terragrunt-cache", "node_modules", ".cache"];
/// A file by which a cache or a Python environment, under any name, says what it is.
const TOOL_MARKERS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];

/// What a walk came upon.
pub enum Entry {
    File,
    Skipped(SkipReason),
    Unlisted(io::Error),
}

/// The real paths of all that has been met.
#[derive(Default)]
pub struct Walk(HashSet<PathBuf>);

impl Walk {
    /// Keeps a file out of the listings, by whatever path they reach it.
    pub fn leave_out(&mut self, path: &Path) {
        self.0.insert(real(path));
    }

    /// Links are followed last, so that a file that is also there itself keeps its own name.
    pub fn entries(&mut self, root: &Path) -> Vec<(PathBuf, Entry)> {
        let (mut entries, mut links, real_root) = (Vec::new(), VecDeque::new(), real(root));
        self.list(root, &mut entries, &mut links);
        while let Some(link) = links.pop_front() {
            let target = real(&link);
            let reason = match link.metadata() {
                _ if self.0.contains(&target) => SkipReason::Copy,
                Ok(_) if real_root.starts_with(&target) => SkipReason::NotEntered,
                Ok(kind) if kind.is_dir() && is_tool_folder(&link) => SkipReason::NotEntered,
                Ok(kind) if !kind.is_dir() && !kind.is_file() => SkipReason::NotOpened,
                Ok(_) => {
                    self.list(&link, &mut entries, &mut links);
                    continue;
                }
                Err(_) => {
                    entries.push((link, Entry::File));
                    continue;
                }
            };
            entries.push((link, Entry::Skipped(reason)));
        }
        entries.sort_by(|(a, _), (b, _)| a.cmp(b));
        entries
    }

    fn list(
        &mut self,
        top: &Path,
        entries: &mut Vec<(PathBuf, Entry)>,
        links: &mut VecDeque<PathBuf>,
    ) {
        let real_top = real(top);
        let mut walk = WalkDir::new(top).sort_by_file_name().into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    entries
                        .push((error.path().unwrap_or(top).into(), Entry::Unlisted(error.into())));
                    continue;
                }
            };
            let (is_top, path) = (entry.depth() == 0, entry.path());
            if !is_top && entry.path_is_symlink() {
                links.push_back(entry.into_path());
                continue;
            }
            let is_folder = entry.file_type().is_dir() || is_top && top.is_dir();
            let is_new = self.0.insert(real_top.join(path.strip_prefix(top).unwrap_or(path)));
            if is_folder && !is_top {
                let is_history = VERSION_CONTROL.iter().any(|name| entry.file_name() == *name);
                let is_tools = is_tool_folder(path);
                if is_history || is_tools || !is_new {
                    walk.skip_current_dir();
                }
                entries.extend(
                    is_tools.then(|| (path.into(), Entry::Skipped(SkipReason::NotEntered))),
                );
            } else if is_new && !is_folder {
                // A pipe would never end.
                let found = if path.is_file() {
                    Entry::File
                } else {
                    Entry::Skipped(SkipReason::NotOpened)
                };
                entries.push((entry.into_path(), found));
            }
        }
    }
}

fn is_tool_folder(path: &Path) -> bool {
    TOOL_FOLDERS.iter().any(|name| path.ends_with(name))
        || TOOL_MARKERS.iter().any(|name| path.join(name).is_file())
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}
