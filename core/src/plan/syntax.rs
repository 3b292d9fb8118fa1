//! The pieces of HCL that addresses, references and paths are spelt in.

use std::fmt::Write;

use smallvec::SmallVec;

use super::{Key, Text};

/// One step of a traversal such as `module.app["a"].id`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Segment<'a> {
    /// A name after a dot, or the first name.
    Name(&'a str),
    /// A key in brackets.
    Key(Key),
}

/// Whether HCL takes the text as a name without quotes.
pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_') && text.chars().all(is_name_char)
}

/// The ASCII characters of names. Every address in a plan is scanned with it.
static IS_NAME_BYTE: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
        byte += 1;
    }
    table
};

fn is_name_char(c: char) -> bool {
    if c.is_ascii() {
        IS_NAME_BYTE[c as usize]
    } else {
        c.is_alphanumeric() || unicode_ident::is_xid_continue(c)
    }
}

/// The text as an HCL string literal, escaped as Terraform escapes instance keys.
pub fn quote(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            '"' | '\\' => quoted.extend(['\\', c]),
            '$' | '%' if chars.peek() == Some(&'{') => quoted.extend([c, c]),
            _ if is_invisible(c) => drop(write!(quoted, "\\u{:04x}", u32::from(c))),
            _ => quoted.push(c),
        }
    }
    quoted.push('"');
    quoted
}

/// Control characters, line separators and the marks that reorder text.
fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Reads the string literal that `text` starts with. Returns its value and what follows it.
pub fn unquote(text: &str) -> Option<(Text, &str)> {
    let mut rest = text.strip_prefix('"')?;
    let mut value = Text::default();
    loop {
        let (plain, special) = rest.split_at(rest.find(['"', '\\'])?);
        value.push_str(plain);
        let mut chars = special.chars();
        if chars.next()? == '"' {
            return Some((value, chars.as_str()));
        }
        let escape = chars.next()?;
        rest = chars.as_str();
        let digits = match escape {
            'x' => 2,
            'u' => 4,
            'U' => 8,
            _ => 0,
        };
        value.push(match escape {
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'x' | 'u' | 'U' => {
                let code = u32::from_str_radix(rest.get(..digits)?, 16).ok()?;
                char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
            }
            other => other,
        });
        rest = rest.get(digits..)?;
    }
}

/// Reads the longest traversal that `text` starts with. Returns its steps and what follows it.
pub fn traversal(text: &str) -> (SmallVec<[Segment<'_>; 12]>, &str) {
    let mut segments = SmallVec::new();
    let mut rest = text;
    loop {
        let next = match (segments.is_empty(), rest.strip_prefix('.'), rest.strip_prefix('[')) {
            (true, ..) => name(rest),
            (_, Some(after_dot), _) => name(after_dot),
            (_, _, Some(inside)) => key(inside),
            _ => None,
        };
        let Some((segment, after)) = next else { return (segments, rest) };
        segments.push(segment);
        rest = after;
    }
}

/// The names of an address without its instance keys, which may hold secrets.
pub fn without_keys(address: &str) -> Text {
    let names = traversal(address).0.into_iter().filter_map(|segment| match segment {
        Segment::Name(name) => Some(name),
        Segment::Key(_) => None,
    });
    names.collect::<Vec<_>>().join(".").into()
}

fn name(text: &str) -> Option<(Segment<'_>, &str)> {
    let ascii = text.bytes().take_while(|byte| IS_NAME_BYTE[usize::from(*byte)]).count();
    let length = text[ascii..].find(|c| !is_name_char(c)).map_or(text.len(), |more| ascii + more);
    let (name, rest) = text.split_at(length);
    (!name.is_empty()).then_some((Segment::Name(name), rest))
}

fn key(text: &str) -> Option<(Segment<'_>, &str)> {
    if let Some((mut value, rest)) = unquote(text) {
        if value.contains('{') {
            value = value.replace("$${", "${").replace("%%{", "%{").into();
        }
        return Some((Segment::Key(Key::Name(value)), rest.strip_prefix(']')?));
    }
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    Some((Segment::Key(Key::Index(digits.parse().ok()?)), rest.strip_prefix(']')?))
}
