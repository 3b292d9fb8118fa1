//! A policy document as statements that are equal when they mean the same.

use super::{Addresses, Name};
use crate::plan::Value;
use crate::sorting::Sorting;

/// Condition keys that any caller can meet, by how they start.
const FREE_KEYS: [&str; 8] = [
    "aws:securetransport",
    "aws:referer",
    "aws:useragent",
    "aws:currenttime",
    "aws:requestedregion",
    "s3:x-amz-",
    "s3:tlsversion",
    "s3:prefix",
];

/// One statement without its `Sid`, with every list sorted and every single value as a list.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Statement {
    pub denies: bool,
    /// Empty in a policy that is attached to whom it concerns.
    pub principals: Names,
    pub actions: Names,
    /// Empty in a policy that is attached to what it concerns.
    pub resources: Names,
    pub conditions: Vec<Requirement>,
    /// Plan text leaves some of it out. A hidden effect is read as allowing.
    pub is_partial: bool,
}

/// The names under a key such as `Action`, or all but those under `NotAction`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Names {
    pub names: Vec<Name>,
    pub is_negated: bool,
}

/// One test of a statement's `Condition`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Requirement {
    pub key: Name,
    pub operator: Name,
    pub values: Vec<Name>,
}

/// The statements of a policy document, which may be JSON in a string. `None` if it is none.
pub fn statements(value: &Value) -> Option<Vec<Statement>> {
    let parsed = value.document();
    let listed = member(parsed.as_ref().unwrap_or(value), "Statement")?.select("");
    let shown = listed.iter().filter(|statement| !statement.is_unseen());
    let read: Vec<_> = shown.filter_map(|statement| Statement::read(statement)).collect();
    (!read.is_empty() || listed.is_empty()).then_some(read)
}

/// A member that is set, in any letter case.
fn member<'a>(object: &'a Value, name: &str) -> Option<&'a Value> {
    let mut members = object.members().filter(|(_, value)| **value != Value::Null);
    members.find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value)
}

fn leaves(value: &Value) -> Vec<Name> {
    let mut names = Vec::new();
    value.for_each_leaf(&mut |leaf| names.extend(Name::of(leaf)));
    Name::sorted(names)
}

/// The name of a member, as concealed as its object is.
fn key_in(object: &Value, key: &str) -> Name {
    let mut name = Value::from(key);
    if object.is_concealed() {
        name.conceal();
    }
    Name::of(&name).unwrap_or(Name::Hidden)
}

impl Statement {
    /// `None` if it names no action.
    pub fn read(value: &Value) -> Option<Self> {
        let is_partial = matches!(value, Value::Object(object) if object.partial);
        let names = |key: &str| {
            let [plain, negated] = [key, &format!("Not{key}")].map(|key| member(value, key));
            Names::new(plain.map(leaves), negated.map(leaves))
        };
        let shown_or_hidden = |key| match names(key) {
            found if found.names.is_empty() && is_partial => {
                Names::new(Some(vec![Name::Hidden]), None)
            }
            found => found,
        };
        let operators = member(value, "Condition").into_iter().flat_map(Value::members);
        let conditions = operators.flat_map(|(operator, tests)| {
            tests.members().map(move |(key, values)| Requirement {
                key: key_in(tests, key),
                operator: key_in(tests, operator),
                values: leaves(values),
            })
        });
        let statement = Self {
            denies: member(value, "Effect").is_some_and(is_deny),
            principals: names("Principal"),
            actions: shown_or_hidden("Action"),
            resources: shown_or_hidden("Resource"),
            conditions: Requirement::sorted(conditions),
            is_partial,
        };
        (!statement.actions.names.is_empty()).then_some(statement)
    }

    /// A `statement` block of a data source that writes the document during the apply.
    pub(super) fn drafted(block: &Value) -> Option<Self> {
        let names = |path: &str| {
            let [plain, negated] = [path, &format!("not_{path}")].map(|it| Name::at(block, &[it]));
            Names::new(Some(plain), Some(negated))
        };
        let conditions = block.select("condition").into_iter().filter_map(|test| {
            Some(Requirement {
                key: Name::of(test.get("variable"))?,
                operator: Name::of(test.get("test"))?,
                values: leaves(test.get("values")),
            })
        });
        let statement = Self {
            denies: is_deny(block.get("effect")),
            principals: names("principals.identifiers"),
            actions: names("actions"),
            resources: names("resources"),
            conditions: Requirement::sorted(conditions),
            is_partial: false,
        };
        (!statement.actions.names.is_empty()).then_some(statement)
    }

