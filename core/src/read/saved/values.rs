//! Values in MessagePack, and the paths that mark parts of them.

use compact_str::ToCompactString;
use rmpv::ValueRef;

use super::refusal::damaged;
use super::wire;
use crate::limits::MAX_DEPTH;
use crate::plan::{Object, Path, PathStep, Secrets, Text, Value};
use crate::{Error, ErrorCode};

pub fn unpack(packed: &wire::Packed) -> Result<Value, Error> {
    // The decoder counts two levels for each list or map.
    match rmpv::decode::read_value_ref_with_max_depth(&mut &*packed.msgpack, 2 * MAX_DEPTH) {
        Ok(value) => Ok(convert(value)),
        Err(rmpv::decode::Error::DepthLimitExceeded) => {
            let message = format!("a value in the plan nests more than {MAX_DEPTH} levels deep");
            Err(Error::new(ErrorCode::TooLarge, message))
        }
        Err(_) => Err(damaged("one of its values is not valid")),
    }
}

fn convert(packed: ValueRef<'_>) -> Value {
    match packed {
        ValueRef::Nil => Value::Null,
        ValueRef::Boolean(flag) => Value::Bool(flag),
        ValueRef::Integer(number) => Value::Number(number.to_compact_string().into()),
        ValueRef::F32(number) => Value::Number(number.to_string().into()),
        ValueRef::F64(number) => Value::Number(number.to_string().into()),
        ValueRef::String(text) => Text::from_utf8_lossy(text.as_bytes()).into(),
        ValueRef::Binary(_) => Value::Hidden,
        ValueRef::Ext(..) => Value::Unknown,
        // An attribute that takes any type is stored as its type and then its value.
        ValueRef::Array(mut items) if matches!(items[..], [ValueRef::Binary(_), _]) => {
            convert(items.swap_remove(1))
        }
        ValueRef::Array(items) => Value::List(items.into_iter().map(convert).collect()),
        ValueRef::Map(members) => {
            let entries = members.into_iter().filter_map(|(key, value)| match convert(key) {
                Value::String(name) => Some((name.shown()?.into(), convert(value))),
                _ => None,
            });
            Value::Object(Object::new(entries.collect(), false))
        }
    }
}

/// A path, up to the first step that is a whole set element.
pub fn path(path: &wire::Path) -> Path {
    let steps = path.steps.iter().map_while(|step| match &step.key {
        Some(key) => PathStep::of_key(&unpack(key).ok()?),
        None => Some(PathStep::Name(step.attribute.as_str().into())),
    });
    Path(steps.collect())
}

/// Masks what a path leads to. Where the path does not fit the value, the whole of it is masked.
pub fn conceal(mut value: &mut Value, path: &Path, secrets: &mut Secrets) {
    for step in &path.0 {
        let inner = match (step, value) {
            (PathStep::Name(name), Value::Object(object)) => object.member_mut(name),
            (PathStep::Index(index), Value::List(items)) => items.get_mut(*index),
            (_, whole) => return secrets.conceal(whole),
        };
        let Some(inner) = inner else { return };
        value = inner;
    }
    secrets.conceal(value);
}
