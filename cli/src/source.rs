//! Reads a root module's source, and that of the modules it calls, for `--source`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use planlens_core::source::{LOCK_FILE, Sources};

use crate::Failure;
use crate::input::read_file;

pub fn read(root: &Path) -> Result<Sources, Failure> {
    if !is_module(root) {
        return Err(
            format!("{}: --source needs a folder with .tf files in it", root.display()).into()
        );
    }
    let manifest = read_file(&manifest(root)).ok();
    let lock_file = read_file(&root.join(LOCK_FILE)).unwrap_or_default();
    Sources::gather(manifest.as_deref(), |folder| {
        let folder = root.join(folder);
        let names = match source_names(&folder) {
            // The report names a module that is missing.
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            names => names.map_err(|error| format!("{}: {error}", folder.display()))?,
        };
        let files = names.into_iter().map(|name| {
            let path = folder.join(&name);
            let bytes = read_file(&path).map_err(|error| format!("{}: {error}", path.display()))?;
            Ok((name, String::from_utf8_lossy(&bytes).into_owned()))
        });
        files.collect()
    })
    .map(|sources| sources.with_lock_file(&lock_file))
}

/// The files that [`read`] took the source from.
pub fn files(root: &Path, sources: &Sources) -> Vec<PathBuf> {
    sources
        .paths()
        .map(|path| root.join(path))
        .chain([manifest(root), root.join(LOCK_FILE)])
        .collect()
}

fn manifest(root: &Path) -> PathBuf {
    let data = std::env::var_os("TF_DATA_DIR").unwrap_or_else(|| ".terraform".into());
    root.join(data).join("modules/modules.json")
}

/// Whether a folder holds source files.
pub fn is_module(folder: &Path) -> bool {
    source_names(folder).is_ok_and(|names| !names.is_empty())
}

fn source_names(folder: &Path) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().into_string().ok();
        // A link that leads nowhere stays in, so that reading it fails as it does for Terraform.
        let is_file = || entry.path().metadata().map_or(true, |found| found.is_file());
        names.extend(name.filter(|name| Sources::is_source_file(name) && is_file()));
    }
    Ok(names)
}
