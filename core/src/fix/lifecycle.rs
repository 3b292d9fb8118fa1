//! Edits to a resource's `lifecycle` block.

use hcl_edit::structure::Block;

use super::Refusal;
use super::calls::reference_from_root;
use super::draft::Draft;
use super::editor::{Editor, span};
use crate::plan::{Address, Key, Value};

pub fn create_first(draft: &mut Draft<'_>, address: &Address) -> Result<(), Refusal> {
    if draft
        .context
        .config
        .block(address)
        .is_some_and(|block| block.lifecycle.create_before_destroy)
    {
        return Ok(());
    }
    if draft.context.resource_site(address)?.downloaded_by.is_some()
        && let Some(output) = reference_from_root(draft.context, address, None, |_| true)
    {
        return pass_create_first(draft, address, &output);
    }
    once(draft, address, "create first", |editor, block| {
        set(editor, block, "create_before_destroy", "true");
        Ok(())
    })
}

/// The setting spreads to all that a resource depends on, and so into a module that lacks it.
fn pass_create_first(
    draft: &mut Draft<'_>,
    address: &Address,
    output: &str,
) -> Result<(), Refusal> {
    draft.context.require("terraform_data", (1, 4))?;
    let block = address.block();
    if !draft.claim(format!("{block} create first")) {
        return Ok(());
    }
    let name = block.replace("module.", "").replace('.', "_");
    let dependent = format!(
        "# {block} inherits create_before_destroy from this.\n\
         resource \"terraform_data\" \"{name}_first\" {{\n  input = {output}\n\n  \
         lifecycle {{\n    create_before_destroy = true\n  }}\n}}\n"
    );
    draft.append(Some(address), &dependent)
}

pub fn ignore(draft: &mut Draft<'_>, address: &Address, attribute: &str) -> Result<(), Refusal> {
    add_to_list(draft, address, "ignore_changes", attribute)
}

pub fn replace_with(
    draft: &mut Draft<'_>,
    address: &Address,
    trigger: &Address,
) -> Result<(), Refusal> {
    let context = draft.context;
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
    if !draft.claim(format!("{} replace with {instance}", address.block())) {
        return Ok(());
    }
    let is_repeated =
        context.siblings(trigger).filter(|it| it.address.module == trigger.module).count() > 1;
    if is_repeated && address.key.is_some() && address.key != trigger.key {
        return Err(format!("its instances and those of {block} have different keys"));
    }
    // A whole resource also triggers on each update; its id changes only when it is replaced.
    let has_id = context.siblings(trigger).any(|it| *it.planned().get("id") != Value::Null);
    let reference = if has_id { format!("{instance}.id") } else { instance };
    add_to_list(draft, address, "replace_triggered_by", &reference)
}

fn add_to_list(
    draft: &mut Draft<'_>,
    address: &Address,
    setting: &str,
    item: &str,
) -> Result<(), Refusal> {
    once(draft, address, &format!("{setting} {item}"), |editor, block| {
        let Some(old) =
            lifecycle(block).and_then(|lifecycle| lifecycle.body.get_attribute(setting))
        else {
            set(editor, block, setting, &format!("[{item}]"));
            return Ok(());
        };
        let list = old.value.as_array().ok_or_else(|| format!("{setting} is not a list"))?;
        if !list.iter().any(|listed| editor.source(span(listed)).trim_matches('"') == item) {
            editor.push(list, item);
        }
        Ok(())
    })
}

fn once(
    draft: &mut Draft<'_>,
    address: &Address,
    task: &str,
    change: impl FnOnce(&mut Editor<'_>, &Block) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let site = draft.context.resource_site(address)?;
    let is_new = draft.claim(site.task(task));
    if is_new || site.downloaded_by.is_some() { draft.edit(&site, change) } else { Ok(()) }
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
