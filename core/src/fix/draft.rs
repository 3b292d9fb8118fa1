//! The source files while they are being edited.

use std::collections::{BTreeMap, BTreeSet};

use hcl_edit::structure::{Block, Body};

use super::context::{Context, Site};
use super::editor::Editor;
use super::{FileChange, Refusal};
use crate::plan::Address;
use crate::source::{is_override, native};

#[derive(Clone)]
pub struct Draft<'a> {
    pub context: &'a Context<'a>,
    edited: BTreeMap<String, String>,
    done: BTreeSet<String>,
}

impl<'a> Draft<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Self { context, edited: BTreeMap::new(), done: BTreeSet::new() }
    }

    /// Whether a task is still to do. The instances of one block all ask for the same edit.
    pub fn claim(&mut self, task: String) -> bool {
        self.done.insert(task)
    }

    pub fn text(&self, path: &str) -> &str {
        self.edited
            .get(path)
            .map(String::as_str)
            .or(self.context.sources.text(path))
            .unwrap_or_default()
    }

    fn parse(&self, path: &str) -> Result<Body, Refusal> {
        if path.ends_with(".json") {
            return Err(format!("{path} is in JSON syntax, which a program probably writes"));
        }
        native::parse(self.text(path)).map_err(|_| format!("{path} cannot be parsed"))
    }

    /// A block as it is now, to look at.
    pub fn view(&self, site: &Site) -> Result<Block, Refusal> {
        let found = site.find(&self.parse(&site.path)?).cloned();
        found.ok_or_else(|| format!("{} is not in {}", site.labels.join("."), site.path))
    }

    /// Edits a block of the user's own.
    pub fn edit(
        &mut self,
        site: &Site,
        change: impl FnOnce(&mut Editor<'_>, &Block) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        if let Some(call) = &site.downloaded_by {
            return Err(format!(
                "the block is in a module that {call} downloads, and none of its inputs makes this edit; it takes another version of the module, or a copy of your own"
            ));
        }
        for (path, text) in
            self.context.sources.files(site.folder()).filter(|(path, _)| is_override(path))
        {
            let body = crate::source::syntax::Body::parse(&path, text).unwrap_or_default();
            if body.blocks_of(site.kind).any(|block| block.labels == site.labels) {
                return Err(format!("{path} overrides the block, so an edit might have no effect"));
            }
        }
        let block = self.view(site)?;
        self.edit_file(&site.path, |editor, _| change(editor, &block))
    }

    /// Edits a file, unless the result would not parse.
    pub fn edit_file(
        &mut self,
        path: &str,
        change: impl FnOnce(&mut Editor<'_>, &Body) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let mut editor = Editor::new(self.text(path), self.context.secrecy);
        change(&mut editor, &self.parse(path)?)?;
        let text = editor.finish().filter(|text| native::parse(text).is_ok());
        self.edited.insert(path.to_owned(), text.ok_or_else(not_valid)?);
        Ok(())
    }

    /// Adds blocks to the root module, in the file that leads to a resource if that can take them.
    pub fn append(&mut self, near: Option<&Address>, blocks: &str) -> Result<(), Refusal> {
        native::parse(blocks).map_err(|_| not_valid())?;
        let context = self.context;
        let nearest =
            near.and_then(|it| context.call_site(it, 0).or_else(|| context.resource_site(it).ok()));
        let path = (nearest.map(|site| site.path).into_iter())
            .chain(context.sources.files("").map(|(path, _)| path))
            .find(|path| !path.ends_with(".json") && !is_override(path))
            .ok_or("the root module has no file in native syntax to add blocks to")?;
        let planned = context.sources.text(&path).unwrap_or_default();
        super::editor::append(
            self.edited.entry(path).or_insert_with(|| planned.to_owned()),
            blocks,
        );
        Ok(())
    }

    pub fn changes_since(&self, earlier: &Self) -> Vec<FileChange> {
        let paths: BTreeSet<_> = self.edited.keys().chain(earlier.edited.keys()).collect();
        let changed = paths.into_iter().filter(|path| self.text(path) != earlier.text(path));
        changed
            .map(|path| FileChange {
                path: path.clone(),
                before: earlier.text(path).to_owned(),
                after: self.text(path).to_owned(),
            })
            .collect()
    }
}

fn not_valid() -> Refusal {
    "the edit would not be valid HCL, perhaps because a value that it needs is masked".into()
}
