//! A member, role, action or resource as a plan spells it.

use std::fmt::{self, Display, Formatter};

use wildcard::WildcardBuilder;

use crate::catalog::sections::Patterns;
use crate::plan::{Content, Fingerprint, Scalar, Value};
use crate::sorting::Sorting;

/// It can be matched even when it is concealed, and then displays as a placeholder.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Name {
    Text(Scalar),
    /// Known only after apply.
    Unknown,
    /// The input does not show it.
    Hidden,
}

impl Name {
    /// `None` for a blank value, a list or an object.
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::String(text) | Value::Number(text) if !value.is_blank() => {
                Some(Self::Text(text.clone()))
            }
            Value::Bool(flag) => Some(if *flag { "true" } else { "false" }.into()),
            Value::Unknown => Some(Self::Unknown),
            Value::Hidden | Value::Sensitive => Some(Self::Hidden),
            _ => None,
        }
    }

    /// The names at some paths, in order and once each.
    pub fn at(values: &Value, paths: &[impl AsRef<str>]) -> Vec<Self> {
        let found = paths.iter().flat_map(|path| values.select(path.as_ref()));
        Self::sorted(found.filter_map(Self::of).collect())
    }

    /// What is hidden beside names that are shown does not change, and is left out.
    pub fn sorted(mut names: Vec<Self>) -> Vec<Self> {
        if names.iter().any(|name| *name != Self::Hidden) {
            names.retain(|name| *name != Self::Hidden);
        }
        names.order_by(|a, b| a.content().cmp(&b.content()));
        names.dedup();
        names
    }

    /// The words that fit, in a text such as YAML. They are as concealed as it is.
    pub fn words(&self, wanted: &Patterns) -> Vec<Self> {
        fn split(text: &str) -> impl Iterator<Item = &str> {
            text.split(|c: char| c.is_whitespace() || "\"',[]{}".contains(c))
        }
        let Self::Text(text) = self else { return vec![self.clone()] };
        let words: Vec<Scalar> = match text.shown() {
            Some(text) => split(text).map(Scalar::from).collect(),
            None => text.content().parts(split).map(|word| Scalar::joined([word], "")).collect(),
        };
        words.into_iter().map(Self::Text).filter(|word| word.is(|it| wanted.include(it))).collect()
    }

    pub fn content(&self) -> Option<Content<'_>> {
        match self {
            Self::Text(text) => Some(text.content()),
            Self::Unknown | Self::Hidden => None,
        }
    }

    pub fn is(&self, test: impl FnOnce(&str) -> bool) -> bool {
        self.content().is_some_and(|content| content.is(test))
    }

    pub fn is_seen(&self) -> bool {
        self.content().is_some()
    }

    pub fn is_concealed(&self) -> bool {
        matches!(self, Self::Text(text) if text.shown().is_none())
    }

    /// The same for every letter case.
    pub fn key(&self) -> Option<Fingerprint> {
        self.content().map(Content::fingerprint_ignoring_case)
    }

    pub fn is_star(&self) -> bool {
        self.is(|text| text == "*")
    }

    pub fn has_wildcard(&self) -> bool {
        self.is(|text| text.contains(['*', '?']))
    }

    /// Whether it stands for all that the other does.
    pub fn covers(&self, other: &Self) -> bool {
        let both = self.content().zip(other.content());
        both.is_some_and(|(pattern, text)| {
            pattern.relates_to(text, |pattern, text| {
                let glob = WildcardBuilder::new(pattern.as_bytes()).without_escape();
                glob.case_insensitive(true).build().is_ok_and(|it| it.is_match(text.as_bytes()))
            })
        })
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl Display for Name {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => match text.shown() {
                Some(text) => f.write_str(text),
                None => Value::Sensitive.redacted().fmt(f),
            },
            Self::Unknown => Value::Unknown.redacted().fmt(f),
            Self::Hidden => Value::Hidden.redacted().fmt(f),
        }
    }
}
