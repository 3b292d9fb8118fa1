//! Patterns for addresses, paths and values. `*` is the only special character, since addresses
//! are full of the brackets and dots that other pattern languages reserve.

use serde::{Deserialize, Deserializer, de};

use crate::file_path::normalise_path;
use crate::glob::matches_name as glob;
use crate::plan::Address;

/// One pattern or several, of which any may match.
#[derive(Debug, Clone)]
pub(super) struct Patterns(pub Vec<String>);

impl Patterns {
    pub fn match_text(&self, text: &str) -> bool {
        self.0.iter().any(|pattern| glob(pattern, text))
    }

    /// As with `-target`, a block stands for its instances and a module for all that it holds.
    pub fn match_address(&self, text: &str) -> bool {
        let holds = |pattern: &String| {
            let rest = text.strip_prefix(pattern.as_str());
            pattern.contains('.') && rest.is_some_and(|rest| rest.starts_with(['.', '[']))
        };
        self.match_text(text)
            || self.0.iter().any(holds)
            || (text.contains('[')
                && Address::parse(text).is_some_and(|address| self.match_text(&address.block())))
    }

    /// A folder stands for all the plans in it, and a file for all its units.
    pub fn match_path(&self, path: &str) -> bool {
        self.0.iter().map(|pattern| normalise_path(pattern)).any(|pattern| {
            let path = if pattern.starts_with("**/") { &format!("/{path}") } else { path };
            ["", "/*", "#*"].iter().any(|rest| glob(&format!("{pattern}{rest}"), path))
        })
    }

    /// Whether any pattern matches an attribute's path, or an attribute that holds it.
    pub fn match_attribute(&self, path: &str) -> bool {
        let mut ends = path.match_indices(['.', '[']).map(|(at, _)| at).chain([path.len()]);
        ends.any(|end| self.match_text(&path[..end]))
    }
}

/// Numbers and booleans count as their text, which is how old plans hold them.
impl<'de> Deserialize<'de> for Patterns {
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
        texts.collect::<Result<_, _>>().map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(text: &str) -> Patterns {
        Patterns(vec![text.into()])
    }

    #[test]
    fn addresses() {
        for (text, address, expected) in [
            ("aws_instance.db", "aws_instance.db", true),
            ("aws_instance.db", "aws_instance.db[\"a\"]", true),
            ("aws_instance.db", "aws_instance.db2", false),
            ("aws_instance.db", "module.a.aws_instance.db", false),
            ("aws_instance.db[1]", "aws_instance.db[10]", false),
            ("module.a", "module.a[0].aws_instance.db", true),
            ("module.a", "module.ab.aws_instance.db", false),
            ("module.a.*.db", "module.a[0].aws_instance.db[1]", true),
            ("*.db", "module.db.aws_instance.web", false),
            ("a*a", "a", false),
        ] {
            assert_eq!(pattern(text).match_address(address), expected, "{text} on {address}");
        }
    }

    #[test]
    fn paths() {
        for (text, path, expected) in [
            ("envs/dev", "./envs/dev/db/tfplan.json", true),
            ("envs/dev/", "envs/dev2/tfplan.json", false),
            ("envs/dev/*", "envs/dev/../prod/tfplan.json", false),
            ("**/dev/**", "dev\\tfplan.json", true),
            ("all.log", "all.log#dev", true),
        ] {
            assert_eq!(
                pattern(text).match_path(&normalise_path(path)),
                expected,
                "{text} on {path}"
            );
        }
    }
}
