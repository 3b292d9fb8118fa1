//! Puts an expression into its normal form.

use hcl_edit::expr::{Expression, ForExpr, FuncCall, ObjectKey, Traversal, TraversalOperator};
use hcl_edit::template::{Directive, Element, Strip, Template};
use hcl_edit::{Decorated, Ident};

use super::expression::constant;
use crate::plan::{Formula, Loop, Mode, Text, Value, block_name};
use crate::sorting::Sorting;

/// Splats nest, and the parser does not bound how many follow one another.
const MOST_SPLATS: usize = 4;

/// An expression's formula. `iterators` are the names that the dynamic blocks around it bind.
pub fn normalise(expression: &Expression, iterators: &[Text]) -> Formula {
    Normaliser { iterators, bound: vec![None; 2 * iterators.len()] }.expression(expression)
}

struct Normaliser<'a> {
    iterators: &'a [Text],
    /// The name of each [`Formula::Bound`].
    bound: Vec<Option<Text>>,
}

impl Normaliser<'_> {
    fn expression(&mut self, expression: &Expression) -> Formula {
        match expression {
            Expression::Array(items) => Formula::List(self.each(items.iter())),
            Expression::Object(members) => self.object(members),
            Expression::StringTemplate(template) => self.template(template, [false; 2]),
            Expression::HeredocTemplate(heredoc) => self.template(&heredoc.template, [false; 2]),
            Expression::Parenthesis(group) => self.expression(group.inner()),
            Expression::Variable(name) => self.named(name.as_str(), &[]).0,
            Expression::Conditional(it) => {
                self.operator("?:", [&it.cond_expr, &it.true_expr, &it.false_expr])
            }
            Expression::FuncCall(call) => self.call(call),
            Expression::Traversal(traversal) => self.traversal(traversal),
            Expression::UnaryOp(it) => self.operator(it.operator.value().as_str(), [&it.expr]),
            Expression::BinaryOp(it) => {
                self.operator(it.operator.value().as_str(), [&it.lhs_expr, &it.rhs_expr])
            }
            Expression::ForExpr(each) => self.for_expression(each),
            scalar => Formula::Literal(constant(scalar).unwrap_or_default()),
        }
    }

    fn each<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expression>) -> Vec<Formula> {
        expressions.into_iter().map(|it| self.expression(it)).collect()
    }

    fn operator<const N: usize>(&mut self, sign: &str, operands: [&Expression; N]) -> Formula {
        Formula::Call(sign.into(), self.each(operands))
    }

    fn call(&mut self, call: &FuncCall) -> Formula {
        let namespace = call.name.namespace.iter().flat_map(|part| [part.as_str(), "::"]);
        let end = [call.name.name.as_str(), if call.args.expand_final() { "..." } else { "" }];
        Formula::Call(namespace.chain(end).collect(), self.each(call.args.iter()))
    }

    fn object(&mut self, object: &hcl_edit::expr::Object) -> Formula {
        let mut members = Vec::with_capacity(object.len());
        for (key, value) in object.iter() {
            let key = match key {
                ObjectKey::Ident(name) => text(name.as_str()),
                ObjectKey::Expression(key) => self.expression(key),
            };
            members.push((key, self.expression(value.expr())));
        }
        fn name(key: &Formula) -> Option<&str> {
            if let Formula::Literal(value) = key { value.shown_text() } else { None }
        }
        if members.iter().all(|(key, _)| name(key).is_some()) {
            members.order_by(|(a, _), (b, _)| name(a).cmp(&name(b)));
        }
        Formula::Object(members)
    }

    fn for_expression(&mut self, each: &ForExpr) -> Formula {
        let collection = self.expression(&each.intro.collection_expr);
        self.binding(each.intro.key_var.as_ref(), Some(&each.intro.value_var), |this| {
            Formula::Loop(Box::new(Loop {
                collection: collection.into(),
                key: each.key_expr.as_ref().map(|key| this.expression(key)),
                value: this.expression(&each.value_expr),
                condition: each.cond.as_ref().map(|condition| this.expression(&condition.expr)),
                groups: each.grouping,
            }))
        })
    }

    fn binding(
        &mut self,
        key: Option<&Decorated<Ident>>,
        value: Option<&Decorated<Ident>>,
        inside: impl FnOnce(&mut Self) -> Formula,
    ) -> Formula {
        self.bound.extend([key, value].map(|name| name.map(|name| name.as_str().into())));
        let formula = inside(self);
        self.bound.truncate(self.bound.len() - 2);
        formula
    }

    fn traversal(&mut self, traversal: &Traversal) -> Formula {
        let operators: Vec<_> = traversal.operators.iter().map(Decorated::value).collect();
        let names = operators.iter().take(2).map_while(|operator| match operator {
            TraversalOperator::GetAttr(name) => Some(name.as_str()),
            TraversalOperator::Index(Expression::String(name)) => Some(name.as_str()),
            _ => None,
        });
        let (start, taken) = match traversal.expr.as_variable() {
            Some(root) => self.named(root.as_str(), &names.collect::<Vec<_>>()),
            None => (self.expression(&traversal.expr), 0),
        };
        self.path(start, &operators[taken..], MOST_SPLATS)
    }

    /// What a traversal starts at, and how many of the names after `root` belong to that.
    fn named(&self, root: &str, names: &[&str]) -> (Formula, usize) {
        if let Some(at) = self.bound.iter().rposition(|name| name.as_deref() == Some(root)) {
            return (Formula::Bound(at), 0);
        }
        if let Some(at) = self.iterators.iter().rposition(|name| name == root) {
            let [key, value] = [2 * at, 2 * at + 1].map(Formula::Bound);
            return match names.first() {
                Some(&"key") => (key, 1),
                Some(&"value") => (value, 1),
                _ => (Formula::Object(vec![(text("key"), key), (text("value"), value)]), 0),
            };
        }
        let block = |mode, type_name, name| Formula::Block(block_name(mode, type_name, name));
        match (root, names) {
            ("var", &[name, ..]) => (Formula::Variable(name.into()), 1),
            ("local", &[name, ..]) => (Formula::Local(name.into()), 1),
            ("module", &[name, ..]) => (Formula::Module(name.into()), 1),
            ("each" | "count" | "path" | "terraform" | "tofu" | "self", &[name, ..]) => {
                (Formula::Builtin([root, ".", name].into_iter().collect()), 1)
            }
            ("data", &[type_name, name]) => (block(Mode::Data, type_name, name), 2),
            ("ephemeral", &[type_name, name]) => (block(Mode::Ephemeral, type_name, name), 2),
            ("resource", &[type_name, name]) => (block(Mode::Managed, type_name, name), 2),
            (_, &[name, ..]) => (block(Mode::Managed, root, name), 1),
            _ => (Formula::Builtin(root.into()), 0),
        }
    }

    fn path(&mut self, start: Formula, operators: &[&TraversalOperator], splats: usize) -> Formula {
        let mut keys = Vec::with_capacity(operators.len());
        for (at, operator) in operators.iter().enumerate() {
            keys.push(match operator {
                TraversalOperator::GetAttr(name) => text(name.as_str()),
                TraversalOperator::Index(key) => self.expression(key),
                TraversalOperator::LegacyIndex(index) => {
                    Formula::Literal(Value::Number(index.value().to_string().into()))
                }
                _ if splats == 0 => Formula::Builtin("*".into()),
                splat => {
                    // The older `.*` applies only to the names that follow it.
                    let rest = &operators[at + 1..];
                    let is_old = matches!(splat, TraversalOperator::AttrSplat(_));
                    let ends = |it: &&TraversalOperator| matches!(it, TraversalOperator::Index(_));
                    let length = rest.iter().position(|it| is_old && ends(it));
                    let (inside, after) = rest.split_at(length.unwrap_or(rest.len()));
                    let list = Formula::Call("[*]".into(), vec![looked_up(start, keys)]);
                    let each = self.binding(None, None, |this| {
                        let element = Formula::Bound(this.bound.len() - 1);
                        Formula::for_each(list, this.path(element, inside, splats - 1))
                    });
                    return self.path(each, after, splats - 1);
                }
            });
        }
        looked_up(start, keys)
    }

    /// `stripped` says whether a `~` outside the template takes the space from its start and end.
    fn template(&mut self, template: &Template, stripped: [bool; 2]) -> Formula {
        let mut parts = Vec::with_capacity(template.len());
        for (at, element) in template.iter().enumerate() {
            match element {
                Element::Literal(literal) => {
                    let before = at.checked_sub(1).and_then(|at| template.get(at));
                    let mut literal = literal.as_str();
                    if before.map_or(stripped[0], |it| strips(it)[1]) {
                        literal = literal.trim_start();
                    }
                    if template.get(at + 1).map_or(stripped[1], |it| strips(it)[0]) {
                        literal = literal.trim_end();
                    }
                    // A checkout may have changed the line ends.
                    parts.push(text(&literal.replace("\r\n", "\n")));
                }
                Element::Interpolation(inner) => parts.push(self.expression(&inner.expr)),
                Element::Directive(directive) => parts.push(self.directive(directive)),
            }
        }
        match <[Formula; 1]>::try_from(parts) {
            Ok([only]) => only,
            Err(parts) if parts.is_empty() => text(""),
            Err(parts) => Formula::Template(parts),
        }
    }

    fn directive(&mut self, directive: &Directive) -> Formula {
        let between = |open: Strip, close: Strip| [open.strip_end(), close.strip_start()];
        match directive {
            Directive::If(it) => {
                let (first, other, end) = (&it.if_expr, it.else_expr.as_ref(), it.endif_expr.strip);
                let middle = other.map_or(end, |other| other.strip);
                let branches = vec![
                    self.expression(&first.cond_expr),
                    self.template(&first.template, between(first.strip, middle)),
                    other.map_or(text(""), |it| self.template(&it.template, between(middle, end))),
                ];
                Formula::Call("?:".into(), branches)
            }
            Directive::For(it) => {
                let (each, end) = (&it.for_expr, it.endfor_expr.strip);
                let collection = self.expression(&each.collection_expr);
                let parts = self.binding(each.key_var.as_ref(), Some(&each.value_var), |this| {
                    let body = this.template(&each.template, between(each.strip, end));
                    Formula::for_each(collection, body)
                });
                Formula::Call("join".into(), vec![text(""), parts])
            }
        }
    }
}

