//! Search and filters.

use planlens_core::report::{ChangeAction, Severity, leaves};

use super::index::{Index, ResourceId};
use super::search::{Search, Text};

/// An empty part lets everything through.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Filter {
    /// Words that must all appear, in any case.
    pub search: String,
    pub actions: Vec<ChangeAction>,
    /// A module's address, which covers those inside it. The empty one is the root module alone.
    pub module: Option<String>,
    pub severity: Option<Severity>,
    /// Leaves out what is the same in the plan that this one is compared with.
    pub only_differences: bool,
}

/// What a filter lets through.
pub struct Matches {
    /// For each resource, whether it matches.
    pub resources: Vec<bool>,
    pub findings: Vec<usize>,
    /// Without those that only restate a change.
    pub origins: Vec<usize>,
    pub outputs: Vec<usize>,
    pub drift: Vec<usize>,
    pub search: Search,
}

impl Filter {
    pub fn is_active(&self) -> bool {
        *self != Self::default()
    }

    /// A resource matches the search by its own text or by that of one of its findings, and a
    /// finding by its own or by its resource's.
    pub fn apply(&self, index: &Index) -> Matches {
        let search = Search::new(&self.search);
        let findings = &index.plan().findings;
        let named: Vec<bool> =
            findings.iter().map(|it| search.finds(|| Text::of_finding(it))).collect();
        let is_found = |id: ResourceId| search.is_empty() || search.is_in(index.text(id));
        let is_as_severe = |n: usize| self.severity.is_none_or(|it| it == findings[n].severity);
        let matches = |id: ResourceId| {
            let mut own = index.resources[id].findings.iter().filter(|&&n| is_as_severe(n));
            self.covers(index, id)
                && (!self.only_differences || index.resources[id].compared.is_some())
                && (self.severity.is_none() || own.clone().next().is_some())
                && (own.any(|&n| named[n]) || is_found(id))
        };
        let is_wanted = |&n: &usize| {
            let has_subject = |is_meant: &dyn Fn(ResourceId) -> bool| {
                index.subjects(&findings[n]).into_iter().any(is_meant)
            };
            is_as_severe(n)
                && (named[n] || has_subject(&is_found))
                && (!self.only_differences || index.compared_finding(&findings[n]).is_some())
                && (!self.has_scope() || has_subject(&|id| self.covers(index, id)))
        };
        let resources: Vec<bool> = (0..index.resources.len()).map(matches).collect();
        let findings = (0..findings.len()).filter(is_wanted).collect();
        Matches {
            origins: self.origins(index, &search, &resources),
            outputs: self.outputs(index, &search),
            drift: self.drift(index, &search),
            resources,
            findings,
            search,
        }
    }

    fn has_scope(&self) -> bool {
        !self.actions.is_empty() || self.module.is_some()
    }

    /// Those that the search names, and those that lead to a change that matches.
    fn origins(&self, index: &Index, search: &Search, resources: &[bool]) -> Vec<usize> {
        let is_match =
            |address: &String| index.resource_id(address).is_some_and(|id| resources[id]);
        let only_searches = !self.has_scope() && self.severity.is_none() && !self.only_differences;
        positions(&index.plan().origins, |origin| {
            !origin.only_restates()
                && ((only_searches && search.finds(|| Text::of(&origin.message)))
                    || origin.changes.iter().any(is_match))
        })
    }

    /// An output is in the root module, and has no action.
    fn outputs(&self, index: &Index, search: &Search) -> Vec<usize> {
        let plan = index.plan();
        let is_match = |&n: &usize| {
            let address = format!("output.{}", plan.changed_outputs[n]);
            let rows = plan.outputs.get(n..=n).unwrap_or_default();
            self.is_severity_of(index, &address)
                && (!self.only_differences || index.compared(&address).is_some())
                && search.finds(|| Text::of(&address).with_edits(&leaves(rows)))
        };
        let in_scope = self.actions.is_empty() && self.module.as_deref().is_none_or(str::is_empty);
        (0..plan.changed_outputs.len()).filter(|n| in_scope && is_match(n)).collect()
    }

    fn drift(&self, index: &Index, search: &Search) -> Vec<usize> {
        positions(&index.plan().drift, |drift| {
            let in_scope = match index.resource_id(&drift.address) {
                Some(id) => self.covers(index, id),
                None => self.actions.is_empty() && self.holds(&drift.address),
            };
            in_scope
                && (!self.only_differences || index.compared(&drift.address).is_some())
                && self.is_severity_of(index, &drift.address)
                && search.finds(|| Text::of(&drift.address).with_edits(&leaves(&drift.diff)))
        })
    }

    fn is_severity_of(&self, index: &Index, address: &str) -> bool {
        self.severity.is_none_or(|severity| {
            index
                .findings_about(address)
                .iter()
                .any(|&n| index.plan().findings[n].severity == severity)
        })
    }

