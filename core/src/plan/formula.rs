//! An expression in a normal form, so that two which differ only in how they are written are equal.

use std::sync::Arc;

use super::{Fingerprint, Text, Value};
use crate::terms::Location;

/// An expression as the source has it.
#[derive(Debug)]
pub struct Written {
    /// What it computes.
    pub formula: Formula,
    /// The same for all equal formulas.
    pub digest: Fingerprint,
    /// Where it is.
    pub location: Location,
}

/// An expression without its layout, comments, brackets, quoting style and loop variables' names.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Formula {
    /// Null, a flag, a number or a string.
    Literal(Value),
    /// `var.NAME`.
    Variable(Text),
    /// `local.NAME`.
    Local(Text),
    /// A resource or data block, by its address in the module.
    Block(Text),
    /// `module.NAME`.
    Module(Text),
    /// What Terraform supplies, such as `each.key`, `path.module` or the name of a type.
    Builtin(Text),
    /// A loop's variable. Each loop binds its key and then its value, counted from the outermost.
    Bound(usize),
    /// A list.
    List(Vec<Formula>),
    /// Keys and values, sorted if every key is a literal.
    Object(Vec<(Formula, Formula)>),
    /// A value, and the names or indexes that are looked up in it one after another.
    Path(Box<Formula>, Vec<Formula>),
    /// The parts of a string.
    Template(Vec<Formula>),
    /// A function, or an operator by its sign. `?:` is the conditional, and `[*]` makes a list of
    /// what a splat is applied to. The name ends in `...` if the last argument is expanded.
    Call(Text, Vec<Formula>),
    /// A `for` expression, a splat or a dynamic block.
    Loop(Box<Loop>),
}

/// A loop that makes a list, or with `key` an object.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Loop {
    /// What it runs over. The arguments of one dynamic block share it.
    pub collection: Arc<Formula>,
    /// Each element's key.
    pub key: Option<Formula>,
    /// Each element's value.
    pub value: Formula,
    /// Which elements it keeps.
    pub condition: Option<Formula>,
    /// Whether the values of one key are gathered in a list.
    pub groups: bool,
}

impl Written {
    /// A formula at a place.
    pub fn new(formula: Formula, location: Location) -> Self {
        Self { digest: Fingerprint::of(&formula), formula, location }
    }
}

impl Formula {
    /// A loop that makes a list of every element's `value`.
    pub fn for_each(collection: impl Into<Arc<Self>>, value: Self) -> Self {
        let collection = collection.into();
        Self::Loop(Box::new(Loop { collection, key: None, value, condition: None, groups: false }))
    }

    /// Visits the literals that may become part of its value, which those in a path do not.
    pub fn for_each_literal<'a>(&'a self, visit: &mut impl FnMut(&'a Value)) {
        match self {
            Self::Literal(value) => visit(value),
            Self::List(parts) | Self::Template(parts) | Self::Call(_, parts) => {
                parts.iter().for_each(|part| part.for_each_literal(visit));
            }
            Self::Object(members) => {
                for part in members.iter().flat_map(|(key, value)| [key, value]) {
                    part.for_each_literal(visit);
                }
            }
            Self::Path(start, _) => start.for_each_literal(visit),
            Self::Loop(each) => {
                for part in [&*each.collection, &each.value].into_iter().chain(&each.key) {
                    part.for_each_literal(visit);
                }
            }
            _ => {}
        }
    }
}