/// Whether an element takes the space before it, and that after it.
fn strips(element: &Element) -> [bool; 2] {
    let (first, last) = match element {
        Element::Literal(_) => return [false; 2],
        Element::Interpolation(it) => (it.strip, it.strip),
        Element::Directive(directive) => match directive.as_ref() {
            Directive::If(it) => (it.if_expr.strip, it.endif_expr.strip),
            Directive::For(it) => (it.for_expr.strip, it.endfor_expr.strip),
        },
    };
    [first.strip_start(), last.strip_end()]
}

fn looked_up(start: Formula, keys: Vec<Formula>) -> Formula {
    if keys.is_empty() { start } else { Formula::Path(Box::new(start), keys) }
}

fn text(text: &str) -> Formula {
    Formula::Literal(text.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn formula(text: &str) -> Formula {
        let body = crate::source::parse("main.tf", &format!("a = {text}\n")).ok().unwrap();
        normalise(&body.attributes[0].value, &[])
    }

    #[test]
    fn spellings_of_one_meaning_are_equal() {
        for (one, other) in [
            ("{ a = 1, b = 2 }", "{\n  \"b\" : 2 # two\n  a = (1)\n}"),
            ("var.x", "\"${var.x}\""),
            ("a_b.c.d[0].e", "resource.a_b.c[\"d\"].0.e"),
            ("a_b.c[*].id", "a_b.c.*.id"),
            ("[for x in var.l : x.id]", "[\n  for item in var.l :\n  item.id\n]"),
            ("\"a\\n b${var.x}\\n\"", "<<-EOT\n    a\n     b${var.x}\n  EOT"),
            ("\"a${var.x}b\"", "\"a ${~var.x~} b\""),
        ] {
            assert_eq!(formula(one), formula(other), "{other}");
        }
    }

    #[test]
    fn other_meanings_are_not() {
        for (one, other) in [
            ("[1, 2]", "[2, 1]"),
            ("(1 + 2) * 3", "1 + 2 * 3"),
            ("a_b.c[*].ids[0]", "a_b.c.*.ids[0]"),
            ("[for k, v in var.m : k]", "[for k, v in var.m : v]"),
            ("max(var.l)", "max(var.l...)"),
            ("\"a ${var.x}\"", "\"a ${~var.x}\""),
        ] {
            assert_ne!(formula(one), formula(other), "{other}");
        }
    }
}
