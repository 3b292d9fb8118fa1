//! Lines of coloured text. All terminal output passes through here, and so is escaped once.

use crate::render::escape::{clip, visible};
use crate::render::{Style, words};
use crate::report::Severity;

/// The column at which a labelled field's text starts.
pub(super) const FIELD_COLUMN: usize = 11;
/// The most characters of one span, unless everything was asked for.
const LONGEST_SPAN: usize = 1000;

/// A colour, named for its use.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tone {
    Plain,
    Strong,
    Faint,
    Label,
    Added,
    Removed,
    Changed,
    Good,
    Bad,
    Risky,
    Remark,
}

impl Tone {
    pub fn of(severity: Severity) -> Self {
        match severity {
            Severity::Error => Self::Bad,
            Severity::Warning => Self::Risky,
            Severity::Note => Self::Remark,
        }
    }

    fn ansi(self) -> Option<&'static str> {
        Some(match self {
            Self::Plain => return None,
            Self::Strong => "1",
            Self::Faint => "2",
            Self::Label => "36",
            Self::Added => "32",
            Self::Removed => "31",
            Self::Changed => "33",
            Self::Good => "1;32",
            Self::Bad => "1;31",
            Self::Risky => "1;33",
            Self::Remark => "1;36",
        })
    }
}

pub(super) struct Page<'a> {
    text: String,
    column: usize,
    style: &'a Style,
}

impl<'a> Page<'a> {
    pub fn new(style: &'a Style) -> Self {
        Self { text: String::new(), column: 0, style }
    }

    /// How many items of a list to show.
    pub fn cap(&self, usual: usize) -> usize {
        if self.style.uncapped { usize::MAX } else { usual }
    }

    pub fn is_uncapped(&self) -> bool {
        self.style.uncapped
    }

    pub fn span(&mut self, tone: Tone, text: &str) -> &mut Self {
        let text = visible(&clip(text, self.cap(LONGEST_SPAN)));
        self.column += text.chars().count();
        match tone.ansi().filter(|_| self.style.color && !text.is_empty()) {
            Some(code) => self.text.extend(["\x1b[", code, "m", &text, "\x1b[0m"]),
            None => self.text.push_str(&text),
        }
        self
    }

    pub fn plain(&mut self, text: &str) -> &mut Self {
        self.span(Tone::Plain, text)
    }

    /// Moves on to `column`, unless the line is already past it.
    pub fn indent(&mut self, column: usize) -> &mut Self {
        self.text.extend(std::iter::repeat_n(' ', column.saturating_sub(self.column)));
        self.column = self.column.max(column);
        self
    }

    pub fn end(&mut self) {
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
        self.column = 0;
    }

    /// Ends the line with prose, which wraps to the column `hang`.
    pub fn prose(&mut self, tone: Tone, text: &str, hang: usize) {
        let text = clip(text, self.cap(LONGEST_SPAN));
        let width = self.style.width.unwrap_or(usize::MAX);
        let mut line = String::new();
        let mut column = self.column;
        for word in text.split_inclusive(' ') {
            if column > hang && column + word.trim_end().chars().count() > width {
                self.span(tone, line.trim_end()).end();
                self.indent(hang);
                line.clear();
                column = hang;
            }
            line.push_str(word);
            column += word.chars().count();
        }
        self.span(tone, &line).end();
    }

    /// A label, and beside it text of one line or several.
    pub fn field(&mut self, label: &str, text: &str) {
        self.indent(2).span(Tone::Label, label);
        for line in text.split('\n') {
            self.indent(FIELD_COLUMN).prose(Tone::Plain, line, FIELD_COLUMN);
        }
    }

    /// One empty line between blocks.
    pub fn gap(&mut self) -> &mut Self {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.end();
        }
        self
    }

    pub fn heading(&mut self, text: &str) {
        self.gap().span(Tone::Strong, text).end();
    }

    /// Says how much of a list was left out, if anything was.
    pub fn more(&mut self, column: usize, left_out: usize, what: &str) {
        if left_out > 0 {
            let what = words::count(left_out, &format!("more {what}"));
            self.indent(column).span(Tone::Faint, &format!("… {what} (see --all)")).end();
        }
    }

    pub fn finish(mut self) -> String {
        if self.text.ends_with("\n\n") {
            self.text.pop();
        }
        self.text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_wraps_under_itself_and_no_wrapped_line_is_a_command() {
        let style = Style { width: Some(24), ..Style::default() };
        let mut page = Page::new(&style);
        page.field("why", "one two three ::error x");
        assert_eq!(page.finish(), "  why      one two three\n           \\u003a:error x\n");
    }
}
