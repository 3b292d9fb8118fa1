//! Edits to a resource's arguments, made at the module call when a variable decides them.

use hcl_edit::expr::Expression;
use hcl_edit::structure::{Attribute, Block};

use super::context::Site;
use super::proposal::Refusal;
use super::working_copy::WorkingCopy;
use crate::plan::{Action, Address};
use crate::remedy::PrefixInput;
use crate::source::native::span;
use crate::source::snippets::name_prefix;

/// Parts of the names of arguments that stand between data and its loss.
const GUARDS: &str = "protect force_destroy force_delete prevent_destroy skip_final_snapshot deletion_policy \
    delete_on_termination disable_api_termination recovery_window purge delete_automated_backups delete_contents";

pub fn set(
    copy: &mut WorkingCopy<'_>,
    address: &Address,
    name: &str,
    value: &str,
) -> Result<(), Refusal> {
    if GUARDS.split_whitespace().any(|guard| name.contains(guard)) {
        return Err(format!("{name} guards data, and planlens never lifts such a guard"));
    }
    if !copy.claim(format!("{} set {name}", address.block())) {
        return Ok(());
    }
    let site = copy.context.resource_site(address)?;
    let input = copy.context.input_behind(address, name);
    // A value that decides whether one object is replaced does so for all that share it.
    let mut subject = copy.context.objects_at(address).iter();
    if subject.any(|it| it.replace_paths.iter().any(|path| path.root() == name)) {
        let mut others = copy.context.siblings(address)?.into_iter().map(|it| &it.address);
        let shares = |other: &&Address| {
            *other != address && (input.is_none() || other.block() == address.block())
        };
        if let Some(other) = others.find(shares) {
            return Err(format!("{other} takes {name} from the same line, and would be replaced"));
        }
        if let Some((_, input)) = input.as_ref().filter(|(call, input)| call.shares(input)) {
            return Err(format!("the module uses its input {input} for more than {name}"));
        }
    }
    match input {
        Some((call, input)) => copy.set_literal(&call.site, &input, value),
        None => copy.set_literal(&site, name, value),
    }
}

/// Sets an input of the call that downloads a resource's module. With `restores`, the value suits
/// this one object, and stays.
pub fn set_input(
    copy: &mut WorkingCopy<'_>,
    address: &Address,
    (name, value): (&str, &str),
    restores: bool,
) -> Result<(), Refusal> {
    let call = copy.context.call_of(address).ok_or_else(|| format!("{address} is in no module"))?;
    if restores {
        let depth = call.inputs.depth;
        let mut siblings = copy.context.siblings(address)?.into_iter().map(|it| &it.address);
        let shares_call = |other: &&Address| {
            other.module.get(..=depth) != address.module.get(..=depth)
                && copy.context.call_of(other).is_some_and(|it| it.site == call.site)
        };
        if let Some(other) = siblings.find(shares_call) {
            return Err(format!("{other} takes {name} from the same line"));
        }
        let is_first = copy.claim(call.site.task(&format!("restore {name}")));
        if copy.claim(call.site.task(&format!("restore {name} to {value}"))) && !is_first {
            return Err(format!("another fix gives {name} another value"));
        }
    }
    copy.set_literal(&call.site, name, value)
}

pub fn rename(
    copy: &mut WorkingCopy<'_>,
    address: &Address,
    from: &str,
    to: &str,
) -> Result<(), Refusal> {
    let Some((site, from, to)) = place_to_rename(copy, address, from, to)? else { return Ok(()) };
    copy.edit(&site, |editor, block| {
        editor.rename(block, sole_argument(block, &from, &to)?, &to);
        Ok(())
    })
}

pub fn use_prefix(
    copy: &mut WorkingCopy<'_>,
    address: &Address,
    from: &str,
    to: &str,
    max_length: Option<usize>,
) -> Result<(), Refusal> {
    if !copy.claim(format!("{} prefix {from}", address.block())) {
        return Ok(());
    }
    let call = copy.context.call_of(address);
    let input = call.as_ref().and_then(|call| call.inputs.prefix(from, to));
    let is_at_call = input.is_some();
    let bystander = copy.context.siblings(address)?.into_iter().find(|other| {
        matches!(other.action, Action::NoOp | Action::Update)
            && (!is_at_call || other.address.block() == address.block())
    });
    if let Some(other) = bystander {
        return Err(format!(
            "a new name would also replace {}, which this plan keeps",
            other.address
        ));
    }
    if let Some((call, PrefixInput::Switch(switch))) = call.zip(input) {
        return copy.set_literal(&call.site, &switch.input, &switch.literal().unwrap_or_default());
    }
    let Some((site, from, to)) = place_to_rename(copy, address, from, to)? else { return Ok(()) };
    copy.edit(&site, |editor, block| {
        let name = sole_argument(block, &from, &to)?;
        let prefix = prefix_of(&name.value, editor.source(span(&name.value)), max_length);
        editor.rename(block, name, &to);
        editor.replace(span(&name.value), prefix);
        Ok(())
    })
}

/// The block in which to rename, and the two names there: those of the module's inputs if it
/// offers both arguments. `None` if it has been done.
fn place_to_rename(
    copy: &mut WorkingCopy<'_>,
    address: &Address,
    from: &str,
    to: &str,
) -> Result<Option<(Site, String, String)>, Refusal> {
    if !copy.claim(format!("{} rename {from}", address.block())) {
        return Ok(None);
    }
    let site = copy.context.resource_site(address)?;
    let input = |name| copy.context.input_behind(address, name);
    let (site, from, to) = match input(from).zip(input(to)) {
        Some(((call, from), (_, to))) => (call.site, from.into(), to.into()),
        None => (site, from.to_owned(), to.to_owned()),
    };
    Ok(copy.claim(site.task(&format!("rename {from}"))).then_some((site, from, to)))
}

fn sole_argument<'b>(block: &'b Block, from: &str, to: &str) -> Result<&'b Attribute, Refusal> {
    if block.body.has_attribute(to) {
        return Err(format!("both {from} and {to} are written, so they have to be merged"));
    }
    block.body.get_attribute(from).ok_or_else(|| format!("{from} is not written in the block"))
}

/// The expression for a prefix made from a name, whose source text is `written`.
fn prefix_of(name: &Expression, written: &str, max_length: Option<usize>) -> String {
    if let Some(name) = name.as_str() {
        return name_prefix(name, max_length);
    }
    let whole = match written.strip_suffix('"').filter(|_| name.is_string_template()) {
        Some(open) => format!("{open}-\""),
        None => format!("\"${{{written}}}-\""),
    };
    // Names of ordinary length fit a generous limit, and the plan says so if one does not.
    match max_length.filter(|length| *length < 64) {
        Some(length) => format!("substr({whole}, 0, {length})"),
        None => whole,
    }
}
