//! A number that binary cannot hold exactly, such as 0.1, is packed as a string. With no schema at
//! hand, only the state, which is JSON, tells it from a string such as a version.

use crate::plan::Value;

/// Whether there is a string in the value that may be such a number.
pub fn may_be_in(value: &Value) -> bool {
    matches!(value, Value::String(_)) && value.text_is(is_inexact)
        || value.children().iter().any(may_be_in)
}

/// Makes numbers of those strings where the stored value has a number.
pub fn restore(value: &mut Value, stored: &Value) {
    match (&mut *value, stored) {
        (Value::String(text), Value::Number(_)) if text.content().is(is_inexact) => {
            *value = Value::Number(text.clone());
        }
        // The elements of a list are of one type.
        (Value::List(items), Value::List(stored)) => {
            for (at, item) in items.iter_mut().enumerate() {
                stored.get(at).or(stored.first()).into_iter().for_each(|like| restore(item, like));
            }
        }
        (Value::Object(object), _) => {
            object.iter_mut().for_each(|(name, member)| restore(member, stored.get(name)));
        }
        _ => {}
    }
}

/// Whether the text is a decimal fraction, or a whole number too long for 64 bits.
fn is_inexact(text: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    unsigned.starts_with(|c: char| c.is_ascii_digit())
        && match unsigned.split_once('.') {
            Some((whole, fraction)) => is_digits(whole) && is_digits(fraction),
            None => unsigned.len() >= 19 && is_digits(unsigned),
        }
}
