//! What an apply left broken, and the way on.

use std::io::{self, Write};

use super::markup::{Lines, Prose, Text};
use super::page::{heading, remark};
use crate::render::recovery as words;
use crate::report::{Certainty, PlanReport};

pub(super) fn write(out: &mut dyn Write, plan: &PlanReport) -> io::Result<()> {
    let Some(recovery) = plan.recovery.as_ref().filter(|it| !it.is_needless()) else {
        return Ok(());
    };
    heading(out, words::BROKEN, recovery.broken.len())?;
    for broken in &recovery.broken {
        let tone = if broken.certainty == Certainty::Possible { "warning" } else { "error" };
        remark(out, tone, broken.kind.as_str(), "", &broken.message)?;
    }
    let errors = words::errors(plan, recovery);
    heading(out, words::ERRORS, errors.len())?;
    for (place, text) in errors {
        let text = format!("{place}\n{text}");
        writeln!(out, r#"<p class="card error"><samp>{}</samp></p>"#, Lines(text.trim_start()))?;
    }
    heading(out, words::COMMANDS, recovery.commands.len())?;
    writeln!(out, "<ol>")?;
    for step in &recovery.commands {
        let command = step.command.iter().map(|it| format!("<pre>{}</pre>", Text(it)));
        writeln!(out, "<li>{}{}</li>", Prose(&step.description), command.collect::<String>())?;
    }
    writeln!(out, "</ol>")?;
    heading(out, words::NEXT_PLAN, recovery.next_plan.len())?;
    for change in &recovery.next_plan {
        let action = change.action.as_str();
        remark(out, action, action, &words::subject(change), &words::reason(change))?;
    }
    let steps: Vec<_> = plan.steps.iter().filter_map(|it| Some((it.status?, &it.id))).collect();
    heading(out, "Steps", steps.len())?;
    steps.iter().try_for_each(|(status, id)| {
        writeln!(out, r#"<p><code>{}</code> <i>{}</i></p>"#, Text(id), status.words())
    })
}
