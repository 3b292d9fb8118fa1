//! The viewer's names for the report's terms.

use planlens_core::report::{
    ApplyOutcome, CauseKind, Change, ChangeAction, Dependency, DiffKind, DiffRow, Drift, InputForm,
    LinkReason, Location, Look, Op, OriginKind, Shown, StepStatus,
};

/// Said of a policy that is only written another way.
pub const SAME_MEANING: &str = "same permissions";

/// `12,345`.
pub fn number(value: usize) -> String {
    let mut text = value.to_string();
    for position in (1..text.len().saturating_sub(2)).rev().step_by(3) {
        text.insert(position, ',');
    }
    text
}

/// `1 step`, `2 steps`.
pub fn count(value: usize, noun: &str) -> String {
    format!("{} {noun}{}", number(value), if value == 1 { "" } else { "s" })
}

pub fn place(Location { file, line }: &Location) -> String {
    format!("{file}:{line}")
}

/// The action in one word, which is also its class in the stylesheet.
pub fn action_class(action: Option<ChangeAction>) -> &'static str {
    action.map_or("unchanged", ChangeAction::as_str)
}

/// The action that a step looks like.
pub fn op_action(op: Op) -> Option<ChangeAction> {
    match op {
        Op::Delete => Some(ChangeAction::Delete),
        Op::Create => Some(ChangeAction::Create),
        Op::Update => Some(ChangeAction::Update),
        Op::Read => Some(ChangeAction::Read),
        Op::Join => None,
    }
}

pub fn action_sentence(action: Option<ChangeAction>, create_first: bool) -> &'static str {
    match action {
        Some(ChangeAction::Replace) if create_first => {
            "Replaced: created, then the old one deleted"
        }
        Some(ChangeAction::Replace) => "Replaced: deleted, then created again",
        Some(ChangeAction::Delete) => "Deleted",
        Some(ChangeAction::Update) => "Updated in place",
        Some(ChangeAction::Create) => "Created",
        Some(ChangeAction::Read) => "Read during the apply",
        Some(ChangeAction::Forget) => "Dropped from the state and left running",
        Some(ChangeAction::Move) => "Moved in the state",
        Some(ChangeAction::Import) => "Imported",
        Some(ChangeAction::Unknown) => "An action that planlens does not know",
        None => "Unchanged",
    }
}

/// The action that an output's change looks like. A report of version 1.0 has no row for it.
pub fn output_action(row: Option<&DiffRow>) -> ChangeAction {
    match row.map(|row| row.kind) {
        Some(DiffKind::Added) => ChangeAction::Create,
        Some(DiffKind::Removed) => ChangeAction::Delete,
        _ => ChangeAction::Update,
    }
}

/// What stands for a value that the report does not hold.
pub fn placeholder(shown: &Shown) -> &'static str {
    match shown {
        Shown::Unknown => "known after apply",
        Shown::Sensitive => "sensitive",
        _ => "not shown in this input",
    }
}

/// What a large plan's report leaves out of a diff.
pub fn omitted(change: &Change) -> String {
    let attributes = count(change.diff_omitted, "attribute");
    match change.action {
        ChangeAction::Create => format!("{attributes} known after apply"),
        ChangeAction::Update => format!("{attributes} unchanged"),
        _ => {
            format!("{attributes} left out of this large plan's report. None forces a replacement.")
        }
    }
}

/// What was found, and what the apply does about it.
pub fn drift(drift: &Drift) -> (&'static str, &'static str) {
    match (drift.deleted, drift.undone) {
        (true, true) => ("Deleted outside Terraform", "created again"),
        (true, false) => ("Deleted outside Terraform", "stays deleted"),
        (false, true) => ("Changed outside Terraform", "undone"),
        _ if drift.incidental => ("Only reads back differently", "left alone"),
        _ => ("Changed outside Terraform", "left alone"),
    }
}

pub fn origin_kind(kind: OriginKind) -> &'static str {
    match kind {
        OriginKind::Version => "A module's version",
        OriginKind::Variable => "A variable",
        OriginKind::Argument => "A module's argument",
        OriginKind::Local => "A local",
        OriginKind::Data => "A data source",
        OriginKind::Resource => "A resource block",
        OriginKind::Output => "An output block",
        OriginKind::Module => "A module call",
        OriginKind::Provider => "A provider",
        OriginKind::Drift => "Drift",
    }
}

pub fn apply_outcome(outcome: ApplyOutcome) -> &'static str {
    match outcome {
        ApplyOutcome::Complete => "The apply is complete",
        ApplyOutcome::Failed => "The apply failed",
        ApplyOutcome::Interrupted => "The apply was interrupted",
        ApplyOutcome::Unfinished => "The apply has no end",
        ApplyOutcome::Refused => "The apply did not start",
    }
}

pub fn apply_look(outcome: ApplyOutcome) -> Look {
    if outcome == ApplyOutcome::Complete { Look::Clean } else { Look::Blocked }
}

/// The class that colours a status.
pub fn status_tone(status: StepStatus) -> &'static str {
    match status {
        StepStatus::Done => "clean",
        StepStatus::Failed => "error",
        StepStatus::Interrupted => "warning",
        StepStatus::NeverStarted => "never",
    }
}

pub fn look(look: Look) -> &'static str {
    match look {
        Look::Clean => "Clean",
        Look::Warnings => "Passes with warnings",
        Look::Blocked => "Blocked",
    }
}

