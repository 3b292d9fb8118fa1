//! The comments and the first line that introduce a resource.

use super::address::{self, Noted};
use crate::plan::{Action, Address, Mode, Reason, Resource, Value, unquote};

/// What a header's sentence announces.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Change(Action, Option<Reason>),
    Move,
    Import,
    Drift,
    Deferred,
}

const fn replaced(reason: Reason) -> Kind {
    Kind::Change(Action::Replace, Some(reason))
}

/// How each sentence starts. Of two that start alike, the longer comes first.
const SENTENCES: [(&str, Kind); 18] = [
    ("will be created", Kind::Change(Action::Create, None)),
    ("will be updated in-place", Kind::Change(Action::Update, None)),
    ("will be destroyed", Kind::Change(Action::Delete, None)),
    ("will be read during apply", Kind::Change(Action::Read, None)),
    ("must be replaced", replaced(Reason::CannotUpdate)),
    ("is tainted, so", replaced(Reason::Tainted)),
    ("will be replaced, as requested", replaced(Reason::Requested)),
    ("will be replaced due to changes in replace_triggered_by", replaced(Reason::Triggered)),
    ("will be replaced", Kind::Change(Action::Replace, None)),
    ("will no longer be managed by", Kind::Change(Action::Forget, None)),
    ("will be removed from", Kind::Change(Action::Forget, None)),
    ("has moved to ", Kind::Move),
    ("will be imported", Kind::Import),
    ("has changed", Kind::Drift),
    ("has been changed", Kind::Drift),
    ("has been deleted", Kind::Drift),
    ("was deferred", Kind::Deferred),
    ("will be opened", Kind::Change(Action::NoOp, None)),
];

/// Words that tell each reason in the comments under a header.
const REASONS: [(&str, Reason); 11] = [
    (", which is not in configuration", Reason::NoMoveTarget),
    ("is not in configuration", Reason::NoResourceConfig),
    ("was removed from the configuration", Reason::NoResourceConfig),
    ("is out of range for count", Reason::CountIndex),
    ("is not in for_each map", Reason::EachKey),
    ("because resource uses", Reason::WrongRepetition),
    ("because resource does not use", Reason::WrongRepetition),
    ("because enabled is false", Reason::Disabled),
    ("config refers to values not yet known", Reason::ConfigUnknown),
    ("with changes pending", Reason::DependencyPending),
    ("to verify a check block", Reason::CheckNested),
];

/// A resource as far as its header tells.
pub struct Header {
    pub kind: Kind,
    pub resource: Resource,
}

/// Reads `# ADDRESS will be created` and the like.
pub fn parse_comment(text: &str) -> Option<Header> {
    let sentence = text.strip_prefix('#')?.trim_start();
    parse_sentence(sentence).filter(|header| header.resource.action != Action::Unrecognised)
}

/// Reads an address and what is said of it. Words that are not known give an unrecognised action.
pub fn parse_sentence(text: &str) -> Option<Header> {
    let Noted { address, deposed, rest, .. } = address::parse(text)?;
    let sentence = rest.strip_prefix(' ')?.trim_start();
    let known = SENTENCES.iter().find(|(start, _)| sentence.starts_with(start));
    let (start, kind) = known.copied().unwrap_or(("", Kind::Change(Action::Unrecognised, None)));
    let mut resource = Resource { address, deposed, ..Resource::default() };
    match kind {
        Kind::Change(Action::Replace, reason) if sentence.contains("will not be destroyed") => {
            (resource.action, resource.reason) = (Action::CreateAndForget, reason);
        }
        Kind::Change(action, reason) => (resource.action, resource.reason) = (action, reason),
        Kind::Move => {
            let (new, _) = Address::parse_prefix(&sentence[start.len()..])?;
            resource.previous_address = Some(std::mem::replace(&mut resource.address, new));
        }
        Kind::Import => resource.importing = Some(Value::Hidden),
        Kind::Drift | Kind::Deferred => {}
    }
    Some(Header { kind, resource })
}

