//! JSON, streamed so that a large report is never held twice.

use std::io::{self, Write};

use serde::Serialize;

/// Writes a value as one line of JSON.
pub fn write_json(value: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    out.write_all(b"\n")
}

/// Writes `{"error": {"code", "message"}}`, which stands in for a report that could not be made.
pub fn write_error(error: &crate::Error, out: &mut impl Write) -> io::Result<()> {
    write_json(&std::collections::BTreeMap::from([("error", error)]), out)
}

/// For files that are committed and reviewed.
pub(super) fn write_indented(value: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    out.write_all(b"\n")
}
