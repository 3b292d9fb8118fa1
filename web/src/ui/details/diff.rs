//! A change's attributes: forcing ones first and marked, policies by statement, noise folded.

use planlens_core::render::visible;
use planlens_core::report::{Change, DiffKind, DiffRow};
use yew::prelude::*;

use super::part;
use super::values::values;
use crate::model::diff::group;
use crate::model::index::ResourceId;
use crate::model::words;
use crate::ui::context::Context;
use crate::ui::rows::resource;
use crate::ui::widgets::{disclosure, paged};

const FIRST_ROWS: usize = 30;
/// Where something else must stay in sight below the diff.
const FEW_ROWS: usize = 4;
/// Below this depth a changed block starts folded, unless it forces the replacement.
const OPEN_DEPTH: usize = 4;
/// Likewise for a block with more changed siblings than this.
const OPEN_SIBLINGS: usize = 12;

pub fn attributes(context: &Context, id: ResourceId) -> Html {
    titled(context, id, FIRST_ROWS)
}

pub fn start_of_attributes(context: &Context, id: ResourceId) -> Html {
    titled(context, id, FEW_ROWS)
}

fn titled(context: &Context, id: ResourceId, first: usize) -> Html {
    let has_diff = |it: &&Change| !it.diff.is_empty() || it.diff_omitted + it.diff_folded > 0;
    let Some(change) = context.index.change(id).filter(has_diff) else { return Html::default() };
    let subject = html! { <p class="subject">{ &context.index.resources[id].local }</p> };
    part("Diff", html! { <div class="diff">{ subject }{ body(change, first) }</div> })
}

/// The start of a change's diff, under a link to the change.
pub fn linked(context: &Context, id: ResourceId) -> Html {
    html! {
        <div class="diff">
            { resource(context, id, "") }
            if let Some(change) = context.index.change(id) { { body(change, FEW_ROWS) } }
        </div>
    }
}

pub fn card(subject: Html, all: &[DiffRow]) -> Html {
    html! { <div class="diff"><p class="subject">{ subject }</p>{ rows(all, 0, FIRST_ROWS) }</div> }
}

fn body(change: &Change, first: usize) -> Html {
    html! {
        <>
            { rows(&change.diff, 0, first) }
            if change.diff_folded > 0 {
                <p class="omitted">{ format!("{} not shown", words::count(change.diff_folded, "unchanged value")) }</p>
            }
            if change.diff_omitted > 0 {
                <p class="omitted">{ words::omitted(change) }</p>
            }
        </>
    }
}

fn rows(all: &[DiffRow], depth: usize, first: usize) -> Html {
    let groups = group(all);
    let owned = |rows: Vec<&DiffRow>| rows.into_iter().cloned().collect::<Vec<_>>();
    let listed = move |rows: Vec<DiffRow>, first| {
        let open = depth < OPEN_DEPTH && rows.len() <= OPEN_SIBLINGS;
        paged(rows, first, move |row| entry(row, depth, open))
    };
    // Inside something that is itself noise, there is nothing left to fold away from.
    if depth > 0 && groups.notable.is_empty() {
        return listed(all.to_vec(), first);
    }
    let folded = |rows: Vec<DiffRow>, label: &str| {
        if rows.is_empty() {
            return Html::default();
        }
        let summary = html! { <span class="muted">{ format!("{} {label}", words::number(rows.len())) }</span> };
        disclosure(summary, false, move || listed(rows.clone(), FIRST_ROWS))
    };
    html! {
        <>
            { listed(owned(groups.notable), first) }
            { folded(owned(groups.computed), "known after apply") }
            { folded(owned(groups.echoes), "repeating the tags") }
            { folded(owned(groups.unchanged), "unchanged") }
        </>
    }
}

fn entry(row: &DiffRow, depth: usize, open: bool) -> Html {
    if row.children.iter().any(|child| child.statement) {
        return rows(&row.children, depth, FIRST_ROWS);
    }
    let body = if row.statement {
        html! { <>{ head(row, &statement_name(row)) }{ members(&row.children) }</> }
    } else if row.children.is_empty() {
        html! { <div class="leaf">{ head(row, &row.name) }{ values(row) }</div> }
    } else {
        let is_noise = matches!(row.kind, DiffKind::Computed | DiffKind::Unchanged);
        let children = row.children.clone();
        let inside = move || rows(&children, depth + 1, FIRST_ROWS);
        disclosure(head(row, &row.name), row.forces || (open && !is_noise), inside)
    };
    framed(
        row,
        html! {
            <>
                { body }
                if row.same_meaning { <p class="omitted">{ "Only the order, the spelling or the labels change." }</p> }
            </>
        },
    )
}

/// A statement reads as a sentence, so its members keep their order, and its lists need no numbers.
fn members(all: &[DiffRow]) -> Html {
    let word = |row: &DiffRow| {
        framed(row, html! { <div class="leaf">{ head(row, "") }{ values(row) }</div> })
    };
    let member = move |row: &DiffRow| {
        if row.children.is_empty() {
            return entry(row, 0, true);
        }
        let are_words =
            row.children.iter().all(|it| it.name.starts_with('[') && it.children.is_empty());
        let inside = if are_words {
            let groups = group(&row.children);
            let words = [groups.notable, groups.computed, groups.unchanged].concat();
            paged(words.into_iter().cloned().collect(), FIRST_ROWS, word)
        } else {
            members(&row.children)
        };
        framed(
            row,
            html! { <><div class="leaf">{ head(row, &row.name) }</div><div class="nested">{ inside }</div></> },
        )
    };
    all.iter().map(member).collect()
}

/// `Statement "Read"` from `["Read"]`, and `Statement 1` from `[0]`.
fn statement_name(row: &DiffRow) -> String {
    let label = row.name.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(&row.name);
    match label.parse::<u32>() {
        Ok(position) => format!("Statement {}", position.saturating_add(1)),
        Err(_) => format!("Statement {label}"),
    }
}

fn framed(row: &DiffRow, body: Html) -> Html {
    let class = classes!(
        "entry",
        look(row).0,
        row.forces.then_some("forces"),
        row.statement.then_some("statement")
    );
    html! { <div {class}>{ body }</div> }
}

/// The innermost forcing row gets the words; those around it only the colour.
fn head(row: &DiffRow, name: &str) -> Html {
    let (kind, sign) = look(row);
    html! {
        <span class="head">
            <span class="sign" aria-hidden="true">{ sign }</span><span class="unseen">{ kind }</span>
            if !name.is_empty() { <span class="key">{ visible(name) }</span> }
            if row.same_meaning { <span class="chip clean">{ words::SAME_MEANING }</span> }
            else if row.json { <span class="chip">{ "JSON" }</span> }
            if row.yaml { <span class="chip">{ "YAML" }</span> }
            if row.is_culprit() { <span class="chip forcing">{ "forces replacement" }</span> }
        </span>
    }
}

/// Its class and its sign.
fn look(row: &DiffRow) -> (&'static str, &'static str) {
    match row.kind {
        DiffKind::Added => ("added", "+"),
        DiffKind::Removed => ("removed", "−"),
        DiffKind::Changed => ("changed", "~"),
        DiffKind::Computed => ("computed", "~"),
        DiffKind::Unchanged if row.same_meaning => ("changed", "~"),
        DiffKind::Unchanged => ("unchanged", " "),
    }
}
