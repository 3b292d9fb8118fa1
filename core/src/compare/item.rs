//! One thing that a plan does.

use super::edit::Edit;
use super::{AttributeDifference, ChangeDifference, Status};
use crate::plan::{Content, Scalar, Text, Value};
use crate::report::ChangeAction;

/// A change to a resource or an output, or one run of a provider's action.
///
/// A value that is [`Value::Hidden`] on both sides stays as it is. One that is
/// [`Value::Sensitive`] is withheld, and may change.
#[derive(Default)]
pub struct Item {
    pub subject: Subject,
    pub name: Name,
    pub deposed: Option<String>,
    pub type_name: Text,
    pub provider: Option<Text>,
    pub action: ChangeAction,
    /// The order of a replacement's halves, if the input shows it.
    pub creates_first: Option<bool>,
    pub forgets_old: bool,
    /// Where a resource is moved from, or what triggers an action.
    pub from: Option<Name>,
    /// The id that it is imported by.
    pub import: Option<Value>,
    pub before: Value,
    pub after: Value,
    pub omitted: Omitted,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Subject {
    #[default]
    Resource,
    Output,
    Invocation,
}

/// The attributes that the input leaves out, besides unchanged ones that every report folds.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Omitted {
    #[default]
    Nothing,
    /// Those that do not change, or only from null to `false` or `0`.
    Unchanged,
    /// So many that are known only after apply.
    Unknown(usize),
    /// Any.
    Any,
}

/// An address, in which a secret key may be masked.
#[derive(Default)]
pub struct Name {
    pub shown: String,
    /// How it is really spelt, if that differs and the input holds it.
    pub real: Option<Scalar>,
}

impl Name {
    pub fn is_masked(&self) -> bool {
        self.shown.contains("[\"(sensitive ")
    }

    /// What to match it by.
    pub fn key(&self, unmasked: bool) -> Content<'_> {
        self.real.as_ref().filter(|_| unmasked).map_or(self.shown.as_str().into(), Scalar::content)
    }
}

impl From<String> for Name {
    fn from(shown: String) -> Self {
        Self { shown, real: None }
    }
}

impl Item {
    pub fn output(name: &str, action: ChangeAction) -> Self {
        let name = format!("output.{name}").into();
        Self { subject: Subject::Output, name, action, ..Self::default() }
    }

    pub fn edit(&self) -> Edit<'_> {
        Edit { before: &self.before, after: &self.after }
    }

    pub fn is_invocation(&self) -> bool {
        self.subject == Subject::Invocation
    }

    /// Whether the log of an apply is sure to show all of it. An update can turn out to be none.
    pub fn is_plain_step(&self) -> bool {
        use ChangeAction::{Create, Delete, Replace};
        self.subject == Subject::Resource
            && matches!(self.action, Create | Delete | Replace)
            && self.from.is_none()
            && self.import.is_none()
            && !self.forgets_old
    }

    /// What is done to it, to follow `is` or `was to be`.
    pub fn participle(&self) -> &'static str {
        match self.action {
            _ if self.is_invocation() => "invoked",
            ChangeAction::Replace if self.creates_first == Some(true) => "replaced (new one first)",
            ChangeAction::Replace => "replaced",
            ChangeAction::Delete => "deleted",
            ChangeAction::Update => "updated",
            ChangeAction::Create if self.forgets_old => "created in place of a forgotten one",
            ChangeAction::Create => "created",
            ChangeAction::Read => "read during the apply",
            ChangeAction::Forget => "dropped from the state",
            ChangeAction::Move => "moved",
            ChangeAction::Import => "imported",
            ChangeAction::Unknown => "changed in a way that planlens does not know",
        }
    }
}

/// An entry of the result. At least one item is given.
pub fn difference(
    [reviewed, current]: [Option<&Item>; 2],
    status: Status,
    message: String,
    attributes: Vec<AttributeDifference>,
) -> ChangeDifference {
    let action = |item: Option<&Item>| item.filter(|it| !it.is_invocation()).map(|it| it.action);
    // What is a secret to either plan is shown by neither.
    let named = reviewed.filter(|it| it.name.is_masked()).or(current).or(reviewed);
    let named = current.filter(|it| it.name.is_masked()).or(named);
    ChangeDifference {
        status,
        address: named.map(|it| it.name.shown.clone()).unwrap_or_default(),
        deposed: current.or(reviewed).and_then(|it| it.deposed.clone()),
        reviewed: action(reviewed),
        current: action(current),
        message,
        attributes,
    }
}
