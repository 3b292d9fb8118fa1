//! An origin in words.

use super::candidate::{Candidate, Deed, Delta, Shift};
use super::disclosure::Disclosure;
use super::trail::Site;
use crate::plan::{Text, Value, first_name};
use crate::sorting::Sorting;
use crate::terms::{OriginKind, UnexplainedReason};
use crate::wording::list;

/// As many as [`list`] names.
const MOST_MEMBERS: usize = 3;
/// Longer strings are told by how they end.
const LONGEST_WHOLE: usize = 32;

/// What follows an origin's id.
pub struct Phrase {
    pub full: String,
    pub short: String,
}

impl<T: Into<String>> From<T> for Phrase {
    fn from(text: T) -> Self {
        let full = text.into();
        Self { short: full.clone(), full }
    }
}

fn phrase(full: impl Into<String>, short: impl Into<String>) -> Phrase {
    Phrase { full: full.into(), short: short.into() }
}

/// What all the deeds at one name come to. The first is the one to name if they differ in kind.
pub fn of_deeds(deeds: &[(&Candidate, &Site)], shown: &mut Disclosure<'_, '_>) -> Phrase {
    let Some(&(first, site)) = deeds.first() else { return "changes".into() };
    let is_value =
        |it: &Candidate| matches!(it.deed, Deed::Changed(_) | Deed::Reordered | Deed::Suspected(_));
    let mut attributes: Vec<_> =
        deeds.iter().filter(|it| is_value(it.0)).filter_map(|it| it.1.attribute.as_ref()).collect();
    attributes.order();
    attributes.dedup();
    let probably = if first.is_certain { "" } else { "probably " };
    if is_value(first) && attributes.len() > 1 {
        let mut attributes: Vec<_> = attributes.into_iter().map(|path| first_name(path)).collect();
        attributes.dedup();
        return phrase(format!("{probably}changes {}", list(attributes)), "changes");
    }
    let attribute = site.attribute.as_deref();
    let version =
        |it: &Option<Text>| it.as_ref().map(|it| format!(", and is {it} now")).unwrap_or_default();
    let said = match &first.deed {
        Deed::Changed(delta) => changed(site, delta, shown),
        Deed::Suspected(value) => changed(site, &guessed(value.as_ref(), shown), shown),
        Deed::GivenOutside(value) => {
            let Phrase { full, short } = changed(site, &guessed(value.as_ref(), shown), shown);
            phrase(
                format!("{full}; no file in sight gives its value, so look at -var and TF_VAR_"),
                short,
            )
        }
        Deed::Reordered => {
            format!("changes the order of {}", attribute.unwrap_or("its elements")).into()
        }
        Deed::Added => return state(probably, "added"),
        Deed::Removed => return state(probably, "removed"),
        Deed::Forgotten => {
            return phrase("is removed, and its objects are left alive", "is removed");
        }
        Deed::Renamed(old) => return state(probably, &format!("renamed from {old}")),
        Deed::Rekeyed => return phrase("takes over objects from another address", "is moved"),
        Deed::Imported => return "is imported".into(),
        Deed::Unignored => {
            format!("no longer ignores changes to {}", attribute.unwrap_or("it")).into()
        }
        Deed::Upgraded(Some(old), Some(new)) => {
            phrase(format!("changes from {old} to {new}"), format!("{old} → {new}"))
        }
        Deed::Upgraded(None, Some(new)) => phrase(format!("changes to {new}"), format!("→ {new}")),
        Deed::Upgraded(..) => "changes".into(),
        Deed::Unpinned(installed) => {
            return phrase(
                format!("probably changes: nothing pins it{}", version(installed)),
                "is not pinned",
            );
        }
        Deed::Relocated => {
            phrase("changes: the module comes from another source", "changes source")
        }
        Deed::Reread => "returns something new".into(),
        Deed::ReadsEdited(file) => return format!("reads {file}, which changes").into(),
        Deed::ReadsNew(file) => {
            return phrase(format!("reads {file}, which the base lacks"), format!("reads {file}"));
        }
        Deed::Drifted | Deed::Unexplained(_) => "changes".into(),
    };
    Phrase { full: format!("{probably}{}", said.full), ..said }
}

fn state(probably: &str, participle: &str) -> Phrase {
    phrase(format!("is {probably}{participle}"), format!("is {participle}"))
}

