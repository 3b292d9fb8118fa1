//! One plan's report, with its addresses and step ids resolved to positions.
//!
//! A saved report may have been edited, so a name or position that leads nowhere is skipped.

use std::cell::OnceCell;

use planlens_core::Report;
use planlens_core::compare::{Depth, Status};
use planlens_core::report::{Certainty, Change, ChangeAction, Finding, PlanReport, Severity};
use rustc_hash::FxHashMap;

use super::comparison::{self, Comparison};
use super::modules::{Module, ModuleId, ModuleTree, ROOT};
use super::search::Text;
use crate::Shared;

/// A position in [`Index::resources`]. A changed resource has the same one in `changes`.
pub type ResourceId = usize;

/// A change, or an unchanged resource that the report mentions.
#[derive(Debug, Default)]
pub struct Resource {
    /// Its address, plus ` deposed KEY` for a deposed object.
    pub key: String,
    pub module: ModuleId,
    /// Its key without the module: `aws_instance.web[0]`.
    pub local: String,
    /// `aws_instance.web`.
    pub block: String,
    /// `aws_instance`, or `data.aws_ami`.
    pub kind: String,
    /// `None` if it is unchanged.
    pub action: Option<ChangeAction>,
    /// The changes that directly cause this one.
    pub causes: Vec<ResourceId>,
    /// The changes that this one directly causes.
    pub effects: Vec<ResourceId>,
    /// The findings about it.
    pub findings: Vec<usize>,
    /// The worst of those that are not waived.
    pub severity: Option<Severity>,
    pub steps: Vec<usize>,
    /// Set if the plan is compared with another, and does something else to it.
    pub compared: Option<Status>,
}

#[derive(Debug, Default)]
pub struct StepLinks {
    /// `None` for a join.
    pub resource: Option<ResourceId>,
    pub after: Vec<usize>,
    /// How sure the report is that the step fails, if a finding says so.
    pub fails: Option<Certainty>,
    /// The worst finding that happens at this step.
    pub severity: Option<Severity>,
}

pub struct Index {
    report: Shared<Report>,
    position: usize,
    pub resources: Vec<Resource>,
    pub modules: Vec<Module>,
    /// For each of the report's dependencies, the user and the resource that it uses.
    pub dependencies: Vec<(ResourceId, ResourceId)>,
    pub steps: Vec<StepLinks>,
    /// The steps other than joins, wave by wave.
    pub operations: Vec<usize>,
    /// A name for each finding that is the same in the next run.
    pub finding_keys: Vec<String>,
    pub comparison: Option<Comparison>,
    resource_ids: FxHashMap<String, ResourceId>,
    step_ids: FxHashMap<String, usize>,
    /// What a search looks through, for each resource. The first search makes it.
    texts: OnceCell<Vec<Text>>,
    verdict: OnceCell<String>,
}

impl Index {
    /// Indexes the plan at `position`, and compares it with the one at `against`. Both must exist.
    pub fn new(report: Shared<Report>, position: usize, against: Option<(usize, Depth)>) -> Self {
        let plan = &report.plans[position];
        let comparison = against.map(|(at, depth)| Comparison::new(&report.plans[at], plan, depth));
        let mut index = Self {
            report: report.clone(),
            position,
            resources: Vec::new(),
            modules: Vec::new(),
            dependencies: Vec::new(),
            steps: Vec::new(),
            operations: Vec::new(),
            finding_keys: Vec::new(),
            comparison: None,
            resource_ids: FxHashMap::default(),
            step_ids: FxHashMap::default(),
            texts: OnceCell::new(),
            verdict: OnceCell::new(),
        };
        index.add_resources(plan, comparison.as_ref());
        index.comparison = comparison;
        index.link_causes(plan);
        index.link_steps(plan);
        index.link_findings(plan);
        index
    }

    pub fn plan(&self) -> &PlanReport {
        &self.report.plans[self.position]
    }

    /// The report that the plan is a part of.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// That whole report's verdict, such as `Passes with 2 warnings`.
    pub fn verdict(&self) -> &str {
        self.verdict.get_or_init(|| planlens_core::render::verdict_line(&self.report))
    }

