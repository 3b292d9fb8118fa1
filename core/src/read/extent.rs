//! How far planning went, and the caveats for what it left out. Every form gives the same.

use crate::plan::{CheckKind, Plan};
use crate::sorting::Sorting;
use crate::terms::{Caveat, CaveatCode};
use crate::wording::list_if_any;

#[derive(Default)]
pub struct Extent {
    pub errored: bool,
    pub targeted: bool,
    /// Whether it leaves resources out, in a form that does not record whether planning failed.
    pub targeted_or_errored: bool,
    /// How many changes are left to a later plan.
    pub deferred: usize,
    /// How many actions a summary counts, whether or not they are shown.
    pub counted_actions: usize,
}

impl Extent {
    pub fn caveats(&self, plan: &Plan) -> Vec<Caveat> {
        let left_out = self.left_out(plan).map(|(code, message)| Caveat::new(code, message));
        left_out.into_iter().chain(self.actions(plan)).collect()
    }

    fn left_out(&self, plan: &Plan) -> Option<(CaveatCode, String)> {
        let failed: Vec<_> = plan.checks.iter().filter(|check| check.stops_planning()).collect();
        // Terraform 1.4 and 1.5 save a plan that failed, and their JSON shows it only in the checks.
        if self.errored || !failed.is_empty() {
            // The report names the resources, once their keys are masked.
            let others = failed.iter().filter(|check| check.kind != CheckKind::Resource);
            let cause = match list_if_any(others.map(|check| check.block.as_str())) {
                Some(blocks) => format!("a failed condition of {blocks}"),
                None if failed.is_empty() => {
                    "an error, such as `prevent_destroy` or a failed condition".into()
                }
                None => "a failed condition".into(),
            };
            let message = format!(
                "Planning stopped with {cause}. The plan cannot be applied, and changes may be missing from it."
            );
            return Some((CaveatCode::Errored, message));
        }
        let message = match self.deferred {
            0 if self.targeted => "The plan covers only part of the configuration, as with `-target`. The rest may change later.".into(),
            0 if self.targeted_or_errored => "The plan covers only part of the configuration. It was made with `-target`, or planning failed, which this version's JSON does not record. The saved plan does.".into(),
            0 => return None,
            count => format!("Changes deferred to a later plan are not checked: {count} here."),
        };
        Some((CaveatCode::Partial, message))
    }

    fn actions(&self, plan: &Plan) -> Option<Caveat> {
        let mut blocks: Vec<&str> = plan.invocations.iter().map(|it| it.block.as_str()).collect();
        blocks.order();
        blocks.dedup();
        let unnamed = || (self.counted_actions > 0).then(|| "provider actions".to_owned());
        let which = list_if_any(blocks).or_else(unnamed)?;
        let message = format!("The plan invokes {which}. What an action does is not in the plan.");
        Some(Caveat::new(CaveatCode::Actions, message))
    }
}
