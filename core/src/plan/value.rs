//! Attribute values, including the ways in which a plan can withhold one.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Object, first_name, paired_members};

/// A string that stays off the heap when it is short, as most keys and ids are.
pub type Text = compact_str::CompactString;

/// One value of a plan. Sets, lists and repeated blocks are all [`Value::List`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub enum Value {
    /// Null or absent: known not to be set.
    #[default]
    Null,
    /// A boolean.
    Bool(bool),
    /// A number, as decimal text.
    Number(Text),
    /// A string.
    String(Text),
    /// A list, set or repeated block. A [`Value::Hidden`] element stands for any number of others.
    List(Vec<Value>),
    /// An object, map or single block.
    Object(Object),
    /// Known only after apply.
    Unknown,
    /// Masked. The fingerprint, where the input had the value, still tells equal from different.
    Sensitive(Option<Fingerprint>),
    /// It may be set, but this input form does not show it.
    Hidden,
}

/// A hash for comparing values without holding them. It is never written to any output.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fingerprint(u64);

impl Fingerprint {
    /// The fingerprint of a string or of a number's text.
    pub fn of_text(text: &str) -> Self {
        let mut hasher = DefaultHasher::new();
        hasher.write(text.as_bytes());
        Self(hasher.finish())
    }
}

impl Value {
    /// An object of which nothing is shown.
    pub fn hidden_object() -> Self {
        Self::Object(Object::new(Vec::new(), true))
    }

    /// A member of an object. A member of something unknown, masked or hidden is so too.
    pub fn get(&self, name: &str) -> &Value {
        let member = if let Self::Object(object) = self { object.member(name) } else { None };
        member.unwrap_or_else(|| self.missing_member())
    }

    /// What stands for a member that the value does not list.
    pub(super) fn missing_member(&self) -> &Value {
        match self {
            Self::Object(object) if object.partial => &Self::Hidden,
            Self::Unknown | Self::Hidden => self,
            Self::Sensitive(_) => &Self::Sensitive(None),
            _ => &Self::Null,
        }
    }

    /// Every value at a dotted path such as `vpc_config.subnet_ids`. Lists on the way and at the
    /// end are flattened, and nulls are left out.
    pub fn select(&self, path: &str) -> Vec<&Value> {
        let mut found = Vec::new();
        self.select_into(path, &mut found);
        found
    }

