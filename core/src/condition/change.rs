//! The ways in which a condition can say that an attribute changes.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::Truth;
use super::elements::ElementChange;
use super::select::all_at;
use super::version::VersionChange;
use crate::plan::{Resource, Value};
use crate::sorting::Sorting;

/// Whether the plan changes a resource's value at a dotted path.
pub fn changes(resource: &Resource, path: &str) -> Truth {
    Change::Any.at(resource, path)
}

#[derive(Debug, Clone, PartialEq)]
pub enum Change {
    Any,
    Shrinks,
    Grows,
    /// A number shrinks, or anything else loses an element.
    Smaller,
    /// A number grows, or anything else gains an element.
    Larger,
    MoreThanDoubles,
    MoreThanHalves,
    GrowsByLessThan {
        percent: f64,
    },
    OnlyCase,
    OnlyJsonLayout,
    LosesJsonNames,
    Abbreviated,
    Version(VersionChange),
    Elements(ElementChange),
}

impl Change {
    pub fn named(words: &[&str]) -> Option<Self> {
        Some(match words {
            ["changes"] => Self::Any,
            ["shrinks"] => Self::Shrinks,
            ["grows"] => Self::Grows,
            ["more", "than", "doubles"] => Self::MoreThanDoubles,
            ["more", "than", "halves"] => Self::MoreThanHalves,
            ["grows", "by", "less", "than", share] => {
                Self::GrowsByLessThan { percent: share.strip_suffix('%')?.parse().ok()? }
            }
            ["changes", "only", "case"] => Self::OnlyCase,
            ["changes", "only", "json", "layout"] => Self::OnlyJsonLayout,
            ["loses", "json", "names"] => Self::LosesJsonNames,
            ["is", "abbreviated"] => Self::Abbreviated,
            _ => (VersionChange::named(words).map(Self::Version))
                .or_else(|| ElementChange::named(words).map(Self::Elements))?,
        })
    }

    /// Whether the plan changes the resource's value at one path in this way.
    pub fn at(&self, resource: &Resource, path: &str) -> Truth {
        let (old, new) = (all_at(&resource.before, path), all_at(resource.planned(), path));
        // A replacement makes all that the provider fills in unknown, though it stays the same.
        let is_forced =
            || resource.replace_paths.iter().any(|forcing| path.starts_with(forcing.root()));
        let is_recomputed = resource.is_created() && new == [Value::Unknown] && !is_forced();
        if resource.planned().is_blank() || is_recomputed {
            return Truth::False;
        }
        self.between(old, new)
    }

    pub(super) fn between(&self, mut old: Vec<Value>, mut new: Vec<Value>) -> Truth {
        for values in [&mut old, &mut new] {
            // Text hides only what stays the same.
            values.retain(|value| *value != Value::Hidden && !value.is_blank());
        }
        if old == new && !old.contains(&Value::Sensitive) {
            return Truth::False;
        }
        if *self == Self::Any {
            return !Truth::from(Value::List(old).same_as(&Value::List(new)));
        }
        if old.iter().chain(&new).any(Value::is_unseen) {
            return Truth::Unseen;
        }
        let are_numbers =
            old.len() == new.len() && old.iter().chain(&new).all(|it| it.as_number().is_some());
        match self {
            Self::Elements(change) => return change.between(&old, &new),
            Self::Smaller if are_numbers => return Self::Shrinks.between(old, new),
            Self::Larger if are_numbers => return Self::Grows.between(old, new),
            Self::Smaller => return ElementChange::Loses.between(&old, &new),
            Self::Larger => return ElementChange::Gains.between(&old, &new),
            _ => {}
        }
        let texts = old.iter().zip(&new).filter_map(|(a, b)| a.content().zip(b.content()));
        let mut changed = texts.filter(|(a, b)| a != b);
        let differs = |old: &str, new: &str| self.between_texts(old, new).unwrap_or(false);
        changed.any(|(old, new)| old.relates_to(new, differs)).into()
    }

    /// `None` if the texts are not of the kind that it compares.
    pub fn between_texts(&self, old: &str, new: &str) -> Option<bool> {
        let number = |text: &str| text.parse::<f64>().ok();
        let json = |text| serde_json::from_str::<Json>(text).ok();
        Some(match self {
            Self::Shrinks => number(new)? < number(old)?,
            Self::Grows => number(new)? > number(old)?,
            Self::MoreThanDoubles => number(new)? > 2.0 * number(old)? && number(old)? > 0.0,
            Self::MoreThanHalves => 2.0 * number(new)? < number(old)?,
            Self::GrowsByLessThan { percent } => {
                let (old, new) = (number(old)?, number(new)?);
                new > old && new * 100.0 < old * (100.0 + percent)
            }
            Self::Version(change) => change.between(old, new),
            Self::OnlyCase => old.eq_ignore_ascii_case(new),
            Self::OnlyJsonLayout => normalised(json(old)?) == normalised(json(new)?),
            Self::LosesJsonNames => !names(&json(old)?).is_subset(&names(&json(new)?)),
            Self::Abbreviated => {
                old.strip_suffix(new)?.ends_with([':', '/']) || new.starts_with('/')
            }
            Self::Any | Self::Smaller | Self::Larger | Self::Elements(_) => return None,
        })
    }
}

/// JSON without its empty members, and with its lists of objects in one order.
fn normalised(json: Json) -> Json {
    let is_empty = |member: &Json| {
        member.is_null()
            || *member == 0
            || *member == false
            || member.as_array().is_some_and(Vec::is_empty)
    };
    match json {
        Json::Array(items) => {
            let mut items: Vec<_> = items.into_iter().map(normalised).collect();
            if items.iter().all(Json::is_object) {
                items.order_by_cached_key(Json::to_string);
            }
            Json::Array(items)
        }
        Json::Object(members) => {
            let members = members.into_iter().map(|(name, member)| (name, normalised(member)));
            members.filter(|(_, member)| !is_empty(member)).collect()
        }
        other => other,
    }
}

fn names(json: &Json) -> BTreeSet<String> {
    let items = json.as_array().into_iter().flatten();
    items.filter_map(|item| item["name"].as_str()).map(str::to_lowercase).collect()
}