    /// Whether a condition keeps some callers out.
    pub fn is_restricted(&self) -> bool {
        self.conditions.iter().any(Requirement::restricts)
    }

    /// Whether it is for every caller, or for all but a few.
    pub fn is_for_everyone(&self) -> bool {
        self.principals.is_negated || self.principals.names.iter().any(Name::is_star)
    }

    pub fn requirement(&self, key: &Name) -> Option<&Requirement> {
        let key = key.key();
        self.conditions.iter().find(|own| own.key.key() == key)
    }
}

fn is_deny(effect: &Value) -> bool {
    effect.text_is(|text| text.eq_ignore_ascii_case("deny"))
}

impl Names {
    fn new(plain: Option<Vec<Name>>, negated: Option<Vec<Name>>) -> Self {
        match negated.filter(|names| !names.is_empty()) {
            Some(names) => Self { names, is_negated: true },
            None => Self { names: plain.unwrap_or_default(), is_negated: false },
        }
    }

    /// Whether they include all that a name stands for. What is not seen is taken to be included.
    pub fn include(&self, name: &Name) -> bool {
        if self.is_negated {
            return !self.names.iter().any(|own| own.covers(name) || name.covers(own));
        }
        !name.is_seen()
            || self.names.binary_search_by(|own| own.content().cmp(&name.content())).is_ok()
            || self.names.iter().any(|own| *own == Name::Hidden || own.covers(name))
    }
}

impl Requirement {
    /// A test that a partial document lists as removed has no values.
    fn sorted(all: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut all = Vec::from_iter(all.filter(|it| !it.values.is_empty()));
        all.order_by_cached_key(|it| (it.key.key(), it.operator.key()));
        all
    }

    /// Whether it holds for all but the values that it names.
    pub fn is_negated(&self) -> bool {
        self.operator.is(|operator| operator.contains("Not"))
    }

    /// Whether it tells callers apart, by who or where they are.
    pub fn tells_callers_apart(&self) -> bool {
        let is_free = |key: &str| FREE_KEYS.iter().any(|it| key.to_lowercase().starts_with(it));
        let is_anything = |value: &Name| {
            let range = value.content().and_then(|text| text.parse::<Addresses>());
            value.is_star() || range.is_some_and(Addresses::is_vast)
        };
        !self.key.is(is_free) && !self.values.iter().any(is_anything)
    }

    /// Whether only certain callers meet it.
    pub fn restricts(&self) -> bool {
        self.tells_callers_apart() && !self.is_negated()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(json: &str) -> Option<Vec<Statement>> {
        statements(&json.into())
    }

    #[test]
    fn spelling_and_order_make_no_difference() {
        let plain = r#"{"Statement": {"Sid": "A", "Effect": "Allow", "Principal": "*",
            "Action": ["s3:PutObject", "s3:GetObject"], "Resource": "arn:aws:s3:::a/*",
            "Condition": {"Bool": {"aws:SecureTransport": true}}}}"#;
        let other = r#"{"Version": "2012-10-17", "Statement": [{"Principal": {"AWS": ["*"]},
            "Action": ["s3:GetObject", "s3:PutObject", "s3:GetObject"], "Effect": "Allow",
            "Resource": ["arn:aws:s3:::a/*"], "Condition": {"Bool": {"aws:SecureTransport": ["true"]}}}]}"#;
        assert_eq!(read(plain).unwrap().len(), 1);
        assert_eq!(read(plain), read(other));
        assert_ne!(read(plain), read(&plain.replace("Allow", "Deny")));
        assert_ne!(read(plain), read(&plain.replace("\"Action", "\"NotAction")));
    }

    #[test]
    fn other_json_is_no_policy() {
        for json in
            ["{}", "[1]", "{", r#"{"Statement": "SELECT 1"}"#, r#"{"Statement": {"And": 1}}"#]
        {
            assert_eq!(read(json), None, "{json}");
        }
        assert_eq!(read(r#"{"Statement": []}"#), Some(Vec::new()));
    }
}
