//! Sections about two resources that manage one thing.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Section;

/// An inline attribute that claims what the types in `with` manage too.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Inline {
    /// The attribute or block.
    pub attribute: String,
    /// Each field of an element, with the separate resource's attribute that equals it. The
    /// field `.` is the element itself.
    #[serde(default)]
    pub pair: BTreeMap<String, String>,
    /// It claims them even when the configuration does not set it.
    #[serde(default)]
    pub even_unset: bool,
    /// `ignore_changes` on it is a sound fix.
    #[serde(default)]
    pub ignorable: bool,
}

impl Section for Inline {
    fn paths(&self) -> Vec<&String> {
        vec![&self.attribute]
    }

    fn other_paths(&self) -> Vec<&String> {
        self.pair.values().collect()
    }
}

/// A resource that takes sole charge of something, and undoes the work of any rival.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exclusive {
    /// The attributes that name the thing, on this type and on its rivals.
    pub key: Vec<String>,
    /// Attributes in which a difference rules a conflict out.
    #[serde(default)]
    pub scope: Vec<String>,
    /// The rival types, besides this one.
    #[serde(default)]
    pub rivals: Vec<String>,
}

impl Section for Exclusive {
    fn empty_field(&self) -> Option<&'static str> {
        self.key.is_empty().then_some("key")
    }

    fn paths(&self) -> Vec<&String> {
        self.key.iter().chain(&self.scope).collect()
    }
}
