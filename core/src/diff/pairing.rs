//! Decides which old and new elements of a list or set are the same one.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::access::Statement;
use crate::plan::{Content, Scalar, Value, quote};

/// Fields that commonly tell a block from its siblings, for types that the catalog does not know.
const USUAL_KEYS: [&str; 4] = ["name", "key", "device_name", "id"];
/// Leftover elements are compared each with each up to this many times. Past that, only those that
/// share a value which no other has are.
const MOST_COMPARISONS: usize = 2500;

/// An element that is kept, added or removed.
#[derive(Debug, Clone)]
pub struct Pair<'a> {
    /// Its key in brackets, such as `["/dev/sdf"]`; its position if it has none to show.
    pub label: String,
    /// The label that it would have if its key were not concealed.
    pub concealed_label: Option<Scalar>,
    /// The old element, or null.
    pub before: &'a Value,
    /// The new element, or null.
    pub after: &'a Value,
}

/// Pairs elements by the fields in `key`, or else by equality and then by likeness.
pub fn pair_elements<'a>(before: &'a [Value], after: &'a [Value], key: &[String]) -> Vec<Pair<'a>> {
    let is_block = |value: &Value| matches!(value, Value::Object(_));
    let are_single_blocks =
        before.len() <= 1 && after.len() <= 1 && before.iter().chain(after).all(is_block);
    let elements = || before.iter().chain(after).filter(|element| **element != Value::Hidden);
    let usual = USUAL_KEYS
        .into_iter()
        .find(|name| !are_single_blocks && elements().all(|e| e.get(name).content().is_some()));
    let key: Vec<&str> = if key.is_empty() {
        Vec::from_iter(usual)
    } else {
        key.iter().map(String::as_str).collect()
    };
    let key_of = |element: &'a Value| {
        let parts: Option<Vec<_>> = key.iter().map(|name| element.get(name).content()).collect();
        parts.filter(|parts| !parts.is_empty())
    };
    let mut partners = Partners::new(before, after);
    if !are_single_blocks {
        partners.match_by(before, after, Some);
    }
    if !key.is_empty() {
        partners.match_by(before, after, key_of);
    }
    partners.match_alike(before, after, |old, new| {
        is_block(old) && is_block(new) && (key_of(old).is_none() || key_of(new).is_none())
    });
    let pair = |position: usize, before: &'a Value, after: &'a Value| {
        let keyed = [after, before].into_iter().find_map(|side| Some((side, key_of(side)?)));
        let shown = keyed.as_ref().and_then(|(side, _)| {
            key.iter().map(|name| side.get(name).shown_text()).collect::<Option<Vec<_>>>()
        });
        let concealed_label = keyed.filter(|_| shown.is_none()).map(|(_, parts)| bracketed(parts));
        let label = shown.map_or_else(|| position.to_string(), |parts| quote(&parts.join(", ")));
        Pair { label: format!("[{label}]"), concealed_label, before, after }
    };
    partners.pairs(before, after, pair)
}

/// Pairs a policy's statements by what they mean, then by `Sid`, and then by likeness.
pub fn pair_statements<'a>(before: &'a [Value], after: &'a [Value]) -> Vec<Pair<'a>> {
    let sid = |statement: &'a Value| statement.get("Sid").shown_text().filter(|it| !it.is_empty());
    let mut partners = Partners::new(before, after);
    partners.match_by(before, after, Some);
    partners.match_by(before, after, Statement::read);
    partners.match_by(before, after, sid);
    partners.match_alike(before, after, |old, new| sid(old).is_none() || sid(new).is_none());
    partners.pairs(before, after, |position, before, after| {
        let label = sid(after).or(sid(before)).map_or_else(|| position.to_string(), quote);
        Pair { label: format!("[{label}]"), concealed_label: None, before, after }
    })
}

