//! Steps that wait for each other, so that none can run.

use crate::finding::Hazard;
use crate::query::Context;
use crate::remedy::Remedy;
use crate::terms::Severity;
use crate::wording::list;

pub fn check(cx: &Context<'_>) -> Option<Hazard> {
    let steps = cx.order.cycle();
    let related: Vec<_> = steps.iter().filter_map(|&step| cx.order.get(step).resource).collect();
    let hazard = Hazard {
        message: format!("{} steps wait for each other in a cycle, so none can run", steps.len()),
        why: format!(
            "the cycle is made of {}",
            list(steps.iter().map(|&step| cx.order.name(step)))
        ),
        expect: Some("Error: Cycle".into()),
        remedy: Some(Remedy::words(
            "split the change over two applies, or set \
                 create_before_destroy on all of these resources or on none",
        )),
        ..Hazard::new(*related.first()?, Severity::Error)
    };
    let hazard = Hazard { related, ..hazard };
    Some(match cx.order.assumptions().len() {
        0 => hazard,
        _ => hazard.hidden(
            cx,
            format!(
                "the order is inferred; `{} graph -draw-cycles -plan=tfplan` shows the real one",
                cx.plan.tool.program()
            ),
        ),
    })
}
