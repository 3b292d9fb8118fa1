//! The way from an origin to one change, hop by hop.

use serde::Serialize;

use super::page::{Page, Tone};
use crate::render::words;
use crate::report::{Hop, Location, Origin, OriginCertainty};

/// Of a way with more hops than this, only [`WAY_END`] are shown at each end.
const MOST_HOPS: usize = 16;
const WAY_END: usize = 3;

#[derive(Serialize)]
pub(super) struct Trail<'a> {
    id: &'a str,
    certainty: OriginCertainty,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<&'a Location>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    in_base: bool,
    hops: Vec<Stop<'a>>,
}

#[derive(Serialize)]
struct Stop<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    attribute: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<&'a Location>,
}

impl<'a> Trail<'a> {
    /// `None` if the origin does not lead to the change at this address.
    pub fn to(origin: &'a Origin, address: &str) -> Option<Self> {
        let stop = |hop: &'a Hop| Stop {
            name: &hop.name,
            attribute: hop.attribute.as_deref(),
            location: hop.location.as_ref(),
        };
        let hops = origin.way_to(address)?.into_iter().map(stop).collect();
        let Origin { id, certainty, message, location, in_base, .. } = origin;
        Some(Self {
            id,
            certainty: *certainty,
            message,
            location: location.as_ref(),
            in_base: *in_base,
            hops,
        })
    }

    pub fn write(&self, page: &mut Page) {
        let side = if self.in_base { " in the base" } else { "" };
        let place = self.location.map(|at| format!("{}{side}", words::place(at)));
        let guess = (self.certainty == OriginCertainty::Inferred).then(|| "inferred".to_owned());
        let aside: Vec<_> = place.into_iter().chain(guess).collect();
        let aside =
            if aside.is_empty() { String::new() } else { format!(" ({})", aside.join(", ")) };
        page.indent(2).prose(Tone::Plain, &format!("{}{aside}", self.message), 4);

        // The line above is the first hop, unless that is where a file is read.
        let is_told = |hop: &Stop| {
            hop.name == self.id
                && (hop.location.is_none()
                    || hop.location.map(|at| &at.file) == self.location.map(|at| &at.file))
        };
        let hops = &self.hops[usize::from(self.hops.first().is_some_and(is_told))..];
        let skipped = if hops.len() > page.cap(MOST_HOPS) { hops.len() - 2 * WAY_END } else { 0 };
        let (head, rest) = hops.split_at(WAY_END.min(hops.len()));
        head.iter().for_each(|hop| hop.write(page));
        page.more(4, skipped, "hop");
        rest[skipped..].iter().for_each(|hop| hop.write(page));
    }
}

impl Stop<'_> {
    fn write(&self, page: &mut Page) {
        page.indent(4).span(Tone::Faint, "→ ").plain(self.name);
        if let Some(attribute) = self.attribute {
            page.plain(&format!(": {attribute}"));
        }
        if let Some(location) = self.location {
            page.span(Tone::Faint, &format!("  {}", words::place(location)));
        }
        page.end();
    }
}
