//! The masks that mark parts of a value as unknown or sensitive.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use super::values::Borrowed;
use crate::plan::{Object, Secrets, Value};

/// The marked parts of a value. Branches without a `true` leaf are dropped as they are read.
#[derive(Debug, Default)]
pub enum Marks<'a> {
    #[default]
    None,
    All,
    Items(Vec<(usize, Marks<'a>)>),
    Members(Vec<(Cow<'a, str>, Marks<'a>)>),
}

impl Marks<'_> {
    fn is_none(&self) -> bool {
        matches!(self, Self::None)
    }

    /// Puts [`Value::Unknown`] where `after` has left a member out or an element null.
    pub fn set_unknown(self, value: &mut Value) {
        match self {
            Self::None => {}
            Self::All => *value = Value::Unknown,
            Self::Items(marked) => {
                let Value::List(items) = value else {
                    *value = Value::Unknown;
                    return;
                };
                for (index, marks) in marked {
                    match items.get_mut(index) {
                        Some(item) => marks.set_unknown(item),
                        None => items.push(Value::Unknown),
                    }
                }
            }
            Self::Members(marked) => {
                let mut object = match std::mem::take(value) {
                    Value::Object(object) => object,
                    _ => Object::default(),
                };
                let mut added = Vec::with_capacity(marked.len());
                for (name, marks) in marked {
                    if let Some(member) = object.member_mut(&name) {
                        marks.set_unknown(member);
                    } else {
                        let mut member = Value::Null;
                        marks.set_unknown(&mut member);
                        added.push((name, member));
                    }
                }
                *value = Value::Object(object.extended(added));
            }
        }
    }

    /// Masks the marked parts. Where the marks do not fit the value, the whole of it is masked.
    pub fn conceal(&self, value: &mut Value, secrets: &mut Secrets) {
        match (self, value) {
            (Self::None, _) => {}
            (Self::Items(marked), Value::List(items)) => {
                for (index, marks) in marked {
                    items.get_mut(*index).into_iter().for_each(|item| marks.conceal(item, secrets));
                }
            }
            (Self::Members(marked), Value::Object(object)) => {
                for (name, marks) in marked {
                    object
                        .member_mut(name)
                        .into_iter()
                        .for_each(|member| marks.conceal(member, secrets));
                }
            }
            (_, value) => secrets.conceal(value),
        }
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Marks<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(MarksVisitor)
    }
}

struct MarksVisitor;

impl<'de> Visitor<'de> for MarksVisitor {
    type Value = Marks<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a mask of booleans")
    }

    fn visit_unit<E>(self) -> Result<Marks<'de>, E> {
        Ok(Marks::None)
    }

    fn visit_bool<E>(self, marked: bool) -> Result<Marks<'de>, E> {
        Ok(if marked { Marks::All } else { Marks::None })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Marks<'de>, A::Error> {
        let (mut marked, mut index) = (Vec::new(), 0);
        while let Some(marks) = seq.next_element::<Marks<'de>>()? {
            if !marks.is_none() {
                marked.push((index, marks));
            }
            index += 1;
        }
        Ok(if marked.is_empty() { Marks::None } else { Marks::Items(marked) })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Marks<'de>, A::Error> {
        let mut marked = Vec::new();
        while let Some((Borrowed(name), marks)) = map.next_entry::<_, Marks<'de>>()? {
            if !marks.is_none() {
                marked.push((name, marks));
            }
        }
        Ok(if marked.is_empty() { Marks::None } else { Marks::Members(marked) })
    }
}
