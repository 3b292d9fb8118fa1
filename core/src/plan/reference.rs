//! What an expression can refer to.

use super::config::block_name;
use super::syntax::{Segment, traversal};
use super::{Key, Mode, Text};

/// A reference, relative to the module in which it is written.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Reference {
    /// A resource or data source.
    Resource {
        /// The block's address in the module, such as `aws_instance.db`.
        block: Text,
        /// The instance, when the key is a literal.
        key: Option<Key>,
        /// The attribute, when it directly follows.
        attribute: Option<Text>,
    },
    /// A module call, or one of its outputs.
    Module {
        /// The call's name.
        call: Text,
        /// The instance, when the key is a literal.
        key: Option<Key>,
        /// The output; `None` means the whole module.
        output: Option<Text>,
    },
    /// `var.NAME`.
    Variable(Text),
    /// `local.NAME`.
    Local(Text),
    /// `count.index`, `each.key` or `each.value`.
    Repetition,
}

impl Reference {
    /// Parses the traversal that `text` starts with. `path.*`, `terraform.*` and `self` order
    /// nothing and give `None`.
    pub fn parse(text: &str) -> Option<Self> {
        use Segment::Name;
        let (segments, _) = traversal(text);
        let resource = |mode, type_name, name, rest| {
            let (key, attribute) = key_and_member(rest);
            Self::Resource { block: block_name(mode, type_name, name), key, attribute }
        };
        Some(match segments.as_slice() {
            [Name("path" | "terraform" | "tofu" | "self"), ..] => return None,
            [Name("count" | "each"), Name(_), ..] => Self::Repetition,
            [Name("var"), Name(name), ..] => Self::Variable((*name).into()),
            [Name("local"), Name(name), ..] => Self::Local((*name).into()),
            [Name("module"), Name(call), rest @ ..] => {
                let (key, output) = key_and_member(rest);
                Self::Module { call: (*call).into(), key, output }
            }
            [Name("data"), Name(type_name), Name(name), rest @ ..] => {
                resource(Mode::Data, type_name, name, rest)
            }
            [Name("ephemeral"), Name(type_name), Name(name), rest @ ..] => {
                resource(Mode::Ephemeral, type_name, name, rest)
            }
            [Name("resource"), Name(type_name), Name(name), rest @ ..]
            | [Name(type_name), Name(name), rest @ ..] => {
                resource(Mode::Managed, type_name, name, rest)
            }
            _ => return None,
        })
    }
}

fn key_and_member(segments: &[Segment<'_>]) -> (Option<Key>, Option<Text>) {
    let (key, rest) = match segments {
        [Segment::Key(key), rest @ ..] => (Some(key.clone()), rest),
        [Segment::Name(digits), rest @ ..] if digits.starts_with(|c: char| c.is_ascii_digit()) => {
            (digits.parse().ok().map(Key::Index), rest)
        }
        _ => (None, segments),
    };
    match rest {
        [Segment::Name(member), ..] => (key, Some((*member).into())),
        _ => (key, None),
    }
}
