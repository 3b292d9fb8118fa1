//! What a set of statements allows or denies, asked one principal, action and resource at a time.

use std::cell::OnceCell;
use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use super::name_index::NameIndex;
use super::statement::{Names, Requirement};
use super::{Budget, Name, Statement};
use crate::plan::Content;
use crate::sorting::Sorting;

/// One thing that a statement says. A part that the statement leaves out is `None`.
#[derive(Debug, Clone, Copy)]
pub struct Permission<'s> {
    pub statement: &'s Statement,
    pub principal: Option<&'s Name>,
    pub action: &'s Name,
    pub resource: Option<&'s Name>,
}

/// Statements, indexed by all that they name.
#[derive(Default)]
pub struct Permissions<'s> {
    all: FxHashSet<&'s Statement>,
    by_principal: NameIndex<'s>,
    by_action: NameIndex<'s>,
    by_resource: NameIndex<'s>,
    /// The positions of a statement and of a resource in it, in the resources' order in any case.
    resources: OnceCell<Vec<(usize, usize)>>,
}

impl Permission<'_> {
    /// The same on whichever one resource, unless it is on all.
    pub fn on_any_one(self) -> Self {
        static ANY_ONE: Name = Name::Unknown;
        Self { resource: self.resource.map(|it| if it.is_star() { it } else { &ANY_ONE }), ..self }
    }
}

impl Statement {
    /// All that it says. `any` stands for the names of a negated list.
    pub fn permissions<'s>(&'s self, any: &'s Name) -> impl Iterator<Item = Permission<'s>> {
        let each = move |names: &'s Names| {
            let listed = if names.is_negated { std::slice::from_ref(any) } else { &names.names };
            listed.iter().map(Some).chain(listed.is_empty().then_some(None))
        };
        each(&self.principals).flat_map(move |principal| {
            each(&self.actions).flatten().flat_map(move |action| {
                let with =
                    move |resource| Permission { statement: self, principal, action, resource };
                each(&self.resources).map(with)
            })
        })
    }

    fn is_about(&self, wanted: Permission<'_>) -> bool {
        let theirs = wanted.statement;
        self.denies == theirs.denies
            && self.principals.take_in(wanted.principal, &theirs.principals)
            && self.actions.take_in(Some(wanted.action), &theirs.actions)
    }

    /// The condition of an older statement that this one drops or loosens, with none in its place.
    pub fn loosens<'o>(&self, old: &'o Statement) -> Option<&'o Requirement> {
        let has_substitute = self
            .conditions
            .iter()
            .any(|own| own.restricts() && old.requirement(&own.key).is_none());
        old.conditions.iter().find(|was| match self.requirement(&was.key) {
            Some(now) => now.is_looser_than(was),
            None => !has_substitute,
        })
    }
}

impl Requirement {
    /// One more value is as narrow as those beside it; a pattern that takes an old one in is not.
    fn is_looser_than(&self, old: &Self) -> bool {
        let mut patterns = self.values.iter().filter(|value| value.has_wildcard());
        let swallows_one = |pattern: &Name| {
            !old.values.iter().any(|was| was.covers(pattern))
                && old.values.iter().any(|was| pattern.covers(was))
        };
        old.restricts() && (!self.restricts() || patterns.any(swallows_one))
    }
}

impl Names {
    /// `theirs` is the list that the name comes from.
    fn take_in(&self, name: Option<&Name>, theirs: &Self) -> bool {
        match name {
            None => self.names.is_empty() || self.names == [Name::Hidden],
            Some(_) if theirs.is_negated && self.is_negated => {
                let excepted = Self { is_negated: false, ..theirs.clone() };
                self.names.iter().all(|name| excepted.include(name))
            }
            Some(name) => self.include(name),
        }
    }
}

impl<'s> Permissions<'s> {
    pub fn add(&mut self, statement: &'s Statement) {
        if !self.all.insert(statement) {
            return;
        }
        self.by_principal.add(statement, &statement.principals);
        self.by_action.add(statement, &statement.actions);
        self.by_resource.add(statement, &statement.resources);
        self.resources.take();
    }

