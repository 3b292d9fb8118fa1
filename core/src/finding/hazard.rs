//! A finding about one instance, before those with one cause are merged.

use std::cmp::Reverse;

use crate::catalog::{AnyEntry, Root, Subject, Truth};
use crate::plan::ResourceId;
use crate::query::{Context, Evidence};
use crate::report::{Certainty, Fix, Op, Severity};
use crate::wording::{error_text, list};

/// What a rule says about one resource. Most fields become those of its finding.
#[derive(Debug, Clone, Default)]
pub struct Hazard {
    pub resource: ResourceId,
    pub related: Vec<ResourceId>,
    pub severity: Severity,
    pub certainty: Certainty,
    pub message: String,
    pub why: String,
    /// The step at which it happens.
    pub op: Option<Op>,
    /// Whose step that is, if not the resource's own.
    pub step_of: Option<ResourceId>,
    /// Whether that step fails or hangs, as opposed to doing harm.
    pub fails: bool,
    pub expect: Option<String>,
    pub check: Option<String>,
    pub fix: Option<Fix>,
    pub reference: Option<String>,
    /// The argument at fault, for the finding's location.
    pub attribute: Option<String>,
    pub group: Group,
    /// Whether its fix makes the resource's replacement unnecessary.
    pub is_needless_replacement: bool,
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
    /// A certain finding that rests on no catalog entry.
    pub fn new(resource: ResourceId, severity: Severity) -> Self {
        Self { resource, severity, certainty: Certainty::Certain, ..Self::default() }
    }

    /// The worst hazard about each resource; the first, of equally bad ones.
    pub fn worst_of_each(hazards: impl IntoIterator<Item = Self>) -> Vec<Self> {
        Self::worst_in(hazards.into_iter().collect())
    }

    /// Not generic, so that the sort is compiled once and not for each rule.
    fn worst_in(mut hazards: Vec<Self>) -> Vec<Self> {
        hazards.sort_by_key(|hazard| {
            (hazard.resource, Reverse((hazard.is_logged(), hazard.severity, hazard.certainty)))
        });
        hazards.dedup_by_key(|hazard| hazard.resource);
        hazards
    }

    /// Whether the log shows its error.
    pub fn is_logged(&self) -> bool {
        matches!(self.evidence, Some(Evidence::Failed(_)))
    }

    /// Its fix makes the replacement unnecessary, and so settles all that follows from that.
    pub fn needless(self) -> Self {
        Self { is_needless_replacement: true, ..self }
    }

    /// The step fails or hangs.
    pub fn failing(self) -> Self {
        Self { fails: true, ..self }
    }

    pub fn at_most(self, severity: Severity) -> Self {
        Self { severity: self.severity.min(severity), ..self }
    }

    /// It happens unless the cloud differs from the usual.
    pub fn likely(self) -> Self {
        Self { certainty: self.certainty.min(Certainty::Likely), ..self }
    }

    /// It depends on something that the plan hides, which `check` tells the reader to look at.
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

    /// [`Hazard::hedged`], if the answer is not in the plan.
    pub fn hedged_if_unseen(self, answer: Truth, check: impl FnOnce() -> String) -> Self {
        if answer == Truth::Unseen { self.hedged(check()) } else { self }
    }
}

impl Context<'_> {
    /// The start of a finding about a step, unless the plan rules the entry out.
    pub fn hazard(&self, id: ResourceId, op: Op, entry: &AnyEntry) -> Option<Hazard> {
        self.hazard_with(id, op, entry, &self.subject(id))
    }

    /// [`Context::hazard`], for an entry whose condition looks at more than the resource.
    pub fn hazard_with(
        &self,
        id: ResourceId,
        op: Op,
        entry: &AnyEntry,
        subject: &Subject<'_>,
    ) -> Option<Hazard> {
        let answer = entry.holds(subject);
        let evidence = self.log.evidence(id, op, entry);
        if answer == Truth::False && !matches!(evidence, Some(Evidence::Failed(_))) {
            return None;
        }
        let hazard = Hazard {
            op: Some(op),
            certainty: if entry.confirmed { Certainty::Certain } else { Certainty::Likely },
            expect: expected_error(entry),
            reference: Some(entry.source.clone()),
            evidence,
            ..Hazard::new(id, entry.ceiling())
        };
        Some(hazard.hedged_if_unseen(answer, || {
            let hidden = entry.when.iter().flat_map(|when| when.paths_that_are(answer, subject));
            let names = hidden.map(|(root, path)| match root {
                Root::Features => format!("the provider's features.{path}"),
                Root::Other => format!("the other resource's {path}"),
                _ => path.to_owned(),
            });
            format!("{}, which this input does not show", list(names))
        }))
    }
}

fn expected_error(entry: &AnyEntry) -> Option<String> {
    match (&entry.wait, entry.errors.first().map(|error| error_text(error))) {
        (Some(wait), Some(error)) => Some(format!("a wait of {wait}, then \"{error}\"")),
        (Some(wait), None) => Some(format!("a wait of {wait}")),
        (None, error) => error,
    }
}
