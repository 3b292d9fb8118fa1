//! Undoes the damage that text takes on its way through terminals, web pages and CI logs.

use std::borrow::Cow;

use super::{colour, echo, prefix, terragrunt};

/// A substitution that was made throughout a text.
struct Damage {
    /// Pieces of Terraform's syntax as they look after it. One must stand outside any string.
    signs: &'static [&'static str],
    /// Each substitute, and what it stands for.
    undo: &'static [(&'static str, &'static str)],
}

const DAMAGES: [Damage; 4] = [
    Damage {
        signs: &["\u{a0}\u{a0}", "\u{a0} ", "#\u{a0}", "\u{a0}=", "\u{a0}to"],
        undo: &[("\u{a0}", " ")],
    },
    Damage {
        signs: &["resource &quot;", "resource &#34;", " -&gt; ", " =&gt; "],
        undo: &[
            ("&quot;", "\""),
            ("&#34;", "\""),
            ("&#39;", "'"),
            ("&gt;", ">"),
            ("&lt;", "<"),
            ("&amp;", "&"),
        ],
    },
    Damage {
        signs: &["resource “", "” => “"],
        undo: &[("“", "\""), ("”", "\""), (" → ", " -> "), ("…", "...")],
    },
    Damage { signs: &["actions:%0A"], undo: &[("%0A", "\n"), ("%0D", ""), ("%25", "%")] },
];

/// The text as Terraform wrote it, apart from line prefixes. Clean text is not copied.
pub fn repair(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    for step in [
        restore_line_feeds,
        terragrunt::expand_records,
        colour::strip,
        echo::resolve,
        undo_damage,
        unmask_braces,
    ] {
        if let Cow::Owned(repaired) = step(&text) {
            text = Cow::Owned(repaired);
        }
    }
    text
}

fn restore_line_feeds(text: &str) -> Cow<'_, str> {
    if text.trim_end().contains('\n') { text.into() } else { text.replace('\r', "\n").into() }
}

fn undo_damage(text: &str) -> Cow<'_, str> {
    let has = |sign: &&str| {
        memchr::memmem::find(text.as_bytes(), sign.as_bytes()).is_some()
            && text.lines().flat_map(outside_strings).any(|part| part.contains(sign))
    };
    let suffered = DAMAGES.iter().filter(|damage| damage.signs.iter().any(has));
    suffered
        .flat_map(|damage| damage.undo)
        .fold(text.into(), |text, (substitute, original)| text.replace(substitute, original).into())
}

/// The parts of a line that are not between straight quotes, where a value may say anything.
fn outside_strings(line: &str) -> impl Iterator<Item = &str> {
    let mut is_escaped = false;
    let is_quote = move |c: char| {
        let is_quote = c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        is_quote
    };
    line.split(is_quote).step_by(2)
}

/// GitHub Actions masks each line of a secret, so a JSON secret turns every brace into `***`.
fn unmask_braces(text: &str) -> Cow<'_, str> {
    let is_masked =
        |line: &str| line.trim_end().ends_with("\" ***") && line.contains(" resource \"");
    if !text.contains("\" ***") || !text.lines().any(is_masked) {
        return text.into();
    }
    let column = |line: &str| line.find(|c| !matches!(c, ' ' | '+' | '-' | '~' | '/'));
    let mut unmasked = String::with_capacity(text.len());
    let mut lines = text.lines().map(|line| (line, prefix::strip(line))).peekable();
    while let Some((line, own_part)) = lines.next() {
        let opens = lines.peek().is_some_and(|(_, next)| column(next) > column(own_part));
        match line.rsplit_once("***") {
            Some((before, after)) if opens => unmasked.extend([before, "{", after]),
            Some(_) if own_part.trim_start().starts_with("***") => {
                unmasked.push_str(&line.replacen("***", "}", 1));
            }
            _ => unmasked.push_str(line),
        }
        unmasked.push('\n');
    }
    unmasked.into()
}
