//! Edits that change addresses: `moved` blocks, and `count` turned into `for_each`.

use std::collections::BTreeSet;
use std::ops::Range;

use hcl_edit::expr::{Expression, Traversal, TraversalOperator};
use hcl_edit::structure::{Attribute, Block};
use hcl_edit::visit::{self, Visit};

use super::Refusal;
use super::draft::Draft;
use super::editor::{Editor, span};
use crate::plan::{Address, Key, Resource, Value};
use crate::source::snippets::moved_block;

/// Adds a `moved` block to the root module, from where it reaches into any module.
pub fn add_move(draft: &mut Draft<'_>, from: &str, to: &str) -> Result<(), Refusal> {
    let context = draft.context;
    context.require("a moved block", (1, 1))?;
    let target = Address::parse(to).or_else(|| Address::parse(&format!("{to}.type.name")));
    if target.iter().flat_map(|it| context.config.calls_to(it)).any(|call| call.downloaded) {
        context.require("a move into a downloaded module", (1, 3))?;
    }
    if !draft.claim(format!("move {from}")) {
        return Ok(());
    }
    draft.append(target.as_ref(), &(moved_block(from, to) + "\n"))
}

/// Keys a block's instances by the value of an argument, and moves those that exist.
pub fn key_by(draft: &mut Draft<'_>, address: &Address, attribute: &str) -> Result<(), Refusal> {
    let context = draft.context;
    let site = context.resource_site(address)?;
    if !draft.claim(site.task("key")) {
        return Ok(());
    }
    let mut keying = Keying::default();
    draft.edit(&site, |editor, block| {
        keying = Keying::of(editor, block, attribute)?;
        keying.convert(editor, block)
    })?;
    for (path, _) in context.sources.files(site.folder()) {
        if draft.text(&path).contains(&format!("{}.{}", address.type_name, address.name)) {
            draft.edit_file(&path, |editor, body| {
                let mut uses = Uses { address, keying: &keying, editor, refusal: None };
                uses.visit_body(body);
                uses.refusal.map_or(Ok(()), |what| {
                    Err(format!("{what} in {path} names an instance by its index"))
                })
            })?;
        }
    }
    for (from, to) in moves(context.siblings(address).collect(), attribute)? {
        add_move(draft, &from.to_string(), &to.to_string())?;
    }
    Ok(())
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

/// A `count` over a list, and how an instance's key is made from its element.
#[derive(Default)]
struct Keying {
    list: String,
    /// The key's expression, cut at each place where the element goes.
    key_parts: Vec<String>,
}

impl Keying {
    fn of(editor: &Editor<'_>, block: &Block, attribute: &str) -> Result<Self, Refusal> {
        let length = block.body.get_attribute("count").and_then(|count| count.value.as_func_call());
        let list = length
            .filter(|call| call.name.name.as_str() == "length")
            .and_then(|call| call.args.get(0));
        let list = list.filter(|list| list.is_traversal() || list.is_func_call());
        let list = editor.source(span(list.ok_or("its count is not the length of a list")?));
        let mut keying = Self { list: list.to_owned(), key_parts: Vec::new() };
        let key =
            block.body.get_attribute(attribute).map_or("", |key| editor.source(span(&key.value)));
        let mut copied = 0;
        for element in keying.elements_in(key) {
            keying.key_parts.push(key[copied..element.start].to_owned());
            copied = element.end;
        }
        keying.key_parts.push(key[copied..].to_owned());
        if keying.key_parts.len() == 1 || key.contains('\n') {
            return Err(format!("{attribute} is not made from the list's element"));
        }
        Ok(keying)
    }

    fn key(&self, element: &str) -> String {
        self.key_parts.join(element)
    }

    /// Where a text reads the current element.
    fn elements_in(&self, text: &str) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        for spelling in
            [format!("{}[count.index]", self.list), format!("element({}, count.index)", self.list)]
        {
            let starts = text.match_indices(&spelling).map(|(start, _)| start);
            let whole = starts.filter(|start| {
                !text[..*start].ends_with(|c: char| c.is_alphanumeric() || "._".contains(c))
            });
            found.extend(whole.map(|start| start..start + spelling.len()));
        }
        found.sort_by_key(|element| element.start);
        found
    }

    fn convert(&self, editor: &mut Editor<'_>, block: &Block) -> Result<(), Refusal> {
        let (start, text) = (span(block).start, editor.source(span(block)));
        let elements = self.elements_in(text);
        if text.matches("count.index").count() > elements.len() {
            return Err("it uses count.index for more than picking the list's element".into());
        }
        for element in elements {
            editor.replace(start + element.start..start + element.end, "each.value");
        }
        let each = match self.key("item").as_str() {
            "item" => format!("toset({})", self.list),
            key => format!("{{ for item in {} : {key} => item }}", self.list),
        };
        if let Some(count) = block.body.get_attribute("count") {
            editor.rename(block, count, "for_each");
            editor.replace(span(&count.value), each);
        }
        Ok(())
    }
}

/// Rewrites the references to a block, so that they give what they gave when it was a list.
struct Uses<'a, 'e> {
    address: &'a Address,
    keying: &'a Keying,
    editor: &'a mut Editor<'e>,
    refusal: Option<&'static str>,
}

impl Uses<'_, '_> {
    fn block(&self) -> String {
        format!("{}.{}", self.address.type_name, self.address.name)
    }

    fn has_index_in(&self, range: Range<usize>) -> bool {
        self.editor.source(range).contains(&format!("{}[", self.block()))
    }
}

impl Visit for Uses<'_, '_> {
    fn visit_block(&mut self, block: &Block) {
        match block.ident.as_str() {
            "import" if self.has_index_in(span(block)) => self.refusal = Some("an import block"),
            "import" | "moved" | "removed" => {}
            _ => visit::visit_block(self, block),
        }
    }

    fn visit_attr(&mut self, attribute: &Attribute) {
        if !matches!(attribute.key.as_str(), "depends_on" | "replace_triggered_by") {
            visit::visit_attr(self, attribute);
        } else if self.has_index_in(span(&attribute.value)) {
            self.refusal = Some("depends_on or replace_triggered_by");
        }
    }

    fn visit_traversal(&mut self, traversal: &Traversal) {
        let (block, Keying { list, .. }) = (self.block(), self.keying);
        let start = span(&traversal.expr).start;
        let names_block = matches!(
            (&traversal.expr, traversal.operators.first().map(|first| first.value())),
            (Expression::Variable(root), Some(TraversalOperator::GetAttr(name)))
                if root.as_str() == self.address.type_name && name.as_str() == self.address.name
        );
        match traversal.operators.get(1).map(|second| second.value()) {
            _ if !names_block => visit::visit_traversal(self, traversal),
            Some(TraversalOperator::Index(index)) => {
                let element = format!("{list}[{}]", self.editor.source(span(index)));
                self.editor.replace(span(index), self.keying.key(&element));
            }
            _ => {
                let as_list =
                    format!("[for item in {list} : {block}[{}]]", self.keying.key("item"));
                self.editor.replace(start..start + block.len(), as_list);
            }
        }
    }
}
