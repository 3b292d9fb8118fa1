//! Search and filters.

use planlens_core::report::{ChangeAction, Finding, Severity};

use super::index::{Index, ResourceId};

/// An empty part lets everything through.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Filter {
    /// Words that must all appear, in any case.
    pub search: String,
    pub actions: Vec<ChangeAction>,
    /// A module's address, which covers those inside it. The empty one is the root module alone.
    pub module: Option<String>,
    pub severity: Option<Severity>,
}

/// What a filter lets through.
pub struct Matches {
    /// For each resource, whether it matches.
    pub resources: Vec<bool>,
    pub findings: Vec<usize>,
}

impl Filter {
    pub fn is_active(&self) -> bool {
        *self != Self::default()
    }

    /// A resource matches the search by its address, its forcing attributes or one of its findings.
    pub fn apply(&self, index: &Index) -> Matches {
        let search = self.search.to_lowercase();
        let words: Vec<&str> = search.split_whitespace().collect();
        let findings = &index.plan().findings;
        let wanted: Vec<bool> = findings.iter().map(|f| self.wants(f, &words)).collect();
        let matches = |id: ResourceId| {
            let resource = &index.resources[id];
            let forced_by = index.change(id).into_iter().flat_map(|change| &change.forced_by);
            let found = || has_words(&words, std::iter::once(&resource.key).chain(forced_by));
            let has_severity = |&n: &usize| Some(findings[n].severity) == self.severity;
            self.covers(index, id)
                && (self.severity.is_none() || resource.findings.iter().any(has_severity))
                && (resource.findings.iter().any(|&n| wanted[n]) || found())
        };
        let in_scope = |finding: &Finding| {
            (self.actions.is_empty() && self.module.is_none())
                || index.subjects(finding).into_iter().any(|id| self.covers(index, id))
        };
        Matches {
            resources: (0..index.resources.len()).map(matches).collect(),
            findings: (0..findings.len())
                .filter(|&n| wanted[n] && in_scope(&findings[n]))
                .collect(),
        }
    }

    fn wants(&self, finding: &Finding, words: &[&str]) -> bool {
        let texts = [&finding.rule, &finding.address, &finding.message];
        self.severity.is_none_or(|severity| severity == finding.severity)
            && has_words(words, texts.into_iter().chain(&finding.instances))
    }

    fn covers(&self, index: &Index, id: ResourceId) -> bool {
        let resource = &index.resources[id];
        let inside = |module: &String| {
            let rest = index.modules[resource.module].address.strip_prefix(module);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        };
        // The counts call a resource moved or imported whatever else happens to it.
        let does = |&action: &ChangeAction| {
            index.change(id).is_some_and(|change| match action {
                ChangeAction::Move => change.previous_address.is_some(),
                ChangeAction::Import => change.imported,
                _ => change.action == action,
            })
        };
        self.module.as_ref().is_none_or(inside)
            && (self.actions.is_empty() || self.actions.iter().any(does))
    }
}

fn has_words<'a>(words: &[&str], texts: impl Iterator<Item = &'a String>) -> bool {
    if words.is_empty() {
        return true;
    }
    let texts: Vec<String> = texts.map(|text| text.to_lowercase()).collect();
    words.iter().all(|word| texts.iter().any(|text| text.contains(word)))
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
    use planlens_core::report::PlanReport;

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
