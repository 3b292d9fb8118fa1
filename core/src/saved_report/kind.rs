//! Tells a report from other JSON by its top-level keys, in any order and even if it is cut off.

use std::fmt;

use serde::de::{self, Deserializer, IgnoredAny, MapAccess, Visitor};

use crate::Error;

/// One of these comes early in every plan, event and summary, which ends the search.
const OTHER_KEYS: [&str; 7] = [
    "terraform_version",
    "variables",
    "planned_values",
    "resource_changes",
    "configuration",
    "@level",
    "totals",
];

#[derive(Clone, Copy)]
pub enum Kind {
    Report { version: (u32, u32) },
    Refusal,
}

impl Kind {
    /// The kind of the value that `json` starts with.
    pub fn of(json: &[u8]) -> Option<Self> {
        let mut keys = Keys::default();
        let read = serde_json::Deserializer::from_slice(json).deserialize_map(&mut keys);
        let is_broken = read.is_err_and(|error| !error.is_data());
        match keys.version {
            Some(version) if keys.verdict && keys.plans => Some(Self::Report { version }),
            Some(version) if is_broken && (keys.verdict || keys.plans) => {
                Some(Self::Report { version })
            }
            None if keys.error => Some(Self::Refusal),
            _ => None,
        }
    }
}

/// The major and the minor number.
pub fn version(text: &str) -> Option<(u32, u32)> {
    let mut numbers = text.split('.').map(|number| number.parse().ok());
    numbers.next()?.zip(numbers.next()?)
}

/// What was met before the reading ended.
#[derive(Default)]
struct Keys {
    version: Option<(u32, u32)>,
    verdict: bool,
    plans: bool,
    error: bool,
}

impl<'de> Visitor<'de> for &mut Keys {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        while let Some(key) = members.next_key::<String>()? {
            self.verdict |= key == "verdict";
            self.plans |= key == "plans";
            let is_report = self.version.is_some() && self.verdict && self.plans;
            match key.as_str() {
                _ if is_report || OTHER_KEYS.contains(&key.as_str()) => {
                    return Err(de::Error::custom("enough is known"));
                }
                "format_version" => self.version = version(&members.next_value::<String>()?),
                "error" => self.error = members.next_value::<Error>().map(|_| true)?,
                _ => members.next_value().map(|IgnoredAny| ())?,
            }
        }
        Ok(())
    }
}
