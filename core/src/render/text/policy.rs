//! `planlens policy show`, and what `planlens explain` says of a policy.

use super::page::{Page, Tone};
use crate::policy::{Overview, Setting};
use crate::render::style::Style;

const SECTIONS: [(&str, &str); 7] = [
    ("blocking", "What blocks"),
    ("rule", "Rules"),
    ("severity", "Severities"),
    ("require", "Every waiver needs"),
    ("waiver", "Waivers"),
    ("catalog", "Catalog entries"),
    ("open", "Open to later layers and flags"),
];
/// A longer key pushes only its own value to the right.
const WIDEST_KEY: usize = 24;

/// The layers, and then each part with the layer that set it.
pub fn policy_overview(overview: &Overview, style: &Style) -> String {
    let mut page = Page::new(style);
    match overview.layers.as_slice() {
        [] => page.plain("No policy file is in force.").end(),
        layers => {
            page.span(Tone::Strong, "Layers: ").prose(Tone::Plain, &layers.join(", then "), 2)
        }
    }
    if let Some(name) = &overview.repository {
        page.span(Tone::Strong, "Repository: ").plain(name).end();
    }
    for (section, heading) in SECTIONS {
        let settings = Vec::from_iter(overview.settings.iter().filter(|it| it.section == section));
        if !settings.is_empty() {
            page.heading(heading);
            rows(&mut page, &settings, |it| &it.key);
        }
    }
    page.finish()
}

/// The parts that concern one rule.
pub fn rule_settings(settings: &[Setting], style: &Style) -> String {
    let mut page = Page::new(style);
    page.heading("In this policy");
    rows(&mut page, &Vec::from_iter(settings), |it| it.section);
    page.finish()
}

fn rows(page: &mut Page, settings: &[&Setting], label: fn(&Setting) -> &str) {
    let column = 4 + settings.iter().map(|it| label(it).len()).max().unwrap_or(0).min(WIDEST_KEY);
    for setting in settings {
        let line = setting.line.map(|line| format!(":{line}")).unwrap_or_default();
        let mut lines = setting.value.lines();
        let first = format!("{}  ({}{line})", lines.next().unwrap_or_default(), setting.set_by);
        page.indent(2).span(Tone::Label, label(setting)).plain(" ").indent(column);
        page.prose(Tone::Plain, &first, column);
        lines.for_each(|line| page.indent(column).prose(Tone::Faint, line, column + 2));
    }
}
