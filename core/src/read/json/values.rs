//! JSON values, read straight into the model.

use std::borrow::Cow;
use std::fmt;

use compact_str::ToCompactString;
use serde::de::{Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::plan::{Object, Path, PathStep, Value};

/// Enough for most resources, so that the stacks seldom grow.
const USUAL_MEMBERS: usize = 64;

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Unfinished::default().deserialize(deserializer)
    }
}

/// The contents of the lists and objects that are still open. Each is allocated once, at its end.
#[derive(Default)]
struct Unfinished<'de> {
    names: Vec<Cow<'de, str>>,
    values: Vec<Value>,
}

impl<'de> DeserializeSeed<'de> for &mut Unfinished<'de> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Unfinished<'de> {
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
        Ok(Value::Number(number.to_compact_string().into()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number.to_compact_string().into()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Number(number.to_string().into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Value, A::Error> {
        let start = self.values.len();
        while let Some(item) = seq.next_element_seed(&mut *self)? {
            self.values.push(item);
        }
        Ok(Value::List(self.values.drain(start..).collect()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let (first_name, first_value) = (self.names.len(), self.values.len());
        while let Some(Borrowed(name)) = map.next_key()? {
            if self.names.is_empty() {
                self.names.reserve(USUAL_MEMBERS);
                self.values.reserve(USUAL_MEMBERS);
            }
            self.names.push(name);
            let value = map.next_value_seed(&mut *self)?;
            self.values.push(value);
        }
        if self.names.len() == first_name {
            return Ok(Value::Object(Object::default()));
        }
        let values = self.values.drain(first_value..).collect();
        let object = Object::from_columns(&self.names[first_name..], values);
        self.names.truncate(first_name);
        Ok(Value::Object(object))
    }
}

/// A string that is copied out of the input only if it has escapes.
#[derive(Default, serde::Deserialize)]
#[serde(transparent)]
pub struct Borrowed<'a>(#[serde(borrow)] pub Cow<'a, str>);

/// A path from its JSON steps. A whole set element can be a step; the path ends before it.
pub fn path(steps: &Value) -> Path {
    Path(steps.items().iter().map_while(PathStep::of_key).collect())
}
