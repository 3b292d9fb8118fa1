//! Weighs the kinds of evidence for one resource's links.

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::ids::{Held, Ids};
use super::link::Link;
use super::pairs::Candidates;
use super::resolve::{MOST_TARGETS, Resolver, Target, Targets, nearest_key};
use crate::catalog::Types;
use crate::graph::index::{Index, ROOT, ScopeId};
use crate::plan::{Action, Key, Reference, ResourceBlock, ResourceId, Text, first_name};
use crate::terms::LinkReason;

pub struct Collector<'i, 'a> {
    index: &'i Index<'a>,
    types: &'i Types<'a>,
    resolver: Resolver<'i, 'a>,
    ids: Ids<'a>,
    candidates: Option<Candidates<'a>>,
    /// The resource in hand, with what is known of it so far.
    id: ResourceId,
    held: Vec<Held<'a>>,
    links: Vec<Link<'a>>,
}

impl<'i, 'a> Collector<'i, 'a> {
    pub fn new(index: &'i Index<'a>, types: &'i Types<'a>) -> Self {
        let candidates = index.plan.config.is_none().then(|| Candidates::new(index, types));
        let (resolver, ids) = (Resolver::new(index), Ids::new(index.plan));
        Self { index, types, resolver, ids, candidates, id: 0, held: Vec::new(), links: Vec::new() }
    }

    pub fn links_of(&mut self, id: ResourceId) -> &[Link<'a>] {
        self.links.clear();
        (self.id, self.held) = (id, self.ids.held_by(id));
        let resource = &self.index.plan.resources[id];
        let block = self.index.config_of(id);
        let hidden = block.map(|block| self.add_references(block)).unwrap_or_default();
        for (attribute, reference) in &resource.interpolations {
            self.add_interpolation(attribute, reference);
        }
        self.add_matching_ids(block);
        self.add_catalog_pairs();
        self.add_stored(&hidden);
        let mut seen = FxHashSet::with_capacity_and_hasher(self.links.len(), FxBuildHasher);
        self.links.retain(|link| {
            link.dependency != id
                && seen.insert((link.dependency, link.path, link.target_attribute))
        });
        &self.links
    }

    pub fn is_cut(&self) -> bool {
        self.resolver.is_cut
    }

    pub fn provider_inputs(&mut self) -> Vec<(&'a str, Vec<ResourceId>)> {
        let index = self.index;
        let providers = index.plan.config.iter().flat_map(|config| &config.providers);
        let inputs = providers.map(|(key, provider)| {
            // A module that declares a provider cannot have more than one instance.
            let child = |scope: ScopeId, name: &Text| {
                index.scopes[scope].children.get(name.as_str())?.first().copied()
            };
            let scope = provider.module.iter().try_fold(ROOT, child);
            let references =
                provider.arguments.iter().flat_map(|argument| &argument.expression.references);
            let mut inputs = Vec::new();
            for targets in
                references.filter_map(|reference| Some(self.resolver.reference(scope?, reference)))
            {
                inputs.extend(targets.sample(index).iter().map(|target| target.0));
            }
            inputs.sort_unstable();
            inputs.dedup();
            (key.as_str(), inputs)
        });
        inputs.collect()
    }