/// Takes in one of the comments between a header and its resource.
pub fn read_note(text: &str, resource: &mut Resource) {
    let note = text.trim_start_matches(['#', ' ', '(']);
    if let Some(old) = note.strip_prefix("moved from ") {
        resource.previous_address = Address::parse_prefix(old).map(|(address, _)| address);
    } else if let Some(id) = note.strip_prefix("imported from ") {
        resource.importing = Some(unquote(id).map_or(Value::Hidden, |(id, _)| id.into()));
    } else if note.starts_with("will be imported first") || note.starts_with("imported using") {
        resource.importing.get_or_insert(Value::Hidden);
    } else if let Some((words, reason)) = REASONS.iter().find(|(words, _)| note.contains(words)) {
        let subject = note.strip_prefix("because ").and_then(|rest| rest.split(words).next());
        if let Some(old) = subject.filter(|_| *reason == Reason::NoMoveTarget) {
            resource.previous_address = Address::parse_prefix(old).map(|(address, _)| address);
        }
        let module = resource.address.module_address();
        let is_module = subject.is_some_and(|subject| module.starts_with(subject.trim_end()));
        let module_is_gone = is_module && *reason == Reason::NoResourceConfig;
        resource.reason = Some(if module_is_gone { Reason::NoModule } else { *reason });
    }
}

/// The line `SYMBOL resource "TYPE" "NAME" {`.
pub struct Opening<'a> {
    pub symbol: &'a str,
    /// The address without its module and key, which only the comment has.
    pub address: Address,
    /// The line from its brace on.
    pub body: &'a str,
}

/// Reads the first line of a resource.
pub fn parse_opening(text: &str) -> Option<Opening<'_>> {
    let (symbol, rest) = text.split_at(text.find(|c: char| c.is_alphanumeric() || c == ' ')?);
    let (keyword, labels) = rest.trim_start().split_once(' ')?;
    let mode = match keyword {
        "resource" => Mode::Managed,
        "data" => Mode::Data,
        "ephemeral" => Mode::Ephemeral,
        _ => return None,
    };
    let (type_name, labels) = unquote(labels)?;
    let (name, body) = unquote(labels.trim_start())?;
    // A comment in configuration, or a line of its diff, has no space after the symbol.
    let is_symbol = symbol.len() <= 3 && !matches!(symbol, "#" | "//") && rest.starts_with(' ');
    let address = Address { mode, type_name, name, ..Address::default() };
    (symbol.is_empty() || is_symbol).then_some(Opening { symbol, address, body: body.trim_start() })
}

/// Reads the first line of a resource of Terraform 0.11 and older: a symbol and an address.
pub fn parse_flat(text: &str) -> Option<Resource> {
    let (symbol, rest) = text.split_once(' ')?;
    let action = action_of(symbol)?;
    let noted = address::parse(rest.trim_start())?;
    let is_header = noted.rest.is_empty() && address::is_plausible(&noted.address);
    is_header.then(|| Resource {
        address: noted.address,
        action,
        reason: (action == Action::Replace).then_some(if noted.tainted {
            Reason::Tainted
        } else {
            Reason::CannotUpdate
        }),
        // With any other action, the note only says that the object has a deposed twin.
        deposed: noted.deposed.filter(|_| action == Action::Delete),
        ..Resource::default()
    })
}

/// The action that a symbol stands for.
pub fn action_of(symbol: &str) -> Option<Action> {
    Some(match symbol {
        "+" => Action::Create,
        "-" => Action::Delete,
        "~" | "!" => Action::Update,
        "-/+" | "+/-" => Action::Replace,
        "<=" => Action::Read,
        "." => Action::Forget,
        "+/." | "./+" => Action::CreateAndForget,
        _ => return None,
    })
}
