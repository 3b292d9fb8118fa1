//! Resource instance addresses, such as `module.app["a"].aws_instance.this[0]`.

use std::fmt::{self, Display, Write};

use super::Text;
use super::syntax::{Segment, quote, traversal};

/// The key of one instance of a `count` or `for_each` block.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Key {
    /// From `count`.
    Index(u64),
    /// From `for_each`.
    Name(Text),
}

/// Whether a block is a `resource`, a `data` source or an `ephemeral` resource.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Mode {
    /// A `resource` block.
    #[default]
    Managed,
    /// A `data` block.
    Data,
    /// An `ephemeral` block.
    Ephemeral,
}

/// One `module.NAME[KEY]` step of an address.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ModuleStep {
    /// The module call's name.
    pub name: Text,
    /// The instance's key, if the call has `count` or `for_each`.
    pub key: Option<Key>,
}

/// The absolute address of one resource instance.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address {
    /// The module instances that lead to it; empty at the root.
    pub module: Vec<ModuleStep>,
    /// Resource or data source.
    pub mode: Mode,
    /// The resource type, such as `aws_instance`.
    pub type_name: Text,
    /// The block's name.
    pub name: Text,
    /// The instance's key.
    pub key: Option<Key>,
}

impl Address {
    /// The provider name that Terraform takes for a block of this type which names none. It says
    /// nothing of whose provider that is.
    pub fn implied_provider(type_name: &str) -> &str {
        type_name.split_once('_').map_or(type_name, |(provider, _)| provider)
    }

    /// Parses text that is exactly one address.
    pub fn parse(text: &str) -> Option<Self> {
        Self::parse_prefix(text).and_then(|(address, rest)| rest.is_empty().then_some(address))
    }

    /// Parses the address that `text` starts with, and returns what follows it. The `name.0`
    /// spelling of Terraform 0.11 and older is read as `name[0]`.
    pub fn parse_prefix(text: &str) -> Option<(Self, &str)> {
        let (segments, rest) = traversal(text);
        let mut segments = segments.as_slice();
        let calls = segments.iter().filter(|segment| matches!(segment, Segment::Name("module")));
        let mut module = Vec::with_capacity(calls.count());
        while let [Segment::Name("module"), Segment::Name(name), after @ ..] = segments {
            let (key, after) = match after {
                [Segment::Key(key), after @ ..] => (Some(key.clone()), after),
                _ => (None, after),
            };
            if after.len() < 2 {
                break;
            }
            module.push(ModuleStep { name: (*name).into(), key });
            segments = after;
        }
        let (mode, segments) = match segments {
            [Segment::Name("data"), after @ ..] if after.len() > 1 => (Mode::Data, after),
            [Segment::Name("ephemeral"), after @ ..] if after.len() > 1 => (Mode::Ephemeral, after),
            _ => (Mode::Managed, segments),
        };
        let [Segment::Name(type_name), Segment::Name(name), after @ ..] = segments else {
            return None;
        };
        let key = match after {
            [] => None,
            [Segment::Key(key)] => Some(key.clone()),
            [Segment::Name(digits)] => Some(Key::Index(digits.parse().ok()?)),
            _ => return None,
        };
        Some((
            Self { module, mode, type_name: (*type_name).into(), name: (*name).into(), key },
            rest,
        ))
    }

    /// The address without any key: the block that declares this instance.
    pub fn block(&self) -> String {
        let mut text = String::with_capacity(96);
        for step in &self.module {
            text.extend(["module.", &step.name, "."]);
        }
        text.extend([self.mode.prefix(), &self.type_name, ".", &self.name]);
        text
    }

    /// The address of the module instance that holds it; empty at the root.
    pub fn module_address(&self) -> String {
        let mut text = String::new();
        for step in &self.module {
            let _ = write!(text, "{}{step}", if text.is_empty() { "" } else { "." });
        }
        text
    }

    /// The address as written inside its own module.
    pub fn local(&self) -> String {
        Self { module: Vec::new(), ..self.clone() }.to_string()
    }
}

impl Mode {
    /// What an address in this mode has before its type.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Managed => "",
            Self::Data => "data.",
            Self::Ephemeral => "ephemeral.",
        }
    }
}

impl Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Index(index) => write!(f, "[{index}]"),
            Self::Name(name)
                if name
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || b"-_./:".contains(&byte)) =>
            {
                ["[\"", name, "\"]"].into_iter().try_for_each(|part| f.write_str(part))
            }
            Self::Name(name) => write!(f, "[{}]", quote(name)),
        }
    }
}

impl Display for ModuleStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("module.")?;
        f.write_str(&self.name)?;
        self.key.iter().try_for_each(|key| key.fmt(f))
    }
}

impl Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for step in &self.module {
            step.fmt(f)?;
            f.write_str(".")?;
        }
        let parts = [self.mode.prefix(), &self.type_name, ".", &self.name];
        parts.into_iter().try_for_each(|part| f.write_str(part))?;
        self.key.iter().try_for_each(|key| key.fmt(f))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_spelt_as_they_were_read() {
        for text in [
            "aws_instance.db",
            "module.a[0].module.b[\"x.y\"].data.aws_ami.this[\"a \\\"b\\\" [0]\"]",
            "terraform_data.n[\"line\\nbreak $${x} größe\"]",
        ] {
            assert_eq!(
                Address::parse(text).map(|address| address.to_string()).as_deref(),
                Some(text)
            );
        }
    }

    #[test]
    fn the_old_index_spelling_is_a_key() {
        assert_eq!(Address::parse("aws_instance.web.3"), Address::parse("aws_instance.web[3]"));
    }

    #[test]
    fn other_text_is_no_address() {
        for text in ["", "aws_instance", "a.b.c", "a.b[", "a.b[\"x]", "a.b[0][1]", "a.b c"] {
            assert_eq!(Address::parse(text), None, "{text}");
        }
    }
}
