//! An apply's log can clear a finding, and anyone can write one. So it counts as `--allow` does.

use super::Way;
use crate::policy::Policy;
use crate::report::{PlanReport, Verdict};

impl Policy {
    /// Whether any layer binds the flags.
    pub(crate) fn is_binding(&self) -> bool {
        !self.layers.binding().is_empty()
    }

    /// Keeps a log from passing a plan that, `alone`, is blocked by something closed.
    pub(crate) fn uphold_against_log(&self, mut alone: PlanReport, report: &mut PlanReport) {
        let closing = |id: &str| self.layers.closing(Way::Allow, id).map(|it| it.name.clone());
        alone.findings.retain(|it| it.blocks && closing(&it.rule).is_some());
        alone.caveats.retain(|it| it.closed_by.is_some());
        let rules = alone.findings.iter().map(|it| it.rule.as_str());
        let first = rules.chain(alone.caveats.iter().map(|it| it.code.as_str())).next();
        let Some(id) = first.filter(|_| report.verdict == Verdict::Pass) else { return };
        report.notices.extend(closing(id).map(|layer| {
            format!(
                "the log speaks against `{id}`, which stands: {layer} does not list it in \
                 `open.allow`"
            )
        }));
        report.keep_verdict_of(alone);
        report.headline = crate::assemble::headline(report);
    }
}
