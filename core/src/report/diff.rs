//! A change's attributes, before and after.

use serde::{Deserialize, Serialize};

use super::is_default;

/// One attribute, block or element. It has either values or children.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DiffRow {
    /// An attribute's name, or an element's key in brackets: `["/dev/sdf"]`, `[0]`.
    pub name: String,
    /// How it changes.
    pub kind: DiffKind,
    /// Whether it, or something inside it, forces the replacement.
    #[serde(skip_serializing_if = "is_default")]
    pub forces: bool,
    /// Whether it is a string holding JSON, whose members are the children.
    #[serde(skip_serializing_if = "is_default")]
    pub json: bool,
    /// Whether it is a string holding YAML, whose members or documents are the children.
    #[serde(skip_serializing_if = "is_default")]
    pub yaml: bool,
    /// Whether it is one statement of an access policy. It is named by its `Sid`, if it has one.
    #[serde(skip_serializing_if = "is_default")]
    pub statement: bool,
    /// Whether it is an access policy whose text changes, but only in order, spelling and labels.
    #[serde(skip_serializing_if = "is_default")]
    pub same_meaning: bool,
    /// Whether it only repeats another row, as `tags_all` does `tags`.
    #[serde(skip_serializing_if = "is_default")]
    pub echo: bool,
    /// The old value. An unchanged row has only `after`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Shown>,
    /// The new value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Shown>,
    /// Its members or elements. Set elements are paired by their key.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<DiffRow>,
}

/// How a [`DiffRow`] changes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DiffKind {
    /// It gets a value.
    Added,
    /// It loses its value.
    Removed,
    /// It gets another value.
    Changed,
    /// The provider will fill it in again: an effect of the change, not a cause.
    Computed,
    /// It stays as it is.
    #[default]
    Unchanged,
}

/// A value as a report shows it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shown {
    /// A string, not quoted or escaped. It may have several lines.
    Text(String),
    /// A number, boolean or empty collection, in HCL's spelling.
    Literal(String),
    /// Known only after apply.
    Unknown,
    /// Masked.
    Sensitive,
    /// The input does not show it.
    Hidden,
}
