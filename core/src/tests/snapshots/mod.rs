//! What every recorded case prints, so that a change in wording or findings is a diff to review.

use std::fmt::Write;
use std::path::Path;

use crate::render::{self, Format, Style};
use crate::{Options, check};
use serde_json::Value;
use similar::TextDiff;

use crate::tests::recorded::cases_with;

const FORMS: [&str; 3] = ["plan.json", "tfplan", "plan.txt"];
/// A JSON value that is no longer than this stays on one line.
const LINE_BYTES: usize = 160;

fn printed(input: &Path, format: Format) -> String {
    let options = Options { source: "plan".into(), ..Options::default() };
    let mut report = check(&std::fs::read(input).unwrap(), &options).unwrap();
    // Or every release would change every snapshot.
    report.planlens_version = None;
    let mut bytes = Vec::new();
    render::write(&report, format, &Style::default(), &mut bytes).unwrap();
    match format {
        Format::Json => in_lines(&serde_json::from_slice(&bytes).unwrap(), "") + "\n",
        _ => String::from_utf8(bytes).unwrap(),
    }
}

fn in_lines(value: &Value, indent: &str) -> String {
    let (whole, inner) = (value.to_string(), format!("{indent} "));
    let (open, parts, close): (_, Vec<_>, _) = match value {
        Value::Array(items) if whole.len() > LINE_BYTES => {
            ('[', items.iter().map(|item| in_lines(item, &inner)).collect(), ']')
        }
        Value::Object(members) if whole.len() > LINE_BYTES => {
            let member = |(name, member)| format!("\"{name}\": {}", in_lines(member, &inner));
            ('{', members.iter().map(member).collect(), '}')
        }
        _ => return whole,
    };
    format!("{open}\n{inner}{}\n{indent}{close}", parts.join(&format!(",\n{inner}")))
}

/// The first form's output, then how each other form's differs from it.
fn in_every_form(case: &Path, format: Format) -> String {
    let forms = FORMS.into_iter().filter(|form| case.join(form).is_file());
    let mut outputs = forms.map(|form| (form, printed(&case.join(form), format)));
    let (form, first) = outputs.next().unwrap();
    let mut text = format!("======== {form}\n{first}");
    for (form, output) in outputs {
        let diff = TextDiff::from_lines(&first, &output);
        write!(text, "======== {form}\n{}", diff.unified_diff().context_radius(0)).unwrap();
    }
    // Line numbers would make every later hunk differ when one line is added.
    let lines = text.lines().map(|line| if line.starts_with("@@ ") { "@@" } else { line });
    lines.collect::<Vec<_>>().join("\n")
}

fn assert_snapshots(format: Format, folder: &str) {
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(folder);
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    for case in cases_with("cases", "case.json") {
        let name = case.file_name().unwrap().to_str().unwrap();
        settings.bind(|| insta::assert_snapshot!(name, in_every_form(&case, format)));
    }
}

#[test]
fn text() {
    assert_snapshots(Format::Text, "text");
}

#[test]
fn markdown() {
    assert_snapshots(Format::Markdown, "markdown");
}

#[test]
fn json() {
    assert_snapshots(Format::Json, "json");
}
