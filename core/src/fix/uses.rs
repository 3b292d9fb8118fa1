//! Rewrites the references to a block that gets keys, so that they give what they gave before.

use std::ops::Range;

use hcl_edit::expr::{Expression, Traversal, TraversalOperator};
use hcl_edit::structure::{Attribute, Block, Body};
use hcl_edit::template::ForTemplateExpr;
use hcl_edit::visit::{self, Visit};

use super::editor::Editor;
use crate::plan::Address;
use crate::source::native::span;

/// A `count` over a list, and how an instance's key is made from its element.
#[derive(Default)]
pub struct Keying {
    pub list: String,
    /// The key's expression, cut at each place where the element goes.
    pub key_parts: Vec<String>,
}

impl Keying {
    pub fn key(&self, element: &str) -> String {
        self.key_parts.join(element)
    }
}

/// Fails with what keeps a reference from being rewritten.
pub fn rewrite(
    editor: &mut Editor<'_>,
    body: &Body,
    address: &Address,
    keying: &Keying,
) -> Result<(), &'static str> {
    let mut uses = Uses { address, keying, editor, refusal: None };
    uses.visit_body(body);
    uses.refusal.map_or(Ok(()), Err)
}

/// Whether an `import` block names an instance of a block of this type and name.
pub fn imports_instance(editor: &Editor<'_>, body: &Body, address: &Address) -> bool {
    body.get_blocks("import").any(|block| has_index(editor, span(block), address))
}

fn has_index(editor: &Editor<'_>, range: Range<usize>, address: &Address) -> bool {
    editor.source(range).contains(&format!("{}.{}[", address.type_name, address.name))
}

struct Uses<'a, 'e> {
    address: &'a Address,
    keying: &'a Keying,
    editor: &'a mut Editor<'e>,
    refusal: Option<&'static str>,
}

impl Uses<'_, '_> {
    /// How many of a traversal's operators name the block, if it starts with it.
    fn naming_operators(&self, traversal: &Traversal) -> Option<usize> {
        let operators = traversal.operators.iter().map_while(|operator| match operator.value() {
            TraversalOperator::GetAttr(name) => Some(name.as_str()),
            _ => None,
        });
        let Expression::Variable(root) = &traversal.expr else { return None };
        let names: Vec<_> = std::iter::once(root.as_str()).chain(operators).collect();
        let block = [self.address.type_name.as_str(), self.address.name.as_str()];
        let prefix = usize::from(names[0] == "resource");
        names[prefix..].starts_with(&block).then_some(prefix + 1)
    }
}

impl Visit for Uses<'_, '_> {
    fn visit_block(&mut self, block: &Block) {
        if !matches!(block.ident.as_str(), "moved" | "removed") {
            visit::visit_block(self, block);
        }
    }

    fn visit_attr(&mut self, attribute: &Attribute) {
        if !matches!(attribute.key.as_str(), "depends_on" | "replace_triggered_by") {
            visit::visit_attr(self, attribute);
        } else if has_index(self.editor, span(&attribute.value), self.address) {
            self.refusal = Some("depends_on or replace_triggered_by");
        }
    }

    /// The library's own walk leaves the collection out.
    fn visit_for_template_expr(&mut self, each: &ForTemplateExpr) {
        self.visit_expr(&each.collection_expr);
        self.visit_template(&each.template);
    }

    fn visit_traversal(&mut self, traversal: &Traversal) {
        let Some(count) = self.naming_operators(traversal) else {
            return visit::visit_traversal(self, traversal);
        };
        let (named, rest) = traversal.operators.split_at(count);
        let Keying { list, .. } = self.keying;
        let block = format!("{}.{}", self.address.type_name, self.address.name);
        let rest = match rest.split_first().map(|(first, rest)| (first.value(), rest)) {
            Some((TraversalOperator::Index(index), rest)) => {
                let written = self.editor.source(span(index));
                // The index is copied, so a reference inside it would stay as it is.
                if !written.contains(&block) {
                    self.editor
                        .replace(span(index), self.keying.key(&format!("{list}[{written}]")));
                    return rest.iter().for_each(|it| self.visit_traversal_operator(it));
                }
                &traversal.operators[count..]
            }
            _ => rest,
        };
        let end = named.last().map_or(0, |last| span(last).end);
        let as_list = format!("[for item in {list} : {block}[{}]]", self.keying.key("item"));
        self.editor.replace(span(&traversal.expr).start..end, as_list);
        rest.iter().for_each(|operator| self.visit_traversal_operator(operator));
    }
}
