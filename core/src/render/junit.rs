//! JUnit XML: a suite for each input, and a test for each finding or caveat.

use std::fmt::Write;

use super::annotation::{self, Annotation, UNREADABLE};
use super::escape::visible;
use crate::Report;

pub(super) fn suites(report: &Report) -> String {
    let errors =
        report.errors.iter().map(|error| (&error.source, vec![Annotation::of_error(error)]));
    let plans = report.plans.iter().map(|plan| (&plan.source, annotation::of_plan(plan).collect()));
    let mut text = String::from(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"planlens\">\n",
    );
    for (source, annotations) in errors.chain(plans) {
        suite(&mut text, &escape(&visible(source)), &annotations);
    }
    if !report.notices.is_empty() {
        let notices: Vec<_> =
            report.notices.iter().map(|notice| escape(&visible(notice))).collect();
        let _ = writeln!(
            text,
            "  <testsuite name=\"notices\" tests=\"0\"><system-out>{}</system-out></testsuite>",
            notices.join("\n")
        );
    }
    text + "</testsuites>\n"
}

fn suite(text: &mut String, name: &str, annotations: &[Annotation]) {
    let count = |wanted| annotations.iter().filter(|each| outcome(each) == Some(wanted)).count();
    let _ = writeln!(
        text,
        "  <testsuite name=\"{name}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">",
        annotations.len().max(1),
        count("failure"),
        count("error"),
        count("skipped"),
    );
    if annotations.is_empty() {
        let _ = writeln!(text, "    <testcase classname=\"{name}\" name=\"no findings\"/>");
    }
    for annotation in annotations {
        let test = [annotation.rule, annotation.address().unwrap_or_default()].join(" ");
        let test = escape(&visible(test.trim_end()));
        let (title, description) = (escape(&annotation.title()), escape(&annotation.description()));
        let body = match outcome(annotation) {
            Some(tag) => format!("<{tag} message=\"{title}\">{description}</{tag}>"),
            None => format!("<system-out>{description}</system-out>"),
        };
        let _ =
            writeln!(text, "    <testcase classname=\"{name}\" name=\"{test}\">{body}</testcase>");
    }
    text.push_str("  </testsuite>\n");
}

/// The element that marks a test that did not pass.
fn outcome(annotation: &Annotation) -> Option<&'static str> {
    if annotation.rule == UNREADABLE {
        Some("error")
    } else if annotation.blocks {
        Some("failure")
    } else {
        annotation.waiver().map(|_| "skipped")
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
