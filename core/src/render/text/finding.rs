//! Findings and caveats, laid out like a compiler's diagnostics.

use super::page::{FIELD_COLUMN, Page, Tone};
use crate::render::words;
use crate::report::{Caveat, Certainty, Finding, Fix};

const MOST_CODE_LINES: usize = 60;

/// The finding's first line alone.
pub(super) fn title(page: &mut Page, finding: &Finding) {
    let (tone, level) = match finding.waived {
        Some(_) => (Tone::Faint, "waived"),
        None => (Tone::of(finding.severity), finding.severity.as_str()),
    };
    let doubt = if finding.certainty == Certainty::Possible { " (possible)" } else { "" };
    page.span(tone, &format!("{level}[{}]", finding.rule)).plain(": ");
    page.prose(Tone::Strong, &format!("{}{doubt}", finding.message), 2);
}

pub(super) fn in_full(page: &mut Page, finding: &Finding) {
    title(page.gap(), finding);
    let is_brief = finding.waived.is_some();
    for (label, text) in words::details(finding).iter().take(if is_brief { 1 } else { usize::MAX })
    {
        page.field(label, text);
    }
    if is_brief {
        return;
    }
    if let Some(remedy) = &finding.fix {
        fix(page, remedy);
    }
    if let Some(link) = &finding.reference {
        page.indent(2).span(Tone::Label, "see").indent(FIELD_COLUMN).span(Tone::Faint, link).end();
    }
}

fn fix(page: &mut Page, fix: &Fix) {
    page.field("fix", &fix.summary);
    let is_numbered = fix.stages.len() > 1;
    let text_column = FIELD_COLUMN + if is_numbered { 3 } else { 0 };
    for (number, stage) in (1..).zip(&fix.stages) {
        if is_numbered {
            page.indent(FIELD_COLUMN).span(Tone::Label, &format!("{number}."));
        }
        if is_numbered || !stage.description.is_empty() {
            page.indent(text_column).prose(Tone::Plain, &stage.description, text_column);
        }
        let mut lines = stage.code.iter().flat_map(|code| code.lines());
        for line in lines.by_ref().take(page.cap(MOST_CODE_LINES)) {
            let tone = match line.trim_start().get(..2) {
                Some("+ ") => Tone::Added,
                Some("- ") => Tone::Removed,
                _ => Tone::Plain,
            };
            page.indent(text_column + 2).span(tone, line).end();
        }
        page.more(text_column + 2, lines.count(), "line");
    }
}

pub(super) fn caveat(page: &mut Page, caveat: &Caveat) {
    let code = caveat.code.as_str();
    let (tone, level) = if caveat.blocks { (Tone::Bad, "error") } else { (Tone::Remark, "caveat") };
    page.span(tone, &format!("{level}[{code}]")).plain(": ").prose(Tone::Plain, &caveat.message, 2);
    if let Some(layer) = &caveat.closed_by {
        page.field("policy", &format!("{layer} does not let a run allow this"));
    } else if caveat.blocks {
        page.field("allow", &format!("`planlens check --allow {code}` accepts the plan as it is"));
    }
}

/// Warns that an answer rests on a plan that was not fully understood.
pub(super) fn blocking_caveats<'a>(page: &mut Page, caveats: impl IntoIterator<Item = &'a Caveat>) {
    for each in caveats.into_iter().filter(|it| it.blocks || it.code.blocks_by_default()) {
        caveat(page.gap(), each);
    }
}
