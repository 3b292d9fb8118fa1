//! Reads a value as [`Value::redacted`] spells it.

use crate::limits::MAX_DEPTH;
use crate::plan::{Object, Value, unquote};

pub fn parse(text: &str) -> Option<Value> {
    value(text, 0).and_then(|(value, rest)| rest.is_empty().then_some(value))
}

/// The value that `text` starts with, and what follows it.
fn value(text: &str, depth: usize) -> Option<(Value, &str)> {
    if depth > MAX_DEPTH {
        return None;
    }
    if let Some(mut rest) = text.strip_prefix('[') {
        let mut items = Vec::new();
        while !rest.starts_with(']') {
            let (item, after) = value(rest, depth + 1)?;
            items.push(item);
            rest = after.strip_prefix(", ").unwrap_or(after);
        }
        return Some((Value::List(items), &rest[1..]));
    }
    if let Some(mut rest) = text.strip_prefix('{') {
        let mut members = Vec::new();
        while !rest.starts_with('}') {
            let bare = || rest.find(' ').map(|end| (rest[..end].into(), &rest[end..]));
            let (name, after) = unquote(rest).or_else(bare)?;
            let (member, after) = value(after.strip_prefix(" = ")?, depth + 1)?;
            members.push((name, member));
            rest = after.strip_prefix(", ").unwrap_or(after);
        }
        return Some((Value::Object(Object::new(members, false)), &rest[1..]));
    }
    if let Some((string, rest)) = unquote(text) {
        return Some((string.into(), rest));
    }
    let (word, rest) = text.split_at(text.find([',', ']', '}']).unwrap_or(text.len()));
    let scalar = match word {
        "null" => Value::Null,
        "true" => Value::Bool(true),
        "false" => Value::Bool(false),
        "(known after apply)" => Value::Unknown,
        "(sensitive value)" => Value::Sensitive,
        "(not shown)" => Value::Hidden,
        _ => word.parse::<f64>().ok().map(|_| Value::Number(word.into()))?,
    };
    Some((scalar, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_read_as_it_is_spelt() {
        for text in [
            "-1.5",
            "[]",
            r#"{a = null, "b, c" = [true, "x\"]", (known after apply)], d = {e = (sensitive value)}}"#,
        ] {
            assert_eq!(parse(text).unwrap().redacted().to_string(), text);
        }
    }

    #[test]
    fn other_text_is_no_value() {
        for text in ["", "[", "[1,", "{a}", "{a = }", "1]", "word", &"[".repeat(100_000)] {
            assert_eq!(parse(text), None);
        }
    }
}
