//! Edits to a part of a file's text. All that they do not touch stays as it is, byte for byte.

use std::ops::Range;

use hcl_edit::expr::Array;
use hcl_edit::structure::{Attribute, Block};

use super::secrecy::Secrecy;
use crate::render::{is_inert_source, visible_source};
use crate::sorting::Sorting;
use crate::source::native::span;

pub struct Editor<'a> {
    text: &'a str,
    /// The whole file, whose line ends new text takes.
    file: &'a str,
    secrecy: &'a Secrecy,
    splices: Vec<(Range<usize>, String)>,
}

/// Adds blocks to the end of a file.
pub fn append(text: &mut String, blocks: &str) {
    let gap = match text.trim_end_matches([' ', '\t']) {
        "" => "",
        end if end.ends_with("\n\n") || end.ends_with("\n\r\n") => "",
        end if end.ends_with('\n') => "\n",
        _ => "\n\n",
    };
    let added = with_line_ends_of(text, &format!("{gap}{blocks}"));
    text.push_str(&added);
}

/// New text for a file, with what a log would act on written as escapes. That can come only from a
/// plan's strings, unless the file has some too: it may then be a copy of a heredoc, where an escape
/// means something else.
pub fn inert_in(file: &str, added: &str) -> String {
    let is_from_plan = !is_inert_source(added) && is_inert_source(file);
    if is_from_plan { visible_source(added) } else { added.to_owned() }
}

fn with_line_ends_of(file: &str, added: &str) -> String {
    match file.split_once('\n') {
        Some((first, _)) if first.ends_with('\r') => {
            added.replace("\r\n", "\n").replace('\n', "\r\n")
        }
        _ => added.to_owned(),
    }
}

impl<'a> Editor<'a> {
    pub fn new(text: &'a str, file: &'a str, secrecy: &'a Secrecy) -> Self {
        Self { text, file, secrecy, splices: Vec::new() }
    }

    /// The edited text; `None` if two edits overlap.
    pub fn finish(mut self) -> Option<String> {
        self.splices.order_by_key(|(range, _)| (range.start, range.end));
        let (mut edited, mut copied) = (String::new(), 0);
        for (range, new) in &self.splices {
            edited
                .extend([self.text.get(copied..range.start)?, &with_line_ends_of(self.file, new)]);
            copied = range.end;
        }
        Some(edited + self.text.get(copied..)?)
    }