/// Pairs the documents and long texts that go with those that come, in order, so that an edit in
/// one of Helm's `values` reads as an edit.
pub fn pair_texts(mut pairs: Vec<Pair<'_>>) -> Vec<Pair<'_>> {
    let is_text = |value: &Value| {
        value.shown_text().is_some_and(|text| text.contains('\n') || text.starts_with('{'))
    };
    let positions = |is_meant: &dyn Fn(&Pair<'_>) -> bool| -> Vec<usize> {
        (0..pairs.len()).filter(|&at| is_meant(&pairs[at])).collect()
    };
    let going = positions(&|pair| is_text(pair.before) && *pair.after == Value::Null);
    let coming = positions(&|pair| is_text(pair.after) && *pair.before == Value::Null);
    let mut stays = vec![true; pairs.len()];
    for (old, new) in going.into_iter().zip(coming) {
        (pairs[new].before, stays[old]) = (pairs[old].before, false);
    }
    pairs.into_iter().zip(stays).filter_map(|(pair, stays)| stays.then_some(pair)).collect()
}

fn bracketed(key: Vec<Content<'_>>) -> Scalar {
    Scalar::joined(["[\"".into(), Scalar::joined(key, ", ").content(), "\"]".into()], "")
}

struct Partners {
    of_after: Vec<Option<usize>>,
    taken: Vec<bool>,
}

impl Partners {
    fn new(before: &[Value], after: &[Value]) -> Self {
        Self { of_after: vec![None; after.len()], taken: vec![false; before.len()] }
    }

    /// The elements that go, and then each new one with its partner, if it has one.
    fn pairs<'a>(
        &self,
        before: &'a [Value],
        after: &'a [Value],
        pair: impl Fn(usize, &'a Value, &'a Value) -> Pair<'a>,
    ) -> Vec<Pair<'a>> {
        let removed = before.iter().enumerate().filter(|(position, _)| !self.taken[*position]);
        let removed = removed.map(|(position, old)| pair(position, old, &Value::Null));
        let others = after.iter().zip(&self.of_after).enumerate().map(|(position, (new, old))| {
            pair(position, old.map_or(&Value::Null, |old| &before[old]), new)
        });
        removed.chain(others).collect()
    }

    fn match_by<'a, K: std::hash::Hash + Eq>(
        &mut self,
        before: &'a [Value],
        after: &'a [Value],
        key: impl Fn(&'a Value) -> Option<K>,
    ) {
        let mut waiting: FxHashMap<K, VecDeque<usize>> = FxHashMap::default();
        for (position, old) in
            before.iter().enumerate().filter(|(position, _)| !self.taken[*position])
        {
            key(old)
                .into_iter()
                .for_each(|key| waiting.entry(key).or_default().push_back(position));
        }
        for (new, partner) in
            after.iter().zip(&mut self.of_after).filter(|(_, partner)| partner.is_none())
        {
            *partner = key(new).and_then(|key| waiting.get_mut(&key)?.pop_front());
            partner.iter().for_each(|partner| self.taken[*partner] = true);
        }
    }

    /// Pairs what is left where most of the fields agree, or where only one is left on each side.
    fn match_alike<'a>(
        &mut self,
        before: &'a [Value],
        after: &'a [Value],
        may_pair: impl Fn(&'a Value, &'a Value) -> bool,
    ) {
        let old: Vec<usize> = (0..before.len()).filter(|old| !self.taken[*old]).collect();
        let new: Vec<usize> =
            (0..after.len()).filter(|new| self.of_after[*new].is_none()).collect();

        let is_last = old.len() == 1 && new.len() == 1;
        let candidates = if old.len().saturating_mul(new.len()) > MOST_COMPARISONS {
            sharing_a_field(before, &old, after, &new)
        } else {
            old.iter().flat_map(|old| new.iter().map(move |new| (*old, *new))).collect()
        };
        let candidates = candidates.into_iter().filter(|(old, new)| {
            may_pair(&before[*old], &after[*new]) || (is_last && after[*new] == Value::Unknown)
        });
        let mut scored: Vec<_> =
            candidates.map(|(old, new)| (-likeness(&before[old], &after[new]), old, new)).collect();
        scored.sort_unstable();
        for (unlikeness, old, new) in scored {
            if (is_last || unlikeness < 0) && !self.taken[old] && self.of_after[new].is_none() {
                (self.taken[old], self.of_after[new]) = (true, Some(old));
            }
        }
    }
}

/// Each (old, new) in which the new element has a field's value that only that old one has.
fn sharing_a_field(
    before: &[Value],
    old: &[usize],
    after: &[Value],
    new: &[usize],
) -> Vec<(usize, usize)> {
    let mut owners = FxHashMap::default();
    for (at, field) in old.iter().flat_map(|&at| before[at].members().map(move |it| (at, it))) {
        owners.entry(field).and_modify(|owner| *owner = None).or_insert(Some(at));
    }
    let fields = new.iter().flat_map(|&at| after[at].members().map(move |it| (at, it)));
    let mut pairs: Vec<_> =
        fields.filter_map(|(at, field)| Some(((*owners.get(&field)?)?, at))).collect();
    pairs.dedup();
    pairs
}

/// How many more of the set fields agree than differ.
fn likeness(old: &Value, new: &Value) -> i64 {
    let set = new.members().filter(|(name, value)| !value.is_blank() || !old.get(name).is_blank());
    let agree = |old: &Value, new: &Value| Some(new.same_as(old)? || have_same_words(old, new));
    set.filter_map(|(name, value)| agree(old.get(name), value))
        .map(|same| if same { 1 } else { -1 })
        .sum()
}

/// Policy documents take a list in any order, and one word in place of a list of one.
fn have_same_words(old: &Value, new: &Value) -> bool {
    let words = |value: &Value| -> Option<FxHashSet<_>> {
        let items =
            if let Value::List(items) = value { items } else { std::slice::from_ref(value) };
        items.iter().map(Value::fingerprint).collect()
    };
    let has_list = [old, new].iter().any(|side| matches!(side, Value::List(_)));
    has_list && words(old).is_some_and(|old| Some(old) == words(new))
}
