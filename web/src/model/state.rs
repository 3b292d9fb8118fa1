//! The viewer's state, and the actions that change it.

use std::cmp::Reverse;

use planlens_core::Report;
use planlens_core::compare::Depth;
use planlens_core::report::{ChangeAction, PlanReport, Severity};

use super::filter::Filter;
use super::fold::{Fold, Folds};
use super::selection::Selection;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Why,
    Order,
    Dependencies,
}

impl View {
    pub const ALL: [Self; 3] = [Self::Why, Self::Order, Self::Dependencies];

    pub fn title(self) -> &'static str {
        match self {
            Self::Why => "Why",
            Self::Order => "Order",
            Self::Dependencies => "Dependencies",
        }
    }

    pub fn slug(self) -> String {
        self.title().to_lowercase()
    }
}

/// The part that a narrow viewer shows. A wide one shows all three.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Pane {
    #[default]
    List,
    Graph,
    Details,
}

/// The part of the state that a link can carry.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Bookmark {
    /// The `source` of the plan on show.
    pub plan: Option<String>,
    pub view: View,
    pub selection: Option<Selection>,
    /// The `source` of the plan that it is compared with, or [`LAST_OPENED`].
    pub against: Option<String>,
    pub depth: Depth,
}

/// Stands for a plan that is still being opened, and whose name may yet get a number.
pub const LAST_OPENED: &str = "";

impl Bookmark {
    /// The position of the plan to compare with the one at `shown`.
    pub fn against_in(&self, report: &Report, shown: usize) -> Option<usize> {
        let name = self.against.as_deref()?;
        let is_meant = |plan: &PlanReport| name == LAST_OPENED || plan.source == name;
        report.plans.iter().rposition(is_meant).filter(|&at| at != shown)
    }

    /// The position of the plan to show: the chosen one, or else the first of the worst.
    pub fn plan_in(&self, report: &Report) -> Option<usize> {
        let plans = || report.plans.iter();
        let chosen = plans().position(|plan| Some(&plan.source) == self.plan.as_ref());
        let worst = || (0..report.plans.len()).min_by_key(|&at| Reverse(report.plans[at].look()));
        chosen.or_else(worst)
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct State {
    pub bookmark: Bookmark,
    /// The last single thing selected. It stays out of its stack, so the graph keeps still when
    /// the selection moves to a group or an edge.
    pub pinned: Option<Selection>,
    pub filter: Filter,
    pub folds: Folds,
    pub pane: Pane,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    /// Starts afresh at a bookmark.
    GoTo(Bookmark),
    /// Goes back to a bookmark among the same plans. Within one plan, the filter and folds stay.
    Return(Bookmark),
    /// Shows a plan, against another or alone.
    Compare {
        plan: String,
        against: Option<String>,
    },
    ToggleDifferences,
    Show(View),
    ShowPane(Pane),
    Select(Option<Selection>),
    /// Selects it and, in a narrow viewer, turns to its details.
    Inspect(Selection),
    /// Selects it and turns to the Order view.
    ShowInOrder(Selection),
    Search(String),
    ToggleFilter(ChangeAction),
    FilterModule(Option<String>),
    FilterSeverity(Option<Severity>),
    ClearFilter,
    Unfold(Fold),
    CloseModule(String),
    ResetFolds,
}

impl State {
    pub fn at(bookmark: Bookmark) -> Self {
        let selection = bookmark.selection.clone();
        let mut state = Self { bookmark, ..Self::default() };
        state.select(selection);
        state
    }

    pub fn apply(&mut self, action: Action) {
        match action {
            Action::GoTo(bookmark) => *self = Self::at(bookmark),
            Action::Return(bookmark) => self.return_to(bookmark),
            Action::Compare { plan, against } => {
                let (plan, selection) = (Some(plan), None);
                *self = Self::at(Bookmark { plan, against, selection, ..self.bookmark.clone() });
            }
            Action::ToggleDifferences => self.filter.only_differences ^= true,
            Action::Show(view) => (self.bookmark.view, self.pane) = (view, Pane::Graph),
            Action::ShowPane(pane) => self.pane = pane,
            Action::Select(selection) => self.select(selection),
            Action::Inspect(selection) => {
                self.select(Some(selection));
                self.pane = Pane::Details;
            }
            Action::ShowInOrder(selection) => {
                self.select(Some(selection));
                self.apply(Action::Show(View::Order));
            }
            Action::Search(search) => self.filter.search = search,
            Action::ToggleFilter(action) => {
                let actions = &mut self.filter.actions;
                match actions.iter().position(|&chosen| chosen == action) {
                    Some(position) => drop(actions.remove(position)),
                    None => actions.push(action),
                }
            }
            Action::FilterModule(module) => self.filter.module = module,
            Action::FilterSeverity(severity) => self.filter.severity = severity,
            Action::ClearFilter => self.filter = Filter::default(),
            Action::Unfold(fold) => self.folds.open(fold),
            Action::CloseModule(module) => self.folds.close(module),
            Action::ResetFolds => (self.folds, self.pinned) = Default::default(),
        }
    }

    fn return_to(&mut self, bookmark: Bookmark) {
        if bookmark.plan != self.bookmark.plan || bookmark.against != self.bookmark.against {
            return self.apply(Action::GoTo(bookmark));
        }
        // A narrow viewer turns to the pane that the step shows in.
        if bookmark.view != self.bookmark.view {
            self.pane = Pane::Graph;
        } else if bookmark.selection.is_none() && self.pane == Pane::Details {
            self.pane = Pane::List;
        }
        self.select(bookmark.selection.clone());
        self.bookmark = bookmark;
    }

    fn select(&mut self, selection: Option<Selection>) {
        if selection.as_ref().is_some_and(Selection::is_one_resource) {
            self.pinned.clone_from(&selection);
        }
        self.bookmark.selection = selection;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pin_outlasts_a_move_to_a_group() {
        let resource = Some(Selection::Resource("a.x[3]".into()));
        let mut state = State::default();
        state.apply(Action::Select(resource.clone()));
        state.apply(Action::Select(Some(Selection::Group("replace:a.x[*]".into()))));
        assert_eq!(state.pinned, resource);
    }

    #[test]
    fn the_first_blocked_plan_is_shown_unless_another_is_chosen() {
        use planlens_core::report::Verdict;
        let plan = |source: &str, verdict| PlanReport {
            source: source.into(),
            verdict,
            ..PlanReport::default()
        };
        let plans = vec![plan("a", Verdict::Pass), plan("b", Verdict::Blocked)];
        let report = Report { plans, ..Report::default() };
        let shown = |plan: &str| {
            Bookmark { plan: Some(plan.into()), ..Bookmark::default() }.plan_in(&report)
        };
        assert_eq!([shown("a"), shown("gone")], [Some(0), Some(1)]);
        assert_eq!(Bookmark::default().plan_in(&Report::default()), None);
    }
}
