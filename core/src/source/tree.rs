//! The files around a root module, as a host gives them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{LOCK_FILE, Sources, size};
use crate::file_path::{join, normalise_path};
use crate::limits::MAX_SOURCE_TOKENS;

/// Where `terraform init` lists the modules that it installed.
pub const MODULE_MANIFEST: &str = ".terraform/modules/modules.json";

/// Files by their path from the root module's folder, which is empty for the folder itself and may
/// start with `..`. An error names the file and says what is wrong.
pub trait Tree: Send + Sync {
    /// The names in a folder, those of folders with a final `/`. None if there is no such folder.
    fn list(&self, folder: &str) -> Result<Vec<String>, String>;
    /// A file's content; `None` if there is no such file.
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, String>;
}

impl Sources {
    /// Reads a root module and the modules that it calls. Variable files, and files that the
    /// configuration reads, are asked of the tree later if they are needed.
    pub fn load(tree: Arc<dyn Tree>) -> Result<Self, String> {
        // Without these two the report says less, and names the modules that are missing.
        let [manifest, lock_file] = [MODULE_MANIFEST, LOCK_FILE].map(|it| tree.read(it).ok()?);
        let mut tokens = 0;
        let mut sources = Self::gather(manifest.as_deref(), |folder| {
            let names = tree.list(folder)?.into_iter().filter(|name| Self::is_source_file(name));
            let files = names.map(|name| {
                let path = join(folder, &name);
                let bytes = tree.read(&path)?.ok_or_else(|| format!("{path} leads nowhere"))?;
                let text = String::from_utf8(bytes)
                    .unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into_owned());
                tokens += size::tokens(&text);
                match tokens > MAX_SOURCE_TOKENS {
                    true => Err(format!("with {path}, the source {}", size::too_large())),
                    false => Ok((name, text)),
                }
            });
            files.collect::<Result<_, String>>()
        })?;
        sources.tree = Some(tree);
        let mut sources = sources.with_lock_file(&lock_file.unwrap_or_default());
        sources.settle();
        Ok(sources)
    }

    /// [`Sources::load`], from the text of each file by its path.
    pub fn of_files(files: impl IntoIterator<Item = (String, String)>) -> Result<Self, String> {
        let files = files.into_iter().map(|(path, text)| (normalise_path(&path), text));
        Self::load(Arc::new(InMemory(files.collect())))
    }
}

struct InMemory(BTreeMap<String, String>);

impl Tree for InMemory {
    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let paths =
            self.0.range(prefix.clone()..).map_while(|(path, _)| path.strip_prefix(&prefix));
        let names = paths.filter_map(|path| path.split_inclusive('/').next());
        let mut names: Vec<_> = names.filter(|name| *name != "../").map(str::to_owned).collect();
        names.dedup();
        Ok(names)
    }

    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, String> {
        Ok(self.0.get(path).map(|text| text.clone().into_bytes()))
    }
}
