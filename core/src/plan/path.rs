//! Paths to an attribute inside a resource.

use smallvec::SmallVec;

use super::{Text, Value, is_identifier, quote};

/// One step of a [`Path`].
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum PathStep {
    /// An attribute name or map key.
    Name(Text),
    /// A position in a list.
    Index(usize),
}

impl PathStep {
    /// The step that a key stands for. A whole set element is none.
    pub fn of_key(key: &Value) -> Option<Self> {
        match key {
            Value::String(name) => Some(Self::Name(name.content().0.into())),
            Value::Number(index) => index.content().parse().map(Self::Index),
            _ => None,
        }
    }
}

/// A path such as `root_block_device[0].volume_size`. It ends at the first set, whose elements
/// have no position; the diff finds the element and field inside.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Path(pub Vec<PathStep>);

impl Path {
    /// The path to a top-level attribute.
    pub fn attribute(name: &str) -> Self {
        Self(vec![PathStep::Name(name.into())])
    }

    /// The top-level attribute that the path starts at.
    pub fn root(&self) -> &str {
        match self.0.first() {
            Some(PathStep::Name(name)) => name,
            _ => "",
        }
    }

    /// The names alone, joined by dots: the form that the catalog and [`Value::select`] use.
    pub fn dotted(&self) -> String {
        let names = self.0.iter().filter_map(|step| match step {
            PathStep::Name(name) => Some(name.as_str()),
            PathStep::Index(_) => None,
        });
        names.collect::<SmallVec<[_; 4]>>().join(".")
    }

    /// The value that the path leads to.
    pub fn find_in<'a>(&self, value: &'a Value) -> &'a Value {
        self.0.iter().fold(value, |value, step| match step {
            PathStep::Name(name) => value.get(name),
            PathStep::Index(_) if value.is_unseen() => value,
            PathStep::Index(index) => value.items().get(*index).unwrap_or(&Value::Null),
        })
    }
}

/// The top-level attribute of a dotted path.
pub fn first_name(dotted: &str) -> &str {
    // Paths are short, so a plain scan beats `split`.
    dotted.bytes().position(|byte| byte == b'.').map_or(dotted, |at| &dotted[..at])
}

/// Whether two dotted paths are the same, or one is inside the other.
pub fn overlaps(a: &str, b: &str) -> bool {
    let (outer, inner) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    matches!(inner.as_bytes().get(outer.len()), None | Some(b'.')) && inner.starts_with(outer)
}

impl std::fmt::Display for Path {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (i, step) in self.0.iter().enumerate() {
            match step {
                PathStep::Name(name) if !is_identifier(name) => write!(f, "[{}]", quote(name))?,
                PathStep::Name(name) => write!(f, "{}{name}", if i == 0 { "" } else { "." })?,
                PathStep::Index(index) => write!(f, "[{index}]")?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_overlap_only_at_whole_names() {
        assert!(overlaps("tags", "tags") && overlaps("tags", "tags.a") && overlaps("a.b.c", "a.b"));
        assert!(!overlaps("tags", "tags_all") && !overlaps("a.b", "a.c") && !overlaps("", "a"));
    }
}
