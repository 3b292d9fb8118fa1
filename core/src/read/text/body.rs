//! The nested body of a resource, from Terraform 0.12 on.

use super::boundary::is_boundary;
use super::diff::{Diff, Elements, Members};
use super::token::{self, Line, Sign};
use super::{header, heredoc};
use crate::read::lines::Lines;

use crate::limits::MAX_DEPTH;
use crate::plan::Value;
use crate::{Error, ErrorCode};

/// JSON inside JSON doubles its escapes at each level, so deeper levels stay as structures.
const MAX_JSON_DEPTH: usize = 4;

/// A value, and the rest of the line on which it ends.
type Read<'a> = Result<(Diff, &'a str), Error>;

/// Reads values that span lines.
pub struct Body<'a, 'l> {
    lines: &'l mut Lines<'a>,
    depth: usize,
    json_depth: usize,
    /// Whether this is inside something added or removed whole. Terraform prints all of such a
    /// value, and what it calls hidden there is empty.
    whole: bool,
    /// Whether a line was not understood, or a bracket never closed.
    pub damaged: bool,
}

impl<'a, 'l> Body<'a, 'l> {
    pub fn new(lines: &'l mut Lines<'a>) -> Self {
        Self { lines, depth: 0, json_depth: 0, whole: false, damaged: false }
    }

    /// Reads `OLD`, `NEW` or `OLD -> NEW`, which starts at `text` on a line already taken.
    pub fn change(&mut self, line: Line<'a>, text: &'a str) -> Result<Diff, Error> {
        if self.depth >= MAX_DEPTH {
            let message = format!("a value in this plan is nested more than {MAX_DEPTH} deep");
            return Err(Error::new(ErrorCode::TooLarge, message));
        }
        let was_whole = self.whole;
        self.whole |= matches!(line.sign, Sign::Add | Sign::Remove);
        self.depth += 1;
        let (mut diff, mut rest) = self.value(line, text)?;
        // OpenTofu can put the marker after the old value too.
        if let Some(after_marker) = rest.trim_start().strip_prefix("# forces replacement") {
            diff.force();
            rest = after_marker;
        }
        if let Some(text) = rest.trim_start().strip_prefix("->") {
            let new;
            (new, rest) = self.value(line, text.trim_start())?;
            diff.after = new.after;
            diff.forcing.extend(new.forcing);
        }
        self.depth -= 1;
        self.whole = was_whole;
        if token::forces_replacement(rest) {
            diff.force();
        }
        // With no value to tell by, only the sign says whether it changes.
        match (line.sign, &diff.before, &diff.after) {
            _ if self.whole || self.damaged => {}
            (Sign::Same, Some(Value::Sensitive), Some(Value::Sensitive)) => {
                (diff.before, diff.after) = (Some(Value::Hidden), Some(Value::Hidden));
            }
            (Sign::Change, Some(Value::Hidden), Some(Value::Hidden)) => {
                (diff.before, diff.after) = (Some(Value::Sensitive), Some(Value::Sensitive));
            }
            _ => {}
        }
        Ok(diff.signed(line.sign))
    }

