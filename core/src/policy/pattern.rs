//! Patterns as a policy writes them: one, or a list of which any may match.

use serde::{Deserialize, Deserializer, de};

use crate::glob::Glob;

/// A kind of pattern. Every text is one, though some can match nothing.
pub(super) trait Pattern {
    fn new(text: &str) -> Self;
}

impl Pattern for Glob {
    fn new(text: &str) -> Self {
        Self::new(text)
    }
}

#[derive(Debug, Clone)]
pub(super) struct Patterns<P = Glob> {
    /// As they were written.
    pub texts: Vec<String>,
    pub each: Vec<P>,
}

impl<P: Pattern> Patterns<P> {
    pub fn new(texts: Vec<String>) -> Self {
        Self { each: texts.iter().map(|text| P::new(text)).collect(), texts }
    }

    pub fn any(&self, test: impl FnMut(&P) -> bool) -> bool {
        self.each.iter().any(test)
    }

    pub fn with_texts(&self) -> impl Iterator<Item = (&P, &str)> {
        self.each.iter().zip(self.texts.iter().map(String::as_str))
    }
}

/// Numbers and booleans count as their text, which is how old plans hold them.
impl<'de, P: Pattern> Deserialize<'de> for Patterns<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let values = match toml::Value::deserialize(deserializer)? {
            toml::Value::Array(values) => values,
            value => vec![value],
        };
        if values.is_empty() {
            return Err(de::Error::custom("an empty list matches nothing"));
        }
        let texts = values.into_iter().map(|value| match value {
            toml::Value::String(text) => Ok(text),
            toml::Value::Integer(number) => Ok(number.to_string()),
            toml::Value::Float(number) => Ok(number.to_string()),
            toml::Value::Boolean(flag) => Ok(flag.to_string()),
            _ => Err(de::Error::custom(
                "expected a pattern or a list of patterns; put a dotted path in quotes",
            )),
        });
        texts.collect::<Result<_, _>>().map(Self::new)
    }
}
