//! An IP address or a host name changes, and what uses it follows late, or not at all.

use rustc_hash::FxHashMap;

use super::spell::{Kind, Spell, Spells, is_idle};
use super::users::{stays, users};
use crate::catalog::Entry;
use crate::catalog::sections::Address;
use crate::condition::{Truth, select};
use crate::finding::Hazard;
use crate::plan::{Action, Fingerprint, ResourceId, Value, first_name};
use crate::query::Context;
use crate::remedy::{Release, Remedy, Uptime};
use crate::terms::{Op, Severity};
use crate::wording::{and_then, verb};

/// An address that an object gives up.
struct Lost<'a> {
    id: ResourceId,
    entry: &'a Entry<Address>,
    hosts: Vec<Fingerprint>,
    hazard: Hazard,
}

/// The other objects that have one host in some value.
#[derive(Default)]
struct Uses<'a> {
    /// One of them owns it and stays, as a reserved IP address does.
    is_kept: bool,
    /// The objects that give it up, in order.
    losers: Vec<ResourceId>,
    /// Those that take another, by the loser that they refer to. Private networks repeat addresses.
    followers_of: FxHashMap<ResourceId, Vec<ResourceId>>,
    /// Those that take another, and refer to none of the losers.
    followers: Vec<ResourceId>,
    /// Those that keep it, each with the attribute.
    stale: Vec<(ResourceId, &'a str)>,
}

impl Uses<'_> {
    fn add_follower(&mut self, cx: &Context<'_>, follower: ResourceId) {
        let mut is_placed = false;
        if self.losers.first() != self.losers.last() {
            let sources = cx.links.dependencies(follower).filter(|link| link.path.is_some());
            for loser in sources.map(|link| link.dependency) {
                if self.losers.binary_search(&loser).is_ok() {
                    self.followers_of.entry(loser).or_default().push(follower);
                    is_placed = true;
                }
            }
        }
        if !is_placed {
            self.followers.push(follower);
        }
    }
}

/// Lengthens or adds the spells of what changes its address. Returns a hazard for each address
/// that something in the plan goes on using.
pub fn follow(cx: &Context<'_>, spells: &mut Spells) -> Vec<Hazard> {
    let lost = cx.entries(|facts| &facts.address).filter_map(|(id, entry)| lost(cx, id, entry));
    let lost = Vec::from_iter(lost);
    let uses = uses(cx, &lost);
    let mut left_behind = Vec::new();
    for lost in lost {
        let (mut followers, mut stale) = (Vec::new(), Vec::new());
        let given_up =
            Vec::from_iter(lost.hosts.iter().map(|it| &uses[it]).filter(|it| !it.is_kept));
        for uses in &given_up {
            let own = uses.followers_of.get(&lost.id).into_iter().flatten();
            let anyones = cx.effort.meter(lost.id, uses.followers.iter());
            followers.extend(own.chain(anyones).filter(|&&it| it != lost.id));
            stale.extend(cx.effort.meter(lost.id, uses.stale.iter()).filter(|it| it.0 != lost.id));
        }
        if !given_up.is_empty() {
            left_behind.extend(left_with_old(cx, &lost, &stale));
            lengthen(cx, lost, followers, !stale.is_empty(), spells);
        }
    }
    Hazard::worst_of_each(left_behind)
}

fn lost<'a>(cx: &Context<'a>, id: ResourceId, entry: &'a Entry<Address>) -> Option<Lost<'a>> {
    let (resource, Address { attribute, on_update, .. }) = (cx.resource(id), &entry.detail);
    let op = match (resource.action, on_update) {
        (Action::Update, true) => Op::Update,
        (Action::Replace, false) if cx.is_deleted(id) => Op::Delete,
        _ => return None,
    };
    let mut hosts =
        Vec::from_iter(select(&resource.before, attribute).into_iter().flat_map(hosts_in));
    if *on_update {
        // Few providers plan the new address of an update. One that is written down stays.
        hosts.retain(|_| cx.subject(id).sets(attribute) != Truth::True);
    } else {
        // The new object may ask for the same address through another argument.
        let kept = if hosts.is_empty() { Vec::new() } else { hosts_in(&resource.after) };
        hosts.retain(|host| !kept.contains(host));
    }
    let hazard = cx.hazard(id, op, entry).filter(|_| !hosts.is_empty() && !is_idle(cx, id))?;
    // Whatever else an update changes has no part in it.
    let deciding = entry.when.iter().filter(|_| *on_update);
    let mut paths = deciding.flat_map(|when| when.paths_that_are(Truth::True, &cx.subject(id)));
    let edited = paths.next().map(|(_, path)| path);
    let why = edited.map_or_else(|| cx.why(id), |path| cx.describe_change(id, path));
    let hazard = Hazard {
        why: why + &and_then("; ", entry.effect.as_deref()),
        attribute: edited.map(str::to_owned),
        ..hazard.at_most(Severity::Warning)
    };
    Some(Lost { id, entry, hosts, hazard })
}

