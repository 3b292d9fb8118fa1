//! All that a plan does and tells of, by topic, with changes that are alike as one item.

use super::escape::clip;
use super::outline::{self, Outline, Point};
use super::words;
use crate::report::{
    CauseKind, Change, ChangeAction, DiffKind, DiffRow, Drift, PlanReport, Shown, TextLine,
};

/// How long a value and a path may be in a line that sums an item up.
const LONGEST_VALUE: usize = 48;
const LONGEST_PATH: usize = 80;
/// Such a line takes in no further edit once it has this many characters of them.
const ROOM_FOR_EDITS: usize = 70;

/// How a format sets off text that comes from the plan, and makes it inert.
pub(super) type Code = fn(&str) -> String;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Topic {
    Action(ChangeAction),
    Outputs,
    Drift,
}

pub(super) struct Section<'a> {
    pub topic: Topic,
    pub items: Vec<Item<'a>>,
}

#[derive(Clone)]
pub(super) enum Item<'a> {
    /// A change, and the others that are like it.
    Change(&'a Change, Vec<&'a Change>),
    Move(&'a Change),
    Import(&'a Change),
    Output(&'a DiffRow),
    Drift(&'a Drift),
}

/// The topics that have something, most drastic first. What is moved or imported and also changed
/// is under both. Incidental drift is under none.
pub(super) fn sections(plan: &PlanReport) -> Vec<Section<'_>> {
    use ChangeAction::{Create, Delete, Forget, Import, Move, Read, Replace, Unknown, Update};
    let changes = || plan.changes.iter();
    let of_action = |action| {
        let items = match action {
            Move => changes().filter(|it| it.previous_address.is_some()).map(Item::Move).collect(),
            Import => changes().filter(|it| it.imported).map(Item::Import).collect(),
            _ => with_action(plan, action),
        };
        Section { topic: Topic::Action(action), items }
    };
    let actions = [Unknown, Delete, Replace, Update, Create, Forget, Move, Import, Read];
    let others = [
        Section { topic: Topic::Outputs, items: plan.outputs.iter().map(Item::Output).collect() },
        Section { topic: Topic::Drift, items: plan.drifted().map(Item::Drift).collect() },
    ];
    let all = actions.into_iter().map(of_action).chain(others);
    all.filter(|section| !section.items.is_empty()).collect()
}

/// Groups come first, largest first.
fn with_action(plan: &PlanReport, action: ChangeAction) -> Vec<Item<'_>> {
    let mut free: Vec<_> =
        plan.changes.iter().map(|it| (it.action == action).then_some(it)).collect();
    let mut items = Vec::new();
    for group in &plan.alike {
        let mut members = group.changes.iter().filter_map(|&at| free.get_mut(at)?.take());
        items.extend(members.next().map(|first| Item::Change(first, members.collect())));
    }
    items.extend(free.into_iter().flatten().map(|change| Item::Change(change, Vec::new())));
    items
}

impl Topic {
    /// What one of its items is called.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Action(ChangeAction::Replace) => "replacement",
            Self::Action(ChangeAction::Forget) => "forgotten resource",
            Self::Action(ChangeAction::Unknown) => "unknown action",
            Self::Action(action) => action.as_str(),
            Self::Outputs => "output",
            Self::Drift => "drifted resource",
        }
    }

    /// The start of a sentence about its items.
    pub fn opening(self) -> &'static str {
        match self {
            Self::Action(ChangeAction::Replace) => "Replaces",
            Self::Action(ChangeAction::Delete) => "Deletes",
            Self::Action(ChangeAction::Update) => "Updates",
            Self::Action(ChangeAction::Create) => "Creates",
            Self::Action(ChangeAction::Read) => "Reads",
            Self::Action(ChangeAction::Forget) => "Forgets",
            Self::Action(ChangeAction::Move) => "Moves",
            Self::Action(ChangeAction::Import) => "Imports",
            Self::Action(ChangeAction::Unknown) => "Does something unknown to",
            Self::Outputs => "Changes output",
            Self::Drift => "Drift in",
        }
    }
}

