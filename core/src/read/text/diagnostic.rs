//! Error messages: boxed or plain from 0.12 on, and the bulleted lists of older versions.

use super::address;
use super::boundary::is_boundary;
use super::message::{heading_in, is_list_heading, parse_start, source_and_detail, unboxed};
use crate::read::lines::Lines;

use crate::plan::Address;
use crate::read::transcript::{Echoes, Failure, Found, failed_condition};

/// The most lines taken as one message when no box shows where it ends.
const MAX_UNBOXED_LINES: usize = 24;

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
        if let Some(check) = failed_condition(summary, || source_and_detail(lines)) {
            found.current().note_check(check);
        }
        let failure =
            Failure { address, message: summary.into(), is_framed: is_boxed, ..Failure::default() };
        let failure = read_details(lines, failure, is_boxed, &mut found.current().echoes);
        found.current().failures.push(failure);
    }
    true
}

fn read_details(
    lines: &mut Lines<'_>,
    mut failure: Failure,
    is_boxed: bool,
    echoes: &mut Echoes,
) -> Failure {
    let is_provisioners = failure.message.ends_with("provisioner error");
    let (mut taken, mut separator) = (0, "\n");
    while let Some(line) = lines.peek_filled().map(str::trim) {
        let text = unboxed(line);
        if is_provisioners && !text.is_empty() && is_boundary(text) && echoes.take(text) {
            lines.next();
            failure.message.extend([std::mem::replace(&mut separator, " "), text]);
            taken = 0;
            continue;
        }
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
        let is_output = is_provisioners && failure.address.is_some() && separator == " ";
        if is_output {
            failure.message.extend([" ", text].into_iter().filter(|_| !text.is_empty()));
        } else if let Some(noted) = text.strip_prefix("with ").and_then(address::parse) {
            failure.address = Some(noted.address);
        } else if text.starts_with("on ") && text.contains(" line ") {
            failure.block = heading_in(text).and_then(Failure::block_of);
            failure.is_framed = true;
        } else if !text.is_empty() && !is_source_line(text) {
            failure.message.extend([std::mem::replace(&mut separator, " "), text]);
        }
    }
    failure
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
