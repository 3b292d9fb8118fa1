//! A provider that takes its settings from something being replaced.

use crate::finding::{Group, Hazard};
use crate::plan::{Action, ResourceId};
use crate::query::Context;
use crate::remedy::{Remedy, Staged};
use crate::terms::Severity;

/// Providers that have objects to refresh or destroy, and take their settings from a replacement.
pub fn check(cx: &Context<'_>) -> Vec<Hazard> {
    let hazards = cx.links.provider_inputs().filter_map(|(key, inputs)| {
        let is_replaced = |id: &ResourceId| cx.resource(*id).action == Action::Replace;
        let behind_reads = inputs.iter().filter(|&&id| cx.resource(id).action == Action::Read);
        let behind_reads = behind_reads
            .flat_map(|&id| cx.causes.of(id).direct.iter().filter_map(|cause| cause.from));
        let source = inputs.iter().copied().chain(behind_reads).find(is_replaced)?;
        let served = (0..cx.plan.resources.len()).filter(|&id| {
            let resource = cx.resource(id);
            resource.is_managed()
                && !resource.before.is_blank()
                && cx.block(id).is_some_and(|block| block.provider == key)
        });
        let (related, address): (Vec<_>, _) = (served.collect(), cx.address(source));
        (!related.is_empty()).then(|| Hazard {
            message: format!("provider {key} is configured from {address}, which is replaced"),
            why: format!(
                "its settings are unknown until then, so it \
                 cannot reach {}. The cause: {}",
                cx.addresses(&related),
                cx.why(source)
            ),
            expect: Some(
                "a connection to the provider's default address, such as \
                 dial tcp 127.0.0.1:80: connection refused"
                    .into(),
            ),
            remedy: Some(Remedy::Staged(Staged::Target { id: source })),
            group: Group::Cause(address.clone()),
            related,
            ..Hazard::new(source, Severity::Warning).likely()
        })
    });
    hazards.collect()
}
