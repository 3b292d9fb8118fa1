//! Terragrunt's log formats, which tell the unit that each of Terraform's lines came from.

use std::borrow::Cow;

use serde::Deserialize;

use super::prefix::after_space;

const BOX: [char; 3] = ['╷', '│', '╵'];

/// One line of a log.
#[derive(Clone, Copy)]
pub struct Logged<'a> {
    pub unit: Option<&'a str>,
    /// What Terraform wrote; `None` when the line is Terragrunt's own.
    pub output: Option<&'a str>,
    /// The message, if it is an error of Terragrunt's own.
    pub error: Option<&'a str>,
}

impl<'a> Logged<'a> {
    pub fn output(unit: Option<&'a str>, line: &'a str) -> Self {
        Self { unit, output: Some(line), error: None }
    }
}

/// Reads `STDOUT [unit] tofu: line`, its timestamp already gone, or the key-value form of that.
pub fn parse(line: &str) -> Option<Logged<'_>> {
    if line.starts_with("time=") {
        return parse_key_value(line);
    }
    if line.starts_with("ERRO[") {
        return Some(Logged { unit: None, output: None, error: Some(line) });
    }
    let levels = ["STDOUT ", "STDERR ", "INFO   ", "WARN   ", "ERROR  ", "DEBUG  "];
    let level = levels.into_iter().find(|level| line.starts_with(level))?;
    let rest = &line[level.len()..];
    let (unit, rest) = split_tag(rest).map_or((None, rest), |(unit, rest)| (Some(unit), rest));
    let is_tool =
        |name: &str| !name.contains(' ') && (name.contains("terraform") || name.contains("tofu"));
    let output = match rest.split_once(':') {
        Some((tool, output)) if is_tool(tool) => after_space(output),
        _ => (level.starts_with("STD") || level == "ERROR  " && is_boxed(rest)).then_some(rest),
    };
    Some(Logged { unit, output, error: (output.is_none() && level == "ERROR  ").then_some(rest) })
}

fn parse_key_value(line: &str) -> Option<Logged<'_>> {
    let (fields, message) = line.split_once(" msg=")?;
    let field = |key| fields.split(' ').find_map(|field| field.strip_prefix(key));
    let level = field("level=")?;
    let unit = field("prefix=").map(|unit| unit.trim_matches(['[', ']']));
    let output =
        (level.starts_with("std") || level == "error" && is_boxed(message)).then_some(message);
    Some(Logged { unit, output, error: (output.is_none() && level == "error").then_some(message) })
}

/// All that Terraform writes to standard error can be logged as an error, its warnings too. A
/// message in its box says for itself which it is.
fn is_boxed(message: &str) -> bool {
    message.starts_with(BOX)
}

/// Splits `[tag] rest`.
pub fn split_tag(line: &str) -> Option<(&str, &str)> {
    let (tag, rest) = line.strip_prefix('[')?.split_once(']')?;
    Some((tag, after_space(rest)?))
}

/// Whether the text starts with a record of the JSON log format.
pub fn is_record(text: &str) -> bool {
    text.starts_with("{\"time\":")
}

#[derive(Deserialize)]
struct Record {
    level: String,
    #[serde(rename = "working-dir", alias = "prefix")]
    unit: Option<String>,
    msg: String,
}

/// Rewrites the JSON log format, whose messages span lines, in the plain one.
pub fn expand_records(text: &str) -> Cow<'_, str> {
    if !text.contains("{\"time\":") {
        return text.into();
    }
    let mut plain = String::with_capacity(text.len());
    for line in text.lines() {
        let own_part = Some(super::prefix::strip(line)).filter(|part| is_record(part));
        let Some(record) = own_part.and_then(|part| serde_json::from_str::<Record>(part).ok())
        else {
            plain.extend([line, "\n"]);
            continue;
        };
        // A unit's name is repeated on each line, so its length is bounded.
        let tag = record.unit.map(|unit| format!("[{unit:.200}] ")).unwrap_or_default();
        let is_warning =
            record.level == "error" && record.msg.trim_start().starts_with("Warning: ");
        let level = if is_warning { "STDERR".into() } else { record.level.to_uppercase() };
        let prefix = format!("{level:6.6} {tag}");
        for message_line in record.msg.lines().filter(|line| !line.is_empty()) {
            plain.extend([&prefix, message_line, "\n"]);
        }
    }
    plain.into()
}
