//! The source files of a root module and of the modules that it calls.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::parse::parse;
use crate::file_path::{folder_of, join, normalise_path};
use crate::limits::MAX_DEPTH;
use crate::plan::Text;

const EXTENSIONS: [&str; 4] = [".tf", ".tf.json", ".tofu", ".tofu.json"];

/// Source files, by their path from the root module's folder. Its `Debug` form shows no text.
#[derive(Clone, Default)]
pub struct Sources {
    /// Each installed module's folder, by its call names joined with dots.
    installed: BTreeMap<String, String>,
    folders: BTreeMap<String, BTreeMap<String, String>>,
    /// Each provider's `namespace/name` and version, from the lock file.
    pub(crate) provider_versions: Vec<(Text, Text)>,
}

/// One module in `modules.json`.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Installed {
    key: String,
    dir: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Manifest {
    modules: Vec<Installed>,
}

impl Sources {
    /// Collects a root module and every module that it calls.
    ///
    /// `manifest` is the content of `.terraform/modules/modules.json`, if there is one. `read`
    /// gives the name and text of each source file in a folder, which is empty for the root.
    pub fn gather<E>(
        manifest: Option<&[u8]>,
        mut read: impl FnMut(&str) -> Result<Vec<(String, String)>, E>,
    ) -> Result<Self, E> {
        let manifest = manifest.and_then(|bytes| serde_json::from_slice::<Manifest>(bytes).ok());
        let mut sources = Self::of_modules(manifest.map(|found| found.modules).unwrap_or_default());
        let mut pending: Vec<_> = sources.installed.values().map(|dir| (dir.clone(), 0)).collect();
        pending.push((String::new(), 0));
        while let Some((folder, depth)) = pending.pop() {
            if sources.folders.contains_key(&folder) || depth > MAX_DEPTH {
                continue;
            }
            sources.folders.insert(folder.clone(), read(&folder)?.into_iter().collect());
            for (path, text) in sources.files(&folder) {
                pending.extend(called_folders(&path, text).into_iter().map(|it| (it, depth + 1)));
            }
        }
        Ok(sources)
    }

    /// Whether Terraform or OpenTofu loads a file of this name.
    pub fn is_source_file(name: &str) -> bool {
        !name.starts_with('.') && EXTENSIONS.iter().any(|extension| name.ends_with(extension))
    }

    /// The path of every file, from the root module's folder.
    pub fn paths(&self) -> impl Iterator<Item = String> {
        self.folders.iter().flat_map(|(folder, files)| files.keys().map(|name| join(folder, name)))
    }

    /// No files yet, for the given modules.
    pub(crate) fn of_modules(modules: Vec<Installed>) -> Self {
        let installed = modules.into_iter().map(|module| (module.key, normalise_path(&module.dir)));
        Self { installed: installed.collect(), ..Self::default() }
    }

    /// Adds a file to an installed module.
    pub(crate) fn add(&mut self, module: &str, name: &str, text: String) {
        if let Some(folder) = self.installed.get(module) {
            self.folders.entry(folder.clone()).or_default().insert(name.to_owned(), text);
        }
    }

    /// The folder of the module that a call loads. `key` is the call names joined with dots.
    pub(crate) fn folder_of(
        &self,
        key: &str,
        caller: &str,
        source: Option<&str>,
    ) -> Option<String> {
        match source.filter(|source| is_local(source)) {
            Some(source) => Some(join(caller, source)),
            None => self.installed.get(key).cloned(),
        }
    }

    /// The path and text of each file in a folder. A `.tofu` file hides its `.tf` namesake.
    pub(crate) fn files<'a>(&'a self, folder: &str) -> impl Iterator<Item = (String, &'a str)> {
        self.folders.get(folder).into_iter().flat_map(move |files| {
            let is_hidden = |name: &str| {
                let namesake =
                    name.rsplit_once(".tf").map(|(stem, end)| format!("{stem}.tofu{end}"));
                namesake.is_some_and(|namesake| files.contains_key(&namesake))
            };
            let loaded = files.iter().filter(move |(name, _)| !is_hidden(name));
            loaded.map(move |(name, text)| (join(folder, name), text.as_str()))
        })
    }

    /// The text of the file at a path.
    pub(crate) fn text(&self, path: &str) -> Option<&str> {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        self.folders.get(folder)?.get(name).map(String::as_str)
    }
}

impl std::fmt::Debug for Sources {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.folders.keys()).finish()
    }
}

/// The folders of the local modules that a file calls. For Terragrunt, `terraform` is the call.
pub(crate) fn called_folders(path: &str, text: &str) -> Vec<String> {
    // Most files call nothing, and need not be parsed.
    let body =
        text.contains("source").then(|| parse(path, text).ok()).flatten().unwrap_or_default();
    let calls = body.blocks_of("module").chain(body.blocks_of("terraform"));
    let sources = calls.filter_map(|call| call.body.text("source")).filter(|it| is_local(it));
    sources.map(|source| join(folder_of(path), source)).collect()
}

/// Whether a module's `source` is a path, so that Terraform downloads nothing for it.
pub(crate) fn is_local(source: &str) -> bool {
    ["./", "../", ".\\", "..\\"].iter().any(|start| source.starts_with(start))
}
