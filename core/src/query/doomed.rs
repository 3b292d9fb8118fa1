//! The ids and names of the objects that a plan deletes, indexed so that any text can be searched
//! for all of them at once.

use std::cell::OnceCell;
use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use smallvec::SmallVec;

use super::Context;
use crate::plan::{Action, ResourceId, Value};

/// The attributes by which others point at an object, besides the catalog's `known_by`.
pub const HANDLES: [&str; 7] = ["id", "arn", "self_link", "name", "metadata.name", "email", "url"];
/// A name that more deleted objects of one type than this go by points at none of them.
const MOST_NAMESAKES: usize = 16;

/// An id or name of an object that is deleted.
#[derive(Clone, Copy)]
pub struct Handle<'a> {
    pub owner: ResourceId,
    pub value: &'a Value,
}

/// How a text has a handle in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// The text is a plain name, which may be equal by chance.
    Name,
    /// It is part of a longer text, such as a URL or a document.
    Part,
    /// The text is a path that starts with it.
    Start,
    /// The text is the id, or a URL that ends in it.
    Whole,
}

#[derive(Default)]
pub struct Doomed<'a> {
    /// By the whole handle, in any case.
    handles: FxHashMap<u64, SmallVec<[Handle<'a>; 1]>>,
    /// The lengths of the telling handles that end in each word.
    lengths: FxHashMap<u64, SmallVec<[usize; 2]>>,
    new_names: OnceCell<FxHashSet<(Option<&'a str>, u64)>>,
}

impl<'a> Doomed<'a> {
    pub fn new(cx: &Context<'a>) -> Self {
        let all = || (0..cx.plan.resources.len()).filter(|&id| cx.resource(id).is_managed());
        let mut doomed = Self::default();
        let deleted: Vec<_> =
            all().filter(|&id| cx.is_deleted(id) && cx.resource(id).deposed.is_none()).collect();
        if deleted.is_empty() {
            return doomed;
        }
        let mut namesakes = FxHashMap::<_, usize>::default();
        for owner in deleted {
            for (key, value) in own_handles(cx, owner) {
                let count = namesakes.entry((key, cx.type_of(owner))).or_default();
                *count += 1;
                if *count <= MOST_NAMESAKES {
                    doomed.add(key, Handle { owner, value });
                }
            }
        }
        for (key, handles) in &mut doomed.handles {
            handles.retain(|it| namesakes[&(*key, cx.type_of(it.owner))] <= MOST_NAMESAKES);
        }
        // What an object that stays also goes by may mean that one.
        for id in all().filter(|&id| !cx.resource(id).is_destroyed()) {
            for (key, value) in handles(cx, id) {
                let Some(rivals) = doomed.handles.get_mut(&key) else { continue };
                let is_own = value.text_is(is_telling) && !is_borrowed(cx, id, value);
                rivals.retain(|it| !is_own && cx.type_of(it.owner) != cx.type_of(id));
            }
        }
        doomed
    }

    fn add(&mut self, key: u64, handle: Handle<'a>) {
        self.handles.entry(key).or_default().push(handle);
        handle.value.text_is(|text| {
            if is_telling(text) {
                let last_word = text.rsplit(|c| !is_in_word(c)).next().unwrap_or(text);
                let lengths = self.lengths.entry(folded(last_word)).or_default();
                lengths.extend(Some(text.len()).filter(|length| !lengths.contains(length)));
            }
            true
        });
    }

    pub fn is_empty(&self) -> bool {
        self.handles.is_empty()
    }

    /// Whether an object that the plan creates will go by a handle.
    pub fn survives(&self, cx: &Context<'a>, Handle { owner, value }: Handle<'a>) -> bool {
        let new_names = self.new_names.get_or_init(|| new_names(cx));
        let name = value.content().map(|it| it.find(|text| folded(last_name(text))));
        let is_new = |kind| name.is_some_and(|name| new_names.contains(&(kind, name)));
        is_new(Some(cx.type_of(owner))) || is_new(None)
    }

    /// Calls `found` with each handle that a string or number has in it.
    pub fn search(&self, value: &Value, found: &mut impl FnMut(Handle<'a>, Form)) {
        value.text_is(|text| {
            if is_telling(text) || text.contains(' ') {
                self.search_parts(text, found);
            }
            if !is_telling(text) {
                let equal = self.going_by(text).filter(|it| it.value.text_is(|own| own == text));
                equal.for_each(|handle| found(handle, Form::Name));
            }
            true
        });
    }

    fn search_parts(&self, text: &str, found: &mut impl FnMut(Handle<'a>, Form)) {
        let mut end = 0;
        for word in text.as_bytes().split(|&byte| !is_in_word(byte.into())) {
            end += word.len();
            let lengths = self.lengths.get(&folded(word)).filter(|_| !word.is_empty());
            for start in lengths.into_iter().flatten().filter_map(|&it| end.checked_sub(it)) {
                if let Some((part, form)) = text.get(start..end).zip(form_of(text, start, end)) {
                    self.going_by(part).for_each(|handle| found(handle, form));
                }
            }
            end += 1;
        }
    }

    fn going_by(&self, text: &str) -> impl Iterator<Item = Handle<'a>> {
        let handles = self.handles.get(&folded(text)).into_iter().flatten().copied();
        handles.filter(move |it| it.value.text_is(|own| own.eq_ignore_ascii_case(text)))
    }
}

/// `None` if the span is only a piece of a longer name.
fn form_of(text: &str, start: usize, end: usize) -> Option<Form> {
    let (before, own, after) = (text.get(..start)?, text.get(start..end)?, text.get(end..)?);
    let runs_on = after.strip_prefix('.').is_some_and(|rest| rest.starts_with(is_in_word));
    if runs_on || before.ends_with(is_in_word) && own.starts_with(is_in_word) {
        return None;
    }
    let is_first = before.is_empty() || before.starts_with("https://") && !before.contains(' ');
    Some(match after.chars().next() {
        None if is_first => Form::Whole,
        Some('/') if is_first => Form::Start,
        _ => Form::Part,
    })
}

fn handles<'a>(cx: &Context<'a>, id: ResourceId) -> impl Iterator<Item = (u64, &'a Value)> {
    let known_by = cx.facts(id).iter().flat_map(|facts| &facts.known_by).map(String::as_str);
    let values =
        HANDLES.into_iter().chain(known_by).flat_map(move |it| cx.resource(id).before.select(it));
    let set = values.filter(|value| !value.is_blank());
    set.filter_map(|value| Some((value.content()?.find(|text| folded(text)), value)))
}

fn own_handles<'a>(cx: &Context<'a>, id: ResourceId) -> SmallVec<[(u64, &'a Value); 4]> {
    let mut own = SmallVec::<[_; 4]>::new();
    for handle @ (key, value) in handles(cx, id) {
        if own.iter().all(|(known, _)| *known != key) && !is_borrowed(cx, id, value) {
            own.push(handle);
        }
    }
    own
}

/// A setting often takes the id of what it is set on, as a bucket's policy does.
fn is_borrowed(cx: &Context<'_>, id: ResourceId, value: &Value) -> bool {
    let mut equal = cx.resource(id).before.members().filter(|(_, it)| *it == value);
    equal.any(|(name, _)| {
        let stem = ["_id", "_arn", "_name"].iter().find_map(|end| name.strip_suffix(end));
        let is_linked = || cx.types.of(id).links().iter().any(|(path, _)| *path == name);
        !HANDLES.contains(&name)
            && (cx.type_of(id).contains(&format!("_{}_", stem.unwrap_or(name))) || is_linked())
    })
}

/// The last part of each text that a new object has, with its type; of a `name`, with no type.
fn new_names<'a>(cx: &Context<'a>) -> FxHashSet<(Option<&'a str>, u64)> {
    let mut names = FxHashSet::default();
    for (id, resource) in cx.plan.resources.iter().enumerate().filter(|(_, it)| it.is_created()) {
        let in_metadata = resource.after.select("metadata.name").into_iter().map(|it| ("name", it));
        let is_new = resource.action == Action::Create;
        for (attribute, value) in resource.after.members().chain(in_metadata) {
            // Text hides what a replacement keeps.
            let value =
                if *value == Value::Hidden { resource.before.get(attribute) } else { value };
            let kind = (attribute != "name" || !is_new).then(|| cx.type_of(id));
            names.extend(value.content().map(|it| (kind, it.find(|text| folded(last_name(text))))));
        }
    }
    names
}

/// The name at the end of a path or an ARN, or at the start of a mail address.
fn last_name(text: &str) -> &str {
    let last = text.trim_end_matches([':', '/', '*']).rsplit([':', '/']).next().unwrap_or(text);
    last.split('@').next().unwrap_or(last)
}

/// Whether no other text is equal to it by chance: a path, an ARN, or a generated id.
fn is_telling(text: &str) -> bool {
    let is_random = |word: &str| {
        word.len() >= 8
            && word.bytes().all(|it| it.is_ascii_hexdigit())
            && word.bytes().any(|it| it.is_ascii_digit())
    };
    text.len() >= 10
        && (text.contains([':', '/', '@']) || text.split(['-', '_', '.']).any(is_random))
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_')
}

/// A hash that is the same in every letter case.
fn folded(text: impl AsRef<[u8]>) -> u64 {
    let mut hasher = FxHasher::default();
    text.as_ref().iter().for_each(|byte| hasher.write_u8(byte.to_ascii_lowercase()));
    hasher.finish()
}