    pub fn text(&self, id: ResourceId) -> &Text {
        let all = || (0..self.resources.len()).map(|id| Text::of_resource(self, id)).collect();
        &self.texts.get_or_init(all)[id]
    }

    /// The findings about a resource, an output or a check.
    pub fn findings_about(&self, address: &str) -> &[usize] {
        self.resource_id(address).map_or(&[], |id| &self.resources[id].findings)
    }

    /// How the change to a resource, or to `output.NAME`, differs from the other plan's.
    pub fn compared(&self, key: &str) -> Option<Status> {
        Some(self.comparison.as_ref()?.change(key)?.status)
    }

    pub fn compared_finding(&self, finding: &Finding) -> Option<Status> {
        Some(self.comparison.as_ref()?.finding(finding)?.status)
    }

    pub fn change(&self, id: ResourceId) -> Option<&Change> {
        self.plan().changes.get(id)
    }

    pub fn resource_id(&self, key: &str) -> Option<ResourceId> {
        self.resource_ids.get(key).copied()
    }

    pub fn step_id(&self, id: &str) -> Option<usize> {
        self.step_ids.get(id).copied()
    }

    pub fn waves(&self) -> u32 {
        self.operations.last().map_or(0, |&step| self.plan().steps[step].wave)
    }

    /// The resources that have the finding: its own, then its other instances.
    pub fn subjects(&self, finding: &Finding) -> Vec<ResourceId> {
        let addresses = std::iter::once(&finding.address).chain(&finding.instances);
        addresses.filter_map(|address| self.resource_id(address)).collect()
    }

    /// Whether a replacement or a cascade starts here.
    pub fn is_root_cause(&self, id: ResourceId) -> bool {
        self.change(id).is_some_and(|change| {
            change.root_causes.contains(&change.address)
                && (change.action == ChangeAction::Replace
                    || !self.resources[id].effects.is_empty())
        })
    }

