//! Whether `resource_changes` has all that the rest of the document says happens. A filter such as
//! `jq` can drop entries, and some versions do not record `-target`.

use rustc_hash::FxHashMap;
use serde_json::value::RawValue;

use super::part::Source;
use super::state::Values;
use crate::Error;
use crate::plan::{Action, Mode, Plan, Resource, Value};
use crate::read::extent::Extent;
use crate::read::planned::position;
use crate::terms::{Caveat, CaveatCode};

/// What the planned values and the state have, and the list of changes has not.
pub struct Unlisted {
    /// Objects that the planned values add or alter.
    changed: usize,
    /// Objects in the state that the planned values lack: deleted, or else not planned at all.
    absent: usize,
    /// Whether the planned values are there, and so tell what is absent.
    is_sure: bool,
}

/// The first `listed` of the plan's resources have a change entry and are sorted. The rest come
/// from the state.
pub fn unlisted(
    plan: &Plan,
    listed: usize,
    planned: Option<Values<'_>>,
    source: Source<'_>,
) -> Result<Unlisted, Error> {
    let (listed, stored) = plan.resources.split_at(listed);
    let remains = |it: &&Resource| {
        it.is_managed()
            && it.deposed.is_none()
            && !matches!(it.action, Action::Delete | Action::Forget)
    };
    let remaining = listed.iter().filter(remains).count();
    let root = planned.and_then(|planned| planned.root_module);
    let count = root.as_ref().map(|root| root.managed_count());
    let mut unlisted = Unlisted {
        changed: 0,
        absent: stored.iter().filter(|it| it.is_managed()).count(),
        is_sure: count.is_some_and(|count| count >= remaining),
    };
    let Some(root) = root.filter(|_| count > Some(remaining)) else { return Ok(unlisted) };
    let current = stored.iter().filter(|it| it.deposed.is_none());
    let stored: FxHashMap<_, _> = current.map(|it| (&it.address, &it.before)).collect();
    for (address, instance) in root.into_instances().filter(|(it, _)| it.mode == Mode::Managed) {
        if position(listed, &address, None, 0).is_some() || instance.deposed_key.is_some() {
            continue;
        }
        let values: Value = source.parse(instance.values.map_or("null", RawValue::get))?;
        let now = stored.get(&address);
        unlisted.absent = unlisted.absent.saturating_sub(usize::from(now.is_some()));
        unlisted.changed += usize::from(now.is_none_or(|now| now.same_as(&values) == Some(false)));
    }
    Ok(unlisted)
}

/// What the document says of itself. Old versions and OpenTofu say less.
pub struct Stated {
    pub errored: Option<bool>,
    pub complete: Option<bool>,
    pub applyable: Option<bool>,
    pub deferred: usize,
    /// Whether it has the key `resource_changes`, which the tools leave out of a refresh-only plan.
    pub has_list: bool,
    pub has_drift: bool,
}

impl Stated {
    pub fn caveats(&self, unlisted: &Unlisted, plan: &Plan) -> Vec<Caveat> {
        let leaves_out = self.has_list && unlisted.absent > 0;
        // These save a plan that failed, but have no `errored`.
        let hides_errors = self.errored.is_none() && matches!(plan.tool.version, Some((1, 4 | 5)));
        let loses_deletes = leaves_out && self.complete == Some(true) && unlisted.is_sure;
        let extent = Extent {
            errored: self.errored == Some(true),
            targeted: self.complete == Some(false) || leaves_out && !hides_errors && !loses_deletes,
            targeted_or_errored: leaves_out && hides_errors,
            deferred: self.deferred,
            ..Extent::default()
        };
        let shows_work = self.has_drift
            || !plan.invocations.is_empty()
            || plan.changed_outputs().next().is_some()
            || plan.resources.iter().any(Resource::is_change);
        let loses_all = self.applyable == Some(true) && self.deferred == 0 && !shows_work;
        let mut caveats = extent.caveats(plan);
        if unlisted.changed > 0 || loses_deletes || loses_all {
            let message = "The rest of this JSON shows changes that its `resource_changes` lacks, as if a filter had \
                           dropped them. Give the output of `terraform show -json tfplan` as it is.";
            caveats.push(Caveat::new(CaveatCode::Incomplete, message));
        }
        caveats
    }
}
