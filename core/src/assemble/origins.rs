//! The report's origins.

use crate::graph::Index;
use crate::origins::{self, Effect, Origins};
use crate::report::{Hop, Origin, PlanReport, Unexplained};

/// Adds origins to a report.
pub fn add_origins(report: &mut PlanReport, index: &Index<'_>, traced: Origins) {
    let unexplained = |it: origins::Unexplained| {
        let (changes, outputs) = names(index, &it.effects);
        Unexplained { reason: it.reason, message: it.message, changes, outputs }
    };
    report.origins = traced.origins.into_iter().map(|it| origin(index, it)).collect();
    report.unexplained = traced.unexplained.into_iter().map(unexplained).collect();
    report.notices.extend(traced.remarks);
}

fn origin(index: &Index<'_>, mut origin: origins::Origin) -> Origin {
    let (changes, outputs) = names(index, &origin.effects);
    origin.ends.truncate(changes.len());
    let hop = |hop: origins::Hop| Hop {
        name: hop.name,
        attribute: hop.attribute.map(Into::into),
        location: hop.location,
        from: hop.from,
    };
    Origin {
        id: origin.id,
        kind: origin.kind,
        certainty: origin.certainty,
        message: origin.message,
        summary: origin.summary,
        location: origin.location,
        in_base: origin.in_base,
        changes,
        more_changes: origin.is_cut,
        outputs,
        chain: origin.chain.into_iter().map(hop).collect(),
        reached_at: origin.ends,
    }
}

/// The addresses of the changes, and the names of the outputs.
fn names(index: &Index<'_>, effects: &[Effect]) -> (Vec<String>, Vec<String>) {
    let (mut changes, mut outputs) = (Vec::new(), Vec::new());
    for effect in effects {
        match *effect {
            Effect::Change(id) => changes.push(index.addresses[id].clone()),
            Effect::Output(at) => outputs.push(index.plan.outputs[at].name.to_string()),
        }
    }
    (changes, outputs)
}