    /// Whether the chosen module holds what is at this address.
    fn holds(&self, address: &str) -> bool {
        self.module.as_deref().is_none_or(|module| match module {
            "" => !address.starts_with("module."),
            _ => address.strip_prefix(module).is_some_and(|rest| rest.starts_with(['.', '['])),
        })
    }

    fn covers(&self, index: &Index, id: ResourceId) -> bool {
        // The counts call a resource moved or imported whatever else happens to it.
        let does = |&action: &ChangeAction| {
            index.change(id).is_some_and(|change| match action {
                ChangeAction::Move => change.previous_address.is_some(),
                ChangeAction::Import => change.imported,
                _ => change.action == action,
            })
        };
        self.holds(&index.resources[id].key)
            && (self.actions.is_empty() || self.actions.iter().any(does))
    }
}

fn positions<T>(items: &[T], is_meant: impl Fn(&T) -> bool) -> Vec<usize> {
    (0..items.len()).filter(|&n| is_meant(&items[n])).collect()
}

/// The findings in groups of one rule and severity, so that a thousand alike do not bury the next.
pub fn by_rule(index: &Index, positions: &[usize]) -> Vec<Vec<usize>> {
    let kind = |position: usize| {
        let finding = &index.plan().findings[position];
        (finding.severity, &finding.rule)
    };
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for &position in positions {
        match groups.iter_mut().find(|group| kind(group[0]) == kind(position)) {
            Some(group) => group.push(position),
            None => groups.push(vec![position]),
        }
    }
    groups
}

/// The modules to offer as filters: as many levels of them as a menu can hold.
pub fn module_choices(index: &Index) -> Vec<&str> {
    const MAX_CHOICES: usize = 1_000;
    const MAX_DEPTH: usize = 6;
    let down_to = |depth: usize| index.modules.iter().filter(move |module| module.depth <= depth);
    let depth = (2..=MAX_DEPTH).take_while(|&depth| down_to(depth).count() <= MAX_CHOICES).last();
    down_to(depth.unwrap_or(1)).take(MAX_CHOICES).map(|module| module.address.as_str()).collect()
}

#[cfg(test)]
mod tests {
    use planlens_core::report::{Finding, PlanReport};

    use super::*;
    use crate::model::fixtures::{indexed, recorded};

    fn changes(filter: Filter) -> Vec<String> {
        let index = recorded("cascade");
        let matches = filter.apply(&index).resources;
        let changes = index.plan().changes.iter().zip(matches).filter(|(_, matches)| *matches);
        changes.map(|(change, _)| change.address.clone()).collect()
    }

    fn search(text: &str) -> Filter {
        Filter { search: text.into(), ..Filter::default() }
    }

    #[test]
    fn every_word_must_appear_in_any_case() {
        assert_eq!(
            changes(search("AWS_Security app[\"b\"]")),
            ["module.app[\"b\"].aws_security_group.this"]
        );
    }

    #[test]
    fn a_forcing_attribute_finds_its_resource() {
        assert_eq!(changes(search("cidr_block")), ["module.network.aws_vpc.this"]);
    }

    #[test]
    fn a_value_finds_its_change_with_its_findings_and_origins() {
        let index = recorded("shop-backups-cut");
        let matches = search("BACKUP_retention 14").apply(&index);
        assert_eq!(matches.resources.iter().filter(|it| **it).count(), 1);
        assert!(!matches.findings.is_empty() && !matches.origins.is_empty());
        let none = search("backup_retention zzz").apply(&index);
        assert!(none.findings.is_empty() && none.origins.is_empty() && none.drift.is_empty());
    }

    #[test]
    fn a_module_covers_its_own_resources_and_no_namesakes() {
        let count = |module: &str| {
            changes(Filter { module: Some(module.into()), ..Filter::default() }).len()
        };
        assert_eq!(["module.network", "module.net", "module.app", ""].map(count), [3, 0, 6, 1]);
    }

    #[test]
    fn findings_are_grouped_by_rule_in_the_order_that_they_come() {
        let findings =
            ["b", "a", "b"].map(|rule| Finding { rule: rule.into(), ..Finding::default() });
        let index = indexed(PlanReport { findings: findings.into(), ..PlanReport::default() });
        assert_eq!(by_rule(&index, &[0, 1, 2]), [vec![0, 2], vec![1]]);
    }

    #[test]
    fn an_action_narrows_changes_and_findings() {
        let filter = Filter { actions: [ChangeAction::Update].into(), ..Filter::default() };
        assert!(filter.apply(&recorded("cascade")).findings.is_empty());
        assert_eq!(changes(filter), ["aws_ssm_parameter.hosts"]);
    }
}
