//! Finds the policy documents of a resource, in whichever attributes they are.

use super::{Side, State, Statement, statements};
use crate::catalog::Entry;
use crate::catalog::sections::Document;
use crate::condition::Truth;
use crate::plan::{Action, ResourceId, Value};
use crate::query::Context;

/// The documents at one dotted path of a resource. A repeated block's are taken together.
#[derive(Debug, Default)]
pub struct Policy {
    pub path: String,
    pub old: Vec<Statement>,
    pub new: Vec<Statement>,
    /// The plan does not show all of the new one, so a statement that it lacks may be there.
    pub is_unfinished: bool,
}

impl Policy {
    /// Each that the resource has before or after the apply.
    pub fn all_of(cx: &Context<'_>, id: ResourceId) -> Vec<Self> {
        let resource = cx.resource(id);
        let mut policies = Vec::new();
        for (side, values) in [(Side::Old, &resource.before), (Side::New, &resource.after)] {
            for_each_document(values, "Statement", &mut |path, document| {
                let Some(found) = statements(document) else { return };
                let policy = Self::at(&mut policies, path);
                if side == Side::Old { &mut policy.old } else { &mut policy.new }.extend(found);
            });
        }
        // Text shows neither side of a sensitive one, so only the attribute's name tells.
        for (name, value) in resource.after.members().filter(|_| resource.action == Action::Update)
        {
            if *value == Value::Sensitive && name.split('_').any(|word| word.starts_with("polic")) {
                Self::at(&mut policies, name);
            }
        }
        for policy in &mut policies {
            policy.is_unfinished = resource.after.select(&policy.path).into_iter().any(is_withheld);
        }
        for link in cx.links.dependencies(id) {
            let source = cx.resource(link.dependency);
            let is_awaited = |path: &&str| resource.after.is_unknown_at(path);
            if let Some(path) =
                link.path.filter(|_| source.action == Action::Read).filter(is_awaited)
            {
                let blocks = source.after.select("statement").into_iter();
                let drafted = Vec::from_iter(blocks.filter_map(Statement::drafted));
                if !drafted.is_empty() {
                    let policy = Self::at(&mut policies, path);
                    policy.new.extend(drafted);
                    policy.is_unfinished = true;
                }
            }
        }
        policies
    }

    fn at<'p>(policies: &'p mut Vec<Self>, path: &str) -> &'p mut Self {
        let at = policies.binary_search_by(|it| it.path.as_str().cmp(path)).unwrap_or_else(|at| {
            policies.insert(at, Self { path: path.into(), ..Self::default() });
            at
        });
        &mut policies[at]
    }

    /// Whether plan text leaves out a part of some statement.
    pub fn is_partial(&self) -> bool {
        self.old.iter().chain(&self.new).any(|statement| statement.is_partial)
    }

    /// The catalog's entries for it whose conditions may hold.
    pub fn entries<'a>(&self, cx: &Context<'a>, id: ResourceId) -> Vec<&'a Entry<Document>> {
        let state = State::of(cx, id, Side::New);
        let holds = |entry: &Entry<Document>| {
            let answer = entry.when.as_ref().zip(state.as_ref());
            answer.is_none_or(|(when, state)| state.meets(when, &Value::Hidden) != Truth::False)
        };
        let entries = cx.entries_of(id, |facts| &facts.document);
        entries.filter(|entry| entry.detail.attribute == self.path && holds(entry)).collect()
    }
}

/// Whether a value is there, but cannot be read before the apply or in this input.
pub fn is_withheld(value: &Value) -> bool {
    matches!(value, Value::Unknown | Value::Sensitive)
}

/// Visits each JSON text that may have a member of this name, and each object that has it, with
/// its dotted path. Plan text gives a document as an object where it hides a part.
pub fn for_each_document(values: &Value, key: &str, visit: &mut impl FnMut(&str, &Value)) {
    walk_members(values, key, &mut Vec::new(), visit);
}

fn walk_members<'v>(
    object: &'v Value,
    key: &str,
    path: &mut Vec<&'v str>,
    visit: &mut impl FnMut(&str, &Value),
) {
    let may_hold_one = |value: &Value| match value {
        Value::String(text) => text.content().is(|text| text.trim_ascii_start().starts_with('{')),
        _ => !value.children().is_empty(),
    };
    for (name, member) in object.members().filter(|(_, member)| may_hold_one(member)) {
        path.push(name);
        walk(member, key, path, visit);
        path.pop();
    }
}

fn walk<'v>(
    value: &'v Value,
    key: &str,
    path: &mut Vec<&'v str>,
    visit: &mut impl FnMut(&str, &Value),
) {
    // Some clouds write the key in lower case.
    let may_have_key = |text: &str| text.trim_start().starts_with('{') && text.contains(&key[1..]);
    match value {
        Value::List(items) => items.iter().for_each(|item| walk(item, key, path, visit)),
        Value::Object(object) if object.member(key).is_some() => visit(&path.join("."), value),
        // The names in a concealed map are secret too, and so stay out of the path.
        Value::Object(_) if value.is_concealed() => {
            value.members().for_each(|(_, member)| walk(member, key, path, visit));
        }
        Value::Object(_) => walk_members(value, key, path, visit),
        _ if value.text_is(may_have_key) => visit(&path.join("."), value),
        _ => {}
    }
}