    fn value(&mut self, line: Line<'a>, text: &'a str) -> Read<'a> {
        let (opener, comment) = text.split_once(' ').unwrap_or((text, ""));
        let opens = comment.is_empty() || comment.trim_start().starts_with('#');
        let (mut diff, rest) = match opener {
            "{" if opens => self.object()?,
            "[" if opens => self.list(']')?,
            "jsonencode(" if opens => self.json()?,
            "jsonencode([]" | "jsonencode({}" if comment.starts_with("-> ") => {
                let side = |text: &str| text.get(..2).map(Value::from);
                let before = side(opener.trim_start_matches("jsonencode("));
                (Diff { before, after: side(&comment[3..]), forcing: Vec::new() }, "")
            }
            "<<-EOT" | "<<~EOT" | "<<EOT" => {
                heredoc::read(self.lines, line).unwrap_or_else(|| self.cut_short())
            }
            _ => {
                let scalar =
                    token::scalar(text).map(|(value, rest)| (Diff::unchanged(value), rest));
                return Ok(scalar.unwrap_or_else(|| self.cut_short()));
            }
        };
        if token::forces_replacement(comment) {
            diff.force();
        }
        Ok((diff, rest))
    }

    fn cut_short(&mut self) -> (Diff, &'a str) {
        self.damaged = true;
        (Diff::unchanged(Value::Hidden), "")
    }

    /// Takes the next line, unless the value was left open and something else starts there.
    fn next_line(&mut self) -> Option<Line<'a>> {
        let raw = self.lines.peek_filled()?;
        let line = Line::split(raw);
        let is_content = line.text.starts_with(['"', '}', ']'])
            || line.text.starts_with("# (")
            || token::attribute(line.text).is_some();
        let ends = !is_content && (is_boundary(raw) || header::parse_opening(raw.trim()).is_some());
        (!ends).then(|| self.lines.next().map(|_| line))?
    }

    fn object(&mut self) -> Read<'a> {
        let mut members = Members::default();
        let mut is_sensitive = false;
        let mut intact = true;
        let rest = loop {
            let Some(line) = self.next_line() else { break None };
            if let Some(rest) = line.text.strip_prefix('}') {
                break Some(rest);
            } else if line.text.starts_with('#') {
                is_sensitive |= line.text.contains("in this block is (or was) sensitive");
                let hides = !self.whole && line.text.contains("unchanged");
                members.hides_blocks |= hides && line.text.contains("block");
                members.hides_attributes |= hides;
                intact &= !is_snip(line.text);
            } else if let Some((name, text)) = token::attribute(line.text) {
                members.push_attribute(name, self.change(line, text)?);
            } else if let Some((name, text)) = token::block(line.text) {
                // The old blocks of an unknown list follow on lines of their own.
                let sign = if text.starts_with('(') { Sign::Add } else { line.sign };
                members.push_block(name, self.change(Line { sign, ..line }, text)?);
            } else {
                intact = false;
            }
        };
        if !intact || rest.is_none() {
            self.damaged = true;
            members.hides_blocks = true;
        }
        let diff = if is_sensitive { Diff::unchanged(Value::Sensitive) } else { members.finish() };
        Ok((diff, rest.unwrap_or("")))
    }

    fn list(&mut self, closer: char) -> Read<'a> {
        let mut elements = Elements::default();
        let rest = loop {
            let Some(line) = self.next_line() else { break None };
            if let Some(rest) = line.text.strip_prefix(closer) {
                break Some(rest);
            } else if is_snip(line.text) || line.text.starts_with(['}', ']']) {
                self.damaged = true;
                elements.hide_some();
            } else if !line.text.starts_with('#') {
                elements.push(self.change(line, line.text)?);
            } else if line.text.contains("unchanged") {
                elements.hide_some();
            }
        };
        if rest.is_none() {
            self.damaged = true;
            elements.hide_some();
        }
        Ok((elements.finish(), rest.unwrap_or("")))
    }

    /// Reads what `jsonencode(` holds: one value, or one removed and one added.
    fn json(&mut self) -> Read<'a> {
        self.json_depth += 1;
        let (held, rest) = self.list(')')?;
        self.json_depth -= 1;
        let only = |side| match side {
            Some(Value::List(items)) => items.into_iter().next(),
            _ => None,
        };
        let diff = Diff { before: only(held.before), after: only(held.after), ..held };
        Ok((if self.json_depth < MAX_JSON_DEPTH { diff.json_encoded() } else { diff }, rest))
    }
}

/// Whether the line is someone's note that they left lines out.
pub fn is_snip(text: &str) -> bool {
    let note = text.trim_start_matches(['#', '/', '[', '(', '<', ' ']);
    ["...", "…", "snip", "truncated", "omitted"].iter().any(|mark| note.starts_with(mark))
}
