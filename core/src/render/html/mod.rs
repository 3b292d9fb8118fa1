//! One page that opens offline: the viewer with the report in it, or else a static page.

mod change;
mod finding;
mod markup;
mod page;
mod recovery;
mod summary;

use std::io::{self, Write};

pub(super) use markup::Text;
pub(super) use summary::summary;

use super::json;
use crate::Report;

/// Where the viewer's page takes the report, inside a `<script type="application/json">`.
pub const REPORT_PLACEHOLDER: &str = "__PLANLENS_REPORT__";

pub(super) fn write(
    report: &Report,
    template: Option<&str>,
    out: &mut impl Write,
) -> io::Result<()> {
    let Some(template) = template else { return page::write(report, out) };
    let (head, tail) = template
        .split_once(REPORT_PLACEHOLDER)
        .ok_or_else(|| io::Error::other("the viewer's page has no place for the report"))?;
    out.write_all(head.as_bytes())?;
    json::write_in_script(report, out)?;
    out.write_all(tail.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_viewers_page_takes_a_report_that_cannot_end_its_script() {
        let notice = "</script> ##[error]\u{9b}";
        let report = Report { notices: vec![notice.into()], ..Report::default() };
        let mut page = Vec::new();
        write(&report, Some(&format!("<script>{REPORT_PLACEHOLDER}</script>")), &mut page).unwrap();
        let page = String::from_utf8(page).unwrap();
        let json = page.strip_prefix("<script>").unwrap().strip_suffix("</script>").unwrap();
        assert!(json.is_ascii() && !json.contains('<') && !json.contains("##["), "{json}");
        assert_eq!(serde_json::from_str::<Report>(json).unwrap(), report);
    }

    #[test]
    fn a_page_with_no_place_for_the_report_is_refused() {
        let error = write(&Report::default(), Some("<html>"), &mut Vec::new()).unwrap_err();
        assert_eq!(error.to_string(), "the viewer's page has no place for the report");
    }
}
