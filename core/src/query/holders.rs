//! Which objects point at which, by the values that they hold and by the plan's links.

use std::net::IpAddr;
use std::rc::Rc;

use ipnet::IpNet;
use rustc_hash::FxHashSet;

use super::Context;
use super::holdings::{Holdings, Identifier, Pointer, Time, With};
use crate::catalog::id_fingerprint;
use crate::condition::{Truth, select};
use crate::glob::matches_name;
use crate::graph::Link;
use crate::plan::{Action, Fingerprint, ResourceId, Value};
use crate::sorting::Sorting;
use crate::terms::LinkReason;

const IDENTIFIERS: [&str; 4] = ["id", "arn", "name", "self_link"];
/// How many objects are offered as suspects when the input hides what they hold, besides one of
/// each other type. More of a type would say no more, as all are equally hidden.
const MOST_SUSPECTS: usize = 3;

/// How many suspects of a type are searched for the id of what they hold. The others stay suspects.
const MOST_SEARCHED: usize = 256;

/// An object that points at another.
#[derive(Debug, Clone, Copy)]
pub struct Holder<'a> {
    pub id: ResourceId,
    pub path: &'a str,
    /// [`Truth::Unseen`] if only its type suggests that it does.
    pub holds: Truth,
}

impl<'a> Context<'a> {
    fn identifiers(&self, id: ResourceId, time: Time) -> &[Identifier<'a>] {
        self.identifiers[id][time as usize].get_or_init(|| {
            let values = time.values(self.resource(id));
            let extra = self.facts(id).iter().flat_map(|facts| &facts.known_by).map(String::as_str);
            let found = IDENTIFIERS.into_iter().chain(extra).flat_map(|path| values.select(path));
            found.filter_map(|value| Some((value, id_fingerprint(value)?))).collect()
        })
    }

    fn holdings(&self, types: &'a str, path: &'a str, time: Time) -> Rc<Holdings> {
        let mut cache = self.holdings.borrow_mut();
        let holdings = cache.entry((types, path, time)).or_insert_with(|| {
            let mut holdings = Holdings::default();
            for id in self.managed_of(types) {
                let resource = self.resource(id);
                let values = select(time.values(resource), path);
                for held in values.iter().filter_map(|value| id_fingerprint(value)) {
                    holdings.by_value.entry(held).or_default().push(id);
                }
                if resource.action == Action::NoOp && values.contains(&&Value::Hidden) {
                    for scope in [Some(self.index.scope_of(id)), None] {
                        holdings.hidden.entry(scope).or_default().push(id);
                    }
                }
            }
            Rc::new(holdings)
        });
        Rc::clone(holdings)
    }

    /// The catalog lists many types that can point at an object, and a plan has few of them.
    fn pointers(&self, with: &'a With, time: Time) -> Rc<[Pointer<'a>]> {
        let mut cache = self.pointers.borrow_mut();
        let pointers = cache.entry((with, time)).or_insert_with(|| {
            let present = pairs(with).filter(|(types, _)| self.managed_of(types).next().is_some());
            present
                .map(|(types, path)| Pointer {
                    types,
                    path,
                    holdings: self.holdings(types, path, time),
                })
                .collect()
        });
        Rc::clone(pointers)
    }

