//! Keeps text from a plan from acting on the terminal or log that shows it.

use std::fmt::Write;

/// The text on one line, with anything that a terminal or a CI runner would act on spelt out.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        match character {
            '\n' => shown.push_str("\\n"),
            '\r' => shown.push_str("\\r"),
            '\t' => shown.push_str("\\t"),
            _ if is_invisible(character) || starts_log_command(text, at) => {
                let _ = write!(shown, "\\u{:04x}", u32::from(character));
            }
            _ => shown.push(character),
        }
    }
    shown
}

/// Control characters, line separators, and the marks that hide or reorder text.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}')
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
        || matches!(character, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// GitHub obeys `::` at the start of a line. It, Azure and TeamCity obey `##…[` anywhere.
fn starts_log_command(text: &str, at: usize) -> bool {
    let (before, rest) = text.split_at(at);
    ["##[", "##vso[", "##teamcity["].iter().any(|command| rest.starts_with(command))
        || (rest.starts_with("::") && before.trim_end().is_empty())
}

/// At most `most` characters of the text, with an ellipsis if it was longer.
pub(super) fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_and_controls_are_spelt_out() {
        for (text, shown) in [
            ("a\nb\u{1b}[31m\u{202e}", "a\\nb\\u001b[31m\\u202e"),
            ("  ::error::x", "  \\u003a:error::x"),
            ("x ###[error]y", "x #\\u0023#[error]y"),
            ("arn:aws:s3:::größe", "arn:aws:s3:::größe"),
        ] {
            assert_eq!(visible(text), shown);
        }
    }
}
