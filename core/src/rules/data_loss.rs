//! Stored data is destroyed.

use super::Rule;
use super::support::fixes::{in_words, with_code};
use super::support::stores::Store;
use super::support::wording::list;
use super::support::{Context, Draft, Group};
use crate::catalog::sections::{Data, GuardKind};
use crate::catalog::{Entry, Subject, Truth};
use crate::plan::{Action, Reason, ResourceId};
use crate::report::{Fix, Op, Severity};

pub const RULE: Rule = Rule {
    id: "data-loss",
    severity: Severity::Error,
    summary: "Stored data is destroyed.",
    what: "The apply destroys an object that holds data. The finding says what, how much, and \
        whether a copy remains. With a copy it is a warning, and an instance's root disk is a \
        note.",
    why: "The replacement starts empty, whichever is created first. Whether a copy is kept \
        depends on the old state, not on this plan's values.",
    example: r#"resource "aws_db_instance" "main" {
  storage_encrypted   = true # changed
  skip_final_snapshot = true
}"#,
    fix: "Undo the edit that forces the replacement, or copy the data first. To stop managing an \
        object without destroying it, use a `removed` block.",
    covers: Some(|facts| !facts.data.is_empty()),
    check,
};

fn check(cx: &Context<'_>) -> Vec<Draft> {
    let drafts = cx.entries(|facts| &facts.data).filter_map(|(id, entry)| {
        let is_lost = match entry.detail.on_update {
            true => cx.resource(id).action == Action::Update,
            false => cx.is_deleted(id),
        };
        loss(cx, id, &is_lost.then(|| cx.store(id, entry))??)
    });
    let drafts = Draft::worst_of_each(drafts);
    if cx.is_teardown() { summarised(cx, drafts) } else { drafts }
}

fn loss(cx: &Context<'_>, id: ResourceId, store: &Store<'_>) -> Option<Draft> {
    let (entry, address) = (store.entry, cx.address(id));
    let Data { copy_when, copy, on_update, .. } = &entry.detail;
    let subjects = store.items.iter().map(|item| Subject { item, ..cx.subject(id) });
    let subject = subjects.max_by_key(|subject| entry.holds(subject))?;
    let has_copy = copy_when.as_ref().map_or(Truth::False, |when| when.evaluate(&subject));
    let copy = copy.as_deref().unwrap_or("a copy");
    let remains = match has_copy {
        Truth::True => format!("{copy} remains"),
        Truth::Unseen => format!("{copy} may remain"),
        Truth::False => "Terraform keeps no copy".into(),
    };
    let (op, cause) = match cx.resource(id).action {
        _ if *on_update => (Op::Update, "updating"),
        Action::Replace => (Op::Delete, "replacing"),
        _ => (Op::Delete, "deleting"),
    };
    let draft = Draft {
        message: format!("{cause} {address} destroys {store}"),
        why: cx.why(id),
        expect: Some(entry.effect.iter().chain([&remains]).cloned().collect::<Vec<_>>().join("; ")),
        fix: Some(fix(cx, id, entry, has_copy)),
        ..cx.draft_with(id, op, entry, &subject)?
    };
    let draft = draft.hedged_if_unseen(has_copy, || {
        let hidden = copy_when.iter().flat_map(|when| when.paths_that_are(Truth::Unseen, &subject));
        format!(
            "whether {copy} is kept, which {} in the state decides",
            list(hidden.map(|(_, path)| path.to_owned()))
        )
    });
    let mut guards = cx
        .entries_of(id, |facts| &facts.guard)
        .filter(|guard| guard.detail.kind != GuardKind::UnlessEmpty);
    Some(match has_copy {
        _ if !on_update
            && guards.any(|guard| {
                guard.ceiling() == Severity::Error && guard.holds(&subject) == Truth::True
            }) =>
        {
            Draft {
                message: format!(
                    "{cause} {address} would destroy {store}, were the delete not blocked"
                ),
                ..draft.at_most(Severity::Warning)
            }
        }
        Truth::True => draft.at_most(Severity::Warning),
        _ => draft,
    })
}

fn fix(cx: &Context<'_>, id: ResourceId, entry: &Entry<Data>, has_copy: Truth) -> Fix {
    if let Some(fix) = cx.move_instead(id) {
        return fix;
    }
    let (resource, address) = (cx.resource(id), cx.address(id));
    let settings = list(entry.set.iter().map(|(name, value)| format!("{name} = {value}")));
    let if_meant = match &entry.advice {
        _ if has_copy == Truth::True => "check that the copy is enough".into(),
        Some(advice) => advice.clone(),
        None if !settings.is_empty() => {
            format!("first apply {settings} on its own, to keep a copy")
        }
        None => "back the data up first".into(),
    };
    match resource.action {
        Action::Update => in_words(format!("undo the change; if it is meant, {if_meant}")),
        Action::Replace => {
            let edits = cx
                .edits_behind(id)
                .into_iter()
                .map(|(id, name)| format!("{name} on {}", cx.address(id)));
            in_words(match list(edits).as_str() {
                "" => format!("avoid the replacement; if it is meant, {if_meant}"),
                edits => format!(
                    "settle or undo the change to {edits}; if the replacement is meant, {if_meant}"
                ),
            })
        }
        _ if matches!(resource.reason, Some(Reason::NoResourceConfig)) && !cx.is_teardown() => {
            let block = resource.address.block();
            let code = format!(
                "removed {{\n  from = {block}\n  lifecycle {{\n    destroy = false\n  }}\n}}"
            );
            with_code(
                format!("if it is meant, {if_meant}; to keep it alive outside Terraform, add this"),
                code,
                Vec::new(),
            )
        }
        _ => in_words(format!(
            "if it is meant, {if_meant}; to keep it alive, run terraform state rm '{address}'"
        )),
    }
}

/// A destroy is meant to delete everything, so its losses of one severity make one finding.
fn summarised(cx: &Context<'_>, mut drafts: Vec<Draft>) -> Vec<Draft> {
    let level = |draft: &Draft| (draft.severity, draft.certainty);
    drafts.sort_by_key(level);
    for alike in drafts.chunk_by_mut(|a, b| level(a) == level(b)).filter(|alike| alike.len() > 1) {
        let stores = alike.iter().flat_map(|draft| cx.stores(draft.resource).next());
        let why = format!(
            "this is a destroy plan, and it takes {}",
            list(stores.map(|store| store.to_string()))
        );
        let message = format!("this destroy deletes the data of {} resources", alike.len());
        let fix =
            in_words("back up what you need, or take it out of the state with terraform state rm");
        alike.iter_mut().for_each(|draft| draft.group = Group::Cause("destroy".into()));
        alike[0] = Draft { message, why, expect: None, fix: Some(fix), ..alike[0].clone() };
    }
    drafts
}