    /// The objects that point at `target` now.
    pub fn holders(&self, target: ResourceId, with: &'a With) -> Vec<Holder<'a>> {
        once_each(self.holders_at(Time::Now, target, with))
    }

    /// The objects that will point at `target` once the plan is applied.
    pub fn planned_holders(&self, target: ResourceId, with: &'a With) -> Vec<Holder<'a>> {
        once_each(self.holders_at(Time::Planned, target, with))
    }

    /// An object is listed for each path by which it points at `target`.
    pub(super) fn holders_at(
        &self,
        time: Time,
        target: ResourceId,
        with: &'a With,
    ) -> Vec<Holder<'a>> {
        let (pointers, mut found) = (self.pointers(with, time), Vec::new());
        if pointers.is_empty() {
            return found;
        }
        for Pointer { path, holdings, .. } in pointers.iter() {
            let holders = self.holding_its_id(time, target, holdings).into_iter();
            found.extend(holders.map(|id| Holder { id, path, holds: Truth::True }));
        }
        found.order_by_key(|holder| holder.id);
        let by_value = found.len();
        for link in self.links.dependents(target) {
            let id = link.dependent;
            if found[..by_value].binary_search_by_key(&id, |holder| holder.id).is_ok() {
                continue;
            }
            let fed = pointers
                .iter()
                .filter(|it| link.feeds(it.path) && matches_name(it.types, self.type_of(id)));
            found.extend(fed.map(|&Pointer { path, .. }| Holder {
                id,
                path,
                holds: self.link_holds(time, link, path),
            }));
        }
        found.retain(|Holder { id, holds, .. }| {
            *holds != Truth::False && *id != target && self.resource(*id).is_managed()
        });
        found.order_by_key(|holder| holder.id);
        found
    }

    fn holding_its_id(
        &self,
        time: Time,
        target: ResourceId,
        holdings: &Holdings,
    ) -> Vec<ResourceId> {
        let mut found = Vec::new();
        if holdings.by_value.is_empty() {
            return found;
        }
        for &(identifier, held) in self.identifiers(target, time) {
            let Some(holders) = holdings.by_value.get(&held) else {
                continue;
            };
            if identifier.text_is(|text| text.contains([':', '/'])) {
                found.extend(self.effort.meter(target, holders.all().iter()));
            } else {
                found.extend(self.near(target, holders));
            }
        }
        found
    }

    /// A link counts where the value cannot speak for itself, has the id as one of its parts,
    /// or is an address in the range that the target is known by.
    fn link_holds(&self, time: Time, link: &Link<'a>, path: &str) -> Truth {
        let target = self.resource(link.dependency);
        let trust =
            if link.reason == LinkReason::CatalogPair { Truth::Unseen } else { Truth::True };
        let values = select(time.values(self.resource(link.dependent)), path);
        Truth::any(values.into_iter().map(|value| match value {
            Value::Unknown if target.is_created() && self.is_only_source(link.dependency) => {
                Truth::True
            }
            Value::Unknown if target.is_created() => trust,
            Value::Hidden | Value::Sensitive => trust,
            _ => {
                let last =
                    value.content().and_then(|it| it.part(|text| text.rsplit([':', '/']).next()));
                let names = self.identifiers(link.dependency, time);
                let is_named = |name: &Value| last.is_some() && name.content() == last;
                names.iter().any(|(name, _)| is_named(name) || is_address_in(value, name)).into()
            }
        }))
    }

    /// Unchanged objects that could point at `target`, where the input lists them without values.
    pub fn suspects(&self, target: ResourceId, with: &'a With) -> Vec<Holder<'a>> {
        let in_scope = |scope| -> Vec<_> {
            let suspects = pairs(with).flat_map(|(types, path)| {
                let holdings = self.holdings(types, path, Time::Now);
                let ids = holdings.hidden.get(&scope).map_or(&[][..], Vec::as_slice);
                let proven =
                    ids.iter().take(MOST_SEARCHED).filter(|&&id| self.id_has_id_of(id, target));
                let proven = proven.map(|&id| (id, Truth::True));
                let guessed = ids.iter().take(MOST_SUSPECTS).map(|&id| (id, Truth::Unseen));
                Vec::from_iter(proven.chain(guessed).map(|(id, holds)| Holder { id, path, holds }))
            });
            let mut seen = FxHashSet::default();
            let mut types = FxHashSet::default();
            let offered = suspects.filter(|suspect| {
                let is_first_of_type = types.insert(self.type_of(suspect.id));
                (seen.len() < MOST_SUSPECTS || is_first_of_type || suspect.holds == Truth::True)
                    && seen.insert(suspect.id)
            });
            let mut offered = Vec::from_iter(offered);

            offered.order_by_key(|suspect| std::cmp::Reverse(suspect.holds));
            offered
        };
        let near = in_scope(Some(self.index.scope_of(target)));
        if near.is_empty() { in_scope(None) } else { near }
    }

    /// Providers often build a child's id from its parent's, as in `r-rtb-0a1b…1080289494`.
    fn id_has_id_of(&self, child: ResourceId, parent: ResourceId) -> bool {
        let [child, parent] = [child, parent].map(|id| self.resource(id).before.get("id"));
        let is_generated = |id: &str| {
            id.rsplit_once('-').is_some_and(|(_, end)| {
                end.len() >= 8 && end.bytes().all(|it| it.is_ascii_hexdigit())
            })
        };
        parent
            .text_is(|parent| is_generated(parent) && child.text_is(|child| child.contains(parent)))
    }

    /// Whether a holder's planned value is still the id or name that `target` has now.
    pub fn keeps_holding(&self, holder: &Holder<'_>, target: ResourceId) -> bool {
        let resource = self.resource(holder.id);
        let (old, new) =
            (select(&resource.before, holder.path), select(resource.planned(), holder.path));
        let mut mentions = self.mentions_by(holder.id, target).iter();
        old == new
            || new.into_iter().any(|held| self.is_identifier_of(target, held))
            || mentions.any(|it| it.stays && it.is_at(holder.path))
    }

    /// Whether a value has an id or name of `id` in it.
    pub fn mentions(&self, value: &Value, id: ResourceId) -> bool {
        let mut names = self.identifiers(id, Time::Now).iter();
        let is_inside = |name: &str| !name.is_empty() && value.text_is(|text| text.contains(name));
        self.is_identifier_of(id, value) || names.any(|(name, _)| name.text_is(is_inside))
    }

    /// Whether a value is an id or name that `id` has now.
    fn is_identifier_of(&self, id: ResourceId, value: &Value) -> bool {
        id_fingerprint(value).is_some_and(|name| self.goes_by(id, name))
    }

    fn goes_by(&self, id: ResourceId, name: Fingerprint) -> bool {
        self.identifiers(id, Time::Now).iter().any(|(_, own)| *own == name)
    }

    /// Whether the replacement of `id` answers to a name that the old object had.
    pub fn keeps_name(&self, id: ResourceId) -> bool {
        self.identifiers(id, Time::Planned).iter().any(|(_, name)| self.goes_by(id, *name))
    }

    /// All that a path in the `links` of `id` points at, now or as planned.
    pub fn targets(&self, id: ResourceId, path: &str, time: Time) -> Vec<ResourceId> {
        let mut types = self.facts(id).iter().filter_map(|facts| facts.links.get(path));
        types.next().map_or(Vec::new(), |types| self.targets_among(types, id, path, time))
    }

    /// The objects of a type, or of the types that fit a pattern, that a path points at.
    pub fn targets_among(
        &self,
        type_name: &'a str,
        id: ResourceId,
        path: &str,
        time: Time,
    ) -> Vec<ResourceId> {
        let one = self.managed_of(type_name).next();
        let known_by = one.iter().flat_map(|&it| self.facts(it)).flat_map(|facts| &facts.known_by);
        let values = select(time.values(self.resource(id)), path);
        let mut found = Vec::new();
        for name in IDENTIFIERS.into_iter().chain(known_by.map(String::as_str)) {
            let holdings = self.holdings(type_name, name, time);
            found.extend(values.iter().filter_map(|value| {
                let owners = holdings.by_value.get(&id_fingerprint(value)?)?;
                let is_whole_id = value.text_is(|text| text.contains([':', '/']));
                self.near(id, owners).next().or(owners
                    .all()
                    .first()
                    .copied()
                    .filter(|_| is_whole_id))
            }));
        }
        let by_value: FxHashSet<_> = found.iter().copied().collect();
        let linked = self.links.dependencies(id).filter(|link| {
            link.feeds(path)
                && !by_value.contains(&link.dependency)
                && matches_name(type_name, self.type_of(link.dependency))
                && self.link_holds(time, link, path) != Truth::False
        });
        found.extend(linked.map(|link| link.dependency));
        found.sort_unstable();
        found.dedup();
        found
    }

    /// What an attribute of `id` points at now: the owner of the id, else the only one linked.
    pub fn target_of(&self, id: ResourceId, attribute: &str) -> Option<ResourceId> {
        let value = self.resource(id).before.get(attribute);
        let facts = self.facts(id).iter();
        let type_name = facts.filter_map(|facts| facts.links.get(attribute)).next()?;
        let owners = IDENTIFIERS.into_iter().find_map(|path| {
            let holdings = self.holdings(type_name, path, Time::Now);
            let owners = holdings.by_value.get(&id_fingerprint(value)?)?;
            self.near(id, owners).next().or(owners.all().first().copied())
        });
        owners.or_else(|| {
            let linked = self.links.dependencies(id).filter(|link| {
                let owned = self.resource(link.dependency).before.get("id");
                link.feeds(attribute) && (link.holds_id || value.is_unseen() || owned.is_unseen())
            });
            linked.map(|link| link.dependency).find(|&target| self.type_of(target) == type_name)
        })
    }
}

fn once_each(mut holders: Vec<Holder<'_>>) -> Vec<Holder<'_>> {
    holders.dedup_by_key(|holder| holder.id);
    holders
}

fn pairs(with: &With) -> impl Iterator<Item = (&str, &str)> {
    with.iter()
        .flat_map(|(types, paths)| paths.iter().map(move |path| (types.as_str(), path.as_str())))
}

fn is_address_in(address: &Value, range: &Value) -> bool {
    let address = address.content().and_then(|it| it.parse::<IpAddr>());
    address.is_some_and(|address| {
        range.content().and_then(|it| it.parse::<IpNet>()).is_some_and(|it| it.contains(&address))
    })
}
