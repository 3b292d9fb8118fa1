//! How errors and warnings are laid out.

use super::address;
use crate::plan::Address;
use crate::read::lines::Lines;

/// A message points at its source, and shows the values in it, within this many lines.
const MAX_SOURCE_LINES: usize = 40;

/// The line without the box drawn around a message, however a code page has garbled that.
pub fn unboxed(text: &str) -> &str {
    text.trim_start_matches(|c: char| !c.is_ascii() || matches!(c, '|' | '?' | ' ' | '\t'))
}

/// Whether the line starts an error or a warning.
pub fn is_start(text: &str) -> bool {
    parse_start(text).is_some() || parse_warning(text).is_some()
}

/// The summary on a warning's first line.
pub fn parse_warning(text: &str) -> Option<&str> {
    unboxed(text).strip_prefix("Warning: ")
}

/// The resource that an error's first line names, if it does, and the message after that.
pub fn parse_start(text: &str) -> Option<(Option<Address>, &str)> {
    let text = unboxed(text);
    // The box is Terraform's own, so its error counts after any prefix.
    let after_prefix = || Some(text.split_once(" │ Error: ")?.1);
    if let Some(message) = text.strip_prefix("Error: ").or_else(after_prefix) {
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

pub fn is_list_heading(text: &str) -> bool {
    ["error(s) occurred:", "error occurred:", "errors occurred:", "Error applying plan:"]
        .iter()
        .any(|heading| text.ends_with(heading))
}

/// The block's heading in `on main.tf line 1, in resource "TYPE" "NAME":`.
pub fn heading_in(text: &str) -> Option<&str> {
    text.split_once(", in ")?.1.strip_suffix(':')
}

/// The heading that the message under a summary points at, and the paragraph after its source.
pub fn source_and_detail(lines: &Lines<'_>) -> Option<(String, String)> {
    let mut lines = lines.clone().take(MAX_SOURCE_LINES).map(str::trim);
    let heading = lines.by_ref().take(4).map(unboxed).find(|text| text.starts_with("on "))?;
    // The rule between the source and its values is drawn with the box's characters.
    let is_blank = |line: &&str| unboxed(line).is_empty() && line.chars().count() <= 3;
    let paragraph =
        lines.skip_while(|line| !is_blank(line)).skip(1).take_while(|line| !is_blank(line));
    let paragraph: Vec<_> = paragraph.map(|line| line.trim_start_matches(['│', ' '])).collect();
    Some((heading_in(heading)?.into(), paragraph.join(" ")))
}
