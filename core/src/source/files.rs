//! The source files of a root module and of the modules that it calls.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use serde::Deserialize;

use super::parse::parse;
use super::syntax::Block;
use super::{Declared, Tree, VariableFile, declare, overrides, size};
use crate::file_path::{folder_of, join, normalise_path};
use crate::limits::MAX_DEPTH;
use crate::plan::{Locked, Text};
use crate::terms::Location;

const EXTENSIONS: [&str; 4] = [".tf", ".tf.json", ".tofu", ".tofu.json"];

/// Source files, by their path from the root module's folder. Each is parsed once, however many
/// plans it serves. Its `Debug` form shows no text.
#[derive(Default)]
pub struct Sources {
    /// Each installed module, by its call names joined with dots.
    installed: BTreeMap<String, Installed>,
    folders: BTreeMap<String, Folder>,
    /// The lock file's entries, with each provider's `namespace/name`.
    pub(super) locked: Vec<(Text, Locked)>,
    /// Where the other files are.
    pub(crate) tree: Option<Arc<dyn Tree>>,
    pub(super) variable_files: OnceLock<Vec<VariableFile>>,
    pub(super) declared: OnceLock<Declared>,
}

#[derive(Default)]
struct Folder {
    files: BTreeMap<String, String>,
    parsed: OnceLock<Parsed>,
    tokens: OnceLock<usize>,
}

/// The blocks of one folder, and the places at which its files fail to parse.
#[derive(Default)]
pub(super) struct Parsed {
    pub blocks: Vec<Block>,
    pub unreadable: Vec<Location>,
}

/// One module in `modules.json`.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Installed {
    key: String,
    dir: String,
    version: Option<Text>,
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
        let mut pending: Vec<_> =
            sources.installed.values().map(|it| (it.dir.clone(), 0)).collect();
        pending.push((String::new(), 0));
        while let Some((folder, depth)) = pending.pop() {
            if sources.folders.contains_key(&folder) || depth > MAX_DEPTH {
                continue;
            }
            let files = read(&folder)?.into_iter().collect();
            sources.folders.insert(folder.clone(), Folder { files, ..Folder::default() });
            let blocks = sources.parsed(&folder).into_iter().flat_map(|it| &it.blocks);
            pending.extend(local_calls(&folder, blocks).map(|it| (it, depth + 1)));
        }
        Ok(sources)
    }

    /// Whether Terraform or OpenTofu loads a file of this name.
    pub fn is_source_file(name: &str) -> bool {
        !name.starts_with('.') && EXTENSIONS.iter().any(|extension| name.ends_with(extension))
    }

    /// The path of every file, from the root module's folder.
    pub fn paths(&self) -> impl Iterator<Item = String> {
        self.folders.iter().flat_map(|(folder, it)| it.files.keys().map(|name| join(folder, name)))
    }

    /// No files yet, for the given modules.
    pub(crate) fn of_modules(modules: Vec<Installed>) -> Self {
        let installed = modules
            .into_iter()
            .map(|it| (it.key.clone(), Installed { dir: normalise_path(&it.dir), ..it }));
        Self { installed: installed.collect(), ..Self::default() }
    }

    /// Adds a file to an installed module.
    pub(crate) fn add(&mut self, module: &str, name: &str, text: String) {
        if let Some(module) = self.installed.get(module) {
            self.folders.entry(module.dir.clone()).or_default().files.insert(name.to_owned(), text);
        }
    }

    /// The folder of the module that a call loads. `key` is the call names joined with dots.
    pub(crate) fn folder_of(
        &self,
        key: &str,
        caller: &str,
        source: Option<&str>,
    ) -> Option<String> {
        let installed = || self.installed.get(key).map(|module| module.dir.clone());
        match source.filter(|source| is_local(source)).map(|source| join(caller, source)) {
            Some(folder) if self.folders.contains_key(&folder) => Some(folder),
            // Inside a module that is installed as a link, the manifest has the real path.
            folder => installed().or(folder),
        }
    }

    /// The version that a registry gave for a call.
    pub(super) fn installed_version(&self, key: &str) -> Option<Text> {
        self.installed.get(key)?.version.clone()
    }

    pub(super) fn parsed(&self, folder: &str) -> Option<&Parsed> {
        Some(self.folders.get(folder)?.parsed.get_or_init(|| overrides::load(self, folder)))
    }

    /// The configuration that the files declare.
    pub(crate) fn declared(&self) -> &Declared {
        self.declared.get_or_init(|| declare(self, &BTreeMap::new()))
    }

    /// Declares the configuration and frees the syntax trees, which are most of the memory.
    pub(super) fn settle(&mut self) {
        self.declared();
        self.folders.values_mut().for_each(|folder| drop(folder.parsed.take()));
    }

    /// The size of one folder's source.
    pub(super) fn tokens_in(&self, folder: &str) -> usize {
        let count = || self.files(folder).map(|(_, text)| size::tokens(text)).sum();
        self.folders.get(folder).map_or(0, |it| *it.tokens.get_or_init(count))
    }

    /// The size of all the source.
    pub(crate) fn tokens(&self) -> usize {
        self.folders.keys().map(|folder| self.tokens_in(folder)).sum()
    }

    /// The path and text of each file in a folder. A `.tofu` file hides its `.tf` namesake.
    pub(crate) fn files<'a>(&'a self, folder: &str) -> impl Iterator<Item = (String, &'a str)> {
        self.folders.get(folder).into_iter().flat_map(move |Folder { files, .. }| {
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
        self.folders.get(folder)?.files.get(name).map(String::as_str)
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
    local_calls(folder_of(path), body.blocks.iter()).collect()
}

fn local_calls<'a>(
    folder: &str,
    blocks: impl Iterator<Item = &'a Block>,
) -> impl Iterator<Item = String> {
    let calls = blocks.filter(|block| matches!(block.kind.as_str(), "module" | "terraform"));
    let sources = calls.filter_map(|call| call.body.text("source")).filter(|it| is_local(it));
    sources.map(move |source| join(folder, source))
}

/// Whether a module's `source` is a path, so that Terraform downloads nothing for it.
pub(crate) fn is_local(source: &str) -> bool {
    ["./", "../", ".\\", "..\\"].iter().any(|start| source.starts_with(start))
}