    pub fn source(&self, range: Range<usize>) -> &'a str {
        self.text.get(range).unwrap_or_default()
    }

    pub fn replace(&mut self, range: Range<usize>, new: impl Into<String>) {
        self.splices.push((range, inert_in(self.file, &new.into())));
    }

    fn insert(&mut self, at: usize, new: impl Into<String>) {
        self.replace(at..at, new);
    }

    /// Sets an argument. A new one is a paragraph of its own, so that no other line is realigned.
    pub fn set(&mut self, block: &Block, name: &str, value: &str) {
        match block.body.get_attribute(name) {
            Some(attribute) => self.replace(span(&attribute.value), value),
            None => {
                let last = block.body.attributes().last().map(|last| span(&last.value).end);
                self.add(block, last, &[&format!("{name} = {value}")]);
            }
        }
    }

    /// Adds a block with one line in it to the end of another.
    pub fn add_block(&mut self, parent: &Block, kind: &str, line: &str) {
        let inner = format!("{}{line}", self.indents(parent).1);
        self.add(parent, None, &[&format!("{kind} {{"), &inner, "}"]);
    }

    /// Adds lines to a block, after the line that holds `after` or else at the end.
    fn add(&mut self, block: &Block, after: Option<usize>, lines: &[&str]) {
        let (outer, step) = self.indents(block);
        let new: String = lines.iter().flat_map(|line| [outer, step, line, "\n"]).collect();
        let close = span(block).end.saturating_sub(1);
        if !self.source(span(block)).contains('\n') || block.body.prefer_oneline() {
            let heading = block.labels.last().map_or(span(&block.ident), span);
            let open = heading.end + self.source(heading.end..close).find('{').unwrap_or(0) + 1;
            let old = match self.source(open..close).trim() {
                "" => String::new(),
                content => format!("{outer}{step}{content}\n\n"),
            };
            return self.replace(open..close, format!("\n{old}{new}{outer}"));
        }
        let at = after.map_or(self.line_start(close), |after| self.line_end(after));
        let above = self.source(self.line_start(at.saturating_sub(1))..at).trim();
        let gap = if block.body.is_empty() || above.is_empty() { "" } else { "\n" };
        self.insert(at, format!("{gap}{new}"));
    }

    /// Adds an item to a list, in the list's own layout.
    pub fn push(&mut self, list: &Array, item: &str) {
        let close = span(list).end.saturating_sub(1);
        let Some(last) = list.iter().last().map(span) else { return self.insert(close, item) };
        if self.line_start(close) <= last.end {
            return self.insert(last.end, format!(", {item}"));
        }
        if !list.trailing_comma() {
            self.insert(last.end, ",");
        }
        self.insert(self.line_start(close), format!("{}{item},\n", self.indent_at(last.start)));
    }

    /// Takes an item out of a list that has others.
    pub fn pull(&mut self, list: &Array, position: usize) {
        let at = |position| list.get(position).map(span);
        let Some(item) = at(position) else { return };
        let lines = self.line_start(item.start)..self.line_end(item.end);
        let is_alone =
            self.source(lines.clone()).trim().trim_end_matches(',') == self.source(item.clone());
        let range = match (position.checked_sub(1).and_then(at), at(position + 1)) {
            _ if is_alone => lines,
            (Some(previous), _) => previous.end..item.end,
            (None, next) => item.start..next.map_or(item.end, |next| next.start),
        };
        self.replace(range, "");
    }

    /// Removes the lines of a nested block or an argument, with a blank line that would be left over.
    pub fn remove(&mut self, range: Range<usize>) {
        let (start, end) = (self.line_start(range.start), self.line_end(range.end));
        let above = self.line_start(start.saturating_sub(1));
        let below = self.source(end..self.line_end(end)).trim();
        let is_spare = self.source(above..start).trim().is_empty() && matches!(below, "" | "}");
        self.replace(if is_spare { above } else { start }..end, "");
    }

    /// Renames an argument. If its paragraph's `=` signs were aligned they stay so, unless that
    /// would put a line that may hold a secret into the diff.
    pub fn rename(&mut self, block: &Block, renamed: &Attribute, to: &str) {
        self.replace(span(&renamed.key), to);
        let paragraph = self.paragraph(block, renamed);
        let width = |attribute: &Attribute| attribute.key.chars().count();
        let new_width =
            |it: &Attribute| if it.key == renamed.key { to.chars().count() } else { width(it) };
        let old_column = paragraph.iter().map(|it| width(it)).max().unwrap_or(0) + 1;
        let new_column = paragraph.iter().map(|it| new_width(it)).max().unwrap_or(0) + 1;
        if !paragraph.iter().all(|it| width(it) + self.gap(it).len() == old_column) {
            return;
        }
        let secret_lines = self.secrecy.lines_to_withhold(self.text);
        let line = |attribute: &Attribute| {
            self.source(0..span(&attribute.key).start).matches('\n').count()
        };
        let may_move = paragraph.iter().all(|it| !secret_lines.contains(&line(it)));
        for attribute in paragraph.into_iter().filter(|it| may_move || it.key == renamed.key) {
            let column = if may_move { new_column } else { old_column };
            let spaces = column.saturating_sub(new_width(attribute)).max(1);
            self.replace(self.gap(attribute), " ".repeat(spaces));
        }
    }

    /// The one-line arguments on the lines next to this one, which `terraform fmt` aligns.
    fn paragraph<'b>(&self, block: &'b Block, member: &Attribute) -> Vec<&'b Attribute> {
        let is_one_line =
            |attribute: &&Attribute| !self.source(span(&attribute.value)).contains('\n');
        let attributes: Vec<_> = block.body.attributes().filter(is_one_line).collect();
        let mut paragraphs = attributes.chunk_by(|above, below| {
            self.line_end(span(&above.value).end) == self.line_start(span(&below.key).start)
        });
        paragraphs
            .find(|run| run.iter().any(|it| it.key == member.key))
            .unwrap_or_default()
            .to_vec()
    }

    /// The spaces between an argument's name and its `=`.
    fn gap(&self, attribute: &Attribute) -> Range<usize> {
        let start = span(&attribute.key).end;
        start
            ..start
                + self
                    .source(start..self.text.len())
                    .bytes()
                    .take_while(|byte| *byte == b' ')
                    .count()
    }

    /// A block's own indentation, and what its content adds to that.
    fn indents(&self, block: &Block) -> (&'a str, &'a str) {
        let outer = self.indent_at(span(block).start);
        let inner = block.body.get(0).map(|first| self.indent_at(span(first).start));
        let step =
            inner.and_then(|inner| inner.strip_prefix(outer)).filter(|step| !step.is_empty());
        (outer, step.unwrap_or(if outer.ends_with('\t') { "\t" } else { "  " }))
    }

    fn indent_at(&self, offset: usize) -> &'a str {
        let line = self.source(self.line_start(offset)..offset);
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    fn line_start(&self, offset: usize) -> usize {
        self.source(0..offset).rfind('\n').map_or(0, |end| end + 1)
    }

    /// The offset just past the line's end.
    fn line_end(&self, offset: usize) -> usize {
        self.source(offset..self.text.len())
            .find('\n')
            .map_or(self.text.len(), |end| offset + end + 1)
    }
}
