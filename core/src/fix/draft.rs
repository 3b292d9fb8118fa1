//! The source files while they are being edited, and the way to each block in them.

use std::collections::{BTreeMap, BTreeSet};

use hcl_edit::structure::{Block, Body};

use super::editor::Editor;
use super::secrecy::Secrecy;
use super::{FileChange, Refusal};
use crate::plan::{Address, Config, Plan, Resource, Text};
use crate::report::Location;
use crate::source::native;
use crate::source::{Sources, is_override};

/// What every edit may consult. It describes the source as planned, before any edit.
pub struct Context<'a> {
    pub plan: &'a Plan,
    pub config: &'a Config,
    pub sources: &'a Sources,
    pub secrecy: &'a Secrecy,
}

/// A top-level block in a file.
#[derive(Clone)]
pub struct Site {
    pub path: String,
    kind: &'static str,
    labels: Vec<Text>,
    /// The call that downloads the module it is in, if any, as in `module.app (main.tf:3)`.
    pub downloaded_by: Option<String>,
}

#[derive(Clone)]
pub struct Draft<'a> {
    pub context: &'a Context<'a>,
    edited: BTreeMap<String, String>,
    done: BTreeSet<String>,
}

impl Context<'_> {
    /// The block that declares a resource.
    pub fn resource_site(&self, address: &Address) -> Result<Site, Refusal> {
        let block = self.config.block(address).and_then(|block| block.location.as_ref());
        let location = block
            .ok_or_else(|| format!("{} is no longer in the configuration", address.block()))?;
        let labels = vec![address.type_name.clone(), address.name.clone()];
        Ok(self.site(location, "resource", labels, address, address.module.len()))
    }

    /// The module call at a depth, counted from 0, on the way to a resource.
    pub fn call_site(&self, address: &Address, depth: usize) -> Option<Site> {
        let location = self.config.calls_to(address).get(depth)?.location.as_ref()?;
        Some(self.site(
            location,
            "module",
            vec![address.module.get(depth)?.name.clone()],
            address,
            depth,
        ))
    }

    fn site(
        &self,
        at: &Location,
        kind: &'static str,
        labels: Vec<Text>,
        to: &Address,
        depth: usize,
    ) -> Site {
        let mut calls = self.config.calls_to(to).into_iter().zip(&to.module).take(depth);
        let downloaded_by = calls.find(|(call, _)| call.downloaded).map(|(call, step)| {
            let place = call.location.as_ref().map(|at| format!(" ({}:{})", at.file, at.line));
            format!("module.{}{}", step.name, place.unwrap_or_default())
        });
        Site { path: at.file.clone(), kind, labels, downloaded_by }
    }

    /// Every object that the same source block declares, through any call of its module.
    pub fn siblings<'a>(&'a self, address: &'a Address) -> impl Iterator<Item = &'a Resource> {
        let location = |address| self.config.block(address).map(|block| &block.location);
        self.plan.resources.iter().filter(move |other| {
            (&other.address.name, &other.address.type_name) == (&address.name, &address.type_name)
                && other.deposed.is_none()
                && location(&other.address) == location(address)
        })
    }

    /// Refuses a feature that the plan's version of Terraform lacks.
    pub fn require(&self, feature: &str, (major, minor): (u32, u32)) -> Result<(), Refusal> {
        match self.plan.tool.version {
            Some(version) if version < (major, minor) => {
                Err(format!("{feature} needs Terraform {major}.{minor}"))
            }
            _ => Ok(()),
        }
    }
}

impl Site {
    pub fn folder(&self) -> &str {
        self.path.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    /// A name for one kind of edit to this block.
    pub fn task(&self, edit: &str) -> String {
        format!("{} {} {edit}", self.path, self.labels.join("."))
    }

    fn find<'b>(&self, body: &'b Body) -> Option<&'b Block> {
        body.blocks().find(|block| {
            block.has_ident(self.kind)
                && block.labels.iter().map(|label| label.as_str()).eq(&self.labels)
        })
    }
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
