//! Source files cut at their top-level blocks, so that an edit parses one block and not its file.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use hcl_edit::expr::Expression;
use hcl_edit::structure::Body;
use rustc_hash::FxHashMap;

use super::folder::Folder;
use crate::source::native::{self, span};
use crate::source::syntax::{self, Lines};
use crate::source::{self, Sources};

/// Whole lines that are valid HCL by themselves: as a rule, a block and the comments below it.
pub struct Part {
    pub text: String,
    body: OnceCell<Option<Body>>,
}

impl Part {
    pub fn new(text: impl Into<String>) -> Rc<Self> {
        Rc::new(Self { text: text.into(), body: OnceCell::new() })
    }

    pub fn body(&self) -> Option<&Body> {
        self.body.get_or_init(|| native::parse(&self.text).ok()).as_ref()
    }

    /// What its blocks declare.
    pub fn declarations(&self) -> Vec<String> {
        let body = self.body().cloned().unwrap_or_default();
        let body = syntax::Body::from_native(body, &Lines::new("", ""));
        body.blocks.iter().flat_map(declarations).collect()
    }
}

/// A file as it was planned.
#[derive(Default)]
pub struct File {
    /// They add up to its text. Only the native syntax has any.
    pub parts: Vec<Rc<Part>>,
    /// The part that holds each declaration.
    pub declared: FxHashMap<String, usize>,
}

impl File {
    fn of(path: &str, text: &str) -> Option<Self> {
        if path.ends_with(".json") {
            let body = source::parse(path, text).ok()?;
            let declared = body.blocks.iter().flat_map(declarations).map(|name| (name, 0));
            return Some(Self { parts: Vec::new(), declared: declared.collect() });
        }
        let body = native::parse(text).ok()?;
        let starts: Vec<_> = body.blocks().map(|block| span(block).start).collect();
        let body = syntax::Body::from_native(body, &Lines::new(path, ""));
        let (mut file, mut copied) = (Self::default(), 0);
        for (start, block) in starts.into_iter().zip(&body.blocks) {
            let above = text.get(..start)?.trim_end_matches([' ', '\t']);
            if above.ends_with('\n') {
                file.parts.push(Part::new(&text[copied..above.len()]));
                copied = above.len();
            }
            file.declared.extend(declarations(block).into_iter().map(|it| (it, file.parts.len())));
        }
        file.parts.push(Part::new(&text[copied..]));
        Some(file)
    }
}

/// The planned files, each parsed when it is first needed.
pub struct Files<'a> {
    pub sources: &'a Sources,
    parsed: RefCell<BTreeMap<String, Rc<File>>>,
    folders: RefCell<FxHashMap<String, Rc<Folder>>>,
}

impl<'a> Files<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self { sources, parsed: RefCell::default(), folders: RefCell::default() }
    }

    /// One that cannot be parsed has no parts, and so cannot be edited.
    pub fn get(&self, path: &str) -> Rc<File> {
        let parse = || self.sources.text(path).and_then(|text| File::of(path, text));
        let mut parsed = self.parsed.borrow_mut();
        Rc::clone(
            parsed.entry(path.to_owned()).or_insert_with(|| parse().unwrap_or_default().into()),
        )
    }

    pub fn folder(&self, path: &str) -> Rc<Folder> {
        let list = || Folder::new(self.sources.files(path).map(|(path, _)| path).collect()).into();
        Rc::clone(self.folders.borrow_mut().entry(path.to_owned()).or_insert_with(list))
    }

    /// The files of a folder that declare something.
    pub fn declaring(&self, folder: &str, declaration: &str) -> Vec<String> {
        self.folder(folder).declaring(self, declaration)
    }
}

/// The name of what a block with labels declares, such as `variable region`.
pub fn declaration(kind: &str, labels: &[impl AsRef<str>]) -> String {
    format!("{kind} {}", Vec::from_iter(labels.iter().map(AsRef::as_ref)).join("."))
}

/// All that a block claims, and that no other block of its module may.
fn declarations(block: &syntax::Block) -> Vec<String> {
    let argument = |name| block.body.get(name).map(spelling).unwrap_or_default();
    match block.kind.as_str() {
        "moved" => ["from", "to"].map(|end| format!("a move {end} {}", argument(end))).into(),
        "import" => {
            let to = argument("to");
            let type_name =
                to.split('[').next().and_then(|it| it.rsplit('.').nth(1)).unwrap_or_default();
            vec![
                format!("an import of {type_name} {}", argument("id")),
                format!("an import to {to}"),
            ]
        }
        _ if block.labels.is_empty() => Vec::new(),
        kind => vec![declaration(kind, &block.labels)],
    }
}

/// An address or an id, spelt the same in both syntaxes.
fn spelling(expression: &Expression) -> String {
    use hcl_edit::Decorate;
    let mut bare = expression.clone();
    bare.decor_mut().clear();
    bare.as_str().map_or_else(|| bare.to_string(), str::to_owned)
}
