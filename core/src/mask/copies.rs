//! Finds unmarked copies of known secrets, in values and in instance keys.

use std::collections::BTreeSet;

use aho_corasick::AhoCorasick;
use rustc_hash::FxHashSet;

use crate::plan::{Object, PerNames, Secrets, Value};

/// A shorter secret equals too many innocent values to be hunted for.
const SHORTEST_WHOLE: usize = 4;
/// A shorter secret occurs inside too many innocent values.
const SHORTEST_PART: usize = 6;
/// Terraform refuses sensitive instance keys, so a short match in one is a coincidence.
const SHORTEST_IN_KEY: usize = 12;
/// Only this much of a secret is searched for, which bounds the automaton and finds cut copies.
const SEARCHED_CHARS: usize = 96;

pub struct Copies<'a> {
    whole: FxHashSet<&'a str>,
    parts: Option<AhoCorasick>,
    /// Whether a secret is among an object's names.
    secret_keys: PerNames<bool>,
}

impl<'a> Copies<'a> {
    pub fn of(secrets: &'a Secrets) -> Self {
        let whole = secrets
            .texts()
            .filter(|text| text.len() >= SHORTEST_WHOLE && !matches!(*text, "true" | "false"));
        let parts = secrets.texts().map(str::trim).filter(|text| text.len() >= SHORTEST_PART);
        let parts: BTreeSet<String> = parts.flat_map(spellings).collect();
        Self {
            whole: whole.collect(),
            parts: AhoCorasick::new(parts).ok(),
            secret_keys: PerNames::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.whole.is_empty()
    }

    /// Whether a text is a secret, or holds one.
    pub fn is_in(&self, text: &str) -> bool {
        let has_part = || self.parts.as_ref().is_none_or(|parts| parts.is_match(text));
        text.len() >= SHORTEST_WHOLE && (self.whole.contains(text) || has_part())
    }

    /// Masks each string that holds a secret, and each map with a secret for a key.
    pub fn mask(&mut self, value: &mut Value) {
        match value {
            Value::String(text) | Value::Number(text)
                if text.shown().is_some_and(|it| self.is_in(it)) =>
            {
                value.conceal()
            }
            Value::List(items) => items.iter_mut().for_each(|item| self.mask(item)),
            Value::Object(object) if self.has_secret_key(object) => value.conceal(),
            Value::Object(object) => object.iter_mut().for_each(|(_, member)| self.mask(member)),
            _ => {}
        }
    }

    fn has_secret_key(&mut self, object: &Object) -> bool {
        self.secret_keys.get(object, |keys| keys.iter().any(|key| is_in_key(&self.parts, key)))
    }

    /// Whether an instance key holds a secret.
    pub fn is_in_instance_key(&self, key: &str) -> bool {
        is_in_key(&self.parts, key)
    }
}

fn is_in_key(parts: &Option<AhoCorasick>, key: &str) -> bool {
    let mut found = parts.iter().flat_map(|parts| parts.find_overlapping_iter(key));
    key.len() >= SHORTEST_IN_KEY && found.any(|part| part.len() >= SHORTEST_IN_KEY)
}

/// The secret as it is, and as it would be inside a JSON string.
fn spellings(secret: &str) -> [String; 2] {
    let plain: String = secret.chars().take(SEARCHED_CHARS).collect();
    let quoted = serde_json::Value::from(plain.as_str()).to_string();
    // Go's encoder, which `jsonencode` uses, also escapes these three.
    let escaped = quoted[1..quoted.len() - 1]
        .replace('<', "\\u003c")
        .replace('>', "\\u003e")
        .replace('&', "\\u0026");
    [plain, escaped]
}
