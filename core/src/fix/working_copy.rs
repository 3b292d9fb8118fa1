//! The source files while they are being edited.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use hcl_edit::structure::{Block, Body};

use super::context::{Context, Site};
use super::editor::{self, Editor};
use super::folder::{Place, mentions};
use super::parts::{Part, declaration};
use super::proposal::{FileChange, Refusal};
use crate::file_path::folder_of;
use crate::plan::Address;
use crate::source::expression::constant;
use crate::source::is_override;

/// The planned source with the parts that edits have changed or added.
#[derive(Clone)]
pub struct WorkingCopy<'a> {
    pub context: &'a Context<'a>,
    edited: BTreeMap<Place, Rc<Part>>,
    /// The edited parts by what they mention, or once did.
    mentioned: BTreeMap<String, BTreeSet<Place>>,
    done: BTreeSet<String>,
}

/// A part that is not as it was planned.
pub struct EditedPart<'a> {
    pub path: &'a str,
    /// `None` if it is added.
    pub planned: Option<Rc<Part>>,
    pub now: &'a Part,
}

impl<'a> WorkingCopy<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Self { context, edited: BTreeMap::new(), mentioned: BTreeMap::new(), done: BTreeSet::new() }
    }

    /// The same text, as a later run would find it.
    pub fn reopened(&self) -> Self {
        Self { done: BTreeSet::new(), ..self.clone() }
    }

    /// Whether a task is still to do. The instances of one block all ask for the same edit.
    pub fn claim(&mut self, task: String) -> bool {
        self.done.insert(task)
    }

    fn part(&self, place: &Place) -> Option<Rc<Part>> {
        self.edited.get(place).cloned().or_else(|| self.planned(place))
    }

    fn planned(&self, (path, position): &Place) -> Option<Rc<Part>> {
        self.context.files.get(path).parts.get(*position).cloned()
    }

    fn parts(&self, path: &str) -> impl Iterator<Item = (Place, Rc<Part>)> {
        let places = (0..).map(move |position| (path.to_owned(), position));
        places.map_while(|place| self.part(&place).map(|part| (place, part)))
    }

    fn place_of(&self, site: &Site) -> Result<Place, Refusal> {
        if site.path.ends_with(".json") {
            return Err(in_json(&site.path));
        }
        let file = self.context.files.get(&site.path);
        let position = file.declared.get(&declaration(site.kind, &site.labels));
        Ok((site.path.clone(), *position.ok_or_else(|| site.is_missing())?))
    }

    /// A block as it is now, to look at.
    pub fn view(&self, site: &Site) -> Result<Block, Refusal> {
        let part = self.part(&self.place_of(site)?);
        part.and_then(|part| site.find(part.body()?).cloned()).ok_or_else(|| site.is_missing())
    }

    /// A variable's block in the module of a site, unless an override file has a say in it.
    pub fn variable(&self, near: &Site, name: &str) -> Option<Block> {
        let paths = self.context.files.declaring(near.folder(), &declaration("variable", &[name]));
        let [path] = <[String; 1]>::try_from(paths).ok()?;
        self.view(&Site { path, kind: "variable", labels: vec![name.into()], ..near.clone() }).ok()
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
        let (files, name) = (self.context.files, declaration(site.kind, &site.labels));
        let folder = files.folder(site.folder());
        let mut overrides = folder.overrides.iter();
        if let Some(path) = overrides.find(|path| files.get(path).declared.contains_key(&name)) {
            return Err(format!("{path} overrides the block, so an edit might have no effect"));
        }
        self.edit_part(self.place_of(site)?, |editor, body| {
            change(editor, site.find(body).ok_or_else(|| site.is_missing())?)
        })
    }

    /// Sets an argument that is missing or a literal.
    pub fn set_literal(&mut self, site: &Site, name: &str, value: &str) -> Result<(), Refusal> {
        self.edit(site, |editor, block| {
            if block.body.get_attribute(name).is_some_and(|old| constant(&old.value).is_none()) {
                return Err(format!(
                    "an expression in {} decides {name}, which should be {value}",
                    site.path
                ));
            }
            editor.set(block, name, value);
            Ok(())
        })
    }

    /// Edits every part of a module's files that mentions a block, given as `type.name`.
    pub fn edit_mentions(
        &mut self,
        folder: &str,
        mention: &str,
        mut change: impl FnMut(&str, &mut Editor<'_>, &Body) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let files = self.context.files;
        let listed = files.folder(folder);
        let holds_it =
            |path: &&String| files.sources.text(path).is_some_and(|it| it.contains(mention));
        if let Some(path) = listed.in_json.iter().find(holds_it) {
            return Err(in_json(path));
        }
        let edited = self.mentioned.get(mention).into_iter().flatten();
        let edited = edited.filter(|(path, _)| folder_of(path) == folder).cloned();
        for place in BTreeSet::from_iter(edited.chain(listed.mentioning(files, mention))) {
            self.edit_part(place.clone(), |editor, body| change(&place.0, editor, body))?;
        }
        Ok(())
    }

    fn put(&mut self, place: Place, text: String) {
        for mention in mentions(&text) {
            self.mentioned.entry(mention.to_owned()).or_default().insert(place.clone());
        }
        self.edited.insert(place, Part::new(text));
    }

    fn edit_part(
        &mut self,
        place: Place,
        change: impl FnOnce(&mut Editor<'_>, &Body) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let not_valid = || format!("the edits to {} get in each other's way", place.0);
        let part = self.part(&place).ok_or_else(not_valid)?;
        let file = self.context.files.sources.text(&place.0).unwrap_or_default();
        let mut editor = Editor::new(&part.text, file, self.context.secrecy);
        change(&mut editor, part.body().ok_or_else(not_valid)?)?;
        let text = editor.finish().ok_or_else(not_valid)?;
        if text != part.text {
            self.put(place, text);
        }
        Ok(())
    }

    /// Adds blocks to the root module, in the file that leads to a resource if that can take them.
    pub fn append(&mut self, near: Option<&Address>, blocks: &str) -> Result<(), Refusal> {
        let context = self.context;
        let nearest =
            near.and_then(|it| context.call_site(it, 0).or_else(|| context.resource_site(it).ok()));
        let root = context.files.folder("");
        let path = (nearest.map(|site| site.path).into_iter())
            .chain(root.paths.iter().cloned())
            .find(|path| !path.ends_with(".json") && !is_override(path))
            .ok_or("the root module has no file in native syntax to add blocks to")?;
        let last = self.edited.range((path.clone(), 0)..=(path.clone(), usize::MAX)).next_back();
        let position = last.map_or(0, |((_, position), _)| position + 1);
        let position = position.max(context.files.get(&path).parts.len());
        let file = context.files.sources.text(&path).unwrap_or_default();
        self.put((path, position), editor::inert_in(file, blocks));
        Ok(())
    }

    pub fn edited_parts(&self) -> impl Iterator<Item = EditedPart<'_>> {
        self.edited.iter().map(|(place, now)| EditedPart {
            path: &place.0,
            planned: self.planned(place),
            now,
        })
    }

    /// The files that differ from those of an earlier copy.
    fn paths_changed_since<'b>(&'b self, earlier: &Self) -> impl Iterator<Item = &'b String> {
        let changed = self
            .edited
            .iter()
            .filter(|(place, part)| earlier.part(place).is_none_or(|old| old.text != part.text));
        changed.map(|((path, _), _)| path)
    }

    pub fn differs_from(&self, earlier: &Self) -> bool {
        self.paths_changed_since(earlier).next().is_some()
    }

    pub fn changes_since(&self, earlier: &Self) -> Vec<FileChange> {
        let paths: BTreeSet<_> = self.paths_changed_since(earlier).collect();
        let change = |path: &String| FileChange {
            path: path.clone(),
            before: earlier.text(path),
            after: self.text(path),
        };
        paths.into_iter().map(change).collect()
    }

    fn text(&self, path: &str) -> String {
        let mut text = String::new();
        for (place, part) in self.parts(path) {
            match self.planned(&place) {
                Some(_) => text.push_str(&part.text),
                None => editor::append(&mut text, &part.text),
            }
        }
        text
    }
}

fn in_json(path: &str) -> Refusal {
    format!("{path} is in JSON syntax, which a program probably writes")
}
