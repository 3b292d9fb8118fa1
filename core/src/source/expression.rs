//! What an expression refers to, and its value if it is a literal.

use std::fmt::Write;

use hcl_edit::expr::{self, Expression, ForExpr, ObjectKey, TraversalOperator};
use hcl_edit::template::{Element, ForTemplateExpr, Template};
use hcl_edit::visit::{self, Visit};
use hcl_edit::{Decorated, Ident};

use crate::plan::{Object, Reference, Text, Value, quote};

/// What an expression refers to. `iterators` are the names that dynamic blocks bind.
pub fn references(expression: &Expression, iterators: &[Text]) -> Vec<Reference> {
    let mut finder = Finder { bound: iterators.to_vec(), references: Vec::new() };
    finder.visit_expr(expression);
    finder.references.dedup();
    finder.references.shrink_to_fit();
    finder.references
}

/// The references in a list such as `depends_on`, whose items may be quoted.
pub fn listed_references(list: Option<&Expression>) -> Vec<Reference> {
    items(list).flat_map(|item| references(&unquoted(item), &[])).collect()
}

/// The items of a list, or the expression itself.
pub fn items(list: Option<&Expression>) -> impl Iterator<Item = &Expression> {
    let single = list.filter(|list| !list.is_array());
    list.and_then(Expression::as_array).into_iter().flatten().chain(single)
}

/// The names and keys of a bare or quoted traversal such as `aws.west`, joined by dots.
pub fn dotted(expression: &Expression) -> Option<Text> {
    let expression = unquoted(expression);
    let Expression::Traversal(traversal) = &expression else {
        return expression.as_variable().map(|name| name.as_str().into());
    };
    let mut path = Text::from(traversal.expr.as_variable()?.as_str());
    for operator in &traversal.operators {
        match operator.value() {
            TraversalOperator::GetAttr(name) => path.extend([".", name.as_str()]),
            TraversalOperator::Index(Expression::String(key)) => path.extend([".", key.as_str()]),
            _ => {}
        }
    }
    Some(path)
}

/// The JSON syntax, and the native one before Terraform 0.12, put references in quotes.
pub fn unquoted(expression: &Expression) -> Expression {
    expression.as_str().and_then(|text| text.parse().ok()).unwrap_or_else(|| expression.clone())
}

/// The value of a literal.
pub fn constant(expression: &Expression) -> Option<Value> {
    Some(match expression {
        Expression::Null(_) => Value::Null,
        Expression::Bool(flag) => Value::Bool(*flag.value()),
        Expression::Number(number) => Value::Number(number.value().to_string().into()),
        Expression::String(text) => text.as_str().into(),
        Expression::HeredocTemplate(heredoc) => literal_text(&heredoc.template)?,
        Expression::Parenthesis(group) => constant(group.inner())?,
        Expression::Array(items) => Value::List(items.iter().map(constant).collect::<Option<_>>()?),
        Expression::Object(members) => {
            let entries = members.iter().map(|(key, value)| {
                let name = match key {
                    ObjectKey::Ident(name) => name.as_str().into(),
                    ObjectKey::Expression(key) => constant(key)?.shown_text()?.into(),
                };
                Some((name, constant(value.expr())?))
            });
            Value::Object(Object::new(entries.collect::<Option<_>>()?, false))
        }
        _ => return None,
    })
}

fn literal_text(template: &Template) -> Option<Value> {
    let parts = template.iter().map(|part| Element::as_literal(part).map(|text| text.as_str()));
    parts.collect::<Option<Text>>().map(Value::from)
}

/// Collects references, leaving out the names that loops bind.
struct Finder {
    bound: Vec<Text>,
    references: Vec<Reference>,
}

impl Finder {
    fn bind(
        &mut self,
        key: Option<&Decorated<Ident>>,
        value: &Ident,
        inside: impl FnOnce(&mut Self),
    ) {
        let outer = self.bound.len();
        self.bound.extend(key.map(|key| Text::from(key.as_str())));
        self.bound.push(value.as_str().into());
        inside(self);
        self.bound.truncate(outer);
    }
}

impl Visit for Finder {
    fn visit_traversal(&mut self, traversal: &expr::Traversal) {
        let root = traversal.expr.as_variable().map(Ident::as_str);
        if let Some(root) = root.filter(|root| !self.bound.iter().any(|name| name == root)) {
            self.references.extend(Reference::parse(&static_part(root, traversal)));
        }
        visit::visit_traversal(self, traversal);
    }

    fn visit_for_expr(&mut self, each: &ForExpr) {
        self.visit_expr(&each.intro.collection_expr);
        self.bind(each.intro.key_var.as_ref(), &each.intro.value_var, |finder| {
            let condition = each.cond.as_ref().map(|condition| &condition.expr);
            for part in each.key_expr.iter().chain([&each.value_expr]).chain(condition) {
                finder.visit_expr(part);
            }
        });
    }

    fn visit_for_template_expr(&mut self, each: &ForTemplateExpr) {
        self.visit_expr(&each.collection_expr);
        self.bind(each.key_var.as_ref(), &each.value_var, |finder| {
            finder.visit_template(&each.template);
        });
    }
}

/// A traversal up to its first splat or computed key, which is all that Terraform orders by.
fn static_part(root: &str, traversal: &expr::Traversal) -> String {
    let mut text = root.to_owned();
    for operator in &traversal.operators {
        let _ = match operator.value() {
            TraversalOperator::GetAttr(name) => write!(text, ".{}", name.as_str()),
            TraversalOperator::LegacyIndex(index) => write!(text, "[{}]", index.value()),
            TraversalOperator::Index(Expression::Number(index)) => {
                write!(text, "[{}]", index.value())
            }
            TraversalOperator::Index(Expression::String(key)) => write!(text, "[{}]", quote(key)),
            _ => break,
        };
    }
    text
}
