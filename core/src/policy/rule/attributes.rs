//! Whether the objects in a plan have the attribute that a rule names.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::condition::steps;
use crate::plan::{Value, first_name};

/// A name is taken for a misspelling of one that is no further off than this.
const MOST_EDITS: usize = 2;

/// What following one path through many objects has shown.
#[derive(Default)]
pub(super) struct Search {
    /// Some object has it, or could.
    pub is_found: bool,
    /// Each name that a block lacks, with the names of about its length that the block has.
    neighbours: FxHashMap<String, FxHashSet<String>>,
    /// A name that is missing from a block which lists even its unset attributes.
    missing: Option<String>,
    /// A key that a map or a document has only in another case.
    other_case: Option<String>,
    /// Why the path cannot go on.
    dead_end: Option<&'static str>,
}

/// A block has the attributes of its schema. A map or a document may have any.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Block,
    Free,
}

impl Search {
    pub fn follow(&mut self, resource_values: &Value, path: &str) {
        self.walk(resource_values, path, Shape::Block);
    }

    /// Why the path looks wrong. Unless `is_of_one_type`, other objects may have what these lack,
    /// and only a slip of the fingers is remarked on.
    pub fn doubt(&self, is_of_one_type: bool) -> Option<String> {
        let most_edits = if is_of_one_type { MOST_EDITS } else { 0 };
        let is_near = |(wanted, had): &(&String, &String)| {
            is_slip(wanted, had)
                || (wanted.len() > 5 && strsim::osa_distance(wanted, had) <= most_edits)
        };
        let pairs = self
            .neighbours
            .iter()
            .flat_map(|(wanted, had)| had.iter().map(move |had| (wanted, had)));
        if let Some((wanted, had)) =
            pairs.filter(is_near).min_by_key(|pair| (strsim::osa_distance(pair.0, pair.1), *pair))
        {
            return Some(format!("no object that it is for has `{wanted}`; did you mean `{had}`?"));
        }
        if let Some(key) = &self.other_case {
            return Some(format!("the objects have `{key}` only in another case"));
        }
        let missing = self.missing.as_ref().map(|name| format!("its type has no `{name}`"));
        missing.or(self.dead_end.map(str::to_owned)).filter(|_| is_of_one_type)
    }

    fn walk(&mut self, value: &Value, path: &str, shape: Shape) {
        let name = first_name(path);
        match value {
            _ if path.is_empty() || name == "**" => self.is_found = true,
            Value::List(_) if name.chars().all(|c| c.is_ascii_digit() || c == '*') => {
                self.dead_end = Some("a path takes no index, since it goes through every element");
            }
            Value::List(items) => items.iter().for_each(|item| self.walk(item, path, shape)),
            Value::Object(object) => {
                let mut listed = steps(path)
                    .filter_map(|(name, rest)| Some((object.member(name)?, rest)))
                    .peekable();
                if listed.peek().is_none() {
                    self.note_lack(value, name, shape);
                }
                for (member, rest) in listed {
                    let is_block = shape == Shape::Block && matches!(member, Value::List(_));
                    self.walk(member, rest, if is_block { Shape::Block } else { Shape::Free });
                }
            }
            _ if value.is_unseen() || value.is_blank() => {}
            _ => match value.document() {
                Some(document) => self.walk(&document, path, Shape::Free),
                None => self.dead_end = Some("the path goes on past a value that holds no JSON"),
            },
        }
    }

    fn note_lack(&mut self, object: &Value, name: &str, shape: Shape) {
        match shape {
            // The keys are the plan's data, so they stay out of the remark.
            Shape::Free => {
                if object.members().any(|(had, _)| had.eq_ignore_ascii_case(name)) {
                    self.other_case = Some(name.to_owned());
                }
            }
            Shape::Block => {
                let neighbours = self.neighbours.entry(name.to_owned()).or_default();
                for (had, _) in object.members() {
                    if had.len().abs_diff(name.len()) <= MOST_EDITS && !neighbours.contains(had) {
                        neighbours.insert(had.to_owned());
                    }
                }
                let is_whole = matches!(object, Value::Object(object) if !object.partial);
                if is_whole && object.members().any(|(_, value)| *value == Value::Null) {
                    self.missing = Some(name.to_owned());
                }
            }
        }
    }
}

/// Whether two names differ only in case, in separators or by two letters that changed places.
/// No two real names do, while many differ by one letter, as `subnet_id` and `subnet_ids` do.
fn is_slip(a: &str, b: &str) -> bool {
    let letters = |name: &str| name.to_ascii_lowercase().replace(['_', '-'], "");
    letters(a) == letters(b) || (strsim::osa_distance(a, b) == 1 && strsim::levenshtein(a, b) == 2)
}
