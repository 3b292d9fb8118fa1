//! A diff as lines for people: only what changes, with short branches spelt as one path.

use super::escape::clip;
use super::words::SAME_MEANING;
use crate::plan::quote;
use crate::report::{Change, DiffKind, DiffRow, Leaf, Shown, TextLine, leaves};

/// A branch with more values than this gets a heading.
const MOST_FLAT: usize = 2;
/// A pair of values that is longer than this takes a line each.
const LONGEST_PAIR: usize = 100;
/// How much is kept of the start that two long values share.
const KEPT_OF_SHARED: usize = 12;

/// A value that changes, or the heading of several.
pub(super) struct Point<'a> {
    pub depth: usize,
    /// Its path from the heading above it.
    label: String,
    pub leaf: Leaf<'a>,
    pub is_heading: bool,
}

/// One line to print.
pub(super) struct Line {
    pub depth: usize,
    pub kind: DiffKind,
    pub text: String,
    pub forces: bool,
}

#[derive(Default)]
pub(super) struct Outline<'a> {
    pub points: Vec<Point<'a>>,
    /// How many values it leaves out because the provider merely fills them in again.
    pub computed: usize,
}

/// Where the rows being walked are.
#[derive(Clone, Copy, Default)]
struct Parent<'p> {
    path: &'p str,
    label: &'p str,
    depth: usize,
    /// It forces the replacement, and has no heading to say so.
    forces: bool,
}

impl<'a> Outline<'a> {
    /// With the values that are known only after apply.
    pub fn of_rows(rows: &'a [DiffRow]) -> Self {
        let mut outline = Self::default();
        outline.walk(rows, Parent::default(), &|_| true);
        outline
    }

    /// With only those unknown values that are among its causes.
    pub fn of_change(change: &'a Change) -> Self {
        let mut outline = Self::default();
        outline.walk(&change.diff, Parent::default(), &|leaf| change.is_about(leaf));
        outline
    }

    fn walk(&mut self, rows: &'a [DiffRow], parent: Parent<'_>, keeps: &dyn Fn(&Leaf<'_>) -> bool) {
        for row in rows.iter().filter(|row| row.is_news() || row.same_meaning) {
            let (path, label) = (row.path_from(parent.path), row.path_from(parent.label));
            let (depth, forces) = (parent.depth, parent.forces || row.is_culprit());
            if row.same_meaning {
                let [path, label] = [&path, &label].map(|name| format!("{name} ({SAME_MEANING})"));
                let leaf =
                    Leaf { path, kind: DiffKind::Changed, forces, before: None, after: None };
                self.points.push(Point { depth, label, leaf, is_heading: false });
            }
            let mut inside = leaves(std::slice::from_ref(row));
            for leaf in &mut inside {
                leaf.path.replace_range(..row.name.len(), &path);
                leaf.forces |= parent.forces;
            }
            let count = inside.len();
            inside.retain(keeps);
            if inside.len() <= MOST_FLAT {
                self.computed += count - inside.len();
                self.points.extend(inside.into_iter().map(|leaf| {
                    let label = [&label, &leaf.path[path.len()..]].concat();
                    Point { depth, label, leaf, is_heading: false }
                }));
            } else if row.children.iter().filter(|child| child.is_news()).count() == 1 {
                self.walk(
                    &row.children,
                    Parent { path: &path, label: &label, depth, forces },
                    keeps,
                );
            } else {
                let (kind, before, after) = (row.kind, None, None);
                let leaf = Leaf { path: path.clone(), kind, forces, before, after };
                self.points.push(Point { depth, label, leaf, is_heading: true });
                let parent = Parent { path: &path, depth: depth + 1, ..Parent::default() };
                self.walk(&row.children, parent, keeps);
            }
        }
    }

    /// The lines, with each value cut to `longest` characters.
    pub fn lines(&self, longest: usize) -> Vec<Line> {
        self.points.iter().flat_map(|point| point.lines(longest)).collect()
    }
}

impl Point<'_> {
    fn lines(&self, longest: usize) -> Vec<Line> {
        let Leaf { kind, forces, before, after, .. } = self.leaf;
        let line = |kind, text| Line { depth: self.depth, kind, text, forces };
        if let Some(compared) = TextLine::compare(before, after) {
            let inner = compared.into_iter().map(|each| {
                let (kind, text) = match each {
                    TextLine::Same(text) => (DiffKind::Unchanged, text),
                    TextLine::Removed(text) => (DiffKind::Removed, text),
                    TextLine::Added(text) => (DiffKind::Added, text),
                    TextLine::Gap => (DiffKind::Unchanged, "…".into()),
                };
                let text = clip(&text.replace('\t', "    "), longest);
                Line { depth: self.depth + 1, kind, text, forces: false }
            });
            return [line(kind, self.label.clone())].into_iter().chain(inner).collect();
        }
        let is_long =
            |old: &str, new: &str| self.label.len() + old.len() + new.len() > LONGEST_PAIR;
        match values(&self.leaf, longest).as_slice() {
            // A long old value says little beside an unknown one.
            [old, new] if after == Some(&Shown::Unknown) && is_long(old, new) => {
                vec![line(kind, format!("{} = {new}", self.label))]
            }
            [old, new] if is_long(old, new) => {
                vec![
                    Line {
                        forces: false,
                        ..line(DiffKind::Removed, format!("{} = {old}", self.label))
                    },
                    line(DiffKind::Added, format!("{} = {new}", self.label)),
                ]
            }
            values => vec![line(kind, assignment(&self.label, values))],
        }
    }
}

/// `name = old → new`.
pub(super) fn assignment(name: &str, values: &[String]) -> String {
    if values.is_empty() { name.to_owned() } else { format!("{name} = {}", values.join(" → ")) }
}

/// The old and the new value, as far as they are set and tell something.
pub(super) fn values(leaf: &Leaf<'_>, longest: usize) -> Vec<String> {
    match (leaf.before, leaf.after) {
        (Some(Shown::Text(old)), Some(Shown::Text(new))) => {
            let is_long = [old, new].iter().any(|text| text.chars().nth(longest).is_some());
            let shared = old.chars().zip(new.chars()).take_while(|(a, b)| a == b).count();
            // The cut must not take the part that differs.
            let skipped =
                if is_long { shared.saturating_sub(KEPT_OF_SHARED.max(longest / 3)) } else { 0 };
            let text = |text: &String| {
                let start = (skipped > 0).then_some('…');
                let rest: String = start.into_iter().chain(text.chars().skip(skipped)).collect();
                quote(&clip(&rest, longest))
            };
            vec![text(old), text(new)]
        }
        (Some(old), Some(new)) if old == new || *old == Shown::Hidden => vec![value(new, longest)],
        (before, after) => before.into_iter().chain(after).map(|it| value(it, longest)).collect(),
    }
}

pub(super) fn value(shown: &Shown, longest: usize) -> String {
    match shown {
        Shown::Text(text) => quote(&clip(text, longest)),
        Shown::Literal(text) => clip(text, longest),
        Shown::Unknown => "(known after apply)".into(),
        Shown::Sensitive => "(sensitive value)".into(),
        Shown::Hidden => "(not shown)".into(),
    }
}
