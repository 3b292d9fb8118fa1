//! Lines of coloured text. All terminal output passes through here, and so is escaped once.

use std::fmt::Write;

use anstyle::AnsiColor::{Cyan, Green, Red, Yellow};
use textwrap::core::{Word, display_width};
use textwrap::wrap_algorithms::wrap_first_fit;

use crate::render::escape::{clip, visible};
use crate::render::style::Style;
use crate::render::{unbreakable, words};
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

    fn ansi(self) -> anstyle::Style {
        let plain = anstyle::Style::new();
        match self {
            Self::Plain => plain,
            Self::Strong => plain.bold(),
            Self::Faint => plain.dimmed(),
            Self::Label => Cyan.on_default(),
            Self::Added => Green.on_default(),
            Self::Removed => Red.on_default(),
            Self::Changed => Yellow.on_default(),
            Self::Good => Green.on_default().bold(),
            Self::Bad => Red.on_default().bold(),
            Self::Risky => Yellow.on_default().bold(),
            Self::Remark => Cyan.on_default().bold(),
        }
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
        self.column += display_width(&text);
        let ansi = if self.style.color && !text.is_empty() { tone } else { Tone::Plain }.ansi();
        let _ = write!(self.text, "{ansi}{text}{ansi:#}");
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
        let Some(width) = self.style.width else { return self.span(tone, &text).end() };
        // What is on the line already counts as a word, so that the first real one can move down.
        let written =
            (self.column > hang).then(|| Word { width: self.column - hang, ..Word::from("") });
        let measured = |word| {
            let word = Word::from(word);
            Word { width: display_width(&visible(&word)), ..word }
        };
        let words: Vec<_> =
            written.into_iter().chain(unbreakable::words(&text).map(measured)).collect();
        for (number, line) in
            wrap_first_fit(&words, &[width.saturating_sub(hang) as f64]).iter().enumerate()
        {
            let line: String = line.iter().flat_map(|word| [word.word, word.whitespace]).collect();
            self.indent(if number == 0 { 0 } else { hang }).span(tone, line.trim_end()).end();
        }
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
        let style = Style { width: Some(25), ..Style::default() };
        let mut page = Page::new(&style);
        page.field("why", "one two three ::error x");
        assert_eq!(page.finish(), "  why      one two three\n           \\u003a:error x\n");
    }

    fn wrapped(width: usize, text: &str) -> Vec<String> {
        let style = Style { width: Some(width), ..Style::default() };
        let mut page = Page::new(&style);
        page.plain("note: ").prose(Tone::Plain, text, 2);
        page.finish().lines().map(Into::into).collect()
    }

    #[test]
    fn a_wide_character_takes_two_columns_and_a_combining_one_none() {
        assert_eq!(wrapped(16, "日本 東京 大阪"), ["note: 日本 東京", "  大阪"]);
        assert_eq!(wrapped(10, "e\u{301}e\u{301} a b"), ["note: e\u{301}e\u{301} a", "  b"]);
    }

    #[test]
    fn what_is_copied_stays_on_one_line_at_every_width() {
        for whole in [
            "`terraform state rm 'a.b[\"one two three\"]'`",
            "'a.b[\"it'\\''s one two\"]'",
            "module.a[\"one two\"].b.c[\"x \\\" y\"]",
            "https://example.com/a-long/path-with-hyphens#and-more",
        ] {
            for width in 1..80 {
                let lines = wrapped(width, &format!("the plan's way out is {whole}, if it's safe"));
                assert!(lines.iter().any(|line| line.contains(whole)), "{lines:#?}");
                let is_within = |line: &String| line.contains(whole) || line.len() <= width.max(8);
                assert!(lines.iter().all(is_within), "{lines:#?}");
            }
        }
    }
}
