//! One page that holds the viewer and a report, and opens offline.

use std::io::{self, Write};

use super::json;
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
    json::write_in_script(report, out)?;
    out.write_all(tail.as_bytes())
}
