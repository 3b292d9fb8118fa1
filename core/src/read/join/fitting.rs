//! Finds, for each step of a log, the plan's own object.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::plan::{
    Action, Address, ApplyLog, LoggedError, LoggedStep, Outcome, Plan, Resource, ResourceId,
};
use crate::read::transcript::{Misfit, has_id_of, misfit, takes};
use crate::terms::{CaveatCode, InputForm, Op};

const OPS: [Op; 3] = [Op::Delete, Op::Create, Op::Update];

pub struct Fitting<'a> {
    plan: &'a Plan,
    /// An address has several objects if some are deposed.
    objects: FxHashMap<&'a Address, Vec<ResourceId>>,
    /// An error may point at a block, without its module or key.
    blocks: FxHashSet<(&'a str, &'a str)>,
    operations: FxHashSet<(&'a Address, Op)>,
}

impl<'a> Fitting<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let mut objects: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (id, resource) in plan.resources.iter().enumerate() {
            objects.entry(&resource.address).or_default().push(id);
        }
        let blocks = plan.resources.iter().map(|it| block(&it.address)).collect();
        Self { plan, objects, blocks, operations: operations(plan) }
    }

    /// The run's log with the plan's own resources in its steps.
    pub fn of(&self, run: &Plan) -> Result<ApplyLog, Misfit> {
        let mut log = ApplyLog { has_plan: true, ..run.apply_log.clone().unwrap_or_default() };
        let mut taken = FxHashSet::default();
        for step in std::mem::take(&mut log.steps) {
            let logged = &run.resources[step.resource];
            match (self.object(&step, logged, &taken), step.outcome.clone()) {
                (Some(resource), _) => {
                    taken.insert((resource, step.op));
                    log.steps.push(LoggedStep { resource, ..step });
                }
                (None, Outcome::Failed(message)) if step.is_implied || !logged.is_managed() => {
                    let address = Some(logged.address.clone());
                    log.other_errors.push(LoggedError { address, message, trouble: None });
                }
                (None, _) if !logged.is_managed() => {}
                (None, _) => return Err(Misfit::Unplanned(step.op, logged.address.block())),
            }
        }
        let resources = &self.plan.resources;
        for address in std::mem::take(&mut log.reads) {
            let objects = self.objects.get(&address).into_iter().flatten();
            for &resource in objects.filter(|id| resources[**id].action == Action::Read) {
                let (op, outcome) = (Op::Read, Outcome::Done);
                log.steps.push(LoggedStep { resource, op, outcome, id: None, is_implied: false });
            }
        }
        // A stream does not say which of an address's objects an id is of.
        let trusts_ids = self.plan.input != InputForm::Stream;
        if let Some(misfit) = misfit(&log, resources, resources.len(), trusts_ids) {
            return Err(misfit);
        }
        match self.lists_other_changes(run) || self.blames_a_stranger(&log) {
            true => Err(Misfit::OtherChanges),
            false => Ok(log),
        }
    }

    fn object(
        &self,
        step: &LoggedStep,
        logged: &Resource,
        taken: &FxHashSet<(ResourceId, Op)>,
    ) -> Option<ResourceId> {
        let resources = &self.plan.resources;
        let objects = self.objects.get(&logged.address)?.iter().copied();
        objects.filter(|&id| takes(&resources[id], step.op)).min_by_key(|&id| {
            (
                taken.contains(&(id, step.op)),
                has_id_of(step, &resources[id]) != Some(true),
                resources[id].deposed != logged.deposed,
                resources[id].deposed.is_some(),
            )
        })
    }

    fn lists_other_changes(&self, run: &Plan) -> bool {
        let is_whole =
            |plan: &Plan| plan.caveats.iter().all(|it| it.code != CaveatCode::Incomplete);
        run.apply_log.as_ref().is_some_and(|log| log.has_plan) && {
            let listed = operations(run);
            is_whole(self.plan) && !listed.is_subset(&self.operations)
                || is_whole(run) && listed.len() < self.operations.len()
        }
    }

    fn blames_a_stranger(&self, log: &ApplyLog) -> bool {
        let mut named = log.other_errors.iter().filter_map(|error| error.address.as_ref());
        self.plan.lists_every_instance()
            && log.steps.is_empty()
            && named.any(|address| !self.blocks.contains(&block(address)))
    }
}

fn block(address: &Address) -> (&str, &str) {
    (&address.type_name, &address.name)
}

/// The steps that every form tells alike. A stream may call a create with a forget a replacement.
fn operations(plan: &Plan) -> FxHashSet<(&Address, Op)> {
    let mut operations = FxHashSet::default();
    for resource in plan.resources.iter().filter(|it| it.action != Action::Unrecognised) {
        let op = OPS.into_iter().rev().find(|op| takes(resource, *op));
        operations.extend(op.map(|op| (&resource.address, op)));
    }
    operations
}
