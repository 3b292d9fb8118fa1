//! One finding, with its fix.

use std::io::{self, Write};

use super::markup::{Prose, Text};
use crate::render::words;
use crate::report::{Certainty, Finding, Fix};

pub(super) fn write(out: &mut dyn Write, finding: &Finding, open: &str) -> io::Result<()> {
    let level = if finding.waived.is_some() { "waived" } else { finding.severity.as_str() };
    let doubt = if finding.certainty == Certainty::Possible { " (possible)" } else { "" };
    let effect = if finding.blocks { " · blocks" } else { "" };
    writeln!(
        out,
        r#"<details class="card {level}"{open}><summary><span class="badge">{level}</span> <span class="faint">{}{effect}</span> <strong>{}{doubt}</strong></summary><dl>"#,
        Text(&finding.rule),
        Prose(&finding.message),
    )?;
    if !finding.address.is_empty() {
        writeln!(out, "<dt>about</dt><dd><code>{}</code></dd>", Text(&finding.address))?;
    }
    for (label, text) in words::details(finding) {
        write!(out, "<dt>{label}</dt><dd>")?;
        text.lines().try_for_each(|line| write!(out, "<p>{}</p>", Prose(line)))?;
        writeln!(out, "</dd>")?;
    }
    if let Some(remedy) = &finding.fix {
        fix(out, remedy)?;
    }
    match finding.reference.as_deref() {
        // A team's own catalog entry may give any text as its source.
        Some(link) if link.starts_with("https://") => {
            let link = Text(link);
            writeln!(out, r#"<dt>see</dt><dd><a href="{link}" rel="noreferrer">{link}</a></dd>"#)?;
        }
        Some(text) => writeln!(out, "<dt>see</dt><dd>{}</dd>", Text(text))?,
        None => {}
    }
    writeln!(out, "</dl></details>")
}

fn fix(out: &mut dyn Write, fix: &Fix) -> io::Result<()> {
    writeln!(out, "<dt>fix</dt><dd><p>{}</p>", Prose(&fix.summary))?;
    for (number, stage) in (1..).zip(&fix.stages) {
        if fix.stages.len() > 1 {
            writeln!(
                out,
                r#"<p class="stage"><b>Stage {number}.</b> {}</p>"#,
                Prose(&stage.description)
            )?;
        } else if !stage.description.is_empty() {
            writeln!(out, r#"<p class="stage">{}</p>"#, Prose(&stage.description))?;
        }
        if let Some(code) = &stage.code {
            snippet(out, code)?;
        }
    }
    writeln!(out, "</dd>")
}

fn snippet(out: &mut dyn Write, code: &str) -> io::Result<()> {
    // A long line scrolls and never wraps, so the keyboard must reach it.
    writeln!(out, r#"<pre tabindex="0">"#)?;
    for line in code.lines() {
        match line.trim_start().get(..2) {
            Some("+ ") => writeln!(out, r#"<span class="added">{}</span>"#, Text(line))?,
            Some("- ") => writeln!(out, r#"<span class="removed">{}</span>"#, Text(line))?,
            _ => writeln!(out, "{}", Text(line))?,
        }
    }
    writeln!(out, "</pre>")
}
