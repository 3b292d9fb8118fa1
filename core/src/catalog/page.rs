//! What `planlens explain TYPE` shows.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use super::{Catalog, Holds};

/// All that the catalog says about one type. It displays as text.
#[derive(Debug, Serialize)]
pub struct TypePage {
    #[serde(rename = "type")]
    name: String,
    aliases: Vec<String>,
    holds: Option<Holds>,
    serves: bool,
    /// It goes by the kind of object that it holds.
    generic: bool,
    identity: Vec<String>,
    protection: Vec<String>,
    links: Vec<Link>,
    entries: Vec<Cited>,
}

#[derive(Debug, Serialize)]
struct Link {
    attribute: String,
    to: String,
    parent: bool,
}

#[derive(Debug, PartialEq, Serialize)]
struct Cited {
    section: &'static str,
    versions: Option<String>,
    source: String,
    confirmed: bool,
}

impl Catalog {
    /// The page of a type; `None` if no provider is known to have it.
    pub fn page(&self, type_name: &str) -> Option<TypePage> {
        let is_own = || {
            let name = self.canonical(type_name);
            !(self.own.exact(name).is_empty() && self.own.matching(name).is_empty())
        };
        if type_name.contains('*') || !(self.has_type(type_name) || is_own()) {
            return None;
        }
        let found = self.describe(type_name);
        let owned = |texts: &[&str]| texts.iter().map(|&text| text.to_owned()).collect();
        let parents = found.parents();
        let links = found.links().into_iter().map(|link @ (attribute, to)| Link {
            attribute: attribute.into(),
            to: to.into(),
            parent: parents.contains(&link),
        });
        let entries = found.facts().flat_map(|facts| facts.entries());
        let cited =
            entries.filter(|(_, entry)| !entry.source.is_empty()).map(|(section, entry)| Cited {
                section,
                versions: entry.versions.as_ref().map(ToString::to_string),
                source: entry.source.clone(),
                confirmed: entry.confirmed,
            });
        let mut entries = Vec::from_iter(cited);
        entries.dedup();
        Some(TypePage {
            name: found.name.into(),
            aliases: owned(&self.names(type_name)[1..]),
            holds: found.holds,
            serves: found.serves,
            generic: found.facts().any(|facts| facts.kind.is_some()),
            identity: owned(&found.identity()),
            protection: owned(&found.protection()),
            links: links.collect(),
            entries,
        })
    }
}

impl Display for TypePage {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let verdict = match self.holds {
            Some(Holds::Data) => "holds data",
            Some(Holds::InTransit) => "holds data in transit",
            Some(Holds::Nothing) => "holds nothing",
            None if self.generic => "goes by the kind of object that it holds",
            None => "has no verdict on what destroying one loses",
        };
        let serves = if self.serves { " Replacing one can be an outage." } else { "" };
        writeln!(f, "{} {verdict}.{serves}", self.name)?;
        let links = |parent| {
            let links = self.links.iter().filter(|link| link.parent == parent);
            links.map(|link| format!("{} ({})", link.to, link.attribute)).collect()
        };
        let entries = self.entries.iter().map(|Cited { section, versions, source, confirmed }| {
            let versions = versions.as_ref().map(|range| format!(", {range}")).unwrap_or_default();
            format!(
                "{section}{versions}{}: {source}",
                if *confirmed { "" } else { ", unconfirmed" }
            )
        });
        let sections = [
            ("Also called", self.aliases.clone()),
            ("Identified by", self.identity.clone()),
            ("Protected by", self.protection.clone()),
            ("Lives inside", links(true)),
            ("Points at", links(false)),
            ("Entries", entries.collect()),
        ];
        for (heading, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
            writeln!(f, "\n{heading}\n  {}", lines.join("\n  "))?;
        }
        Ok(())
    }
}
