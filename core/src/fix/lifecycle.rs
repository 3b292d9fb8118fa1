//! Edits to a resource's `lifecycle` block.

use hcl_edit::expr::Array;
use hcl_edit::structure::Block;

use super::editor::Editor;
use super::proposal::Refusal;
use super::working_copy::WorkingCopy;
use crate::plan::{Address, Key, Value};
use crate::remedy::reference_from_root;
use crate::source::native::span;
use crate::source::snippets::create_first_block;

pub fn create_first(copy: &mut WorkingCopy<'_>, address: &Address) -> Result<(), Refusal> {
    if copy.context.config.block(address).is_some_and(|block| block.lifecycle.create_before_destroy)
    {
        return Ok(());
    }
    if copy.context.resource_site(address)?.downloaded_by.is_some()
        && let Some(output) = reference_from_root(copy.context.config, address, None, |_| true)
    {
        return pass_create_first(copy, address, &output);
    }
    once(copy, address, "create first", |editor, block| {
        set(editor, block, "create_before_destroy", "true");
        Ok(())
    })
    .map(drop)
}

/// The setting spreads to all that a resource depends on, and so into a module that lacks it.
fn pass_create_first(
    copy: &mut WorkingCopy<'_>,
    address: &Address,
    output: &str,
) -> Result<(), Refusal> {
    copy.context.require("terraform_data", (1, 4))?;
    let block = address.block();
    if !copy.claim(format!("{block} create first")) {
        return Ok(());
    }
    copy.append(Some(address), &(create_first_block(&block, output) + "\n"))
}

/// Returns whether this is the first edit to ask for it.
pub fn ignore(
    copy: &mut WorkingCopy<'_>,
    address: &Address,
    attribute: &str,
) -> Result<bool, Refusal> {
    add_to_list(copy, address, "ignore_changes", attribute)
}

/// Takes back an [`ignore`], with the list and the block if they hold nothing else.
pub fn release(
    copy: &mut WorkingCopy<'_>,
    address: &Address,
    attribute: &str,
) -> Result<(), Refusal> {
    copy.edit(&copy.context.resource_site(address)?, |editor, resource| {
        let listed = lifecycle(resource).and_then(|block| {
            let setting = block.body.get_attribute("ignore_changes")?;
            let list = setting.value.as_array()?;
            Some((block, setting, list, position_in(editor, list, attribute)?))
        });
        let Some((block, setting, list, position)) = listed else { return Ok(()) };
        let bare = editor.source(span(block)).replace(char::is_whitespace, "");
        match list.len() {
            _ if bare == format!("lifecycle{{ignore_changes=[{attribute}]}}") => {
                editor.remove(span(block))
            }
            1 => editor.remove(span(&setting.key).start..span(list).end),
            _ => editor.pull(list, position),
        }
        Ok(())
    })
}

fn position_in(editor: &Editor<'_>, list: &Array, item: &str) -> Option<usize> {
    list.iter().position(|listed| editor.source(span(listed)).trim_matches('"') == item)
}

pub fn replace_with(
    copy: &mut WorkingCopy<'_>,
    address: &Address,
    trigger: &Address,
) -> Result<(), Refusal> {
    let context = copy.context;
    context.require("replace_triggered_by", (1, 2))?;
    if trigger.module != address.module {
        return Err(format!(
            "replace_triggered_by cannot name {trigger}, which is in another module"
        ));
    }
    let block = Address { key: None, ..trigger.clone() }.local();
    let instance = match (&trigger.key, &address.key) {
        (Some(Key::Index(_)), own) if *own == trigger.key => format!("{block}[count.index]"),
        (Some(Key::Name(_)), own) if *own == trigger.key => format!("{block}[each.key]"),
        _ => trigger.local(),
    };
    if !copy.claim(format!("{} replace with {instance}", address.block())) {
        return Ok(());
    }
    let is_repeated = trigger.key.is_some()
        && context
            .siblings(trigger)?
            .iter()
            .filter(|it| it.address.module == trigger.module)
            .count()
            > 1;
    if is_repeated && address.key.is_some() && address.key != trigger.key {
        return Err(format!("its instances and those of {block} have different keys"));
    }
    // A whole resource also triggers on each update; its id changes only when it is replaced.
    let has_id =
        context.objects_at(trigger).iter().any(|it| *it.planned().get("id") != Value::Null);
    let reference = if has_id { format!("{instance}.id") } else { instance };
    add_to_list(copy, address, "replace_triggered_by", &reference).map(drop)
}

fn add_to_list(
    copy: &mut WorkingCopy<'_>,
    address: &Address,
    setting: &str,
    item: &str,
) -> Result<bool, Refusal> {
    once(copy, address, &format!("{setting} {item}"), |editor, block| {
        let Some(old) =
            lifecycle(block).and_then(|lifecycle| lifecycle.body.get_attribute(setting))
        else {
            set(editor, block, setting, &format!("[{item}]"));
            return Ok(());
        };
        let list = old.value.as_array().ok_or_else(|| format!("{setting} is not a list"))?;
        if position_in(editor, list, item).is_none() {
            editor.push(list, item);
        }
        Ok(())
    })
}

fn once(
    copy: &mut WorkingCopy<'_>,
    address: &Address,
    task: &str,
    change: impl FnOnce(&mut Editor<'_>, &Block) -> Result<(), Refusal>,
) -> Result<bool, Refusal> {
    let site = copy.context.resource_site(address)?;
    let is_new = copy.claim(site.task(task));
    if is_new || site.downloaded_by.is_some() {
        copy.edit(&site, change)?;
    }
    Ok(is_new)
}

fn lifecycle(resource: &Block) -> Option<&Block> {
    resource.body.get_blocks("lifecycle").next()
}

fn set(editor: &mut Editor<'_>, resource: &Block, setting: &str, value: &str) {
    match lifecycle(resource) {
        Some(lifecycle) => editor.set(lifecycle, setting, value),
        None => editor.add_block(resource, "lifecycle", &format!("{setting} = {value}")),
    }
}
