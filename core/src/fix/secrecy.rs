//! Finds the lines of a source file that may hold a secret, which no diff may quote.

use std::collections::BTreeSet;
use std::ops::Range;

use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::structure::{Attribute, Block};
use hcl_edit::visit::{self, Visit};

use crate::mask::{embeds_a_secret, is_harmless};
use crate::plan::{Secrets, Text, is_secret_name};
use crate::source::native;
use crate::source::native::span;

/// A shorter secret occurs in too many innocent lines.
const SHORTEST_SECRET: usize = 4;

pub struct Secrecy {
    known: Vec<Text>,
    /// The user asked for values, so only what looks like a secret is withheld.
    shows_values: bool,
}

impl Secrecy {
    pub fn new(secrets: &Secrets, shows_values: bool) -> Self {
        let known = secrets.texts().filter(|text| text.len() >= SHORTEST_SECRET);
        Self { known: known.map(Text::from).collect(), shows_values }
    }

    /// The lines, counted from 0, with a literal or a comment that is not known to be harmless.
    pub fn lines_to_withhold(&self, text: &str) -> BTreeSet<usize> {
        let Ok(body) = native::parse(text) else { return (0..=text.lines().count()).collect() };
        let mut literals =
            Literals { secrecy: self, text, names: Vec::new(), all: Vec::new(), risky: Vec::new() };
        literals.visit_body(&body);
        let Literals { all, mut risky, .. } = literals;
        risky.extend(comments(text, &all).into_iter().filter(|comment| {
            let words = &text[comment.clone()];
            self.looks_secret(words)
                || mentions_a_secret(words)
                || !(self.shows_values || is_prose(words))
        }));
        let breaks: Vec<_> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        let line = |offset| breaks.partition_point(|&end| end < offset);
        risky.into_iter().flat_map(|range| line(range.start)..=line(range.end)).collect()
    }

    fn looks_secret(&self, text: &str) -> bool {
        embeds_a_secret(text) || self.known.iter().any(|secret| text.contains(secret.as_str()))
    }
}

fn mentions_a_secret(text: &str) -> bool {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.map(str::to_lowercase).any(|word| {
        is_secret_name(&word) || matches!(&*word, "key" | "pw" | "pin" | "pass" | "login")
    })
}

/// Ordinary words, names and small numbers, as opposed to anything generated.
fn is_prose(text: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric()).all(|word| {
        let is_word =
            word.chars().all(char::is_alphabetic) && !word.chars().skip(1).any(char::is_uppercase);
        word.len() <= 3 || (is_word && word.len() <= 16)
    })
}

/// The comments of a file whose literals are at the given places, which are in order.
fn comments(text: &str, literals: &[Range<usize>]) -> Vec<Range<usize>> {
    let (mut found, mut at) = (Vec::new(), 0);
    let mut literals = literals.iter().peekable();
    while let Some(start) = text.get(at..).and_then(|rest| Some(at + rest.find(['#', '/'])?)) {
        while literals.next_if(|literal| literal.end <= start).is_some() {}
        let rest = &text[start..];
        let length = match literals.peek() {
            Some(literal) if literal.contains(&start) => None,
            _ if rest.starts_with("/*") => {
                Some(rest[2..].find("*/").map_or(rest.len(), |end| end + 4))
            }
            _ if rest.starts_with('#') || rest.starts_with("//") => {
                Some(rest.find('\n').unwrap_or(rest.len()))
            }
            _ => None,
        };
        found.extend(length.map(|length| start..start + length));
        at = start + length.unwrap_or(1);
    }
    found
}

/// Judges each literal by the names that lead to it.
struct Literals<'a> {
    secrecy: &'a Secrecy,
    text: &'a str,
    names: Vec<String>,
    all: Vec<Range<usize>>,
    risky: Vec<Range<usize>>,
}

impl Literals<'_> {
    fn under(&mut self, name: &str, inside: impl FnOnce(&mut Self)) {
        self.names.push(name.to_owned());
        inside(self);
        self.names.pop();
    }

    fn is_risky(&self, literal: &Expression) -> bool {
        let written = self.text.get(span(literal)).unwrap_or_default();
        let text = literal.as_str().unwrap_or(written);
        let name = self.names.last().map_or("", String::as_str);
        let is_known_harmless = literal.is_number()
            || (!literal.is_heredoc_template() && is_harmless(&self.names.join("."), text))
            || (name == "description" && is_prose(text) && !mentions_a_secret(text))
            || (name == "source" && !text.contains([':', '?', '@']));
        self.names.iter().any(|name| is_secret_name(name))
            || self.secrecy.looks_secret(text)
            || !(is_known_harmless || self.secrecy.shows_values)
    }
}

impl Visit for Literals<'_> {
    fn visit_block(&mut self, block: &Block) {
        let name = match (block.ident.as_str(), block.labels.first()) {
            ("variable" | "output" | "dynamic", Some(label)) => label.as_str(),
            ("data", _) => "resource",
            (kind, _) => kind,
        };
        self.under(name, |literals| literals.visit_body(&block.body));
    }

    fn visit_attr(&mut self, attribute: &Attribute) {
        self.under(&attribute.key, |literals| literals.visit_expr(&attribute.value));
    }

    fn visit_expr(&mut self, expression: &Expression) {
        match expression {
            Expression::Object(members) => {
                for (key, value) in members.iter() {
                    let name = match key {
                        ObjectKey::Ident(name) => name.as_str(),
                        ObjectKey::Expression(key) => key.as_str().unwrap_or_default(),
                    };
                    self.under(name, |literals| literals.visit_expr(value.expr()));
                }
            }
            _ if expression.is_str() || expression.is_number() || expression.is_template() => {
                self.all.push(span(expression));
                self.risky.extend(self.is_risky(expression).then(|| span(expression)));
            }
            _ => visit::visit_expr(self, expression),
        }
    }
}
