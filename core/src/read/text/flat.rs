//! A resource of Terraform 0.11 and older: a symbol and an address, then one line per flat key.

use super::body::is_snip;
use super::boundary::is_boundary;
use super::flat_values::{self, Entry};
use super::{header, interpolation};
use crate::read::lines::Lines;

use crate::limits::MAX_DEPTH;
use crate::plan::{Action, Value, first_name, unquote};
use crate::read::transcript::Found;

/// Reads the resource that starts at the next line. Returns whether there was one.
pub fn read(lines: &mut Lines<'_>, found: &mut Found) -> bool {
    // Later versions print such lines too, as a list in a warning.
    let is_flat = !found.current().is_nested;
    let header = lines.peek().filter(|_| is_flat).and_then(|line| header::parse_flat(line.trim()));
    let Some(mut resource) = header else { return false };
    lines.next();
    let (entries, has_gaps) = take_entries(lines);
    let is_cut = has_gaps || lines.peek().is_none();
    let is_partial = is_cut || entries.is_empty() || resource.action == Action::Update;
    let diff = flat_values::object(&entries, is_partial);
    if !matches!(resource.action, Action::Create | Action::Read) {
        resource.before = diff.before.unwrap_or_default();
    }
    if resource.action != Action::Delete {
        resource.after = diff.after.unwrap_or_default();
    }
    if resource.action == Action::Replace {
        resource.replace_paths = diff.forcing;
        // The id is marked on every replacement: it is the effect, never the cause.
        resource.replace_paths.retain(|path| path.root() != "id");
        resource.replace_paths.dedup();
    }
    for entry in entries {
        let attribute = first_name(entry.key);
        resource.interpolations.extend(entry.references.into_iter().map(|r| (attribute.into(), r)));
    }
    resource.create_before_destroy = resource.deposed.as_ref().map(|_| true);
    found.change(resource);
    found.current().damaged |= has_gaps;
    true
}

/// The new values that an old apply log lists under a step.
pub fn take_new_values(lines: &mut Lines<'_>) -> Option<Value> {
    parse_entry(lines.peek()?.trim())?;
    flat_values::object(&take_entries(lines).0, true).after
}

/// Takes the lines up to the next resource. Also returns whether some among them were unreadable.
fn take_entries<'a>(lines: &mut Lines<'a>) -> (Vec<Entry<'a>>, bool) {
    let mut entries = Vec::new();
    let (mut has_gaps, mut after_other_text) = (false, false);
    while let Some(text) = lines.peek_filled().map(str::trim) {
        if is_boundary(text) || text.starts_with('{') {
            break;
        }
        lines.next();
        match parse_entry(text) {
            Some(entry) => {
                has_gaps |= after_other_text || entry.new == Value::Hidden;
                entries.push(entry);
            }
            None => {
                has_gaps |= is_snip(text);
                after_other_text = true;
            }
        }
    }
    (entries, has_gaps)
}

/// Reads `key: "old" => "new" (forces new resource)`, or `key: "new"`.
fn parse_entry(text: &str) -> Option<Entry<'_>> {
    let is_value = |at: &usize| text[at + 1..].trim_start().starts_with(['"', '<']);
    let before_redacted = || text.split_once(" => ")?.0.find(": ");
    let colon =
        text.match_indices(':').map(|(at, _)| at).find(is_value).or_else(before_redacted)?;
    let key = &text[..colon];
    let is_key = crate::plan::is_identifier(first_name(key));
    if !is_key || key.matches('.').count() > MAX_DEPTH {
        return None;
    }
    let (first, rest) = parse_value(text[colon + 1..].trim_start());
    let (old, mut new) = match rest.trim_start().strip_prefix("=>") {
        Some(second) => (first, parse_value(second.trim_start()).0),
        None => (Value::Null, first),
    };
    let references = match &new {
        Value::String(template) if new != old => {
            interpolation::references(template.shown().unwrap_or_default())
        }
        _ => Vec::new(),
    };
    if !references.is_empty() {
        new = Value::Unknown;
    }
    Some(Entry { key, old, new, forces: text.ends_with("(forces new resource)"), references })
}

fn parse_value(text: &str) -> (Value, &str) {
    let placeholder = || Some(text.split_at(text.find('>').filter(|_| text.starts_with('<'))? + 1));
    let (word, rest) = match (unquote(text), placeholder()) {
        (Some(quoted), _) => quoted,
        (None, Some((word @ ("<computed>" | "<sensitive>"), rest))) => (word.into(), rest),
        // Someone's own placeholder, such as `<redacted>`.
        (None, Some((_, rest))) => return (Value::Sensitive, rest),
        (None, None) => return (Value::Hidden, text.find("=> ").map_or("", |at| &text[at..])),
    };
    let value = match word.as_str() {
        "" => Value::Null,
        "<computed>" => Value::Unknown,
        "<sensitive>" => Value::Sensitive,
        _ => word.into(),
    };
    (value, rest)
}
