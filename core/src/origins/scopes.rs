//! The modules of the planned configuration and of the base, side by side.

use rustc_hash::FxHashMap;

use super::Tracer;
use super::candidate::Deed;
use super::trail::Marks;
use crate::graph::{self, ROOT};
use crate::plan::{Config, Key, Module, ModuleCall, ResourceId, Text};
use crate::terms::OriginKind;

/// A position in [`Scopes::places`].
pub type PlaceId = usize;
/// A position in [`Scopes::scopes`].
pub type ScopeId = usize;

/// Something as it was planned, and as the base has it.
pub struct Sides<'a, T> {
    pub head: Option<&'a T>,
    pub base: Option<&'a T>,
}

impl<T> Clone for Sides<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Sides<'_, T> {}

impl<'a, T> Sides<'a, T> {
    pub fn get<U>(self, part: impl Fn(&'a T) -> Option<&'a U>) -> Sides<'a, U> {
        Sides { head: self.head.and_then(&part), base: self.base.and_then(&part) }
    }
}

/// One module call, in all its instances.
pub struct Place<'a> {
    /// Such as `module.a.module.b.`; empty at the root.
    pub prefix: String,
    /// The place of its caller, and the call's name.
    pub caller: Option<(PlaceId, Text)>,
    pub call: Sides<'a, ModuleCall>,
    /// It has a base only where the two sides' source can be compared.
    pub module: Sides<'a, Module>,
    /// The outermost downloaded module that it is, or is in.
    pub download: Option<PlaceId>,
    /// What may have changed anything in it, such as another version.
    pub suspects: Marks,
}

/// One module instance.
pub struct Scope {
    pub place: PlaceId,
    pub parent: Option<ScopeId>,
    pub key: Option<Key>,
    /// The same instance in the plan's index.
    pub indexed: Option<graph::ScopeId>,
}

pub struct Scopes<'a> {
    pub places: Vec<Place<'a>>,
    pub scopes: Vec<Scope>,
    calls: FxHashMap<(PlaceId, Text), PlaceId>,
    instances: FxHashMap<(ScopeId, Text, Option<Key>), ScopeId>,
}

impl<'a> Scopes<'a> {
    pub fn new(config: Sides<'a, Config>) -> Self {
        let root = Place {
            prefix: String::new(),
            caller: None,
            call: Sides { head: None, base: None },
            module: config.get(|config| Some(&config.root)),
            download: None,
            suspects: Marks::default(),
        };
        Self {
            places: vec![root],
            scopes: vec![Scope { place: ROOT, parent: None, key: None, indexed: Some(ROOT) }],
            calls: FxHashMap::default(),
            instances: FxHashMap::default(),
        }
    }
}

impl<'a> Tracer<'a> {
    pub(super) fn place(&self, place: PlaceId) -> &Place<'a> {
        &self.scopes.places[place]
    }

    pub(super) fn scope(&self, scope: ScopeId) -> &Scope {
        &self.scopes.scopes[scope]
    }

    pub(super) fn place_of(&self, scope: ScopeId) -> &Place<'a> {
        self.place(self.scope(scope).place)
    }

    pub(super) fn scope_of(&mut self, id: ResourceId) -> ScopeId {
        let steps = self.resource(id).address.module.iter();
        steps.fold(ROOT, |scope, step| self.instance_of(scope, &step.name, step.key.as_ref()))
    }

    /// One instance of a call.
    pub(super) fn instance_of(
        &mut self,
        parent: ScopeId,
        call: &Text,
        key: Option<&Key>,
    ) -> ScopeId {
        let name = (parent, call.clone(), key.cloned());
        if let Some(&known) = self.scopes.instances.get(&name) {
            return known;
        }
        let planned = self.planned_instances(parent, call);
        let at = planned.binary_search_by(|scope| self.index.scopes[*scope].key.cmp(&key));
        let scope = Scope {
            place: self.called(self.scope(parent).place, call),
            parent: Some(parent),
            key: key.cloned(),
            indexed: at.ok().map(|at| planned[at]),
        };
        self.scopes.instances.insert(name, self.scopes.scopes.len());
        self.scopes.scopes.push(scope);
        self.scopes.scopes.len() - 1
    }

    /// The instances of a call that the plan's addresses show.
    pub(super) fn planned_instances(&self, scope: ScopeId, call: &str) -> &'a [graph::ScopeId] {
        let index = self.index;
        let children = self.scope(scope).indexed.and_then(|it| index.scopes[it].children.get(call));
        children.map_or(&[], Vec::as_slice)
    }

    /// The instances of a block in one module instance.
    pub(super) fn instances(&self, scope: ScopeId, block: &str) -> std::ops::Range<ResourceId> {
        let run = self.scope(scope).indexed.and_then(|it| self.index.scopes[it].blocks.get(block));
        run.cloned().unwrap_or_default()
    }

    pub(super) fn called(&mut self, caller: PlaceId, name: &Text) -> PlaceId {
        if let Some(&known) = self.scopes.calls.get(&(caller, name.clone())) {
            return known;
        }
        let (outer, id) = (self.place(caller), self.scopes.places.len());
        let former = self.renames.former_call(&outer.prefix, name);
        let call = Sides {
            head: outer.module.head.and_then(|module| module.calls.get(name)),
            base: outer.module.base.and_then(|module| module.calls.get(former)),
        };
        let is_downloaded = call.head.or(call.base).is_some_and(|call| call.downloaded);
        let base = call.base.filter(|it| !is_downloaded && !it.downloaded);
        let place = Place {
            prefix: format!("{}module.{name}.", outer.prefix),
            caller: Some((caller, name.clone())),
            call,
            module: Sides {
                head: call.head.map(|call| &*call.module),
                base: base.map(|call| &*call.module).filter(|module| module.folder.is_some()),
            },
            download: outer.download.or(is_downloaded.then_some(id)),
            suspects: outer.suspects.clone(),
        };
        let is_compared = outer.module.base.is_some();
        self.scopes.places.push(place);
        self.scopes.calls.insert((caller, name.clone()), id);
        if is_compared {
            self.scopes.places[id].suspects = self.suspects_of_call(id);
        }
        id
    }

    fn suspects_of_call(&mut self, place: PlaceId) -> Marks {
        let site = self.call_site(place);
        let Sides { head: Some(head), base } = self.place(place).call else {
            return Marks::default();
        };
        let Some(base) = base else { return self.suspect(site, Deed::Added, true) };
        let mut suspects = vec![self.version_suspect(place, head, base)];
        let [new, old] = [head, base].map(|call| call.settings.get("providers"));
        if new.map(|it| it.digest()) != old.map(|it| it.digest()) {
            let site = self.setting_site(place, "providers", OriginKind::Argument, new);
            suspects.push(self.suspect(site, Deed::Changed(Default::default()), true));
        }
        // The base's folder for it may lie outside what was given.
        if !head.downloaded && !base.downloaded && base.module.folder.is_none() {
            suspects.push(self.suspect(site, Deed::Suspected(None), false));
        }
        self.trails.union(&suspects)
    }
}
