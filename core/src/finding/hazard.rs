//! What a rule says about one subject, before those with one cause are merged.

use std::cmp::Reverse;

use super::{About, Downtime};
use crate::condition::Truth;
use crate::plan::ResourceId;
use crate::query::{Context, Evidence};
use crate::remedy::Remedy;
use crate::sorting::Sorting;
use crate::terms::{Certainty, Op, Severity};

/// What a rule says about one subject.
#[derive(Debug, Clone, Default)]
pub struct Hazard {
    pub about: About,
    pub related: Vec<ResourceId>,
    pub severity: Severity,
    /// The severity that it may have in a form that shows every value, if that is higher.
    pub if_shown: Option<Severity>,
    pub certainty: Certainty,
    /// What is wrong, in one line.
    pub message: String,
    /// Why the plan does this.
    pub why: String,
    /// The step at which it happens.
    pub op: Option<Op>,
    /// Whose step that is, if not the subject's own.
    pub step_of: Option<ResourceId>,
    /// Whether that step fails or hangs, as opposed to doing harm.
    pub fails: bool,
    /// The steps between which something is down.
    pub downtime: Option<Downtime>,
    /// The error or symptom to expect.
    pub expect: Option<String>,
    /// What the input hides, and so what to check by hand.
    pub check: Option<String>,
    pub remedy: Option<Remedy>,
    /// A link to the source of the catalog entry behind it.
    pub reference: Option<String>,
    /// The dotted path of the argument at fault.
    pub attribute: Option<String>,
    pub group: Group,
    /// The objects whose fate it accounts for, so that it can supersede other hazards of theirs.
    pub explains: Vec<ResourceId>,
    /// The object from whose fate it follows, if that is not the one whose step it is.
    pub follows: Option<ResourceId>,
    /// What the apply's log shows of it.
    pub evidence: Option<Evidence>,
}

/// Which hazards of one rule become one finding.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub enum Group {
    /// Those of one block that have the same root causes, attribute and severity.
    #[default]
    Block,
    /// Those that give this same cause.
    Cause(String),
}

impl Hazard {
    /// A certain hazard that rests on no catalog entry.
    pub fn new(about: impl Into<About>, severity: Severity) -> Self {
        Self { about: about.into(), severity, certainty: Certainty::Certain, ..Self::default() }
    }

    /// The worst hazard about each subject; the first, of equally bad ones.
    pub fn worst_of_each(hazards: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut hazards = Vec::from_iter(hazards);
        hazards.order_by_key(|it| (it.about, Reverse((it.is_logged(), it.gravity()))));
        hazards.dedup_by_key(|it| it.about);
        hazards
    }

    /// Orders hazards from the mildest to the worst, going first by how bad they may be.
    pub fn gravity(&self) -> (Severity, Severity, Certainty) {
        (self.at_worst(), self.severity, self.certainty)
    }

    /// Its severity, but for what the form hides.
    pub fn at_worst(&self) -> Severity {
        self.if_shown.unwrap_or(self.severity)
    }

    /// The resource at whose step it happens.
    pub fn actor(&self) -> Option<ResourceId> {
        self.step_of.or(self.about.resource())
    }

    /// The object from whose fate it follows.
    pub fn origin(&self) -> Option<ResourceId> {
        self.follows.or(self.actor())
    }

    /// Whether the log shows its error.
    pub fn is_logged(&self) -> bool {
        matches!(self.evidence, Some(Evidence::Failed(_)))
    }

    /// Whether the log shows its step done.
    pub fn has_happened(&self, cx: &Context<'_>) -> bool {
        self.actor().zip(self.op).is_some_and(|(id, op)| cx.log.is_done(id, op))
    }

    /// It accounts for what becomes of its own resource, if `is_so`.
    pub fn explaining_if(self, is_so: bool) -> Self {
        Self { explains: Vec::from_iter(self.about.resource().filter(|_| is_so)), ..self }
    }

    /// The step fails or hangs.
    pub fn failing(self) -> Self {
        Self { fails: true, ..self }
    }

    pub fn at_most(self, ceiling: Severity) -> Self {
        let (severity, at_worst) = (self.severity.min(ceiling), self.at_worst().min(ceiling));
        self.between(severity, at_worst)
    }

    /// It has one severity in this form, and may have the other in one that shows every value.
    pub fn between(self, severity: Severity, at_worst: Severity) -> Self {
        Self { severity, if_shown: Some(at_worst).filter(|worst| *worst > severity), ..self }
    }

    /// It happens unless the cloud differs from the usual.
    pub fn likely(self) -> Self {
        Self { certainty: self.certainty.min(Certainty::Likely), ..self }
    }

    /// It depends on something that even plan JSON does not show, which `check` tells the reader to
    /// look at.
    pub fn hedged(self, check: impl Into<String>) -> Self {
        let check = match &self.check {
            Some(earlier) => format!("{earlier}; {}", check.into()),
            None => check.into(),
        };
        Self {
            certainty: Certainty::Possible,
            check: Some(check),
            ..self.at_most(Severity::Warning)
        }
    }

    /// [`Hazard::hedged`], for something that plan JSON does show. Where this input's form hides
    /// it, the hazard remembers how bad it may be, so that the plan does not pass unseen.
    pub fn hidden(self, cx: &Context<'_>, check: impl Into<String>) -> Self {
        let at_worst = self.at_worst();
        let hedged = self.hedged(check);
        let severity = hedged.severity;
        hedged.between(severity, if cx.hides_values() { at_worst } else { severity })
    }

    /// [`Hazard::hidden`], if the answer is not in the input.
    pub fn hidden_if_unseen(
        self,
        cx: &Context<'_>,
        answer: Truth,
        check: impl FnOnce() -> String,
    ) -> Self {
        if answer == Truth::Unseen { self.hidden(cx, check()) } else { self }
    }

    /// Nothing in the input points to it, so it is only a note. It may be as bad all the same.
    pub fn without_a_sign(self) -> Self {
        let at_worst = self.at_worst();
        self.between(Severity::Note, at_worst)
    }
}
