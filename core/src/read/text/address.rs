//! An address as text prints it, with the notes that may follow it.

use crate::plan::{Address, Text};

/// The key given to a deposed object that Terraform 0.11 prints without one.
const UNNAMED_DEPOSED: &str = "0";

/// An address and its parenthesised notes.
pub struct Noted<'a> {
    pub address: Address,
    pub deposed: Option<Text>,
    pub tainted: bool,
    /// Whether an error names the destroy step: `ADDRESS (destroy)`.
    pub destroy: bool,
    /// What follows the notes.
    pub rest: &'a str,
}

/// Reads the address that `text` starts with, and notes such as `(deposed object 1a2b3c4d)`.
pub fn parse(text: &str) -> Option<Noted<'_>> {
    let mut noted = match Address::parse_prefix(text) {
        Some((address, rest)) => {
            Noted { address, deposed: None, tainted: false, destroy: false, rest }
        }
        None => parse_old_spelling(text)?,
    };
    while let Some((note, rest)) = noted.rest.strip_prefix(" (").and_then(|n| n.split_once(')')) {
        noted.tainted |= note.contains("tainted");
        noted.destroy |= note.starts_with("destroy");
        if let Some((_, key)) = note.split_once("deposed") {
            let key = key.rsplit([' ', '#']).next().filter(|key| !key.is_empty());
            noted.deposed = Some(key.unwrap_or(UNNAMED_DEPOSED).into());
        }
        noted.rest = rest;
    }
    Some(noted)
}

/// Old versions write nested modules as `module.a.b.`, and a deposed object as `NAME.deposed`.
fn parse_old_spelling(text: &str) -> Option<Noted<'_>> {
    let (word, rest) = text.split_at(text.find([' ', ':']).unwrap_or(text.len()));
    let deposed = word.strip_suffix(".deposed");
    let word = deposed.unwrap_or(word);
    let address = Address::parse(word).or_else(|| {
        let names: Vec<&str> = word.strip_prefix("module.")?.split('.').collect();
        let indexed = names.last()?.parse::<u64>().is_ok();
        let mut modules = names.len().checked_sub(2 + usize::from(indexed))?;
        modules -= usize::from(names[..modules].last() == Some(&"data"));
        let path: String =
            names[..modules].iter().flat_map(|name| ["module.", name, "."]).collect();
        Address::parse(&(path + &names[modules..].join(".")))
    })?;
    let deposed = deposed.map(|_| UNNAMED_DEPOSED.into());
    Some(Noted { address, deposed, tainted: false, destroy: false, rest })
}

/// Whether an address that stands alone is a resource's, and not a file's name or a provider's.
pub fn is_plausible(address: &Address) -> bool {
    address.type_name.contains('_') || address.mode != crate::plan::Mode::Managed
}
