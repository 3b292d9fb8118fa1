//! What stays and has the id or name of a deleted object in some value. It needs no catalog entry.

use rustc_hash::FxHashMap;

use super::doomed::{Doomed, Form, HANDLES, Handle};
use super::holdings::With;
use super::{Context, Holder};
use crate::condition::Truth;
use crate::glob::matches_name;
use crate::plan::{Action, ResourceId, Value, overlaps};
use crate::sorting::Sorting;
use crate::terms::LinkReason;

/// In a `with`, the path that stands for any argument.
const ANY_ARGUMENT: &str = "*";
/// Words in the paths of values that describe an object or record where it came from. What they
/// name is not needed any more.
const IDLE_WORDS: [&str; 18] = [
    "ami",
    "annotations",
    "clone",
    "comment",
    "depends",
    "description",
    "image",
    "keepers",
    "labels",
    "output",
    "restore",
    "snapshot",
    "status",
    "tag",
    "tags",
    "trigger",
    "triggers",
    "unmanaged",
];
/// Too many types end in one of these for the word alone to name the type.
const COMMON_NOUNS: [&str; 11] = [
    "account",
    "class",
    "config",
    "configuration",
    "group",
    "key",
    "map",
    "policy",
    "profile",
    "rule",
    "set",
];
/// Besides the catalog's parents: where two objects differ in one of these, a name of one's means
/// nothing to the other.
const SCOPES: [&str; 5] = ["database", "metadata.namespace", "namespace", "repository", "zone_id"];

/// One attribute of an object that stays, with a deleted one's id or name in it.
#[derive(Debug)]
pub struct Mention<'a> {
    pub holder: ResourceId,
    pub attribute: &'a str,
    /// The dotted path. It may hold the keys of a secret, so it is for matching only.
    path: String,
    pub form: Form,
    /// Whether the planned value has it too.
    pub stays: bool,
    /// Whether an object that the plan creates will answer to it.
    pub survives: bool,
    /// Whether the configuration puts it there, as opposed to the provider.
    pub is_argument: bool,
}

/// By the object that is mentioned, and then in order of holder.
pub type Mentions<'a> = FxHashMap<ResourceId, Vec<Mention<'a>>>;

impl Mention<'_> {
    /// Whether the holder's own id lies under the object's.
    pub fn is_nested(&self) -> bool {
        self.attribute == "id"
    }

    /// Whether the holder needs the object to exist.
    pub fn is_use(&self) -> bool {
        self.is_argument && !self.path.split(['.', '_']).any(|word| IDLE_WORDS.contains(&word))
    }

    pub fn is_at(&self, dotted: &str) -> bool {
        match dotted.split_once(".**.") {
            Some((start, end)) => self.attribute == start && self.path.ends_with(end),
            None => overlaps(&self.path, dotted),
        }
    }
}

impl<'a> Context<'a> {
    /// Where the objects that stay name this one, which the plan deletes.
    pub fn mentions_of(&self, target: ResourceId) -> &[Mention<'a>] {
        self.all_mentions.get_or_init(|| find(self)).get(&target).map_or(&[], Vec::as_slice)
    }

    /// Those of one holder.
    pub(super) fn mentions_by(&self, holder: ResourceId, target: ResourceId) -> &[Mention<'a>] {
        let all = self.mentions_of(target);
        let rest = &all[all.partition_point(|it| it.holder < holder)..];
        &rest[..rest.partition_point(|it| it.holder == holder)]
    }

    /// The holders in `with` that have `target` inside a longer text, or in any argument.
    pub fn hidden_holders(&self, target: ResourceId, with: &'a With) -> Vec<Holder<'a>> {
        let listed = self.mentions_of(target).iter().filter_map(|mention| {
            let types =
                with.iter().filter(|(it, _)| matches_name(it, self.type_of(mention.holder)));
            let path = types.flat_map(|(_, paths)| paths).find_map(|path| match path.as_str() {
                ANY_ARGUMENT => mention.is_use().then_some(mention.attribute),
                path => (mention.is_at(path) && mention.form != Form::Name).then_some(path),
            });
            Some(Holder { id: mention.holder, path: path?, holds: Truth::True })
        });
        listed.collect()
    }

    /// Whether the catalog says how `holder`'s type stands to `target`'s, so that no guess is needed.
    pub fn is_described(&self, target: ResourceId, holder: ResourceId) -> bool {
        let mut withs = (self.entries_of(target, |facts| &facts.in_use).map(|it| &it.with))
            .chain(self.entries_of(target, |facts| &facts.children).map(|it| &it.with));
        withs.any(|with| with.keys().any(|types| matches_name(types, self.type_of(holder))))
    }

    /// Whether the holder is stored inside `target`, and goes with it.
    pub fn lives_inside(&self, mention: &Mention<'_>, target: ResourceId) -> bool {
        let (child, parent) = (self.types.of(mention.holder), self.types.of(target));
        let is_named_after = || {
            let rest = child.name.strip_prefix(parent.name);
            rest.is_some_and(|rest| rest.starts_with('_')) && parent.while_in_use().is_none()
        };
        let is_parent = || child.parents().contains(&(mention.path.as_str(), parent.name));
        let is_in_identity = || child.identity().contains(&mention.path.as_str());
        mention.is_nested()
            || matches!(mention.form, Form::Whole | Form::Name)
                && mention.is_use()
                && (is_named_after() || is_parent() || is_in_identity())
    }
}

fn find<'a>(cx: &Context<'a>) -> Mentions<'a> {
    let mut all = Mentions::default();
    let stays = |id: &ResourceId| {
        let resource = cx.resource(*id);
        resource.is_managed() && matches!(resource.action, Action::NoOp | Action::Update)
    };
    let mut staying = (0..cx.plan.resources.len()).filter(stays).peekable();
    let doomed = staying.peek().map(|_| Doomed::new(cx)).unwrap_or_default();
    for holder in staying.filter(|_| !doomed.is_empty()) {
        let resource = cx.resource(holder);
        let members = resource.before.members().filter(|(_, value)| !value.is_blank());
        for (attribute, value) in members.filter(|(it, _)| *it == "id" || !HANDLES.contains(it)) {
            let mut hits = search(&doomed, attribute, value);
            hits.retain(|hit| is_meant(cx, holder, attribute, hit));
            if hits.is_empty() {
                continue;
            }
            let planned = search(&doomed, attribute, resource.planned().get(attribute));
            hits.dedup_by(|a, b| (a.handle.owner, &a.path) == (b.handle.owner, &b.path));
            for Hit { handle, form, path } in hits {
                let (owner, survives) = (handle.owner, doomed.survives(cx, handle));
                let stays = planned.binary_search_by_key(&owner, |it| it.handle.owner).is_ok();
                let is_argument = is_argument(cx, holder, attribute, owner);
                let mention =
                    Mention { holder, attribute, path, form, stays, survives, is_argument };
                all.entry(owner).or_default().push(mention);
            }
        }
    }
    all
}

