//! One page that holds the viewer and a report, and opens offline.

use std::io::{self, Write};

use crate::Report;

/// Where the viewer's page takes the report, inside a `<script type="application/json">`.
pub const REPORT_PLACEHOLDER: &str = "__PLANLENS_REPORT__";

pub(super) fn write(
    report: &Report,
    template: Option<&str>,
    out: &mut impl Write,
) -> io::Result<()> {
    let (head, tail) = template
        .and_then(|template| template.split_once(REPORT_PLACEHOLDER))
        .ok_or_else(|| io::Error::other("the html format needs the built viewer's page"))?;
    out.write_all(head.as_bytes())?;
    serde_json::to_writer(InsideScript(out), report)?;
    out.write_all(tail.as_bytes())
}

/// Spells `<` as a JSON escape, so that no string can end the script element.
struct InsideScript<'a, W>(&'a mut W);

impl<W: Write> Write for InsideScript<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for (position, part) in bytes.split(|&byte| byte == b'<').enumerate() {
            if position > 0 {
                self.0.write_all(b"\\u003c")?;
            }
            self.0.write_all(part)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
