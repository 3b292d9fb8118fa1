//! Sets a prediction against what the log of the apply shows.

use super::Hazard;
use crate::query::{Context, Evidence};
use crate::report::{Certainty, Severity};
use crate::wording::error_text;

impl Context<'_> {
    /// Sets a prediction against the log: what it shows becomes certain, and a failure that did
    /// not come is dropped.
    pub(super) fn set_against_log(&self, hazard: Hazard) -> Option<Hazard> {
        if hazard.fails && hazard.op.is_some_and(|op| self.log.is_done(hazard.resource, op)) {
            return None;
        }
        let (shown, hazard) = match hazard.evidence.clone() {
            Some(Evidence::Failed(error)) => (
                "The log shows the step failing".to_owned(),
                Hazard {
                    severity: Severity::Error,
                    certainty: Certainty::Certain,
                    expect: Some(error_text(&error)),
                    check: None,
                    ..hazard.failing()
                },
            ),
            Some(Evidence::Hanging(seconds)) if hazard.fails => (
                format!("The log ends with the step still running after {seconds} seconds"),
                Hazard { certainty: hazard.certainty.max(Certainty::Likely), ..hazard },
            ),
            _ => return Some(hazard),
        };
        let gone = match self.log.destroyed.as_slice() {
            [] => "nothing has been destroyed".to_owned(),
            ids => format!("the apply has already destroyed {}", self.addresses(ids)),
        };
        Some(Hazard { why: format!("{}. {shown}, and {gone}", hazard.why), ..hazard })
    }
}
