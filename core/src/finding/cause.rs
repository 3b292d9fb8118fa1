//! The cause of a hazard, in a form that stays the same from one plan to the next.

use std::collections::BTreeSet;

use super::{About, Hazard};
use crate::plan::{Action, Reason, ResourceId, first_name};
use crate::query::Context;

impl Hazard {
    /// With the rule and the subject's address, this is a finding's identity: another cause at the
    /// same address is another finding. An example is
    /// `replace subnet_id from aws_vpc.main (replace cidr_block)`.
    ///
    /// Baselines store it, so its spelling must not change. It has names from the configuration
    /// only: no value, map key or instance key, and none of the finding's wording.
    pub fn cause(&self, cx: &Context<'_>) -> String {
        let attribute = self.attribute.as_deref().map(first_name);
        let (About::Resource(_), Some(id)) = (self.about, self.origin()) else {
            return attribute.unwrap_or_default().to_owned();
        };
        // Whatever else an update changes has no part in a hazard of one attribute.
        if let Some(attribute) = attribute.filter(|_| !cx.resource(id).is_destroyed()) {
            return format!("{} {attribute}", verb(cx.resource(id).action));
        }
        let roots = cx.root_causes(id).filter(|&root| root != id);
        let roots: BTreeSet<_> = roots
            .map(|root| format!("{} ({})", cx.resource(root).address.block(), fate(cx, root)))
            .collect();
        let mut cause = fate(cx, id);
        if !roots.is_empty() {
            cause += &format!(" from {}", Vec::from_iter(roots).join(", "));
        }
        cause.extend(attribute.into_iter().flat_map(|name| [" at ", name]));
        cause
    }
}

/// What happens to a resource, with Terraform's reason and the attributes behind it.
fn fate(cx: &Context<'_>, id: ResourceId) -> String {
    let resource = cx.resource(id);
    let attributes: BTreeSet<_> = match resource.action {
        Action::Update => {
            let paths = cx.causes.of(id).direct.iter().filter_map(|it| it.attribute.as_deref());
            paths.filter_map(|path| path.split(['.', '[']).next()).collect()
        }
        _ => cx.forcing_attributes(id).into_iter().collect(),
    };
    let deposed = resource.deposed.as_ref().map(|_| "deposed");
    let words = [Some(verb(resource.action)), deposed, resource.reason.and_then(reason)];
    words.into_iter().flatten().chain(attributes).collect::<Vec<_>>().join(" ")
}

fn verb(action: Action) -> &'static str {
    match action {
        Action::NoOp => "keep",
        Action::Create => "create",
        Action::Read => "read",
        Action::Update => "update",
        Action::Delete => "delete",
        Action::Replace => "replace",
        Action::Forget => "forget",
        Action::CreateAndForget => "create-and-forget",
        Action::Unrecognised => "unknown",
    }
}

fn reason(reason: Reason) -> Option<&'static str> {
    Some(match reason {
        Reason::Tainted => "tainted",
        Reason::Requested => "requested",
        Reason::Triggered => "triggered",
        Reason::NoResourceConfig => "block-removed",
        Reason::WrongRepetition => "repetition-changed",
        Reason::CountIndex => "index-removed",
        Reason::EachKey => "key-removed",
        Reason::NoModule => "module-removed",
        Reason::NoMoveTarget => "no-move-target",
        Reason::Disabled => "disabled",
        // The rest say no more than the action and the attributes, and not every form has them.
        _ => return None,
    })
}