    /// Marks `starts` and all that `next` leads to from them.
    pub fn reach(&self, starts: &[ResourceId], next: fn(&Resource) -> &[ResourceId]) -> Vec<bool> {
        let mut reached = vec![false; self.resources.len()];
        let mut pending = starts.to_vec();
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut reached[id], true) {
                pending.extend(next(&self.resources[id]));
            }
        }
        reached
    }

    /// Marks the resources in `set` and those that use one or are used by one.
    pub fn with_neighbours(&self, set: &[bool]) -> Vec<bool> {
        let mut wider = set.to_vec();
        for &(user, used) in self.dependencies.iter().filter(|&&(a, b)| set[a] || set[b]) {
            (wider[user], wider[used]) = (true, true);
        }
        wider
    }

    fn add_resources(&mut self, plan: &PlanReport, comparison: Option<&Comparison>) {
        let mut tree = ModuleTree::new();
        self.resources.reserve(plan.changes.len());
        self.resource_ids.reserve(plan.changes.len());
        for change in &plan.changes {
            let id = self.add(&mut tree, &change.address, change.deposed.as_deref());
            self.resources[id].action = Some(change.action);
        }
        // An address means the current object, unless only a deposed one changes.
        for (id, change) in plan.changes.iter().enumerate().filter(|(_, c)| c.deposed.is_some()) {
            self.resource_ids.entry(change.address.clone()).or_insert(id);
        }
        for dependency in &plan.dependencies {
            let user = self.find_or_add(&mut tree, &dependency.from);
            let used = self.find_or_add(&mut tree, &dependency.to);
            self.dependencies.push((user, used));
        }
        let involved = plan.findings.iter().flat_map(|f| f.related.iter().chain([&f.address]));
        for address in involved.filter(|address| !address.is_empty()) {
            self.find_or_add(&mut tree, address);
        }
        let differences = comparison.iter().flat_map(|it| &it.result.changes);
        let is_output = |address: &str| address.starts_with("output.");
        for change in differences.filter(|it| !is_output(&it.address)) {
            let id = (self.resource_id(&comparison::key(change)))
                .unwrap_or_else(|| self.add(&mut tree, &change.address, change.deposed.as_deref()));
            self.resources[id].compared = Some(change.status);
        }
        self.modules = tree.finish();
    }

    fn find_or_add(&mut self, tree: &mut ModuleTree, address: &str) -> ResourceId {
        self.resource_id(address).unwrap_or_else(|| self.add(tree, address, None))
    }

    fn add(&mut self, tree: &mut ModuleTree, address: &str, deposed: Option<&str>) -> ResourceId {
        let suffix = deposed.map(|key| format!(" deposed {key}")).unwrap_or_default();
        let (module, local) = tree.locate(address).unwrap_or((ROOT, address));
        let block = local.split_once('[').map_or(local, |(block, _)| block).to_owned();
        let kind = block.rsplit_once('.').map_or("", |(kind, _)| kind).to_owned();
        let (key, local) = ([address, &suffix].concat(), [local, &suffix].concat());
        tree.add(module, &block);
        let id = self.resources.len();
        self.resource_ids.insert(key.clone(), id);
        self.resources.push(Resource { key, module, local, block, kind, ..Resource::default() });
        id
    }

    fn link_causes(&mut self, plan: &PlanReport) {
        for (id, change) in plan.changes.iter().enumerate() {
            for address in change.causes.iter().filter_map(|cause| cause.from.as_ref()) {
                let Some(from) = self.resource_id(address).filter(|&from| from != id) else {
                    continue;
                };
                if self.resources[from].effects.last() != Some(&id) {
                    self.resources[from].effects.push(id);
                    self.resources[id].causes.push(from);
                }
            }
        }
    }

    fn link_steps(&mut self, plan: &PlanReport) {
        self.step_ids = plan.steps.iter().enumerate().map(|(n, s)| (s.id.clone(), n)).collect();
        for (position, step) in plan.steps.iter().enumerate() {
            let resource = step.change.filter(|&change| change < plan.changes.len());
            let after = step.after.iter().filter_map(|id| self.step_id(id)).collect();
            self.steps.push(StepLinks { resource, after, ..StepLinks::default() });
            if let Some(id) = resource {
                self.resources[id].steps.push(position);
                self.operations.push(position);
            }
        }
        self.operations.sort_by_key(|&step| plan.steps[step].wave);
    }

    fn link_findings(&mut self, plan: &PlanReport) {
        let mut namesakes: FxHashMap<(&str, &str), usize> = FxHashMap::default();
        for (position, finding) in plan.findings.iter().enumerate() {
            let (rule, address) = (finding.rule.as_str(), finding.address.as_str());
            let nth = namesakes.entry((rule, address)).and_modify(|nth| *nth += 1).or_insert(1);
            let suffix = if *nth == 1 { String::new() } else { format!(":{nth}") };
            self.finding_keys.push(format!("{rule}:{address}{suffix}"));

            let severity = finding.waived.is_none().then_some(finding.severity);
            for id in self.subjects(finding) {
                let resource = &mut self.resources[id];
                resource.findings.push(position);
                resource.severity = resource.severity.max(severity);
            }
            // A note is too unlikely to paint its step as failing.
            let is_failure = finding.severity > Severity::Note
                && finding.when.as_ref().is_some_and(|when| when.fails);
            let fails = is_failure.then_some(finding.certainty);
            for step in self.steps_of(finding) {
                let links = &mut self.steps[step];
                links.fails = links.fails.max(fails);
                links.severity = links.severity.max(severity);
            }
        }
    }

    /// The step at which the finding happens, then the same step of each other instance.
    pub fn steps_of(&self, finding: &Finding) -> Vec<usize> {
        let Some(first) = finding.when.as_ref().and_then(|when| self.step_id(&when.step)) else {
            return Vec::new();
        };
        let steps = &self.plan().steps;
        let is_own = self.steps[first].resource == self.resource_id(&finding.address);
        let others =
            finding.instances.iter().filter(|_| is_own).filter_map(|address| {
                self.step_id(&format!("{} {address}", steps[first].op.as_str()))
            });
        std::iter::once(first).chain(others).collect()
    }
}
