//! The source as it was planned, and the way to each block in it.

use hcl_edit::structure::{Block, Body};
use rustc_hash::FxHashMap;

use super::parts::Files;
use super::proposal::Refusal;
use super::reach::Reach;
use super::secrecy::Secrecy;
use crate::file_path::folder_of;
use crate::plan::{Address, Config, Module, Plan, Resource, Text, block_name};
use crate::report::Location;

/// What every edit may consult. It describes the source as planned, before any edit.
pub struct Context<'a> {
    pub plan: &'a Plan,
    pub namesakes: Namesakes<'a>,
    pub config: &'a Config,
    pub files: &'a Files<'a>,
    pub secrecy: &'a Secrecy,
    pub reach: &'a Reach<'a>,
    /// The source differs from the plan, so all that can be done is to go on from a first stage.
    pub is_past_first_stage: bool,
}

/// The objects of each type and name, in whichever module, in the plan's order.
type Namesakes<'a> = FxHashMap<(Text, Text), Vec<&'a Resource>>;

pub fn namesakes(plan: &Plan) -> Namesakes<'_> {
    let mut namesakes = Namesakes::default();
    for resource in &plan.resources {
        namesakes.entry(type_and_name(&resource.address)).or_default().push(resource);
    }
    namesakes
}

fn type_and_name(address: &Address) -> (Text, Text) {
    (address.type_name.clone(), address.name.clone())
}

/// A top-level block in a file.
#[derive(Clone, PartialEq)]
pub struct Site {
    pub path: String,
    pub kind: &'static str,
    pub labels: Vec<Text>,
    /// The call that downloads the module it is in, if any, as in `module.app (main.tf:3)`.
    pub downloaded_by: Option<String>,
}

impl Context<'_> {
    /// The block that declares a resource.
    pub fn resource_site(&self, address: &Address) -> Result<Site, Refusal> {
        let block = self.config.block(address).and_then(|block| block.location.as_ref());
        let location = block
            .ok_or_else(|| format!("{} is no longer in the configuration", address.block()))?;
        let labels = vec![address.type_name.clone(), address.name.clone()];
        Ok(self.site(location, "resource", labels, address, address.module.len()))
    }

    /// The module call at a depth, counted from 0, on the way to a resource.
    pub fn call_site(&self, address: &Address, depth: usize) -> Option<Site> {
        let location = self.config.calls_to(address).get(depth)?.location.as_ref()?;
        Some(self.site(
            location,
            "module",
            vec![address.module.get(depth)?.name.clone()],
            address,
            depth,
        ))
    }

    fn site(
        &self,
        at: &Location,
        kind: &'static str,
        labels: Vec<Text>,
        to: &Address,
        depth: usize,
    ) -> Site {
        let mut calls = self.config.calls_to(to).into_iter().zip(&to.module).take(depth);
        let downloaded_by = calls.find(|(call, _)| call.downloaded).map(|(call, step)| {
            let place = call.location.as_ref().map(|at| format!(" ({}:{})", at.file, at.line));
            format!("module.{}{}", step.name, place.unwrap_or_default())
        });
        Site { path: at.file.clone(), kind, labels, downloaded_by }
    }

    fn namesakes(&self, address: &Address) -> &[&Resource] {
        self.namesakes.get(&type_and_name(address)).map_or(&[], Vec::as_slice)
    }

    /// The object at an address, and any deposed ones.
    pub fn objects_at(&self, address: &Address) -> &[&Resource] {
        let namesakes = self.namesakes(address);
        let rest = &namesakes[namesakes.partition_point(|it| it.address < *address)..];
        &rest[..rest.partition_point(|it| it.address == *address)]
    }

    /// Every object that the same source block declares, through any call of its module. An edit
    /// reaches all of them, so this fails if the plan may not list them all.
    pub fn siblings(&self, address: &Address) -> Result<Vec<&Resource>, Refusal> {
        let location =
            |address| self.config.block(address).and_then(|block| block.location.as_ref());
        let siblings = (self.namesakes(address).iter().copied()).filter(|other| {
            other.deposed.is_none() && location(&other.address) == location(address)
        });
        let siblings: Vec<_> = siblings.collect();
        let name = block_name(address.mode, &address.type_name, &address.name);
        let is_in_one_module = || {
            address.module.iter().all(|step| step.key.is_none())
                && times_declared(&self.config.root, &name, location(address)) == 1
        };
        let is_whole = self.plan.lists_every_instance()
            || is_in_one_module()
                && (address.key.is_none()
                    || self.plan.ends_list(siblings.iter().map(|it| (&it.address.key, it.action))));
        is_whole.then_some(siblings).ok_or_else(|| {
            format!("this input may not list every instance of {}, and the edit reaches them all; use a saved plan made without -target", address.block())
        })
    }

    /// Refuses a feature that the plan's version of Terraform lacks.
    pub fn require(&self, feature: &str, (major, minor): (u32, u32)) -> Result<(), Refusal> {
        match self.plan.tool.is_before((major, minor)) {
            true => Err(format!("{feature} needs Terraform {major}.{minor}")),
            false => Ok(()),
        }
    }
}

/// How many module calls lead to the block at a location.
fn times_declared(module: &Module, name: &str, at: Option<&Location>) -> usize {
    let is_here = module.resources.get(name).is_some_and(|block| block.location.as_ref() == at);
    let below = module.calls.values().map(|call| times_declared(&call.module, name, at));
    usize::from(is_here) + below.sum::<usize>()
}

impl Site {
    pub fn folder(&self) -> &str {
        folder_of(&self.path)
    }

    pub fn is_missing(&self) -> Refusal {
        format!("{} is not in {}", self.labels.join("."), self.path)
    }

    /// A name for one kind of edit to this block.
    pub fn task(&self, edit: &str) -> String {
        format!("{} {} {edit}", self.path, self.labels.join("."))
    }

    pub fn find<'b>(&self, body: &'b Body) -> Option<&'b Block> {
        body.blocks().find(|block| {
            block.has_ident(self.kind)
                && block.labels.iter().map(|label| label.as_str()).eq(&self.labels)
        })
    }
}
