//! Terminal escape codes, whole or as a paste leaves them.

use std::borrow::Cow;

/// What viewers and clipboards show in place of the escape byte.
const ESCAPE_STAND_INS: [&str; 11] =
    ["^[", "←", "␛", "\u{fffd}", "\\u001b", "\\x1b", "\\033", "\\e", "ESC", "#033", "?"];

/// The text without colour and cursor codes.
pub fn strip(text: &str) -> Cow<'_, str> {
    let has_escapes = text.contains('\x1b');
    // Every coloured output resets its style, so without a reset `[1m` is ordinary text.
    let lost_escapes = text.contains("[0m") && !text.contains("\x1b[0m");
    if !has_escapes && !lost_escapes {
        return Cow::Borrowed(text);
    }
    let mut plain = String::with_capacity(text.len());
    let mut copied = 0;
    for at in memchr::memchr_iter(b'[', text.as_bytes()) {
        let Some(before) = text.get(copied..at) else { continue };
        let code = &text.as_bytes()[at + 1..];
        let digits = code.iter().take_while(|b| matches!(b, b'0'..=b'9' | b';' | b'?')).count();
        let kept = match (before.strip_suffix('\x1b'), code.get(digits)) {
            (Some(kept), Some(last)) if last.is_ascii_alphabetic() => kept,
            (None, Some(b'm' | b'K')) if lost_escapes && digits > 0 => {
                ESCAPE_STAND_INS.iter().find_map(|s| before.strip_suffix(s)).unwrap_or(before)
            }
            _ => continue,
        };
        plain.push_str(kept);
        copied = at + digits + 2;
    }
    plain.push_str(&text[copied..]);
    Cow::Owned(plain)
}
