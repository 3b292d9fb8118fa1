//! Blocks a plan whose form hides what would decide its verdict.

use crate::finding::Finding;
use crate::plan::Action;
use crate::query::Context;
use crate::terms::{Caveat, CaveatCode, InputForm};
use crate::wording::list;

/// The `hidden-values` caveat that blocks, if the form cannot tell. `errors_block` says whether the
/// policy lets any finding block.
pub fn caveat(cx: &Context<'_>, findings: &[Finding<'_>], errors_block: bool) -> Option<Caveat> {
    let touches_object =
        |action| matches!(action, Action::Update | Action::Replace | Action::Delete);
    let mut managed = cx.plan.resources.iter().filter(|resource| resource.is_managed());
    let mut undecided = findings.iter().filter(|finding| finding.ruling.may_block).peekable();
    let problem = if cx.plan.input == InputForm::Stream
        && errors_block
        && managed.any(|resource| touches_object(resource.action))
    {
        "The event stream has no values, so planlens cannot tell whether an update, a replacement \
         or a delete is safe."
            .to_owned()
    } else {
        undecided.peek()?;
        let named = undecided.map(|it| format!("{} on {}", it.rule, it.worst.about.address(cx)));
        format!("This input hides what would decide {}.", list(named))
    };
    let tool = cx.plan.tool.program();
    let message = format!(
        "{problem} Run `{tool} plan -out=tfplan && {tool} show -json tfplan > plan.json`, and check that."
    );
    Some(Caveat { blocks: true, ..Caveat::new(CaveatCode::HiddenValues, message) })
}
