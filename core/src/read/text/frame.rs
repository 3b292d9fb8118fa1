//! Acts on the sentences around a plan's resources.

use super::body::Body;
use super::sentence::{Sentence, action_count};
use super::token::{self, Line, Sign};
use crate::Error;
use crate::plan::{Action, OutputChange};
use crate::read::lines::Lines;
use crate::read::transcript::Found;

/// Acts on a sentence whose line has been taken.
pub fn apply(
    sentence: Sentence,
    text: &str,
    lines: &mut Lines<'_>,
    found: &mut Found,
) -> Result<(), Error> {
    match sentence {
        Sentence::Version(tool) => found.tool = tool,
        Sentence::Project(name) => found.begin_unit(Some(&name)),
        Sentence::Projects(count) => found.expected_units += count.min(1 << 20),
        Sentence::Drift => found.opening().in_drift = true,
        Sentence::Legend => found.opening().in_drift = false,
        Sentence::Actions { is_opentofu, errored } => {
            let transcript = found.announce();
            transcript.errored |= errored;
            transcript.planning_failed |= errored;
            transcript.is_opentofu = Some(is_opentofu);
        }
        Sentence::Summary(counts) => found.summary(counts),
        Sentence::NoChanges => {
            found.no_changes();
            found.current().refresh_only = text.contains("refresh-only");
        }
        Sentence::Outputs => read_outputs(lines, found)?,
        Sentence::OnlyOutputs => found.only_outputs(),
        Sentence::PlanningFailed => {
            let transcript = found.current();
            (transcript.errored, transcript.planning_failed) = (true, true);
        }
        Sentence::Failed => found.current().errored = true,
        Sentence::Partial => found.current().extent.targeted = true,
        Sentence::Destroying => found.current().destroy_mode = Some(true),
        Sentence::Applied(counts) => found.current().applied = Some(counts),
    }
    if let Some(count) = action_count(text) {
        found.current().extent.counted_actions = count;
    }
    Ok(())
}

fn read_outputs(lines: &mut Lines<'_>, found: &mut Found) -> Result<(), Error> {
    let transcript = found.outputs();
    while let Some(line) = lines.peek_filled().map(Line::split)
        && let Some((name, value)) = token::attribute(line.text)
    {
        lines.next();
        let diff = Body::new(lines).change(line, value)?;
        let action = match line.sign {
            Sign::Add => Action::Create,
            Sign::Remove => Action::Delete,
            Sign::Change => Action::Update,
            Sign::Same => Action::NoOp,
        };
        let (before, after) = (diff.before.unwrap_or_default(), diff.after.unwrap_or_default());
        transcript.outputs.push(OutputChange { name, action, before, after });
    }
    Ok(())
}
