//! Writes a report for people and for other programs, one file per format.

mod annotation;
mod atlantis;
mod cascade;
mod comparison;
mod escape;
mod format;
mod github;
mod gitlab;
mod glance;
mod html;
mod json;
mod junit;
mod listing;
mod markdown;
mod origins;
mod outline;
mod recovery;
mod sarif;
mod style;
mod summary;
mod tally;
mod text;
mod unbreakable;
mod words;

use std::io::{self, BufWriter, Write};

pub(crate) use annotation::FAILED_CHECK;
pub use comparison::{attribute as attribute_difference, write_comparison};
pub use escape::visible;
pub(crate) use escape::{is_inert_source, visible_source};
pub use format::Format;
pub use html::REPORT_PLACEHOLDER;
pub use json::{write_error, write_json};
pub use markdown::markdown;
pub use style::Style;
pub use summary::{SUMMARY_FORMATS, write_summary};
pub use tally::verdict_line;
pub use text::{Order, Recover, Why, policy_overview, rule_list, rule_settings};

use crate::Report;
use crate::policy::Baseline;

const BUFFER_BYTES: usize = 64 << 10;

/// Writes `report` to `out`.
pub fn write(
    report: &Report,
    format: Format,
    style: &Style,
    out: &mut impl Write,
) -> io::Result<()> {
    write_buffered(report, format, style, BufWriter::with_capacity(BUFFER_BYTES, out))
}

/// Not generic, so that the formats are compiled and optimised here, and not again in each caller.
fn write_buffered(
    report: &Report,
    format: Format,
    style: &Style,
    mut buffer: BufWriter<&mut dyn Write>,
) -> io::Result<()> {
    let out = &mut buffer;
    match format {
        Format::Text => out.write_all(text::check(report, style).as_bytes()),
        Format::Json => write_json(report, out),
        Format::Markdown => out.write_all(markdown::comment(report, style).as_bytes()),
        Format::Html => html::write(report, style.page_template.as_deref(), out),
        Format::Sarif => write_json(&sarif::log(report, style), out),
        Format::Github => out.write_all(github::annotations(report, style).as_bytes()),
        Format::Gitlab => write_json(&gitlab::code_quality(report, style), out),
        Format::GitlabTerraform => write_json(&gitlab::terraform(report), out),
        Format::Junit => junit::write(report, out),
        Format::Atlantis => out.write_all(atlantis::policy_check(report).as_bytes()),
        Format::Baseline => match Baseline::renewed(report, style.earlier_baseline.as_deref()) {
            Some(baseline) => json::write_indented(&baseline, out),
            None => Err(io::Error::other("a baseline is made from plans, not from a saved report")),
        },
    }?;
    buffer.flush()
}
