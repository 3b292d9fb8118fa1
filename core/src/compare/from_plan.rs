//! The snapshot of a plan, with its secrets.

use super::item::{Item, Name, Omitted, Subject};
use super::snapshot::PlanSnapshot;
use crate::plan::{Action, Address, Plan, Resource, Value};
use crate::report::{ChangeAction, InputForm, PlanReport};

/// `plan` has been masked, and `report` made from it.
pub fn snapshot(plan: Plan, report: &PlanReport) -> PlanSnapshot {
    let Plan { resources, outputs, invocations, true_addresses, input, .. } = plan;
    let name = |address: &Address| Name {
        shown: address.to_string(),
        real: true_addresses.get(address).cloned(),
    };
    let mut snapshot = PlanSnapshot::without_items(report, false);
    for resource in resources {
        if resource.is_listed() {
            snapshot.items.push(item(resource, input, &name));
        } else {
            snapshot.standing.push(name(&resource.address));
        }
    }
    let omitted = if input == InputForm::Stream { Omitted::Any } else { Omitted::Nothing };
    for output in outputs {
        let action = match output.action {
            Action::NoOp => continue,
            Action::Create => ChangeAction::Create,
            Action::Delete => ChangeAction::Delete,
            _ => ChangeAction::Update,
        };
        let (before, after) = (output.before, output.after);
        snapshot.items.push(Item { before, after, omitted, ..Item::output(&output.name, action) });
    }
    snapshot.items.extend(invocations.into_iter().map(|invocation| Item {
        subject: Subject::Invocation,
        name: invocation.block.to_string().into(),
        action: ChangeAction::Create,
        from: invocation.trigger.as_ref().map(name),
        after: invocation.config,
        ..Item::default()
    }));
    snapshot
}

fn item(resource: Resource, input: InputForm, name: &dyn Fn(&Address) -> Name) -> Item {
    // A log without its plan has the id at most.
    let has_no_values = match input {
        InputForm::Stream => true,
        InputForm::ApplyLog => {
            let side =
                if resource.after == Value::Null { &resource.before } else { &resource.after };
            matches!(side, Value::Object(it) if it.partial && it.iter().len() < 2)
        }
        _ => false,
    };
    Item {
        subject: Subject::Resource,
        name: name(&resource.address),
        deposed: resource.deposed.as_ref().map(ToString::to_string),
        action: resource.change_action(),
        creates_first: resource.create_before_destroy,
        forgets_old: resource.action == Action::CreateAndForget,
        from: resource.previous_address.as_ref().map(name),
        type_name: resource.address.type_name,
        provider: resource.provider,
        import: resource.importing,
        before: resource.before,
        after: resource.after,
        omitted: if has_no_values { Omitted::Any } else { Omitted::Nothing },
    }
}
