//! When one object is away: between its delete and what takes its place, or during a restart.

use std::collections::BTreeMap;

use crate::catalog::sections::Outcome;
use crate::condition::Truth;
use crate::finding::{Altered, Downtime, Hazard};
use crate::graph::StepId;
use crate::plan::{Action, Reason, ResourceId};
use crate::query::Context;
use crate::remedy::{Remedy, Uptime};
use crate::sorting::Sorting;
use crate::terms::{Certainty, Op, Severity};

pub type Spells = BTreeMap<ResourceId, Spell>;

pub struct Spell {
    pub kind: Kind,
    pub time: Downtime,
    /// The group that it is in, if that loses all its members.
    pub group: Option<Deserted>,
    /// All but the words, which depend on what else is down.
    pub hazard: Hazard,
}

pub enum Kind {
    Replaced,
    /// It is deleted, and this new object takes its place.
    Succeeded(ResourceId),
    /// By a change to these attributes.
    Restarted(String),
    /// It does not serve itself, or is not meant to come back, but a group has nothing without it.
    Withdrawn,
    /// What changes is its address, of this kind.
    Readdressed(String),
}

#[derive(Clone)]
pub struct Deserted {
    /// The group, or the block.
    pub name: String,
    /// What it has: members or instances.
    pub noun: &'static str,
    pub size: usize,
    /// The first of them that is away.
    pub first: ResourceId,
}

impl Spell {
    /// One that starts with the object's delete.
    pub fn from_delete(
        cx: &Context<'_>,
        id: ResourceId,
        kind: Kind,
        until: Option<StepId>,
    ) -> Option<Self> {
        let from = cx.order.step(id, Op::Delete)?;
        let hazard =
            Hazard { op: Some(Op::Delete), why: cx.why(id), ..Hazard::new(id, Severity::Warning) };
        let resource = cx.resource(id);
        let hazard = match (resource.action, resource.create_before_destroy) {
            (Action::Replace, None) => hazard.hidden(cx, "whether it has create_before_destroy"),
            // Only a saved plan shows the flag of an object whose block is gone.
            (_, None) => hazard.likely(),
            _ => hazard,
        };
        Some(Self::new(kind, from, until, hazard))
    }

    pub fn new(kind: Kind, from: StepId, until: Option<StepId>, hazard: Hazard) -> Self {
        Self { kind, time: Downtime { from, until, dependents: Vec::new() }, group: None, hazard }
    }
}

pub fn all(cx: &Context<'_>) -> Spells {
    let mut spells = Spells::new();
    for ids in cx.managed_by_type().filter(|ids| cx.types.of(ids[0]).serves) {
        let going = ids.iter().copied().filter(|&id| {
            cx.is_deleted(id) && cx.resource(id).deposed.is_none() && !is_idle(cx, id)
        });
        spells.extend(going.filter_map(|id| Some((id, gap(cx, id)?))));
    }
    let mut restarts = cx.updates(Outcome::Interrupts);
    restarts.order_by_key(|it| std::cmp::Reverse(it.hazard.gravity()));
    for altered in restarts.into_iter().filter(|it| !is_idle(cx, it.id)) {
        if !spells.contains_key(&altered.id) {
            spells.extend(restart(cx, altered));
        }
    }
    spells
}

/// Whether the state shows that it serves nothing now.
pub fn is_idle(cx: &Context<'_>, id: ResourceId) -> bool {
    let mut conditions = cx.facts(id).iter().filter_map(|facts| facts.idle_when.as_ref());
    conditions.any(|when| when.evaluate(&cx.subject(id)) == Truth::True)
}

fn gap(cx: &Context<'_>, id: ResourceId) -> Option<Spell> {
    if cx.resource(id).action == Action::Delete {
        let (successor, ready) = successor(cx, id)?;
        let spell = Spell::from_delete(cx, id, Kind::Succeeded(successor), Some(ready))?;
        return (!cx.order.precedes(ready, spell.time.from)).then_some(spell);
    }
    let until = cx.order.step(id, Op::Create).filter(|_| !cx.creates_first(id))?;
    let spell = Spell::from_delete(cx, id, Kind::Replaced, Some(until))?;
    // What is tainted has usually never come up.
    let is_tainted = cx.resource(id).reason == Some(Reason::Tainted);
    let ceiling = if is_tainted { Severity::Note } else { Severity::Warning };
    Some(Spell { hazard: spell.hazard.at_most(ceiling), ..spell })
}

/// The new object that takes over from a deleted one, and the step at which it has. It is the same
/// object under another address, or one that a user of the old one is switched to.
fn successor(cx: &Context<'_>, id: ResourceId) -> Option<(ResourceId, StepId)> {
    let mut users = cx.links.dependents(id).filter(|link| link.holds_id);
    let switched = users.find_map(|old| {
        let step = cx.order.step(old.dependent, Op::Update)?;
        let mut links = cx.effort.meter(id, cx.links.dependencies(old.dependent));
        let new = links.find(|new| {
            new.attribute() == old.attribute()
                && cx.resource(new.dependency).action == Action::Create
                && cx.type_of(new.dependency) == cx.type_of(id)
        });
        Some((new?.dependency, step))
    });
    switched.or_else(|| {
        let twin = cx.renames().get(&id)?.to;
        Some((twin, cx.order.step(twin, Op::Create)?))
    })
}

fn restart(cx: &Context<'_>, altered: Altered<'_>) -> Option<(ResourceId, Spell)> {
    let Altered { id, entry, changed, hazard, .. } = altered;
    let step = cx.order.write_step(id)?;
    let (advice, settings) = (entry.advice.clone(), entry.set.clone());
    let is_guess = hazard.certainty == Certainty::Possible;
    let hazard = Hazard {
        remedy: Some(Remedy::Uptime(Uptime::Schedule { id, advice, settings })),
        ..hazard.at_most(Severity::Warning).explaining_if(is_guess)
    };
    Some((id, Spell::new(Kind::Restarted(changed), step, Some(step), hazard)))
}
