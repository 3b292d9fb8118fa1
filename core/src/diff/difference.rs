//! The smallest parts in which a resource's old and new values differ.

use super::pairing::Pair;
use super::{may_differ, member_path, pair_elements};
use crate::catalog::ResourceType;
use crate::plan::{Content, Path, Resource, Scalar, Value, first_name, paired_members};

/// A field, a whole element, or a list of scalars.
#[derive(Debug, Clone)]
pub struct Difference<'a> {
    /// Where it is, such as `ebs_block_device["/dev/sdf"].volume_size`, as far as readers may
    /// know. It ends at a concealed value, and has a position in place of a concealed key.
    pub path: String,
    /// The names in `path` alone, such as `ebs_block_device.volume_size`.
    pub dotted: String,
    /// The old value; null for an added element.
    pub before: &'a Value,
    /// The new value; null for a removed element.
    pub after: &'a Value,
    /// Where it really is, when `path` withholds some of that.
    withheld: Option<Box<Withheld>>,
}

#[derive(Debug, Clone)]
struct Withheld {
    path: Scalar,
    dotted: Scalar,
    /// Whether it lies inside a concealed value.
    is_inside: bool,
}

impl<'a> Difference<'a> {
    /// The values at a path, taken as a whole.
    pub fn at(resource: &'a Resource, path: &Path) -> Self {
        let sides = |path: &Path| [&resource.before, &resource.after].map(|it| path.find_in(it));
        let mut outer = (1..path.0.len()).map(|length| Path(path.0[..length].to_vec()));
        let concealed = outer.find(|outer| sides(outer).into_iter().any(Value::is_concealed));
        let withheld = concealed.is_some().then(|| {
            let [path, dotted] =
                [path.to_string(), path.dotted()].map(|it| joined([it.as_str().into()]));
            Box::new(Withheld { path, dotted, is_inside: true })
        });
        let ([before, after], shown) = (sides(path), concealed.as_ref().unwrap_or(path));
        Self { path: shown.to_string(), dotted: shown.dotted(), before, after, withheld }
    }

    /// A top-level attribute, taken as a whole.
    pub fn of_attribute(name: &str, before: &'a Value, after: &'a Value) -> Self {
        Self { path: member_path("", name), dotted: name.into(), before, after, withheld: None }
    }

    /// The top-level attribute that it is in.
    pub fn attribute(&self) -> &str {
        first_name(&self.dotted)
    }

    /// Its whole path, for matching.
    pub fn whole_path(&self) -> Content<'_> {
        self.withheld.as_ref().map_or(self.path.as_str().into(), |it| it.path.content())
    }

    /// Whether the names in its whole path, joined by dots, pass a test.
    pub fn is_at(&self, test: impl FnOnce(&str) -> bool) -> bool {
        self.whole_dotted().is(test)
    }

    /// Whether readers may not see how it changes.
    pub fn is_concealed(&self) -> bool {
        self.before.is_concealed()
            || self.after.is_concealed()
            || self.withheld.as_ref().is_some_and(|it| it.is_inside)
    }

    /// Splits it into the smallest parts that differ, or that are unknown and so may.
    pub fn parts(self, of_type: &ResourceType<'_>) -> Vec<Self> {
        let mut parts = Vec::new();
        self.split(of_type, &mut parts);
        parts
    }

    fn whole_dotted(&self) -> Content<'_> {
        self.withheld.as_ref().map_or(self.dotted.as_str().into(), |it| it.dotted.content())
    }

    fn split(self, of_type: &ResourceType<'_>, parts: &mut Vec<Self>) {
        let has_blocks =
            |value: &Value| value.items().iter().any(|item| matches!(item, Value::Object(_)));
        match (self.before, self.after) {
            (Value::Object(_), Value::Object(_)) => {
                let is_inside = self.is_concealed();
                for (name, before, after) in paired_members(self.before, self.after) {
                    if may_differ(before, after) {
                        self.member(name, before, after, is_inside).split(of_type, parts);
                    }
                }
            }
            (Value::List(_) | Value::Null, Value::List(_) | Value::Null)
                if has_blocks(self.before) || has_blocks(self.after) =>
            {
                let is_inside = self.is_concealed();
                let key = self.whole_dotted().find(|dotted| of_type.element_key(dotted));
                for pair in pair_elements(self.before.items(), self.after.items(), key) {
                    if may_differ(pair.before, pair.after) {
                        self.element(pair, is_inside).split(of_type, parts);
                    }
                }
            }
            _ if may_differ(self.before, self.after) => parts.push(self),
            _ => {}
        }
    }

    fn member(&self, name: &str, before: &'a Value, after: &'a Value, is_inside: bool) -> Self {
        let withheld = (is_inside || self.withheld.is_some()).then(|| {
            let step = member_path("", name);
            let dot = if step.starts_with('[') { "" } else { "." };
            Box::new(Withheld {
                path: joined([self.whole_path(), dot.into(), step.as_str().into()]),
                dotted: joined([self.whole_dotted(), ".".into(), name.into()]),
                is_inside,
            })
        });
        let (path, dotted) = match is_inside {
            true => (self.path.clone(), self.dotted.clone()),
            false => (member_path(&self.path, name), format!("{}.{name}", self.dotted)),
        };
        Self { path, dotted, before, after, withheld }
    }

    fn element(&self, pair: Pair<'a>, is_inside: bool) -> Self {
        let Pair { label, concealed_label, before, after } = pair;
        let withheld =
            (self.withheld.is_some() || is_inside || concealed_label.is_some()).then(|| {
                let step = concealed_label.as_ref().map_or(label.as_str().into(), Scalar::content);
                Box::new(Withheld {
                    path: joined([self.whole_path(), step]),
                    dotted: joined([self.whole_dotted()]),
                    is_inside,
                })
            });
        let path = [self.path.as_str(), if is_inside { "" } else { &label }].concat();
        Self { path, dotted: self.dotted.clone(), before, after, withheld }
    }
}

fn joined<const N: usize>(parts: [Content<'_>; N]) -> Scalar {
    Scalar::joined(parts, "")
}
