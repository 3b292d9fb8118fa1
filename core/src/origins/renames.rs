//! Blocks and module calls that have another name now. Each is one edit, and the references that
//! follow it are none.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::plan::{
    Action, Address, Config, Expression, Fingerprint, Module, Plan, Resource, Text, block_name,
};
use crate::sorting::Sorting;

/// Among more look-alikes than this, none is taken for another.
const MOST_RIVALS: usize = 32;

/// By the prefix of a module and an address in it, such as `aws_instance.web` or `module.db`.
#[derive(Default)]
pub struct Renames {
    formers: FxHashMap<String, FxHashMap<Text, Text>>,
    presents: FxHashMap<String, FxHashMap<Text, Text>>,
}

/// The objects of one block or call, all of which are created or all deleted.
struct Turnover<'a> {
    resources: Vec<&'a Resource>,
    /// Of its arguments, if there is a base.
    digest: Option<Fingerprint>,
}

impl Renames {
    /// Those that `moved` blocks make, and those that delete objects only to make them again.
    pub fn find(plan: &Plan, head: Option<&Config>, base: Option<&Config>) -> Self {
        let mut renames = Self::default();
        for resource in &plan.resources {
            let Some(previous) = &resource.previous_address else { continue };
            let mut steps = steps(previous).zip(steps(&resource.address));
            if let Some(((prefix, old), (_, new))) = steps.find(|(old, new)| old != new)
                && old.split('.').next() == new.split('.').next()
                && head.is_none_or(|head| digest_at(head, &prefix, &old).is_none())
            {
                renames.add(prefix, old, new);
            }
        }
        let has = |action| plan.resources.iter().any(|resource| resource.action == action);
        if let Some(head) = head.filter(|_| has(Action::Delete) && has(Action::Create)) {
            renames.add_remade(plan, head, base);
        }
        renames
    }

    fn add(&mut self, prefix: String, old: Text, new: Text) {
        self.formers.entry(prefix.clone()).or_default().insert(new.clone(), old.clone());
        self.presents.entry(prefix).or_default().insert(old, new);
    }

    fn add_remade(&mut self, plan: &Plan, head: &Config, base: Option<&Config>) {
        let mut groups: BTreeMap<(String, Text), Vec<&Resource>> = BTreeMap::new();
        for resource in plan.resources.iter().filter(|it| it.is_managed() && it.deposed.is_none()) {
            steps(&resource.address)
                .for_each(|step| groups.entry(step).or_default().push(resource));
        }
        // What goes and what comes, by their module and the objects that they consist of.
        let mut alike: BTreeMap<_, [Vec<(Text, Turnover<'_>)>; 2]> = BTreeMap::new();
        for ((prefix, name), resources) in groups {
            let all = |action| resources.iter().all(|resource| resource.action == action);
            let [new, old] = [Some(head), base].map(|it| digest_at(it?, &prefix, &name));
            let (side, digest) = match (old, new) {
                (old, None) if all(Action::Delete) => (0, old),
                (None, new) if all(Action::Create) => (1, new.filter(|_| base.is_some())),
                _ => continue,
            };
            let is_call = name.starts_with("module.");
            let parts = resources.iter().map(|Resource { address, .. }| {
                (&address.type_name, is_call.then_some(&address.name), &address.key)
            });
            let likeness = (prefix, parts.collect::<Vec<_>>());
            alike.entry(likeness).or_default()[side].push((name, Turnover { resources, digest }));
        }
        for ((prefix, _), [gone, come]) in alike {
            let mut taken = BTreeSet::new();
            for (old, was) in gone.iter().filter(|_| gone.len().max(come.len()) <= MOST_RIVALS) {
                let mut matches =
                    come.iter().filter(|(new, is)| !taken.contains(new) && was.is_remade_as(is));
                if let (Some((new, _)), None) = (matches.next(), matches.next()) {
                    taken.insert(new);
                    self.add(prefix.clone(), old.clone(), new.clone());
                }
            }
        }
    }

    /// What something was called in the base.
    pub fn former(&self, prefix: &str, name: &str) -> Option<&Text> {
        self.formers.get(prefix)?.get(name)
    }

    /// What it is called now.
    pub fn present(&self, prefix: &str, name: &str) -> Option<&Text> {
        self.presents.get(prefix)?.get(name)
    }

    /// A call's bare name in the base, whether or not it is renamed.
    pub fn former_call<'n>(&'n self, prefix: &str, name: &'n str) -> &'n str {
        let former = self.former(prefix, &format!("module.{name}"));
        former.and_then(|former| former.strip_prefix("module.")).unwrap_or(name)
    }
}

impl Turnover<'_> {
    /// Whether the two are written alike, or the new objects have the old ones' values.
    fn is_remade_as(&self, new: &Self) -> bool {
        let pairs = self.resources.iter().zip(&new.resources).flat_map(|(old, new)| {
            let values = new.after.members().map(|(name, value)| (old.before.get(name), value));
            values
                .filter(|(old, new)| !old.is_blank() && old.content().and(new.content()).is_some())
        });
        let mut verdicts = pairs.map(|(old, new)| old.same_as(new)).peekable();
        (self.digest.is_some() && self.digest == new.digest)
            || (verdicts.peek().is_some() && verdicts.all(|same| same == Some(true)))
    }
}

/// Each call on the way to a resource and then its block, with the prefix of the module it is in.
fn steps(address: &Address) -> impl Iterator<Item = (String, Text)> {
    let calls = address.module.iter().map(|step| Text::from_iter(["module.", &step.name]));
    let names = calls.chain([block_name(address.mode, &address.type_name, &address.name)]);
    names.scan(String::new(), |prefix, name| {
        let own = prefix.clone();
        prefix.extend([&name, "."]);
        Some((own, name))
    })
}

/// A digest of the arguments of a block or call, if the configuration has it.
fn digest_at(config: &Config, prefix: &str, name: &str) -> Option<Fingerprint> {
    let mut calls = prefix.split('.').skip(1).step_by(2);
    let module: &Module =
        calls.try_fold(&config.root, |it, call| Some(&*it.calls.get(call)?.module))?;
    let mut arguments: Vec<(&Text, &Expression)> = match name.strip_prefix("module.") {
        Some(call) => {
            module.calls.get(call).map(|it| it.settings.iter().chain(&it.arguments))?.collect()
        }
        None => module
            .resources
            .get(name)?
            .arguments
            .iter()
            .map(|it| (&it.path, &it.expression))
            .collect(),
    };
    arguments.order_by_key(|(path, _)| *path);
    Some(Fingerprint::of(&Vec::from_iter(arguments.iter().map(|(path, it)| (path, it.digest())))))
}
