//! A layer's `[require]` table: what its own waivers and those of later layers must have.

use serde::Deserialize;

use crate::policy::Date;
use crate::policy::pattern::Patterns;
use crate::policy::waiver::Waiver;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Requirements {
    /// `true`, or the patterns of which it must match one.
    owner: Option<Patterns>,
    ticket: Option<Patterns>,
    /// How far ahead its last day may be.
    max_days: Option<u32>,
}

impl Requirements {
    pub fn is_empty(&self) -> bool {
        self.max_days.is_none() && [&self.owner, &self.ticket].iter().all(|it| asked(it).is_none())
    }

    /// The key that a waiver does not meet, and what that asks for.
    pub fn unmet(&self, waiver: &Waiver) -> Option<(&'static str, String)> {
        let texts =
            [("owner", &self.owner, &waiver.owner), ("ticket", &self.ticket, &waiver.ticket)];
        for (key, wanted, given) in texts {
            let Some(wanted) = asked(wanted) else { continue };
            let given = given.as_deref().map(str::trim).filter(|it| !it.is_empty());
            let is_any = wanted.texts == ["true"];
            if !given.is_some_and(|text| is_any || wanted.any(|glob| glob.matches(text))) {
                let like = format!(" like `{}`", wanted.texts.join("` or `"));
                return Some((key, format!("`{key}`{}", if is_any { "" } else { &like })));
            }
        }
        let days = self.max_days.filter(|_| waiver.expires.is_none())?;
        Some(("max_days", format!("`expires`, at most {days} days ahead")))
    }

    /// The latest day on which a waiver may end, if this one ends later.
    pub fn outlived_by(&self, waiver: &Waiver, today: Date) -> Option<Date> {
        Some(today.plus_days(self.max_days?)).filter(|&latest| waiver.expires > Some(latest))
    }
}

/// A boolean is read as its text.
fn asked(wanted: &Option<Patterns>) -> Option<&Patterns> {
    wanted.as_ref().filter(|patterns| patterns.texts != ["false"])
}
