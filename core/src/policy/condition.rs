//! The conditions of a team's own rule. Each is met, not met, or hangs on a value that the plan
//! does not show.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::pattern::Patterns;
use crate::plan::{Resource, Value};
use crate::report::{CauseKind, Change, ChangeAction};

/// Where providers keep the tags that the configuration sets.
const OWN_TAGS: [&str; 4] = ["tags", "labels", "metadata.labels", "freeform_tags"];
/// Where they add their default tags. These read as unknown whenever there are none to add.
const MERGED_TAGS: [&str; 2] = ["tags_all", "effective_labels"];

/// Conditions that must all hold for one change.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Conditions {
    #[serde(rename = "type")]
    type_name: Option<Patterns>,
    address: Option<Patterns>,
    plan: Option<Patterns>,
    #[serde(deserialize_with = "actions")]
    action: Vec<ChangeAction>,
    tags: BTreeMap<String, Patterns>,
    before: BTreeMap<String, Patterns>,
    after: BTreeMap<String, Patterns>,
    forced_by: Option<Patterns>,
}

/// Ordered so that "all" is the least of several answers and "any" the greatest.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Answer {
    No,
    /// It depends on the named value.
    Unseen(String),
    Yes,
}

impl From<bool> for Answer {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

impl std::ops::Not for Answer {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::No => Self::Yes,
            Self::Yes => Self::No,
            unseen => unseen,
        }
    }
}

impl Conditions {
    pub fn is_for_plan(&self, path: &str) -> bool {
        self.plan.as_ref().is_none_or(|patterns| patterns.match_path(path))
    }

    pub fn is_for_type(&self, type_name: &str) -> bool {
        self.type_name.as_ref().is_none_or(|patterns| patterns.match_text(type_name))
    }

    pub fn test(&self, change: &Change, resource: &Resource) -> Answer {
        if !(self.action.is_empty() || self.action.iter().any(|&action| does(change, action)))
            || !self.is_for_type(&change.type_name)
            || self.address.as_ref().is_some_and(|p| !p.match_address(&change.address))
        {
            return Answer::No;
        }
        let tags = self.tags.iter().map(|(key, wanted)| test_tag(resource, key, wanted));
        let before = self.before.iter().map(|(path, p)| test_path(&resource.before, path, p));
        let after = self.after.iter().map(|(path, p)| test_path(resource.planned(), path, p));
        let forced = self.forced_by.iter().map(|patterns| test_forced(change, patterns));
        tags.chain(before).chain(after).chain(forced).min().unwrap_or(Answer::Yes)
    }
}

fn actions<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Vec<ChangeAction>, D::Error> {
    let names = Patterns::deserialize(input)?.0.into_iter();
    names
        .map(|name| ChangeAction::deserialize(serde::de::value::StringDeserializer::new(name)))
        .collect()
}

/// A move or an import counts as one even when the object also changes.
fn does(change: &Change, action: ChangeAction) -> bool {
    change.action == action
        || (action == ChangeAction::Move && change.previous_address.is_some())
        || (action == ChangeAction::Import && change.imported)
}

fn test_value(value: &Value, name: &str, wanted: &Patterns) -> Answer {
    match value {
        Value::Object(_) => (!value.is_blank() && wanted.0.iter().any(|p| p == "*")).into(),
        _ if value.is_unseen() => Answer::Unseen(name.into()),
        _ => value.spelling().is_some_and(|it| it.is(|text| wanted.match_text(text))).into(),
    }
}

fn test_path(object: &Value, path: &str, wanted: &Patterns) -> Answer {
    let answers = object.select(path).into_iter().map(|value| test_value(value, path, wanted));
    answers.max().unwrap_or(Answer::No)
}

/// The old tags count as much as the new, so that dropping a tag in the same change evades nothing.
fn test_tag(resource: &Resource, key: &str, wanted: &Patterns) -> Answer {
    let name = format!("the tag {key}");
    let test_side = |object: &Value| {
        let own = OWN_TAGS.iter().flat_map(|path| object.select(path));
        let merged = MERGED_TAGS.iter().flat_map(|path| object.select(path));
        let maps = own.chain(merged.filter(|map| **map != Value::Unknown));
        let values = maps.map(|map| map.get(key)).filter(|value| **value != Value::Null);
        let shown_first = values.min_by_key(|value| value.is_unseen());
        shown_first.map_or(Answer::No, |value| test_value(value, &name, wanted))
    };
    test_side(&resource.before).max(test_side(resource.planned()))
}

fn test_forced(change: &Change, wanted: &Patterns) -> Answer {
    if change.forced_by.iter().any(|path| wanted.match_attribute(path)) {
        Answer::Yes
    } else if change.action == ChangeAction::Replace
        && change.causes.iter().any(|c| c.kind == CauseKind::Unseen)
    {
        Answer::Unseen("what forces the replacement".into())
    } else {
        Answer::No
    }
}