impl Section<'_> {
    /// `3 updates`.
    pub fn count(&self) -> String {
        let number = self.items.iter().map(Item::size).sum();
        match self.topic {
            Topic::Drift => words::count(number, "resource") + " changed outside Terraform",
            topic => words::count(number, topic.noun()),
        }
    }
}

impl<'a> Item<'a> {
    /// How many objects it stands for.
    pub fn size(&self) -> usize {
        if let Self::Change(_, alike) = self { 1 + alike.len() } else { 1 }
    }

    /// The changes among them.
    pub fn changes(&self) -> impl Iterator<Item = &'a Change> {
        let (first, others) = match self {
            Self::Change(change, alike) => (Some(*change), alike.as_slice()),
            Self::Move(change) | Self::Import(change) => (Some(*change), &[][..]),
            Self::Output(_) | Self::Drift(_) => (None, &[][..]),
        };
        first.into_iter().chain(others.iter().copied())
    }

    /// The name of each of them.
    pub fn names(&self) -> impl Iterator<Item = String> {
        let other = match self {
            Self::Output(row) => Some(row.name.clone()),
            Self::Drift(drift) => Some(drift.address.clone()),
            _ => None,
        };
        self.changes().map(words::object).chain(other)
    }

    /// What it is about, with what there is to say apart from the diff.
    pub fn subject(&self, code: Code) -> String {
        let name =
            || self.names().take(2).map(|name| code(&name)).collect::<Vec<_>>().join(" and ");
        match self {
            Self::Change(first, alike) if alike.len() > 1 => {
                let is_one_type = alike.iter().all(|other| other.type_name == first.type_name);
                let kind = if is_one_type { code(&first.type_name) + " " } else { String::new() };
                format!("{} {kind}resources alike", self.size())
            }
            Self::Change(..) | Self::Output(_) => name(),
            Self::Move(change) => {
                format!("{} to {}", code(change.previous_address.as_deref().unwrap_or("")), name())
            }
            Self::Import(change) => match &change.import_id {
                Some(Shown::Text(id) | Shown::Literal(id)) => {
                    format!("{} from {}", name(), code(id))
                }
                _ => name(),
            },
            Self::Drift(drift) => match words::drift_remark(drift) {
                Some(remark) => format!("{} ({remark})", name()),
                None => name(),
            },
        }
    }

    /// What changes in it. That of a group holds for each member.
    pub fn outline(&self) -> Outline<'a> {
        match self {
            Self::Change(change, alike) => {
                let mut outline = Outline::of_change(change);
                let leaves = outline.points.iter_mut().map(|point| &mut point.leaf);
                for leaf in
                    leaves.filter(|it| !alike.is_empty() && it.after == Some(&Shown::Unknown))
                {
                    leaf.before = None;
                }
                outline
            }
            Self::Move(_) | Self::Import(_) => Outline::default(),
            Self::Output(row) => Outline::of_rows(std::slice::from_ref(*row)),
            Self::Drift(drift) => Outline::of_rows(&drift.diff),
        }
    }

    /// Whether it has edits to tell of, and is not just a whole object that comes or goes.
    pub fn has_gist(&self) -> bool {
        use ChangeAction::{Replace, Update};
        !matches!(self, Self::Change(change, _) if !matches!(change.action, Replace | Update))
    }

    /// The item in one line.
    pub fn line(&self, code: Code) -> String {
        let gist = match self {
            Self::Output(row) => return output(row, code),
            Self::Change(change, _) if !self.has_gist() => own_name(change).map(code),
            _ => self.upstream(code).or_else(|| gist(&self.outline().points, code)),
        };
        [self.subject(code)].into_iter().chain(gist).collect::<Vec<_>>().join(": ")
    }

    /// Where nothing in a change is known yet, or it has no attribute to blame, its cause says more.
    fn upstream(&self, code: Code) -> Option<String> {
        let Self::Change(change, alike) = self else { return None };
        let cause = change.causes.first().filter(|_| alike.is_empty())?;
        let more = |text| words::some_of(&[text], change.causes.len(), 1);
        match (cause.kind, &cause.attribute, &cause.from) {
            (CauseKind::Tainted, ..) => Some("it is tainted".into()),
            (CauseKind::Requested, ..) => Some(format!("{} asks for it", code("-replace"))),
            (CauseKind::Triggered, _, Some(from)) => {
                Some(more(format!("triggered by {}", code(from))))
            }
            (CauseKind::Upstream, Some(attribute), Some(from)) => {
                let edits = change.edits();
                let mut decisive =
                    edits.iter().filter(|it| it.forces || change.forced_by.is_empty());
                decisive
                    .all(|edit| edit.after == Some(&Shown::Unknown))
                    .then(|| more(format!("{} comes from {}", code(attribute), code(from))))
            }
            _ => None,
        }
    }
}

