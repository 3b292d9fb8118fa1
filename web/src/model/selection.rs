//! What is selected: by name, so that it survives a reload, and resolved against a plan.

use planlens_core::report::{Alike, ChangeAction, Finding, Severity};

use super::fold::{Folding, Unit};
use super::index::{Index, ResourceId};
use super::review::FEWEST_ALIKE;
use super::state::View;
use crate::Selected;

#[derive(Debug, Clone, PartialEq)]
pub enum Selection {
    Finding(String),
    Resource(String),
    Step(String),
    Group(String),
    /// An edge of that view, by the names of its ends.
    Edge(View, String, String),
    /// By its id.
    Origin(String),
    /// A root output, by its name.
    Output(String),
    /// What happened outside Terraform to the object at this address.
    Drift(String),
    /// Changes that are alike, by the key of the first.
    Alike(String),
    /// What the apply left behind.
    Recovery,
    /// How the plan differs from another.
    Comparison,
}

/// What an edge stands for. Each runs from the first thing to the second.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Link {
    /// A change, and one that it causes.
    Cause(ResourceId, ResourceId),
    /// A resource, and one that uses it.
    Use(ResourceId, ResourceId),
    /// A step, and one that waits for it.
    Wait(usize, usize),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Target {
    Finding(usize),
    Resource(ResourceId),
    Step(usize),
    Group(Unit),
    Link(Link),
    Origin(usize),
    Output(usize),
    Drift(usize),
    Alike(usize),
    Recovery,
    Comparison,
}

impl Selection {
    pub fn finding(index: &Index, finding: usize) -> Self {
        Self::Finding(index.finding_keys[finding].clone())
    }

    pub fn resource(index: &Index, id: ResourceId) -> Self {
        Self::Resource(index.resources[id].key.clone())
    }

    pub fn step(index: &Index, step: usize) -> Self {
        Self::Step(index.plan().steps[step].id.clone())
    }

    pub fn origin(index: &Index, origin: usize) -> Self {
        Self::Origin(index.plan().origins[origin].id.clone())
    }

    pub fn output(index: &Index, output: usize) -> Self {
        Self::Output(index.plan().changed_outputs[output].clone())
    }

    pub fn drift(index: &Index, drift: usize) -> Self {
        Self::Drift(index.plan().drift[drift].address.clone())
    }

    pub fn alike(index: &Index, group: usize) -> Self {
        let first = Target::Alike(group).resources(index).first().map(|&id| &index.resources[id]);
        Self::Alike(first.map(|it| it.key.clone()).unwrap_or_default())
    }

    pub fn unit(index: &Index, unit: &Unit) -> Self {
        match unit.fold {
            Some(_) => Self::Group(unit.key()),
            None => Self::resource(index, unit.members[0]),
        }
    }

    pub fn link(index: &Index, link: Link) -> Self {
        let resource = |id: ResourceId| index.resources[id].key.clone();
        let step = |step: usize| index.plan().steps[step].id.clone();
        match link {
            Link::Cause(a, b) => Self::Edge(View::Why, resource(a), resource(b)),
            Link::Use(a, b) => Self::Edge(View::Dependencies, resource(a), resource(b)),
            Link::Wait(a, b) => Self::Edge(View::Order, step(a), step(b)),
        }
    }

    /// Whether it has one main resource, which is worth taking out of its stack.
    pub fn is_one_resource(&self) -> bool {
        matches!(self, Self::Finding(_) | Self::Resource(_) | Self::Step(_) | Self::Drift(_))
    }

    /// `None` if the plan has no such thing. A group is looked for in `foldings`.
    pub fn resolve(&self, index: &Index, foldings: &[&Folding]) -> Option<Target> {
        let resource = |key: &String| index.resource_id(key);
        let step = |id: &String| index.step_id(id).filter(|&n| index.steps[n].resource.is_some());
        let plan = index.plan();
        Some(match self {
            Self::Finding(key) => {
                Target::Finding(index.finding_keys.iter().position(|k| k == key)?)
            }
            Self::Resource(key) => Target::Resource(resource(key)?),
            Self::Step(id) => Target::Step(step(id)?),
            Self::Group(key) => {
                let mut units = foldings.iter().flat_map(|folding| &folding.units);
                Target::Group(units.find(|unit| unit.fold.is_some() && unit.key() == *key)?.clone())
            }
            Self::Edge(View::Why, a, b) => Target::Link(Link::Cause(resource(a)?, resource(b)?)),
            Self::Edge(View::Order, a, b) => Target::Link(Link::Wait(step(a)?, step(b)?)),
            Self::Edge(_, a, b) => Target::Link(Link::Use(resource(a)?, resource(b)?)),
            Self::Origin(id) => Target::Origin(plan.origins.iter().position(|it| it.id == *id)?),
            Self::Output(name) => {
                Target::Output(plan.changed_outputs.iter().position(|it| it == name)?)
            }
            Self::Drift(address) => {
                Target::Drift(plan.drift.iter().position(|it| it.address == *address)?)
            }
            Self::Recovery => plan.recovery.as_ref().map(|_| Target::Recovery)?,
            Self::Comparison => index.comparison.as_ref().map(|_| Target::Comparison)?,
            Self::Alike(key) => {
                let first = resource(key)?;
                Target::Alike(plan.alike.iter().position(|it| it.changes.first() == Some(&first))?)
            }
        })
    }
}