    fn link(&self, dependency: ResourceId, reason: LinkReason, path: Option<&'a str>) -> Link<'a> {
        Link {
            dependent: self.id,
            dependency,
            reason,
            path,
            target_attribute: None,
            via: None,
            holds_id: false,
        }
    }

    /// Returns the paths whose references lead somewhere hidden.
    fn add_references(&mut self, block: &'a ResourceBlock) -> Vec<&'a str> {
        let (index, scope) = (self.index, self.index.scope_of(self.id));
        let has_for_each = matches!(index.plan.resources[self.id].address.key, Some(Key::Name(_)));
        let mut hidden = Vec::new();
        for argument in &block.arguments {
            let written = &argument.expression.references;
            let is_indexed = written.contains(&Reference::Repetition);
            let each = block
                .repetition
                .iter()
                .filter(|_| is_indexed && has_for_each)
                .flat_map(|each| &each.references);
            for reference in written.iter().chain(each) {
                let targets = self.resolver.reference(scope, reference);
                hidden.extend(targets.is_partly_hidden.then_some(argument.path.as_str()));
                let via = Some(reference)
                    .filter(|reference| !matches!(reference, Reference::Resource { .. }));
                self.add_narrowed(
                    &targets,
                    LinkReason::Reference,
                    Some(&argument.path),
                    via,
                    is_indexed || via.is_some(),
                );
            }
        }
        for reference in block.lifecycle.replace_triggered_by.iter().chain(&block.other_references)
        {
            let targets = self.resolver.reference(scope, reference);
            self.add_narrowed(&targets, LinkReason::Reference, None, None, true);
        }
        // A module's `depends_on` would tie all inside it to all it names. It explains deferred reads only.
        let is_deferred = index.plan.resources[self.id].action == Action::Read;
        let calls = index.ancestry(scope).filter(|_| is_deferred).map(|scope| &index.scopes[scope]);
        let inherited = calls.filter_map(|scope| Some((scope.parent?, &scope.call?.depends_on)));
        for (scope, entries) in [(scope, &block.depends_on)].into_iter().chain(inherited) {
            for reference in entries {
                let targets = self.resolver.dependency(scope, reference);
                self.add_narrowed(&targets, LinkReason::DependsOn, None, None, false);
            }
        }
        hidden
    }

    fn add_interpolation(&mut self, attribute: &'a str, reference: &'a Reference) {
        let scope = self.index.scope_of(self.id);
        let (targets, via) = (self.resolver.dependency(scope, reference), None);
        // Text does not show a module's outputs, so an id has to say which resource inside is meant.
        let holds_one = self
            .held
            .iter()
            .any(|held| held.attribute == attribute && !targets.on(held.owner).is_empty());
        let changing = targets
            .sample(self.index)
            .iter()
            .filter(|t| self.index.plan.resources[t.0].is_created());
        if holds_one || matches!(reference, Reference::Resource { .. }) {
            self.add_narrowed(&targets, LinkReason::Reference, Some(attribute), via, true);
        } else if let [&(only, _)] = changing.collect::<Vec<_>>()[..] {
            self.links.push(Link {
                via: Some(reference),
                ..self.link(only, LinkReason::Reference, Some(attribute))
            });
        }
    }

    /// A reference such as `aws_subnet.a[count.index].id` names every instance. The old value says
    /// which one it meant, and failing that the instance's key does.
    fn add_narrowed(
        &mut self,
        targets: &Targets<'a>,
        reason: LinkReason,
        path: Option<&'a str>,
        via: Option<&'a Reference>,
        may_share_key: bool,
    ) {
        let index = self.index;
        if targets.sample(index).is_empty() {
            return;
        }
        let attribute = path.map(first_name);
        let holds = |held: &&Held<'a>| {
            reason != LinkReason::DependsOn && attribute.is_none_or(|a| a == held.attribute)
        };
        let by_id: Vec<Target<'a>> =
            self.held.iter().filter(holds).flat_map(|h| targets.on(h.owner)).copied().collect();
        let by_key = nearest_key(index, self.id)
            .filter(|_| may_share_key)
            .map_or(&[][..], |key| targets.with_key(key, index));
        // A value that turns unknown while all it held stays put must be taking in something new.
        let is_explained = by_id.iter().any(|target| index.plan.resources[target.0].is_created())
            || !attribute
                .is_some_and(|name| index.plan.resources[self.id].after.get(name).has_unknown());
        let others = match (by_id.is_empty(), by_key.is_empty()) {
            (false, _) if is_explained => &[],
            (_, false) => by_key,
            _ => targets.sample(index),
        };
        // A link that feeds no attribute holds nothing, and only explains why something waits.
        let others =
            if path.is_none() { &others[..others.len().min(MOST_TARGETS)] } else { others };
        for (chosen, holds_id) in [(by_id.as_slice(), true), (others, false)] {
            for &(dependency, target_attribute) in chosen {
                self.links.push(Link {
                    target_attribute,
                    via,
                    holds_id,
                    ..self.link(dependency, reason, path)
                });
            }
        }
    }

    /// Providers mirror other objects' ids into computed attributes, so where the state lists the
    /// dependencies, an id counts only if the state agrees or the configuration sets the attribute.
    fn add_matching_ids(&mut self, block: Option<&ResourceBlock>) {
        if self.held.is_empty() {
            return;
        }
        let stored = self.index.stored(self.id);
        let linked: FxHashSet<_> =
            self.links.iter().map(|link| (link.dependency, link.attribute())).collect();
        for held in &self.held {
            let is_set = || {
                block.is_some_and(|block| {
                    block.arguments.iter().any(|a| a.is_within(held.attribute))
                })
            };
            let counts = match stored {
                Some(stored)
                    if stored.all.binary_search(&self.index.block_of(held.owner)).is_ok() =>
                {
                    held.is_telling
                        || !is_set()
                        || !self.links.iter().any(|link| link.feeds(held.attribute))
                }
                Some(_) => held.is_telling && is_set(),
                None => held.is_telling,
            };
            if counts && !linked.contains(&(held.owner, Some(held.attribute))) {
                let link = self.link(held.owner, LinkReason::MatchingId, Some(held.attribute));
                self.links.push(Link { holds_id: true, ..link });
            }
        }
    }

    fn add_catalog_pairs(&mut self) {
        let Some(candidates) = &self.candidates else { return };
        for &(path, target_type) in self.types.of(self.id).written_links() {
            if self.links.iter().any(|link| link.feeds(path)) {
                continue;
            }
            for (target, reason) in candidates.targets(self.index, self.id, path, target_type) {
                self.links.push(Link {
                    holds_id: reason == LinkReason::MatchingId,
                    ..self.link(target, reason, Some(path))
                });
            }
        }
    }

    /// Adds the direct stored dependencies that nothing else explains. An unknown value that comes
    /// through a local is put down to them, or else to any stored dependency that is made anew.
    fn add_stored(&mut self, hidden: &[&'a str]) {
        let (index, resources) = (self.index, &self.index.plan.resources);
        let Some(stored) = index.stored(self.id) else { return };
        let linked: FxHashSet<_> =
            self.links.iter().map(|link| index.block_of(link.dependency)).collect();
        let first = self.links.len();
        for &block in stored.direct.iter().filter(|block| !linked.contains(block)) {
            let targets = self.resolver.block(self.id, block);
            self.add_narrowed(&targets, LinkReason::Stored, None, None, true);
        }
        let is_source = |link: &Link<'_>| {
            resources[link.dependency].is_created()
                || resources[link.dependency].action == Action::Read
        };
        if self.links[first..].iter().any(is_source) {
            return;
        }
        for &path in hidden {
            let is_unknown =
                resources[self.id].after.select(path).iter().any(|value| value.has_unknown());
            if !is_unknown || self.links.iter().any(|link| link.feeds(path) && is_source(link)) {
                continue;
            }
            let mut kept = std::mem::take(&mut self.links);
            for &block in &stored.all {
                let targets = self.resolver.block(self.id, block);
                self.add_narrowed(&targets, LinkReason::Stored, Some(path), None, true);
            }
            kept.extend(self.links.drain(..).filter(is_source));
            self.links = kept;
        }
    }
}