/// What an object that comes or goes is called in its cloud, if its address does not tell.
fn own_name(change: &Change) -> Option<&str> {
    let row = change.diff.iter().find(|row| row.name == "name")?;
    let Shown::Text(name) = row.after.as_ref().or(row.before.as_ref())? else { return None };
    (name.len() <= LONGEST_PATH && !change.address.ends_with(name)).then_some(name)
}

fn output(row: &DiffRow, code: Code) -> String {
    let outline = Outline::of_rows(std::slice::from_ref(row));
    let text = match outline.points.as_slice() {
        [only] if row.children.is_empty() => code(&assignment(only)),
        points if row.kind == DiffKind::Changed => {
            gist(points, code).unwrap_or_else(|| code(&row.name))
        }
        _ => code(&row.name),
    };
    match row.kind {
        DiffKind::Added => text + " (new)",
        DiffKind::Removed => text + " (removed)",
        _ if row.children.is_empty() => text,
        _ => format!("{}: {text}", code(&row.name)),
    }
}

/// The first few edits, or those that force a replacement. A block that comes or goes is one edit.
fn gist(points: &[Point<'_>], code: Code) -> Option<String> {
    let (mut edits, mut whole_at) = (Vec::new(), None);
    for point in points {
        if whole_at.is_some_and(|depth| point.depth > depth) {
            continue;
        }
        let is_whole =
            matches!(point.leaf.kind, DiffKind::Added | DiffKind::Removed) || point.leaf.forces;
        whole_at = (point.is_heading && is_whole).then_some(point.depth);
        edits.extend((!point.is_heading || is_whole).then_some(point));
    }
    if edits.iter().any(|point| point.leaf.forces) {
        edits.retain(|point| point.leaf.forces);
    }
    let mut texts = edits.iter().map(|point| edit(point, code));
    let mut text = texts.next()?;
    let mut told = 1;
    for next in texts {
        if text.len() + next.len() > ROOM_FOR_EDITS + LONGEST_VALUE {
            break;
        }
        text = format!("{text}, {next}");
        told += 1;
    }
    Some(match edits.len() - told {
        0 => text,
        more => format!("{text} and {more} more"),
    })
}

fn edit(point: &Point<'_>, code: Code) -> String {
    let text = code(&assignment(point));
    match point.leaf.kind {
        DiffKind::Changed => match TextLine::compare(point.leaf.before, point.leaf.after) {
            Some(lines) => {
                let added = lines.iter().filter(|it| matches!(it, TextLine::Added(_))).count();
                let removed = lines.iter().filter(|it| matches!(it, TextLine::Removed(_))).count();
                format!("{text} gains {} and loses {removed}", words::count(added, "line"))
            }
            None => text,
        },
        DiffKind::Added => format!("adds {text}"),
        DiffKind::Removed => format!("removes {text}"),
        _ => text,
    }
}

/// The path, with the values if a few words can show them.
fn assignment(point: &Point<'_>) -> String {
    let mut leaf = point.leaf.clone();
    let has_lines = |side: Option<&Shown>| matches!(side, Some(Shown::Text(text)) if text.trim_end().contains('\n'));
    if has_lines(leaf.before) || has_lines(leaf.after) {
        (leaf.before, leaf.after) = (None, None);
    } else if leaf.after == Some(&Shown::Unknown) {
        leaf.before = None;
    }
    let values = outline::values(&leaf, LONGEST_VALUE);
    outline::assignment(&clip(&leaf.path, LONGEST_PATH), &values)
}
