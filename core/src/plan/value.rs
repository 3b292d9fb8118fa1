//! Attribute values, including the ways in which a plan can withhold one.

use super::{Content, Fingerprint, Object, Scalar, Text, first_name, paired_members};

/// A document in a string is opened only if it nests no deeper than this.
const DOCUMENT_DEPTH: usize = 16;

/// One value of a plan. Sets, lists and repeated blocks are all [`Value::List`].
///
/// A sensitive value is held whole, so that rules decide as they would in the clear. It has no
/// `Display` or `Serialize`: text comes only from [`Value::redacted`] and its like.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub enum Value {
    /// Null or absent: known not to be set.
    #[default]
    Null,
    /// A boolean.
    Bool(bool),
    /// A number, as decimal text.
    Number(Scalar),
    /// A string.
    String(Scalar),
    /// A list, set or repeated block. A [`Value::Hidden`] element stands for any number of others.
    List(Vec<Value>),
    /// An object, map or single block.
    Object(Object),
    /// Known only after apply.
    Unknown,
    /// It is set, but the input has only a placeholder for it, as plan text does for a secret.
    Sensitive,
    /// It may be set, but this input form does not show it.
    Hidden,
}

impl Value {
    /// An object of which nothing is shown.
    pub fn hidden_object() -> Self {
        Self::Object(Object::new(Vec::new(), true))
    }

    /// A member of an object. A member of something unseen is so too.
    pub fn get(&self, name: &str) -> &Value {
        let member = if let Self::Object(object) = self { object.member(name) } else { None };
        member.unwrap_or_else(|| self.missing_member())
    }

    /// What stands for a member that the value does not list.
    pub(super) fn missing_member(&self) -> &Value {
        match self {
            Self::Object(object) if object.partial => &Self::Hidden,
            Self::Unknown | Self::Sensitive | Self::Hidden => self,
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

    #[inline(always)]
    pub(super) fn scalar(&self) -> Option<&Scalar> {
        match self {
            Self::String(scalar) | Self::Number(scalar) => Some(scalar),
            _ => None,
        }
    }

    /// The text of a string or number, for matching.
    #[inline(always)]
    pub fn content(&self) -> Option<Content<'_>> {
        self.scalar().map(Scalar::content)
    }

    /// Whether it is a string or number whose text passes a test.
    pub fn text_is(&self, test: impl FnOnce(&str) -> bool) -> bool {
        self.content().is_some_and(|content| content.is(test))
    }

    /// The JSON object or array that a string holds. It is concealed if the string is.
    pub fn document(&self) -> Option<Value> {
        let text = self.content()?.0.trim_start();
        let mut document: Value =
            text.starts_with(['{', '[']).then(|| serde_json::from_str(text))?.ok()?;
        if self.is_concealed() {
            document.conceal();
        }
        (document.depth() <= DOCUMENT_DEPTH).then_some(document)
    }

    fn depth(&self) -> usize {
        1 + self.children().iter().map(Self::depth).max().unwrap_or(0)
    }

    /// A boolean. Terraform 0.11 prints every value as a string, so those count too.
    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(flag) => Some(*flag),
            Self::String(text) => text.content().parse(),
            _ => None,
        }
    }

    /// A number, or a string that holds one.
    pub fn as_number(&self) -> Option<f64> {
        self.content()?.parse()
    }

    /// Whether the plan does not hold the value. One that is merely concealed is seen.
    pub fn is_unseen(&self) -> bool {
        matches!(self, Self::Unknown | Self::Sensitive | Self::Hidden)
    }

    /// Whether the value is null or empty. Providers use these interchangeably for "not set".
    #[inline(always)]
    pub fn is_blank(&self) -> bool {
        match self {
            Self::Null => true,
            Self::String(text) => text.content().is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Object(object) => object.values().is_empty() && !object.partial,
            _ => false,
        }
    }

    /// Whether anything at a dotted path is known only after apply.
    pub fn is_unknown_at(&self, path: &str) -> bool {
        self.select(path).into_iter().any(Self::has_unknown)
    }

    /// Whether the value, or anything inside it, is known only after apply.
    pub fn has_unknown(&self) -> bool {
        matches!(self, Self::Unknown) || self.children().iter().any(Self::has_unknown)
    }

    /// A key to index a scalar by.
    pub fn fingerprint(&self) -> Option<Fingerprint> {
        self.spelling().map(Content::fingerprint)
    }

    /// The text of any scalar, a flag included.
    pub fn spelling(&self) -> Option<Content<'_>> {
        match self {
            Self::Bool(flag) => Some(if *flag { "true" } else { "false" }.into()),
            _ => self.content(),
        }
    }

    /// Whether two values are equal, or `None` when the plan does not show enough to tell.
    pub fn same_as(&self, other: &Value) -> Option<bool> {
        match (self, other) {
            _ if self.is_unseen() || other.is_unseen() => None,
            (Self::String(a), Self::String(b)) | (Self::Number(a), Self::Number(b)) => Some(a == b),
            (Self::Bool(a), Self::Bool(b)) => Some(a == b),
            (Self::List(a), Self::List(b)) if a.len() == b.len() => {
                all_same(a.iter().zip(b).map(|(a, b)| a.same_as(b)))
            }
            (Self::Object(_), Self::Object(_)) => {
                all_same(paired_members(self, other).map(|(_, a, b)| a.same_as(b)))
            }
            _ if self.is_blank() || other.is_blank() => Some(self.is_blank() && other.is_blank()),
            _ => Some(self.spelling().is_some() && self.spelling() == other.spelling()),
        }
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

impl From<Text> for Value {
    fn from(text: Text) -> Self {
        Self::String(text.into())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}
