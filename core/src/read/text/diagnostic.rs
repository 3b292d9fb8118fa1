//! Error messages: boxed or plain from 0.12 on, and the bulleted lists of older versions.

use super::{Lines, address, is_boundary};
use crate::plan::{Address, unquote};
use crate::read::transcript::{Failure, Found};

/// The most lines taken as one message when no box shows where it ends.
const MAX_UNBOXED_LINES: usize = 24;

/// The line without the box drawn around a message, however a code page has garbled that.
pub fn unboxed(text: &str) -> &str {
    text.trim_start_matches(|c: char| !c.is_ascii() || matches!(c, '|' | '?' | ' ' | '\t'))
}

/// Whether the line starts an error.
pub fn is_start(text: &str) -> bool {
    parse_start(text).is_some()
}

/// The resource that an error's first line names, if it does, and the message after that.
fn parse_start(text: &str) -> Option<(Option<Address>, &str)> {
    let text = unboxed(text);
    if let Some(message) = text.strip_prefix("Error: ") {
        // GitHub's line for a failed step, and for `-detailed-exitcode` with changes.
        let is_exit = message.starts_with("Process completed") || message.contains("with code 2");
        return (!is_exit).then_some((None, message));
    }
    if is_list_heading(text) && !text.contains('.') {
        return Some((None, text));
    }
    if let Some(item) = text.strip_prefix("* ") {
        return is_error_item(item).then_some((None, text));
    }
    let noted = address::parse(text)?;
    Some((Some(noted.address), noted.rest.strip_prefix(": Error: ")?))
}

/// Whether an item with no heading above it is an error, and not a line of someone's own list.
fn is_error_item(item: &str) -> bool {
    let message = match address::parse(item).filter(|noted| address::is_plausible(&noted.address)) {
        Some(noted) => noted.rest.strip_prefix(": ").unwrap_or(""),
        None if is_error_code(item) => return true,
        None => item.strip_prefix("Error ").map_or("", |_| item),
    };
    is_error_code(message) || ["rror", "Failed to"].iter().any(|word| message.contains(word))
}

/// Whether the text starts with a cloud's code, such as `ResourceInUse: `.
fn is_error_code(text: &str) -> bool {
    let code = text.split_once(": ").map_or("", |(code, _)| code);
    ["InUse", "Violation", "Exception", "Error", "Exists", "Duplicate", "Conflict", "NotEmpty"]
        .iter()
        .any(|ending| code.ends_with(ending) && !code.contains(' '))
}

fn is_list_heading(text: &str) -> bool {
    ["error(s) occurred:", "error occurred:", "errors occurred:", "Error applying plan:"]
        .iter()
        .any(|heading| text.ends_with(heading))
}

/// Reads the error that starts at the next line. Returns whether there was one.
pub fn read(lines: &mut Lines<'_>, found: &mut Found) -> bool {
    let Some(first) = lines.peek().map(str::trim) else { return false };
    let Some((address, summary)) = parse_start(first) else { return false };
    let is_boxed = unboxed(first).len() < first.len();
    let is_bullet = unboxed(first).starts_with("* ");
    if !is_bullet {
        lines.next();
    }
    let is_planning =
        ["Error running plan", "Error refreshing"].iter().any(|s| summary.starts_with(s));
    found.current().planning_failed |= is_planning;
    let starts_list = is_list_heading(summary) && (is_planning || summary.split(' ').count() <= 3);
    if is_bullet || (starts_list && !is_boxed) {
        found.current().errored = true;
        read_list(lines, address, found);
    } else {
        let failure =
            Failure { address, message: summary.into(), is_framed: is_boxed, ..Failure::default() };
        found.current().failures.push(read_details(lines, failure, is_boxed));
    }
    true
}

fn read_details(lines: &mut Lines<'_>, mut failure: Failure, is_boxed: bool) -> Failure {
    let (mut taken, mut separator) = (0, "\n");
    while let Some(line) = lines.peek_filled().map(str::trim) {
        let text = unboxed(line);
        let has_ended = if is_boxed {
            text.len() == line.len() || line.starts_with(['╵', '╷']) || text.starts_with("Error: ")
        } else {
            taken == MAX_UNBOXED_LINES || is_boundary(line) || text.starts_with(['{', '$'])
        };
        if has_ended || text.starts_with("Warning: ") {
            break;
        }
        lines.next();
        taken += 1;
        if let Some(noted) = text.strip_prefix("with ").and_then(address::parse) {
            failure.address = Some(noted.address);
        } else if text.starts_with("on ") && text.contains(" line ") {
            failure.block = block_in(text);
            failure.is_framed = true;
        } else if !text.is_empty() && !is_source_line(text) {
            failure.message.extend([std::mem::replace(&mut separator, " "), text]);
        }
    }
    failure
}

/// The block in `on main.tf line 1, in resource "TYPE" "NAME":`.
fn block_in(text: &str) -> Option<Address> {
    let (type_name, rest) = unquote(text.split_once(", in resource ")?.1)?;
    let (name, _) = unquote(rest.trim_start())?;
    Some(Address { type_name, name, ..Address::default() })
}

fn is_source_line(text: &str) -> bool {
    text.split_once(':').is_some_and(|(number, _)| number.parse::<u32>().is_ok())
}

/// Reads `* ADDRESS: message` items. A nested list's heading has the whole address; the items under
/// it leave out the module, or the address altogether.
fn read_list(lines: &mut Lines<'_>, address: Option<Address>, found: &mut Found) {
    let mut heading = Failure { address, is_framed: true, ..Failure::default() };
    while let Some(text) = lines.peek_filled().map(str::trim) {
        let item = unboxed(text).strip_prefix("* ");
        if item.is_none() && (!is_list_heading(text) || text.contains("Error")) {
            break;
        }
        lines.next();
        let mut failure = Failure { message: item.unwrap_or(text).into(), ..heading.clone() };
        if let Some(noted) =
            item.and_then(address::parse).filter(|noted| noted.rest.starts_with(':'))
        {
            let is_same = |outer: &Address| {
                (&outer.type_name, &outer.name) == (&noted.address.type_name, &noted.address.name)
            };
            if is_list_heading(text) && noted.deposed.is_none()
                || !heading.address.as_ref().is_some_and(is_same)
            {
                (failure.address, failure.is_destroy) = (Some(noted.address), false);
            }
            failure.is_destroy |= noted.destroy || noted.deposed.is_some();
            failure.message = noted.rest[1..].trim_start().into();
        }
        if is_list_heading(text) {
            heading = failure;
            continue;
        }
        while let Some(more) = lines.peek().filter(|line| continues_item(line)) {
            failure.message.extend([" ", more.trim()]);
            lines.next();
        }
        found.current().failures.push(failure);
        heading = Failure { is_framed: true, ..Failure::default() };
    }
}

fn continues_item(line: &str) -> bool {
    let text = line.trim();
    let is_next = text.starts_with("* ") || text.starts_with("Terraform does not automatically");
    !text.is_empty() && !is_next && !is_boundary(text)
}