pub fn input_form(form: InputForm) -> &'static str {
    match form {
        InputForm::Json => "plan JSON",
        InputForm::Saved => "saved plan",
        InputForm::Text => "console text",
        InputForm::Stream => "event stream",
        InputForm::ApplyLog => "apply log",
    }
}

pub fn cause_kind(kind: CauseKind) -> &'static str {
    match kind {
        CauseKind::Edit => "edited",
        CauseKind::Drift => "drifted",
        CauseKind::Upstream => "new value",
        CauseKind::Unknown => "unknown value",
        CauseKind::Tainted => "tainted",
        CauseKind::Requested => "-replace",
        CauseKind::Triggered => "replace_triggered_by",
        CauseKind::Deferred => "read later",
        CauseKind::Removed => "removed",
        CauseKind::Unseen => "cause not shown",
    }
}

/// How planlens knows of a dependency.
pub fn evidence(dependency: &Dependency) -> String {
    let holder = dependency.attribute.as_deref().unwrap_or("an argument");
    let text = match dependency.reason {
        LinkReason::Reference => format!("{holder} refers to it"),
        LinkReason::DependsOn => "depends_on names it".to_owned(),
        LinkReason::MatchingId => format!("inferred: {holder} holds its id"),
        LinkReason::Stored => "the state records the dependency".to_owned(),
        LinkReason::CatalogPair => {
            "inferred: these types always link, and no other fits".to_owned()
        }
    };
    match &dependency.via {
        Some(via) => format!("{text}, through {via}"),
        None => text,
    }
}

/// Terraform's reason for running one kind of step before another.
pub fn ordering_rule(first: Op, then: Op, same_resource: bool) -> &'static str {
    match (first, then, same_resource) {
        (Op::Delete, Op::Create, true) => {
            "A replacement deletes the old object before it creates the new one."
        }
        (Op::Create, Op::Delete, true) => {
            "With create_before_destroy, the old object goes once the new one exists."
        }
        (Op::Delete, Op::Delete, _) => "An object is deleted only after those that depend on it.",
        (Op::Delete, ..) => "A delete runs before the changes to the resources linked with it.",
        (_, Op::Delete, _) => {
            "This delete is held back until the linked resources have changed, as create_before_destroy does."
        }
        _ => "A resource changes only after those that it depends on.",
    }
}

/// A module's address without the repeated word: `app["a"] › db`.
pub fn short_module(address: &str) -> String {
    address.strip_prefix("module.").unwrap_or(address).replace(".module.", " › ")
}

/// The text in pieces, each with whether it is a step such as `module.app["a"].` of an address.
pub fn module_steps(text: &str) -> Vec<(&str, bool)> {
    let (mut pieces, mut done) = (Vec::new(), 0);
    for (start, word) in text.match_indices("module.") {
        let starts_word = start == done || text[..start].ends_with([' ', '(']);
        let name = start + word.len();
        let mut in_key = false;
        let is_end = |c: char| {
            in_key = c == '[' || (in_key && c != ']');
            !in_key && matches!(c, '.' | ' ')
        };
        let end = text[name..].find(is_end).map_or(text.len(), |length| name + length + 1);
        let goes_on = text[..end].ends_with('.') && text[end..].starts_with(char::is_alphabetic);
        if start >= done && starts_word && goes_on {
            pieces.extend([(&text[done..start], false), (&text[start..end], true)]);
            done = end;
        }
    }
    pieces.push((&text[done..], false));
    pieces.retain(|(piece, _)| !piece.is_empty());
    pieces
}

/// Several paths without the folders that they all start with, which would crowd out the rest.
pub fn distinct_paths<'a>(paths: &[&'a str]) -> Vec<&'a str> {
    let first = paths.first().copied().unwrap_or_default();
    let folders = first.match_indices('/').map(|(at, _)| &first[..=at]);
    let shared = folders.rev().find(|folder| paths.iter().all(|path| path.starts_with(folder)));
    paths.iter().map(|path| &path[shared.map_or(0, str::len)..]).collect()
}

/// The text to paste from a fix: an edit's result, without its markers and removed lines.
pub fn code_to_copy(code: &str) -> String {
    let kept = code.lines().filter(|line| !line.starts_with("- "));
    kept.map(|line| line.strip_prefix("+ ").unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_separated() {
        let numbers = [0, 999, 1_000, 123_456, 1_234_567].map(number);
        assert_eq!(numbers, ["0", "999", "1,000", "123,456", "1,234,567"]);
    }

    #[test]
    fn module_steps_are_picked_out_of_a_sentence() {
        assert_eq!(
            module_steps("so module.a[\"x. y\"].module.b.t.n leaves module.c. So"),
            [
                ("so ", false),
                ("module.a[\"x. y\"].", true),
                ("module.b.", true),
                ("t.n leaves module.c. So", false)
            ]
        );
    }

    #[test]
    fn paths_lose_only_the_whole_folders_that_they_share() {
        assert_eq!(distinct_paths(&["live/prod/p", "live/pre/p"]), ["prod/p", "pre/p"]);
        assert_eq!(distinct_paths(&["a/p", "p"]), ["a/p", "p"]);
    }

    #[test]
    fn copying_an_edit_gives_its_result() {
        assert_eq!(code_to_copy("- name = \"a\"\n+ name_prefix = \"a-\""), "name_prefix = \"a-\"");
        assert_eq!(code_to_copy("moved {\n  from = a.b\n}"), "moved {\n  from = a.b\n}");
    }
}
