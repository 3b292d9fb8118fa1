//! JSON values, and the masks that mark parts of them as unknown or sensitive.

use std::fmt;

use compact_str::ToCompactString;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::plan::{Object, Path, PathStep, Secrets, Text, Value};

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Bool(flag))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Number(number.to_compact_string()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number.to_compact_string()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Number(number.to_string().into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Value, A::Error> {
        let Some(first) = seq.next_element()? else { return Ok(Value::List(Vec::new())) };
        let mut items = vec![first];
        while let Some(item) = seq.next_element()? {
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let Some(first) = map.next_entry()? else { return Ok(Value::Object(Object::default())) };
        let mut entries = Vec::with_capacity(8);
        entries.push(first);
        while let Some(entry) = map.next_entry()? {
            entries.push(entry);
        }
        Ok(Value::Object(Object::new(entries, false)))
    }
}

/// The marked parts of a value. Branches without a `true` leaf are dropped as they are read.
#[derive(Debug, Default)]
pub enum Marks {
    #[default]
    None,
    All,
    Items(Vec<(usize, Marks)>),
    Members(Vec<(Text, Marks)>),
}

impl Marks {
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
                let mut entries = object.into_entries();
                entries.reserve_exact(added.len());
                entries.append(&mut added);
                *value = Value::Object(Object::new(entries, false));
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

impl<'de> Deserialize<'de> for Marks {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(MarksVisitor)
    }
}

struct MarksVisitor;

impl<'de> Visitor<'de> for MarksVisitor {
    type Value = Marks;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a mask of booleans")
    }

    fn visit_unit<E>(self) -> Result<Marks, E> {
        Ok(Marks::None)
    }

    fn visit_bool<E>(self, marked: bool) -> Result<Marks, E> {
        Ok(if marked { Marks::All } else { Marks::None })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Marks, A::Error> {
        let (mut marked, mut index) = (Vec::new(), 0);
        while let Some(marks) = seq.next_element::<Marks>()? {
            if !marks.is_none() {
                marked.push((index, marks));
            }
            index += 1;
        }
        Ok(if marked.is_empty() { Marks::None } else { Marks::Items(marked) })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Marks, A::Error> {
        let mut marked = Vec::new();
        while let Some((name, marks)) = map.next_entry::<Text, Marks>()? {
            if !marks.is_none() {
                marked.push((name, marks));
            }
        }
        Ok(if marked.is_empty() { Marks::None } else { Marks::Members(marked) })
    }
}

/// A path from its JSON steps. A whole set element can be a step; the path ends before it.
pub fn path(steps: &Value) -> Path {
    Path(steps.items().iter().map_while(PathStep::of_key).collect())
}