/// The host names and IPv4 addresses in a value, also inside URLs, ranges and documents.
fn hosts_in(value: &Value) -> Vec<Fingerprint> {
    let mut hosts = Vec::new();
    value.for_each_leaf(&mut |leaf| {
        let dotted = leaf.content().filter(|text| text.is(|text| text.contains('.')));
        let words = dotted.into_iter().flat_map(|text| {
            text.parts(|text| {
                let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"-.".contains(c));
                let names = words.map(|it| it.trim_matches('.').trim_start_matches("dualstack."));
                names.filter(|name| name.contains('.'))
            })
        });
        hosts.extend(words.map(|host| host.fingerprint_ignoring_case()));
    });
    hosts
}

/// One pass over the values of all that stays.
fn uses<'a>(cx: &Context<'a>, lost: &[Lost<'a>]) -> FxHashMap<Fingerprint, Uses<'a>> {
    let mut all = FxHashMap::<_, Uses<'_>>::default();
    for lost in lost {
        lost.hosts.iter().for_each(|&host| all.entry(host).or_default().losers.push(lost.id));
    }
    all.values_mut().for_each(|uses| uses.losers.sort_unstable());
    let staying = (0..cx.plan.resources.len()).filter(|&id| !lost.is_empty() && stays(cx, id));
    for id in staying {
        let resource = cx.resource(id);
        for (attribute, value) in resource.before.members().filter(|(_, it)| !it.is_blank()) {
            let mut hosts = hosts_in(value);
            hosts.retain(|host| all.contains_key(host));
            if hosts.is_empty() {
                continue;
            }
            let mut planned = hosts_in(resource.planned().get(attribute));
            planned.sort_unstable();
            // Providers mirror addresses into attributes that nobody sets.
            let is_argument = cx.subject(id).sets(attribute) != Truth::False;
            let is_owner = owns(cx, id, attribute);
            for host in hosts {
                let uses = all.entry(host).or_default();
                match planned.binary_search(&host) {
                    Ok(_) if is_owner => uses.is_kept = true,
                    _ if !is_argument => {}
                    Ok(_) => uses.stale.push((id, attribute)),
                    Err(_) => uses.add_follower(cx, id),
                }
            }
        }
    }
    all
}

/// Whether an attribute holds the object's own published address, which the plan leaves it.
fn owns(cx: &Context<'_>, id: ResourceId, attribute: &str) -> bool {
    let entries = || cx.entries_of(id, |facts| &facts.address);
    let own = || entries().filter(|it| first_name(&it.detail.attribute) == attribute);
    own().any(|it| it.detail.published) && own().all(|it| lost(cx, id, it).is_none())
}

fn left_with_old(
    cx: &Context<'_>,
    lost: &Lost<'_>,
    stale: &[(ResourceId, &str)],
) -> Option<Hazard> {
    let (&(holder, path), Address { what, on_update, attribute, .. }) =
        (stale.first()?, &lost.entry.detail);
    let mut related = Vec::from_iter(stale.iter().map(|(holder, _)| *holder));
    related.sort_unstable();
    related.dedup();
    let remedy = match on_update {
        true => Remedy::Uptime(Uptime::ApplyAgain { holder, target: lost.id }),
        false => Remedy::Release(Release::Follow { holder, path: path.into(), target: lost.id }),
    };
    let (address, keeps) = (cx.address(lost.id), verb("keep", related.len()));
    Some(Hazard {
        message: format!(
            "{address} gets a new {what}, but {} {keeps} the old one",
            cx.addresses(&related)
        ),
        remedy: Some(remedy),
        attribute: Some(attribute.clone()),
        related,
        ..lost.hazard.clone().likely()
    })
}

fn lengthen(
    cx: &Context<'_>,
    Lost { id, entry, hazard, .. }: Lost<'_>,
    mut followers: Vec<ResourceId>,
    is_reported: bool,
    spells: &mut Spells,
) {
    let Address { what, published, on_update, .. } = &entry.detail;
    let is_unfollowed = followers.is_empty() && *published && !is_reported;
    let last_of = |ids: &[ResourceId]| ids.iter().filter_map(|&it| cx.order.write_step(it)).max();
    if let Some(spell) = spells.get_mut(&id) {
        spell.time.until = spell.time.until.max(last_of(&followers));
        spell.time.dependents.extend(followers);
        if is_unfollowed {
            let news = format!("a new {what}, which nothing in the plan passes on to its users");
            spell.hazard.expect.get_or_insert(news);
        }
        return;
    }
    let is_moved_along = |user: &ResourceId| {
        let mut causes = cx.causes.of(*user).direct.iter();
        cx.resource(*user).action == Action::Update && causes.any(|it| it.from == Some(id))
    };
    followers.extend(users(cx, id).filter(is_moved_along));
    let has_gap = !on_update && !cx.creates_first(id) && !cx.types.of(id).serves;
    let from = hazard.op.and_then(|op| cx.order.step(id, op));
    if let Some(from) =
        from.filter(|_| *published && (has_gap || is_unfollowed && followers.is_empty()))
    {
        let kind = Kind::Readdressed(what.clone());
        let mut spell = Spell::new(kind, from, last_of(&followers), hazard.likely());
        spell.time.dependents = followers;
        spells.insert(id, spell);
    }
}