    fn select_into<'a>(&'a self, path: &str, found: &mut Vec<&'a Value>) {
        match self {
            Self::Null => {}
            Self::List(items) => items.iter().for_each(|item| item.select_into(path, found)),
            _ if path.is_empty() => found.push(self),
            _ => {
                let name = first_name(path);
                self.get(name).select_into(path.get(name.len() + 1..).unwrap_or(""), found);
            }
        }
    }

    /// The elements of a list; nothing for any other value.
    pub fn items(&self) -> &[Value] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    /// The members of an object; nothing for any other value.
    pub fn members(&self) -> impl Iterator<Item = (&str, &Value)> {
        let (names, values) = self.columns();
        names.iter().map(Text::as_str).zip(values)
    }

    #[inline(always)]
    pub(super) fn columns(&self) -> (&[Text], &[Value]) {
        match self {
            Self::Object(object) => (object.names(), object.values()),
            _ => (&[], &[]),
        }
    }

    /// The elements of a list, or the values of an object.
    #[inline(always)]
    pub(crate) fn children(&self) -> &[Value] {
        match self {
            Self::Object(object) => object.values(),
            _ => self.items(),
        }
    }

    /// The text of a string or number.
    #[inline(always)]
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) | Self::Number(text) => Some(text),
            _ => None,
        }
    }

    /// A boolean. Terraform 0.11 prints every value as a string, so those count too.
    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(flag) => Some(*flag),
            Self::String(text) => text.parse().ok(),
            _ => None,
        }
    }

    /// A number, or a string that holds one.
    pub fn as_number(&self) -> Option<f64> {
        self.as_str()?.parse().ok()
    }

    /// Whether the value is unknown, masked or hidden.
    pub fn is_unseen(&self) -> bool {
        matches!(self, Self::Unknown | Self::Sensitive(_) | Self::Hidden)
    }

    /// Whether the value is null or empty. Providers use these interchangeably for "not set".
    #[inline(always)]
    pub fn is_blank(&self) -> bool {
        match self {
            Self::Null => true,
            Self::String(text) => text.is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Object(object) => object.values().is_empty() && !object.partial,
            _ => false,
        }
    }

    /// Whether the value, or anything inside it, is known only after apply.
    pub fn has_unknown(&self) -> bool {
        matches!(self, Self::Unknown) || self.children().iter().any(Self::has_unknown)
    }

    /// What a scalar is compared by, whether or not it is masked.
    pub fn fingerprint(&self) -> Option<Fingerprint> {
        match self {
            Self::String(text) | Self::Number(text) => Some(Fingerprint::of_text(text)),
            Self::Bool(flag) => Some(Fingerprint::of_text(if *flag { "true" } else { "false" })),
            Self::Sensitive(fingerprint) => *fingerprint,
            _ => None,
        }
    }

    /// Whether two values are equal, or `None` when the plan does not show enough to tell.
    pub fn same_as(&self, other: &Value) -> Option<bool> {
        match (self, other) {
            (Self::Unknown | Self::Hidden | Self::Sensitive(None), _)
            | (_, Self::Unknown | Self::Hidden | Self::Sensitive(None)) => None,
            (Self::String(a), Self::String(b)) | (Self::Number(a), Self::Number(b)) => Some(a == b),
            (Self::Bool(a), Self::Bool(b)) => Some(a == b),
            (Self::List(a), Self::List(b)) if a.len() == b.len() => {
                all_same(a.iter().zip(b).map(|(a, b)| a.same_as(b)))
            }
            (Self::Object(_), Self::Object(_)) => {
                all_same(paired_members(self, other).map(|(_, a, b)| a.same_as(b)))
            }
            _ if self.is_blank() || other.is_blank() => Some(self.is_blank() && other.is_blank()),
            _ => Some(self.fingerprint().is_some() && self.fingerprint() == other.fingerprint()),
        }
    }

    /// Replaces the value by its fingerprint. An unknown value stays unknown and a blank one
    /// blank, since neither gives anything away.
    pub fn mask(&mut self) {
        if self.is_blank() || self.is_unseen() {
            return;
        }
        *self = match self.fingerprint() {
            Some(fingerprint) => Self::Sensitive(Some(fingerprint)),
            None if self.has_unknown() => Self::Unknown,
            None => {
                let mut hasher = DefaultHasher::new();
                self.hash(&mut hasher);
                Self::Sensitive(Some(Fingerprint(hasher.finish())))
            }
        };
    }

    /// Calls `visit` with every value inside that is not a list or an object.
    pub fn for_each_leaf<'a>(&'a self, visit: &mut impl FnMut(&'a Value)) {
        match self {
            Self::List(_) | Self::Object(_) => {
                self.children().iter().for_each(|child| child.for_each_leaf(visit))
            }
            leaf => visit(leaf),
        }
    }
}

fn all_same(comparisons: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut verdict = Some(true);
    for comparison in comparisons {
        match comparison {
            Some(false) => return Some(false),
            Some(true) => {}
            None => verdict = None,
        }
    }
    verdict
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

/// The value on one line, in HCL's spelling.
impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Number(text) => f.write_str(text),
            Self::String(text) => f.write_str(&super::quote(text)),
            Self::Unknown => f.write_str("(known after apply)"),
            Self::Sensitive(_) => f.write_str("(sensitive value)"),
            Self::Hidden => f.write_str("(not shown)"),
            Self::List(items) => {
                f.write_str("[")?;
                for (i, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", if i == 0 { "" } else { ", " })?;
                }
                f.write_str("]")
            }
            Self::Object(object) => {
                f.write_str("{")?;
                for (i, (name, value)) in object.iter().enumerate() {
                    let name =
                        if super::is_identifier(name) { name.into() } else { super::quote(name) };
                    write!(f, "{}{name} = {value}", if i == 0 { "" } else { ", " })?;
                }
                f.write_str("}")
            }
        }
    }
}
