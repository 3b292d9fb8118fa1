//! What every change to the source has to pass, whichever edit made it.

use rustc_hash::FxHashSet;

use super::diff;
use super::proposal::{Refusal, Selection};
use super::working_copy::{EditedPart, WorkingCopy};
use crate::source::snippets::placeholders_in;

/// Refuses a working copy that may not become a patch.
pub fn pass(copy: &WorkingCopy<'_>, selection: &Selection) -> Result<(), Refusal> {
    let context = copy.context;
    let mut added = FxHashSet::default();
    for EditedPart { path, planned, now } in copy.edited_parts() {
        let before = planned.as_ref().map_or("", |part| &part.text);
        context.reach.permit(path)?;
        if placeholders_in(&now.text) > placeholders_in(before) {
            return Err("it needs a value that is masked, or that the plan does not show".into());
        }
        if now.body().is_none() {
            return Err(format!("{path} would not be valid HCL"));
        }
        for declaration in planned.is_none().then(|| now.declarations()).into_iter().flatten() {
            let is_declared = |name: &str| !context.files.declaring("", name).is_empty();
            if is_declared(&declaration) || !added.insert(declaration.clone()) {
                return Err(format!("the root module has {declaration} already"));
            }
            // Terraform refuses a move to an address that another block moves away from.
            let target = declaration.strip_prefix("a move to ");
            if let Some(target) = target.filter(|it| is_declared(&format!("a move from {it}"))) {
                return Err(format!("an older moved block takes {target} away"));
            }
        }
        if !selection.include_unprintable && !diff::is_printable(before, &now.text, context.secrecy)
        {
            let line = "a line that may hold a secret or a log command";
            return Err(format!("it changes {line}; use --write, or --show-values"));
        }
    }
    Ok(())
}

/// Refuses edits that would change the source once more if they were made on their own result.
pub fn settles<'a>(
    copy: &WorkingCopy<'a>,
    selection: &Selection,
    make: impl FnOnce(&mut WorkingCopy<'a>) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let mut again = copy.reopened();
    match make(&mut again).is_ok() && again.differs_from(copy) && pass(&again, selection).is_ok() {
        true => Err("a second run would make the edit again".into()),
        false => Ok(()),
    }
}