impl Target {
    /// What to show until the user picks something. It is the first that there is of: a comparison,
    /// what an apply left behind, a finding above a note, an origin, the root cause with the most effects, the
    /// most destructive change, an output, and drift.
    pub fn opening(index: &Index) -> Option<Self> {
        let matters = |finding: &Finding| {
            finding.blocks || (finding.waived.is_none() && finding.severity > Severity::Note)
        };
        let plan = index.plan();
        let rank = |&id: &ResourceId| {
            let resource = &index.resources[id];
            (!index.is_root_cause(id), usize::MAX - resource.effects.len(), resource.action)
        };
        let row_of = |id: ResourceId| {
            let holds = |it: &Alike| it.changes.len() >= FEWEST_ALIKE && it.changes.contains(&id);
            let is_update = plan.changes[id].action == ChangeAction::Update;
            let group = plan.alike.iter().position(holds).filter(|_| is_update);
            group.map_or(Self::Resource(id), Self::Alike)
        };
        (index.comparison.as_ref().map(|_| Self::Comparison))
            .or_else(|| plan.recovery.as_ref().map(|_| Self::Recovery))
            .or_else(|| plan.findings.iter().position(matters).map(Self::Finding))
            .or_else(|| plan.origins.iter().position(|it| !it.only_restates()).map(Self::Origin))
            .or_else(|| (0..plan.changes.len()).min_by_key(rank).map(row_of))
            .or_else(|| plan.changed_outputs.first().map(|_| Self::Output(0)))
            .or_else(|| plan.drift.iter().position(|it| !it.incidental).map(Self::Drift))
    }

    /// The resources that it is about, the main one first.
    pub fn resources(&self, index: &Index) -> Vec<ResourceId> {
        let of_steps =
            |steps: &[usize]| steps.iter().filter_map(|&n| index.steps[n].resource).collect();
        let plan = index.plan();
        match *self {
            Self::Finding(finding) => index.subjects(&plan.findings[finding]),
            Self::Resource(id) => vec![id],
            Self::Step(step) => of_steps(&[step]),
            Self::Group(ref unit) => unit.members.clone(),
            Self::Link(Link::Cause(a, b) | Link::Use(a, b)) => vec![b, a],
            Self::Link(Link::Wait(a, b)) => of_steps(&[b, a]),
            Self::Origin(origin) => {
                plan.origins[origin].changes.iter().filter_map(|it| index.resource_id(it)).collect()
            }
            Self::Output(_) | Self::Comparison => Vec::new(),
            Self::Recovery => {
                let broken = plan.recovery.iter().flat_map(|it| &it.broken);
                broken.flat_map(|it| &it.addresses).filter_map(|it| index.resource_id(it)).collect()
            }
            Self::Drift(drift) => Vec::from_iter(index.resource_id(&plan.drift[drift].address)),
            Self::Alike(group) => {
                let members = plan.alike[group].changes.iter().copied();
                members.filter(|&id| id < plan.changes.len()).collect()
            }
        }
    }

    /// The step whose failure the Order view should play out.
    pub fn failure(&self, index: &Index) -> Option<usize> {
        match *self {
            Self::Step(step) => Some(step),
            Self::Finding(finding) => {
                let when = index.plan().findings[finding].when.as_ref()?;
                index.step_id(&when.step).filter(|_| when.fails)
            }
            _ => None,
        }
    }

    /// What the host is told.
    pub fn for_host(&self, index: &Index) -> Selected {
        let plan = index.plan();
        let main = self.resources(index).first().map(|&id| match index.change(id) {
            Some(change) => change.address.clone(),
            None => index.resources[id].key.clone(),
        });
        let address = main.unwrap_or_default();
        let selected = Selected { source: plan.source.clone(), address, ..Selected::default() };
        match *self {
            Self::Finding(n) => Selected { rule: Some(plan.findings[n].rule.clone()), ..selected },
            Self::Step(n) => Selected { step: Some(plan.steps[n].id.clone()), ..selected },
            Self::Group(ref unit) => Selected { address: unit.address(), ..selected },
            Self::Origin(n) => Selected { origin: Some(plan.origins[n].id.clone()), ..selected },
            Self::Output(n) => {
                let name = &plan.changed_outputs[n];
                let address = format!("output.{name}");
                Selected { address, output: Some(name.clone()), ..selected }
            }
            Self::Drift(n) => {
                Selected { address: plan.drift[n].address.clone(), drift: true, ..selected }
            }
            Self::Alike(n) => Selected { alike: Some(plan.alike[n].changes.len()), ..selected },
            Self::Resource(_) | Self::Link(_) | Self::Recovery | Self::Comparison => selected,
        }
    }
}
