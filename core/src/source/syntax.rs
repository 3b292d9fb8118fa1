//! One tree of blocks and attributes for both of Terraform's syntaxes.

use std::sync::{Arc, OnceLock};

use hcl_edit::Span;
use hcl_edit::expr::Expression;
use hcl_edit::structure::{self, Structure};

use super::expression::{constant, references};
use super::formula::normalise;
use crate::plan::{self, Formula, Text, Written};
use crate::terms::Location;

/// The content of a file or a block.
#[derive(Default)]
pub struct Body {
    pub attributes: Vec<Attribute>,
    pub blocks: Vec<Block>,
}

pub struct Attribute {
    pub name: Text,
    pub value: Expression,
    pub location: Location,
    /// Kept, since a module is declared once for each call.
    modelled: OnceLock<plan::Expression>,
}

impl Attribute {
    pub fn new(name: Text, value: Expression, location: Location) -> Self {
        Self { name, value, location, modelled: OnceLock::new() }
    }

    /// Its expression in the model.
    pub fn expression(&self) -> plan::Expression {
        self.expression_in(&[], |formula| formula)
    }

    /// The same inside dynamic blocks, which bind `iterators` and `repeat` its formula.
    pub fn expression_in(
        &self,
        iterators: &[Text],
        repeat: impl FnOnce(Formula) -> Formula,
    ) -> plan::Expression {
        let model = || {
            let formula = repeat(normalise(&self.value, iterators));
            plan::Expression {
                references: references(&self.value, iterators),
                constant: constant(&self.value),
                written: Some(Arc::new(Written::new(formula, self.location.clone()))),
            }
        };
        self.modelled.get_or_init(model).clone()
    }
}

pub struct Block {
    pub kind: Text,
    pub labels: Vec<Text>,
    pub body: Body,
    pub location: Location,
}

/// Turns a file's byte offsets into locations.
pub struct Lines<'a> {
    path: &'a str,
    breaks: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(path: &'a str, text: &str) -> Self {
        Self { path, breaks: memchr::memchr_iter(b'\n', text.as_bytes()).collect() }
    }

    pub fn at(&self, offset: usize) -> Location {
        self.line(self.breaks.partition_point(|&end| end < offset) + 1)
    }

    pub fn line(&self, number: usize) -> Location {
        Location { file: self.path.to_owned(), line: u32::try_from(number).unwrap_or(u32::MAX) }
    }
}

impl Body {
    pub fn from_native(native: structure::Body, lines: &Lines<'_>) -> Self {
        let mut body = Self {
            attributes: Vec::with_capacity(native.attributes().count()),
            blocks: Vec::with_capacity(native.blocks().count()),
        };
        for item in native {
            let start = item.span().or_else(|| item.as_attribute()?.key.span());
            let location = lines.at(start.map_or(0, |span| span.start));
            match item {
                Structure::Attribute(attribute) => body.attributes.push(Attribute::new(
                    attribute.key.as_str().into(),
                    attribute.value,
                    location,
                )),
                Structure::Block(block) => body.blocks.push(Block {
                    kind: block.ident.as_str().into(),
                    labels: block.labels.iter().map(|label| label.as_str().into()).collect(),
                    body: Self::from_native(block.body, lines),
                    location,
                }),
            }
        }
        body
    }

    /// An attribute's value.
    pub fn get(&self, name: &str) -> Option<&Expression> {
        self.attribute(name).map(|attribute| &attribute.value)
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// An attribute that is a plain string.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.as_str()
    }

    /// Whether an attribute is literally true.
    pub fn flag(&self, name: &str) -> bool {
        self.get(name).and_then(Expression::as_bool).unwrap_or(self.text(name) == Some("true"))
    }

    pub fn blocks_of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Block> {
        self.blocks.iter().filter(move |block| block.kind == kind)
    }
}