/// An attribute that holds the new value as it is had the old one.
fn guessed(new: Option<&Value>, shown: &Disclosure<'_, '_>) -> Delta {
    let is_copy = |[old, planned]: &&[&Value; 2]| {
        old.spelling().is_some()
            && !old.is_blank()
            && new.is_some_and(|new| planned.same_as(new) == Some(true))
    };
    let old = shown.reached.iter().find(is_copy).map_or(Value::Hidden, |[old, _]| (*old).clone());
    let shift = new.map_or(Shift::Vague, |new| Shift::Between(old, new.clone()));
    Delta { keys: Vec::new(), shift }
}

fn changed(site: &Site, delta: &Delta, shown: &mut Disclosure<'_, '_>) -> Phrase {
    let keys: Option<Vec<_>> =
        delta.keys.iter().filter(|_| !site.is_secret).map(|key| shown.key(key)).collect();
    let names = site.attribute.iter().map(Text::to_string).chain(keys.clone().unwrap_or_default());
    let part = names.collect::<Vec<_>>().join(".");
    let spaced = |text: &str| if text.is_empty() { String::new() } else { format!(" {text}") };
    let plain = format!("changes{}", spaced(&part));
    if site.is_secret && site.kind != OriginKind::Provider {
        return phrase(format!("{plain} (sensitive value)"), plain);
    }
    if site.is_secret || keys.is_none() || Disclosure::names_a_secret(&delta.keys) {
        return plain.into();
    }
    let name =
        if part.is_empty() { site.name.rsplit('.').next().unwrap_or_default() } else { &part };
    let lead = if part.is_empty() { String::new() } else { format!("{part} ") };
    match &delta.shift {
        Shift::Between(Value::Null, new) if !part.is_empty() => {
            let to = shown.value(name, new).map(|new| format!(" to {new}")).unwrap_or_default();
            format!("sets {part}{to}").into()
        }
        Shift::Between(_, Value::Null) if !part.is_empty() => {
            format!("no longer sets {part}").into()
        }
        Shift::Between(old, new) => match (shown.value(name, old), shown.value(name, new)) {
            (Some(old), Some(new)) => {
                let [old, new] = without_shared_start(old, new);
                phrase(format!("{plain} from {old} to {new}"), format!("{lead}{old} → {new}"))
            }
            (None, Some(new)) => phrase(format!("{plain} to {new}"), format!("{lead}→ {new}")),
            (_, None) => plain.into(),
        },
        Shift::Members { gained, lost, are_keys } => {
            let mut clauses = Vec::new();
            for (verb, members) in
                [("gains", gained), ("loses", lost)].into_iter().filter(|it| !it.1.is_empty())
            {
                let mut named = members
                    .iter()
                    .map(|it| if *are_keys { shown.key(it) } else { shown.value(name, it) });
                let first: Option<Vec<_>> = named.by_ref().take(MOST_MEMBERS).collect();
                let Some(first) = first else { return plain.into() };
                let unnamed = std::iter::repeat_n(String::new(), members.len() - first.len());
                clauses.push(format!("{verb} {}", list(first.into_iter().chain(unnamed))));
            }
            let place = if part.is_empty() { String::new() } else { format!(" in {part}") };
            format!("{}{place}", clauses.join(" and ")).into()
        }
        Shift::Vague => plain.into(),
    }
}

/// Two long strings from the last separator before which they are the same.
fn without_shared_start(old: String, new: String) -> [String; 2] {
    let shared = old.char_indices().zip(new.chars()).take_while(|((_, a), b)| a == b);
    let cut = shared.filter(|(_, c)| *c == '/').map(|((at, _), _)| at).last();
    match cut.filter(|_| old.len().max(new.len()) > LONGEST_WHOLE) {
        Some(at) => [old, new].map(|text| format!("\"…{}", &text[at..])),
        None => [old, new],
    }
}

pub fn of_drift(addresses: &[String]) -> (String, String) {
    let verb = if addresses.len() == 1 { "was" } else { "were" };
    let named = list(addresses);
    (format!("{named} {verb} changed outside Terraform"), format!("drift in {named}"))
}

pub fn of_unexplained(reason: UnexplainedReason, addresses: &[String]) -> String {
    let named = list(addresses);
    match reason {
        UnexplainedReason::NotApplied => format!(
            "this pull request did not cause the change to {named}: the base asks for it too, so an earlier merge was probably never applied"
        ),
        UnexplainedReason::NotEdited => {
            format!(
                "this pull request did not cause the change to {named}, and the plan does not show what did"
            )
        }
        UnexplainedReason::EveryPlan => {
            format!(
                "every plan changes {named}, through a function such as timestamp() that gives a new value each time"
            )
        }
        UnexplainedReason::Leftover => {
            format!("an earlier run left {named} tainted or half replaced")
        }
        UnexplainedReason::Requested => {
            format!("-replace or -destroy asks for the change to {named}")
        }
    }
}