    pub fn has(&self, statement: &Statement) -> bool {
        self.all.contains(statement)
    }

    /// Whether a statement has the same effect for its principal and action, on whatever resources.
    pub fn has_one_about(&self, wanted: Permission<'_>, budget: &Budget<'_>) -> bool {
        let near =
            [self.by_action.near(Some(wanted.action)), self.by_principal.near(wanted.principal)];
        budget.meter(fewest(near.into())).any(|own| own.is_about(wanted))
    }

    /// The statements that say the same, under whatever conditions. One may be there twice.
    pub fn saying(&self, wanted: Permission<'_>, budget: &Budget<'_>) -> Vec<&'s Statement> {
        let near = vec![
            self.by_action.near(Some(wanted.action)),
            self.by_principal.near(wanted.principal),
            self.by_resource.near(wanted.resource),
        ];
        let says = |own: &&Statement| {
            own.is_about(wanted)
                && own.resources.take_in(wanted.resource, &wanted.statement.resources)
        };
        budget.meter(fewest(near)).filter(says).collect()
    }

    /// Whether such a statement names a resource that its pattern covers, and that passes a test.
    pub fn names_one_inside(
        &self,
        wanted: Permission<'_>,
        budget: &Budget<'_>,
        test: impl Fn(&Name) -> bool,
    ) -> bool {
        let Some(pattern) = wanted.resource else { return false };
        let start = pattern.content().and_then(|it| it.part(|text| text.split(['*', '?']).next()));
        let Some(start) = start else { return false };
        let all = self.resources.get_or_init(|| self.sorted_resources());
        let first = all.partition_point(|&at| in_any_case(self.resource(at).1, start).is_lt());
        let starts_so = |text: &str, start: &str| {
            text.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start))
        };
        let rest = &all[first..];
        let inside = rest.partition_point(|&at| self.resource(at).1.relates_to(start, starts_so));
        let is_meant = |name: &Name, own: &Statement| {
            pattern.covers(name) && test(name) && own.is_about(wanted)
        };
        // Many statements may name one resource, each with an action of its own.
        let by_action = self.by_action.near(Some(wanted.action));
        if size(&by_action) < inside {
            let named = fewest(vec![by_action]).filter(|own| !own.resources.is_negated);
            let names = named.flat_map(|own| own.resources.names.iter().map(move |it| (it, own)));
            return budget.meter(names).any(|(name, own)| is_meant(name, own));
        }
        let near = rest[..inside].iter().map(|&at| self.resource(at));
        budget.meter(near).any(|(name, _, own)| is_meant(name, own))
    }

    fn resource(
        &self,
        (statement, name): (usize, usize),
    ) -> (&'s Name, Content<'s>, &'s Statement) {
        let statement = self.by_resource.all()[statement];
        let name = &statement.resources.names[name];
        (name, name.content().unwrap_or("".into()), statement)
    }

    fn sorted_resources(&self) -> Vec<(usize, usize)> {
        let mut all = Vec::new();
        for (at, Statement { resources, .. }) in self.by_resource.all().iter().enumerate() {
            let count = if resources.is_negated { 0 } else { resources.names.len() };
            all.extend((0..count).map(|name| (at, name)));
        }
        all.order_by(|&a, &b| in_any_case(self.resource(a).1, self.resource(b).1));
        all
    }
}

fn fewest<'s>(choices: Vec<Vec<&[&'s Statement]>>) -> impl Iterator<Item = &'s Statement> {
    choices.into_iter().min_by_key(|lists| size(lists)).into_iter().flatten().flatten().copied()
}

fn size(lists: &[&[&Statement]]) -> usize {
    lists.iter().map(|list| list.len()).sum()
}

fn in_any_case(a: Content<'_>, b: Content<'_>) -> Ordering {
    let lower = |byte: u8| byte.to_ascii_lowercase();
    a.find(|a| b.find(|b| a.bytes().map(lower).cmp(b.bytes().map(lower))))
}
