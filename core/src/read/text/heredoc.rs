//! Multi-line strings, whose lines may look like anything else in a plan.

use super::boundary::is_boundary;
use super::diff::Diff;
use super::token::{Line, Sign};
use crate::plan::Value;
use crate::read::lines::Lines;

/// How far the content is indented from the attribute's name.
const CONTENT_INDENT: usize = 4;

/// Reads the lines after `<<-EOT` on the line `opener`. Returns the value and what follows `EOT`,
/// or `None` if the string is cut short.
pub fn read<'a>(lines: &mut Lines<'a>, opener: Line<'_>) -> Option<(Diff, &'a str)> {
    let margin = (opener.column >= CONTENT_INDENT).then_some(opener.column + CONTENT_INDENT);
    let (mut before, mut after) = (Vec::new(), Vec::new());
    loop {
        let line = lines.peek()?;
        let text = line.trim_start();
        let indent = line.len() - text.len();
        // Without indentation, nothing tells a dash in the content from a symbol.
        let in_margin = margin.is_none_or(|margin| indent < margin);
        if let Some(rest) = text.strip_prefix("EOT").filter(|rest| in_margin && ends_value(rest)) {
            lines.next();
            let side = |lines: Vec<&str>| Some(Value::String(lines.join("\n").into()));
            return Some((
                Diff { before: side(before), after: side(after), forcing: Vec::new() },
                rest,
            ));
        }
        let sign = match text.trim_end() {
            _ if !in_margin || (margin.is_none() && opener.sign != Sign::Change) => Sign::Same,
            "+" => Sign::Add,
            "-" => Sign::Remove,
            _ => Line::split(line).sign,
        };
        let is_outside = margin.is_some() && indent < opener.column && !text.is_empty();
        if is_outside && (sign == Sign::Same || is_boundary(line)) {
            return None;
        }
        let content = match margin {
            Some(margin) if sign != Sign::Same || indent >= margin => {
                line.get(margin..).unwrap_or("")
            }
            _ if sign == Sign::Same => text,
            _ => text.get(2..).unwrap_or(""),
        };
        before.extend((sign != Sign::Add).then_some(content));
        after.extend((sign != Sign::Remove).then_some(content));
        lines.next();
    }
}

fn ends_value(rest: &str) -> bool {
    let rest = rest.trim();
    rest.is_empty() || rest.starts_with([',', '#']) || rest.starts_with("->")
}
