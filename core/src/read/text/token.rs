//! The pieces of one line in a resource's body, from Terraform 0.12 on.

use crate::plan::{Text, Value, is_identifier, unquote};

/// What a line's leading symbol says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Add,
    Remove,
    Change,
    Same,
}

/// A line split after its symbol.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub sign: Sign,
    /// Where `text` starts. Atlantis moves the symbol to the margin, but keeps this column.
    /// Zero after tabs, whose width is unknown.
    pub column: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    pub fn split(line: &'a str) -> Self {
        let line = line.trim_end();
        let trimmed = line.trim_start();
        let (sign, width) = match trimmed.as_bytes() {
            [b'+', b' ' | b'\t', ..] => (Sign::Add, 1),
            [b'-', b' ' | b'\t', ..] => (Sign::Remove, 1),
            [b'~' | b'!', b' ' | b'\t', ..] => (Sign::Change, 1),
            [b'-', b'/', b'+', b' ', ..] | [b'+', b'/', b'-', b' ', ..] => (Sign::Change, 3),
            _ => (Sign::Same, 0),
        };
        let text = trimmed[width..].trim_start();
        let column = if line.starts_with('\t') { 0 } else { line.len() - text.len() };
        Self { sign, column, text }
    }
}

/// Splits `name = value`, where the name may be quoted.
pub fn attribute(text: &str) -> Option<(Text, &str)> {
    let (name, rest) = unquote(text).or_else(|| {
        let (name, rest) = text.split_at(text.find([' ', '\t'])?);
        Some((name.into(), rest))
    })?;
    Some((name, rest.trim_start().strip_prefix('=')?.trim_start()))
}

/// Splits the name from a nested block's first line: `name {`, `name "label" {` or
/// `name (known after apply)`.
pub fn block(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.split_once(' ')?;
    let rest = unquote(rest).map_or(rest, |(_, rest)| rest).trim_start();
    let opens = rest.starts_with('{') || rest.starts_with("(known after apply)");
    (opens && is_identifier(name)).then_some((name, rest))
}

/// Reads a value that fits on its line. Anything else there was redacted by hand, and is hidden.
/// `None` is a string that is cut short.
pub fn scalar(text: &str) -> Option<(Value, &str)> {
    if text.starts_with('"') {
        let ends_value = |rest: &str| rest.is_empty() || rest.starts_with([' ', '\t', ',']);
        return match unquote(text).filter(|(_, rest)| ends_value(rest)) {
            Some((string, rest)) => Some((string.into(), rest)),
            // Redacting a value often adds or drops a quote.
            None => Some((Value::Hidden, &text[text.rfind(" -> ")?..])),
        };
    }
    let end = [" -> ", " #"].iter().filter_map(|stop| text.find(stop)).min();
    let (word, rest) = text.split_at(end.unwrap_or(text.len()));
    let value = match word.trim_end_matches([',', ' ']) {
        "(known after apply)" => Value::Unknown,
        "null" => Value::Null,
        "true" => Value::Bool(true),
        "false" => Value::Bool(false),
        "[]" => Value::List(Vec::new()),
        "{}" => Value::Object(Default::default()),
        "jsonencode([])" => "[]".into(),
        "jsonencode({})" => "{}".into(),
        word if word.starts_with("(sensitive") => Value::Sensitive,
        word if is_number(word) => Value::Number(word.into()),
        _ => Value::Hidden,
    };
    Some((value, rest))
}

fn is_number(word: &str) -> bool {
    word.ends_with(|c: char| c.is_ascii_digit()) && word.parse::<f64>().is_ok()
}

/// Whether the end of a line marks its value as forcing the replacement.
pub fn forces_replacement(rest: &str) -> bool {
    rest.contains("forces replacement") || rest.contains("force replacement")
}
