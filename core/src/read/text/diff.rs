//! The two sides of a value in plan text, and how those of members add up to their holder's.

use std::collections::BTreeMap;

use super::token::Sign;
use crate::plan::{Object, Path, PathStep, Text, Value};

/// A value before and after. A side is `None` where the value does not exist.
#[derive(Default)]
pub struct Diff {
    pub before: Option<Value>,
    pub after: Option<Value>,
    /// The places in it that force a replacement. The empty path is the value itself.
    pub forcing: Vec<Path>,
}

impl Diff {
    pub fn unchanged(value: Value) -> Self {
        Self { before: Some(value.clone()), after: Some(value), forcing: Vec::new() }
    }

    /// Marks the value as a whole as forcing the replacement.
    pub fn force(&mut self) {
        self.forcing = vec![Path::default()];
    }

    /// Drops the side that a `+` or `-` says does not exist.
    pub fn signed(mut self, sign: Sign) -> Self {
        match sign {
            Sign::Add => self.before = None,
            Sign::Remove => self.after = None,
            Sign::Change | Sign::Same => {}
        }
        self
    }

    /// The value inside `jsonencode(…)` as the string that it stands for. Where parts are hidden
    /// there is no such string, and the structure is kept so that the change can still be shown.
    pub fn json_encoded(mut self) -> Self {
        for side in [&mut self.before, &mut self.after].into_iter().flatten() {
            if let Some(json) = to_json(side) {
                *side = Value::String(json.to_string().into());
            } else if side.has_unknown() {
                *side = Value::Unknown;
            }
        }
        if !self.forcing.is_empty() {
            self.force();
        }
        self
    }
}

fn to_json(value: &Value) -> Option<serde_json::Value> {
    Some(match value {
        Value::Null => serde_json::Value::Null,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(text) => serde_json::Value::Number(text.shown()?.parse().ok()?),
        Value::String(text) => text.shown()?.into(),
        Value::List(items) => items.iter().map(to_json).collect::<Option<_>>()?,
        Value::Object(object) if !object.partial => object
            .iter()
            .map(|(name, value)| Some((name, to_json(value)?)))
            .collect::<Option<_>>()?,
        _ => return None,
    })
}

fn under(step: PathStep, paths: Vec<Path>) -> impl Iterator<Item = Path> {
    paths.into_iter().map(move |mut path| {
        path.0.insert(0, step.clone());
        path
    })
}

/// The elements of a list, or the blocks of one name, as they are read.
#[derive(Default)]
pub struct Elements {
    before: Vec<Value>,
    after: Vec<Value>,
    forcing: Vec<Path>,
    /// Whether a position among those shown may differ from the real one.
    shifted: bool,
}

impl Elements {
    /// Adds an element. A forcing path goes into it only if it keeps its position, which rules
    /// out the elements of sets.
    pub fn push(&mut self, element: Diff) {
        self.shifted |= element.before.is_none() || element.after.is_none();
        if !self.shifted {
            self.forcing.extend(under(PathStep::Index(self.after.len()), element.forcing));
        } else if !element.forcing.is_empty() {
            self.forcing = vec![Path::default()];
        }
        self.before.extend(element.before);
        self.after.extend(element.after);
    }

    /// Notes that elements may be left out here.
    pub fn hide_some(&mut self) {
        self.push(Diff::unchanged(Value::Hidden));
        self.lose_positions();
    }

    /// Notes that the elements from here on have no known position.
    pub fn lose_positions(&mut self) {
        self.shifted = true;
    }

    pub fn finish(self) -> Diff {
        let list = |mut items: Vec<Value>| {
            items.shrink_to_fit();
            Some(Value::List(items))
        };
        Diff { before: list(self.before), after: list(self.after), forcing: self.forcing }
    }
}

/// The attributes and nested blocks of an object, as they are read.
#[derive(Default)]
pub struct Members<'a> {
    attributes: Vec<(Text, Diff)>,
    blocks: BTreeMap<&'a str, Elements>,
    pub hides_attributes: bool,
    pub hides_blocks: bool,
}

impl<'a> Members<'a> {
    pub fn push_attribute(&mut self, name: Text, diff: Diff) {
        self.attributes.push((name, diff));
    }

    pub fn push_block(&mut self, name: &'a str, mut diff: Diff) {
        // OpenTofu prints blocks that become unknown as one empty block, whatever they held.
        if diff.after == Some(Value::Unknown) && diff.before.as_ref().is_some_and(Value::is_blank) {
            diff.before = Some(Value::Hidden);
        }
        self.blocks.entry(name).or_default().push(diff);
    }

    pub fn finish(mut self) -> Diff {
        for (name, mut blocks) in self.blocks {
            let unknown = !blocks.after.is_empty() && blocks.after.iter().all(is_placeholder);
            if self.hides_blocks {
                blocks.hide_some();
            }
            let mut diff = blocks.finish();
            if unknown {
                diff.after = Some(Value::Unknown);
            }
            self.attributes.push((name.into(), diff));
        }
        let partial = self.hides_attributes || self.hides_blocks;
        // Where others are hidden, a member that is known to be absent has to be listed.
        let listed = |side: Option<Value>| side.or(partial.then_some(Value::Null));
        let (mut before, mut after, mut forcing) = (Vec::new(), Vec::new(), Vec::new());
        for (name, diff) in self.attributes {
            before.extend(listed(diff.before).map(|value| (name.clone(), value)));
            after.extend(listed(diff.after).map(|value| (name.clone(), value)));
            forcing.extend(under(PathStep::Name(name), diff.forcing));
        }
        let object = |entries| Some(Value::Object(Object::new(entries, partial)));
        Diff { before: object(before), after: object(after), forcing }
    }
}

/// Before 1.8, blocks that are known only after apply are printed as one block of unknowns.
fn is_placeholder(block: &Value) -> bool {
    match block {
        Value::Object(object) => {
            !object.partial && !block.is_blank() && object.iter().all(|(_, v)| *v == Value::Unknown)
        }
        _ => *block == Value::Unknown,
    }
}
