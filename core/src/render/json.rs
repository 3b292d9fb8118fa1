//! JSON that a job can print: what a terminal or a log would act on is spelt as `\uXXXX`, which
//! means the same to a parser.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use super::escape::is_active;

/// Writes a value as one line of JSON, streamed so that a large report is never held twice.
pub fn write_json(value: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    value.serialize(&mut Serializer::with_formatter(&mut *out, Inert { in_script: false }))?;
    out.write_all(b"\n")
}

/// Writes `{"error": {"code", "message"}, "planlens_version"}`, which stands in for a report that
/// could not be made.
pub fn write_error(error: &crate::Error, out: &mut impl Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Refusal<'a> {
        error: &'a crate::Error,
        planlens_version: &'static str,
    }
    write_json(&Refusal { error, planlens_version: crate::VERSION }, out)
}

/// For the inside of a `<script>` element, which no string can then end.
pub(super) fn write_in_script(value: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    Ok(value.serialize(&mut Serializer::with_formatter(out, Inert { in_script: true }))?)
}

/// For files that are committed and reviewed.
pub(super) fn write_indented(value: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    // Outside its strings, a line of JSON holds nothing that would be spelt out.
    serde_json::to_string_pretty(value)?.lines().try_for_each(|line| {
        Inert { in_script: false }.write_string_fragment(out, line)?;
        out.write_all(b"\n")
    })
}

struct Inert {
    in_script: bool,
}

impl Formatter for Inert {
    #[inline]
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        // Nearly every string is plain. With no early exit, this tests many bytes at a time.
        let is_plain = |byte| (byte < 0x7f) & (byte != b'#') & (byte != b'<');
        if text.bytes().fold(true, |all, byte| all & is_plain(byte)) {
            out.write_all(text.as_bytes())
        } else {
            self.spell_out(out, text)
        }
    }
}

impl Inert {
    fn spell_out<W: ?Sized + Write>(&self, out: &mut W, text: &str) -> io::Result<()> {
        let mut written = 0;
        for (at, character) in text.char_indices() {
            if is_active(text, at, character) || (self.in_script && character == '<') {
                out.write_all(&text.as_bytes()[written..at])?;
                for unit in character.encode_utf16(&mut [0; 2]) {
                    write!(out, "\\u{unit:04x}")?;
                }
                written = at + character.len_utf8();
            }
        }
        out.write_all(&text.as_bytes()[written..])
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn what_is_spelt_out_means_the_same() {
        let value = json!({"##[a]": ["c# größe <b>\n###vso[x]\u{7f}\u{9b}\u{202e}\u{e0041}"]});
        let (mut line, mut indented, mut script) = (Vec::new(), Vec::new(), Vec::new());
        write_json(&value, &mut line).unwrap();
        write_indented(&value, &mut indented).unwrap();
        write_in_script(&value, &mut script).unwrap();
        for (bytes, tag) in [(line, "<b>"), (indented, "<b>"), (script, r"\u003cb>")] {
            let text = String::from_utf8(bytes).unwrap();
            let spelt = format!(r"c# größe {tag}\n#\u0023#vso[x]\u007f\u009b\u202e\udb40\udc41");
            assert!(text.contains(&spelt) && text.contains(r"\u0023#[a]"), "{text}");
            assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), value);
        }
    }
}
