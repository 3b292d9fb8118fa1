//! One resource of a plan from Terraform 0.12 on: its header, its first line and its body.

use super::body::{Body, is_snip};
use super::boundary::{is_boundary, is_stray_change};
use super::diff::Diff;
use super::header::{self, Header, Kind, Opening};
use super::token::{Line, Sign};
use crate::read::lines::Lines;

use crate::Error;
use crate::plan::{Action, Resource, Value};
use crate::read::transcript::Found;
use crate::sorting::Sorting;

/// The most lines that stand between a header and its resource; an import's identity takes several.
const MAX_NOTES: usize = 24;

/// Reads the resource that starts at the next line. Returns whether there was one.
pub fn read(lines: &mut Lines<'_>, found: &mut Found) -> Result<bool, Error> {
    let Some((Header { kind, mut resource }, opening)) = take_introduction(lines) else {
        return Ok(false);
    };
    let mut diff = Diff::unchanged(Value::hidden_object());
    let mut damaged = opening.is_none();
    let symbol = opening.as_ref().map(|opening| opening.symbol);
    if let Some(opening) = opening {
        let sign = match resource.action {
            Action::Create => Sign::Add,
            Action::Delete => Sign::Remove,
            _ => Sign::Change,
        };
        let mut body = Body::new(lines);
        let read = body.change(Line { sign, column: 0, text: opening.body }, opening.body)?;
        let is_object = |side: &Option<Value>| matches!(side, None | Some(Value::Object(_)));
        let was_shown = is_object(&read.before) && is_object(&read.after);
        damaged = body.damaged || !was_shown;
        if was_shown {
            diff = read;
        }
    }
    match kind {
        Kind::Deferred => found.current().extent.deferred += 1,
        _ if kind == Kind::Drift || found.current().in_drift => {
            resource.drifted_from = diff.before;
            resource.before = diff.after.filter(|_| symbol != Some("-")).unwrap_or_default();
            found.drift(resource);
        }
        _ => {
            fill(&mut resource, diff, symbol);
            found.change(resource);
            found.current().is_nested = true;
            found.current().damaged |= damaged;
        }
    }
    Ok(true)
}

/// Takes a header with its notes and the resource's first line. A paste may have only one of them.
fn take_introduction<'a>(lines: &mut Lines<'a>) -> Option<(Header, Option<Opening<'a>>)> {
    let mut ahead = lines.clone();
    let text = ahead.next()?.trim();
    if let Some(opening) = header::parse_opening(text) {
        let action = header::action_of(opening.symbol)?;
        *lines = ahead;
        let resource = Resource { address: opening.address.clone(), action, ..Resource::default() };
        return Some((Header { kind: Kind::Change(action, None), resource }, Some(opening)));
    }
    let mut header = header::parse_sentence(text.trim_start_matches(['#', ' ']))?;
    let mut after_notes = ahead.clone();
    for _ in 0..MAX_NOTES {
        let Some(note) = ahead.peek_filled().map(str::trim) else { break };
        if let Some(opening) = header::parse_opening(note) {
            let expected = &header.resource.address.type_name;
            if opening.address.type_name != *expected {
                break;
            }
            ahead.next();
            *lines = ahead;
            return Some((header, Some(opening)));
        }
        // People who trim a plan often keep the header and the forcing attribute alone.
        if is_stray_change(note) {
            header::parse_comment(text)?;
            *lines = ahead;
            let address = header.resource.address.clone();
            return Some((header, Some(Opening { symbol: "", address, body: "{" })));
        }
        if is_boundary(note) {
            break;
        }
        ahead.next();
        if note.starts_with(['#', '(']) {
            header::read_note(note, &mut header.resource);
            after_notes = ahead.clone();
        } else if header.resource.importing.is_none() && !is_snip(note) {
            break;
        }
    }
    // With no resource under it, only a comment in Terraform's own words is a header.
    header::parse_comment(text)?;
    *lines = after_notes;
    Some((header, None))
}

fn fill(resource: &mut Resource, diff: Diff, symbol: Option<&str>) {
    if symbol.and_then(header::action_of) == Some(Action::CreateAndForget) {
        resource.action = Action::CreateAndForget;
    }
    resource.create_before_destroy = match symbol {
        _ if resource.deposed.is_some() => Some(true),
        Some("+/-") => Some(true),
        Some("-/+") => Some(false),
        _ => None,
    };
    if !matches!(resource.action, Action::Create | Action::Read) {
        resource.before = diff.before.unwrap_or_default();
    }
    if !matches!(resource.action, Action::NoOp | Action::Delete | Action::Forget) {
        resource.after = diff.after.unwrap_or_default();
    }
    if matches!(resource.action, Action::Replace | Action::CreateAndForget) {
        resource.replace_paths = diff.forcing;
        resource.replace_paths.retain(|path| !path.0.is_empty());
        resource.replace_paths.order();
        resource.replace_paths.dedup();
    }
}
