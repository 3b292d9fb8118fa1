//! Edits that change addresses: `moved` blocks, and `count` turned into `for_each`.

use std::collections::BTreeSet;
use std::ops::Range;

use hcl_edit::expr::Expression;
use hcl_edit::structure::Block;

use super::context::Site;
use super::editor::Editor;
use super::proposal::Refusal;
use super::uses::{self, Keying};
use super::working_copy::WorkingCopy;
use crate::plan::{Address, Key, Resource, Value};
use crate::sorting::Sorting;
use crate::source::expression::{constant, dotted};
use crate::source::native::span;
use crate::source::snippets::moved_block;

/// Adds a `moved` block to the root module, from where it reaches into any module.
pub fn add_move(copy: &mut WorkingCopy<'_>, from: &str, to: &str) -> Result<(), Refusal> {
    let context = copy.context;
    context.require("a moved block", (1, 1))?;
    let target = Address::parse(to).or_else(|| Address::parse(&format!("{to}.type.name")));
    if !copy.claim(format!("move {from}")) {
        return Ok(());
    }
    copy.append(target.as_ref(), &(moved_block(from, to) + "\n"))
}

/// Keys a block's instances by the value of an argument, and moves those that exist.
pub fn key_by(
    copy: &mut WorkingCopy<'_>,
    address: &Address,
    attribute: &str,
) -> Result<(), Refusal> {
    let context = copy.context;
    let site = context.resource_site(address)?;
    if !copy.claim(site.task("key")) {
        return Ok(());
    }
    let instances = context.siblings(address)?;
    let list = ListValue::of(copy, &site, address);
    let mut keying = Keying::default();
    copy.edit(&site, |editor, block| {
        keying = keying_of(editor, block, attribute)?;
        convert(&keying, list.holds_strings, editor, block)
    })?;
    if let Some(items) = list.planned.filter(|_| keying.key("item") == "item") {
        let items: BTreeSet<_> = items.items().iter().filter_map(Value::content).collect();
        let mut keys = instances.iter().filter_map(|it| it.planned().get(attribute).content());
        if !keys.all(|key| items.contains(&key)) {
            return Err(format!(
                "the planned values of {attribute} are not the items of {}",
                keying.list
            ));
        }
    }
    let by_index = |what, path: &str| format!("{what} in {path} names an instance by its index");
    let block = format!("{}.{}", address.type_name, address.name);
    copy.edit_mentions("", &block, |path, editor, body| {
        match uses::imports_instance(editor, body, address) {
            true => Err(by_index("an import block", path)),
            false => Ok(()),
        }
    })?;
    copy.edit_mentions(site.folder(), &block, |path, editor, body| {
        uses::rewrite(editor, body, address, &keying).map_err(|what| by_index(what, path))
    })?;
    for (from, to) in moves(instances, attribute)? {
        add_move(copy, &from.to_string(), &to.to_string())?;
    }
    Ok(())
}

/// What is known of the list whose length is a block's `count`.
#[derive(Default)]
struct ListValue {
    /// Its value in this plan.
    planned: Option<Value>,
    /// `toset` gives keys only for strings.
    holds_strings: bool,
}

impl ListValue {
    fn of(copy: &WorkingCopy<'_>, site: &Site, address: &Address) -> Self {
        let context = copy.context;
        let name = copy.view(site).ok().and_then(|block| dotted(counted_list(&block)?));
        let are_strings =
            |list: &Value| list.items().iter().all(|it| matches!(it, Value::String(_)));
        match name.as_ref().and_then(|name| name.split_once('.')) {
            Some(("local", name)) => {
                let module = context
                    .config
                    .calls_to(address)
                    .pop()
                    .map_or(&context.config.root, |it| &it.module);
                let planned = module.locals.get(name).and_then(|local| local.constant.clone());
                Self { holds_strings: planned.as_ref().is_some_and(are_strings), planned }
            }
            Some(("var", name)) => {
                let Some(variable) = copy.variable(site, name) else { return Self::default() };
                let setting = |name| variable.body.get_attribute(name).map(|it| &it.value);
                let is_root = address.module.is_empty();
                let planned = context.plan.variables.get(name).filter(|_| is_root).cloned();
                let holds_strings = match setting("type") {
                    Some(kind) => kind.to_string().trim() == "list(string)",
                    None => {
                        is_root
                            && planned
                                .clone()
                                .or_else(|| constant(setting("default")?))
                                .as_ref()
                                .is_some_and(are_strings)
                    }
                };
                Self { planned, holds_strings }
            }
            _ => Self::default(),
        }
    }
}