struct Hit<'a> {
    handle: Handle<'a>,
    form: Form,
    path: String,
}

/// In order of the object that is mentioned.
fn search<'a>(doomed: &Doomed<'a>, attribute: &'a str, value: &'a Value) -> Vec<Hit<'a>> {
    fn walk<'a>(
        doomed: &Doomed<'a>,
        value: &'a Value,
        at: &mut Vec<&'a str>,
        hits: &mut Vec<Hit<'a>>,
    ) {
        doomed
            .search(value, &mut |handle, form| hits.push(Hit { handle, form, path: at.join(".") }));
        value.items().iter().for_each(|item| walk(doomed, item, at, hits));
        for (name, member) in value.members() {
            at.push(name);
            walk(doomed, member, at, hits);
            at.pop();
        }
    }
    let mut hits = Vec::new();
    if value.as_bool().is_none() {
        walk(doomed, value, &mut vec![attribute], &mut hits);
    }
    hits.order_by_key(|hit| hit.handle.owner);
    hits
}

/// A plain name counts only where something else says that the value is a pointer to that type.
fn is_meant(cx: &Context<'_>, holder: ResourceId, attribute: &str, hit: &Hit<'_>) -> bool {
    let target = hit.handle.owner;
    if attribute == "id" {
        return hit.form == Form::Start;
    }
    if hit.form != Form::Name {
        return true;
    }
    let (own, theirs) = (cx.types.of(holder), cx.types.of(target));
    let is_referred_to = || {
        let mut links = cx.links.dependencies(holder).filter(|it| it.dependency == target);
        links.any(|link| link.reason == LinkReason::Reference && link.feeds(&hit.path))
    };
    let is_typed = provider_of(own.name) == provider_of(theirs.name)
        && (names_type(&hit.path, theirs.name)
            || own.links().contains(&(hit.path.as_str(), theirs.name)));
    is_typed && share_scope(cx, holder, target) || is_referred_to()
}

pub fn provider_of(type_name: &str) -> &str {
    type_name.split('_').next().unwrap_or(type_name)
}

/// Whether a path ends in a type's noun, as `volume.secret.secret_name` does for `kubernetes_secret_v1`.
fn names_type(path: &str, type_name: &str) -> bool {
    let words = type_name.split('_').skip(1).filter(|word| !matches!(*word, "v1" | "v2"));
    let words: Vec<_> = words.collect();
    let length = if words.last().is_some_and(|it| COMMON_NOUNS.contains(it)) { 2 } else { 1 };
    let noun = &words[words.len().saturating_sub(length)..];
    let is_filler =
        |word: &&str| matches!(word.trim_end_matches('s'), "id" | "name" | "ref" | "identifier");
    let mut said: Vec<_> = path.split(['.', '_']).collect();
    while said.pop_if(|word| is_filler(&&**word)).is_some() {}
    let is_same = |(said, own): (&&str, &&str)| {
        said.strip_prefix(own).is_some_and(|it| matches!(it, "" | "s"))
    };
    !noun.is_empty()
        && said.len() >= noun.len()
        && said.iter().rev().zip(noun.iter().rev()).all(is_same)
}

fn share_scope(cx: &Context<'_>, holder: ResourceId, target: ResourceId) -> bool {
    let parents = cx.types.of(target).parents();
    let mut scopes = parents.iter().map(|(path, _)| *path).chain(SCOPES);
    let are_apart = scopes.any(|path| {
        let [own, theirs] = [holder, target].map(|id| cx.resource(id).before.select(path));
        own.iter()
            .zip(theirs)
            .any(|(a, b)| !a.is_blank() && !b.is_blank() && a.same_as(b) == Some(false))
    });
    !are_apart && cx.may_share_place(holder, target)
}

/// Providers mirror the ids of attachments and members into attributes that nobody sets.
fn is_argument(cx: &Context<'_>, holder: ResourceId, attribute: &str, target: ResourceId) -> bool {
    let depends_on = |from, to| cx.links.dependencies(from).any(|link| link.dependency == to);
    match cx.block(holder).filter(|block| !block.arguments.is_empty()) {
        Some(block) if block.arguments.iter().any(|it| it.is_within(attribute)) => true,
        // Plan JSON leaves dynamic blocks out of the configuration.
        Some(_) => {
            depends_on(holder, target)
                && !cx.resource(holder).before.get(attribute).items().is_empty()
        }
        None => !depends_on(target, holder),
    }
}
