//! What source from a folder may add to a plan that holds none.
//!
//! The source may have been edited since the plan was made, and much of that cannot be seen. So it
//! can add to the findings, but never take from them. Only its lock file can, by ruling out
//! catalog entries for other provider versions, and a caveat then names those.

use crate::plan::{Address, Config, Plan};
use crate::report::{Caveat, CaveatCode, PlanReport};
use crate::source::{Declared, Sources, first_difference};

/// The configuration in a folder, held against a plan.
pub(crate) struct GivenSource {
    pub config: Config,
    /// Why it is not taken for the plan's own.
    pub doubt: Option<String>,
}

impl GivenSource {
    pub fn of(plan: &mut Plan, sources: &Sources) -> Self {
        let Declared { config, secrets, caveat, .. } = sources.declared();
        plan.secrets.extend(secrets);
        let doubt = caveat.as_ref().map(|caveat| caveat.message.clone()).or_else(|| {
            let place = first_difference(plan, config)?;
            Some(format!(
                "The source differs from the plan at {place}, so it may not be what was planned."
            ))
        });
        if doubt.is_none() {
            plan.provider_versions = sources.provider_versions();
        }
        Self { config: config.clone(), doubt }
    }

    /// The report that `check` gives for the plan, with what the source adds to it.
    pub fn report(self, plan: &mut Plan, check: impl Fn(&mut Plan) -> PlanReport) -> PlanReport {
        // Masking uses the secrets up, and the source has to be masked too.
        let secrets = plan.secrets.clone();
        let mut alone = check(plan);
        locate(&mut alone, &self.config);
        if let Some(doubt) = self.doubt {
            alone.caveats.push(Caveat::new(CaveatCode::Source, doubt));
            return alone;
        }
        let alone = alone.into_verdict();
        (plan.config, plan.secrets) = (Some(self.config), secrets);
        let mut report = check(plan);
        if let Some(kept) = report.keep_verdict_of(alone) {
            let message = format!(
                "The source speaks against {kept}, but it may have been edited since the plan was made, so that stands. The saved plan can tell."
            );
            report.caveats.push(Caveat::new(CaveatCode::Source, message));
        }
        report.headline = crate::assemble::headline(&report);
        report
    }
}

fn locate(report: &mut PlanReport, source: &Config) {
    let location = |address: &str| source.editable_place(&Address::parse(address)?, None).cloned();
    report.changes.iter_mut().for_each(|change| change.location = location(&change.address));
    report.findings.iter_mut().for_each(|finding| finding.location = location(&finding.address));
}