/// Each existing object whose value is still wanted, with its address under the new keys.
fn moves<'a>(
    instances: Vec<&'a Resource>,
    attribute: &str,
) -> Result<Vec<(&'a Address, Address)>, Refusal> {
    let keyed = |instance: &Resource, side: &Value| match side.get(attribute) {
        Value::Null => Ok(None),
        Value::String(key) if key.shown().is_some() => {
            let key = key.shown().map(|key| Key::Name(key.into()));
            Ok(Some(Address { key, ..instance.address.clone() }))
        }
        _ => {
            Err(format!("{attribute} of {} is not a string that the plan shows", instance.address))
        }
    };
    let mut wanted = BTreeSet::new();
    for instance in &instances {
        if keyed(instance, instance.planned())?.is_some_and(|address| !wanted.insert(address)) {
            return Err(format!("two instances have the same {attribute}"));
        }
    }
    let mut moves = Vec::new();
    for instance in instances {
        let to = keyed(instance, &instance.before)?.filter(|to| wanted.remove(to));
        moves.extend(to.map(|to| (&instance.address, to)));
    }
    Ok(moves)
}

fn counted_list(block: &Block) -> Option<&Expression> {
    let length = block.body.get_attribute("count")?.value.as_func_call()?;
    let list = length.args.get(0).filter(|_| length.name.name.as_str() == "length")?;
    (list.is_traversal() || list.is_func_call()).then_some(list)
}

fn keying_of(editor: &Editor<'_>, block: &Block, attribute: &str) -> Result<Keying, Refusal> {
    let list = counted_list(block).ok_or("its count is not the length of a list")?;
    let list = editor.source(span(list));
    let key = block.body.get_attribute(attribute).map_or("", |key| editor.source(span(&key.value)));
    let (mut key_parts, mut copied) = (Vec::new(), 0);
    for element in elements_in(key, list) {
        key_parts.push(key[copied..element.start].to_owned());
        copied = element.end;
    }
    key_parts.push(key[copied..].to_owned());
    if key_parts.len() == 1 || key.contains('\n') {
        return Err(format!("{attribute} is not made from the list's element"));
    }
    Ok(Keying { list: list.to_owned(), key_parts })
}

/// Where a text reads the current element of a list.
fn elements_in(text: &str, list: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for spelling in [format!("{list}[count.index]"), format!("element({list}, count.index)")] {
        let starts = text.match_indices(&spelling).map(|(start, _)| start);
        let whole = starts.filter(|start| {
            !text[..*start].ends_with(|c: char| c.is_alphanumeric() || "._".contains(c))
        });
        found.extend(whole.map(|start| start..start + spelling.len()));
    }
    found.order_by_key(|element| element.start);
    found
}

fn convert(
    keying: &Keying,
    holds_strings: bool,
    editor: &mut Editor<'_>,
    block: &Block,
) -> Result<(), Refusal> {
    let (start, text) = (span(block).start, editor.source(span(block)));
    let elements = elements_in(text, &keying.list);
    if text.matches("count.index").count() > elements.len() {
        return Err("it uses count.index for more than picking the list's element".into());
    }
    for element in elements {
        editor.replace(start + element.start..start + element.end, "each.value");
    }
    let each = match keying.key("item").as_str() {
        "item" if holds_strings => format!("toset({})", keying.list),
        key => format!("{{ for item in {} : {key} => item }}", keying.list),
    };
    if let Some(count) = block.body.get_attribute("count") {
        editor.rename(block, count, "for_each");
        editor.replace(span(&count.value), each);
    }
    Ok(())
}
