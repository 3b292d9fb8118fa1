//! Finds the source that other states use too. An edit that suits this plan may destroy theirs.

use std::collections::{BTreeMap, BTreeSet};

use super::parts::{Files, declaration};
use super::proposal::Refusal;
use crate::file_path::{folder_of, join};
use crate::plan::{Text, Value};
use crate::source::expression::constant;
use crate::source::{self, Sources, called_folders};

const WORKSPACES: &str = "terraform.tfstate.d";

/// What lies in and around the root module's folder. All paths start at one folder that holds it,
/// such as the top of its repository, and have forward slashes.
#[derive(Clone, Default)]
pub struct Surroundings {
    /// The root module's folder.
    pub root: String,
    /// The text of each file that [`Surroundings::reads`].
    pub files: BTreeMap<String, String>,
    /// Each file that [`Surroundings::is_state`].
    pub states: BTreeSet<String>,
    /// Where each symbolic link leads in the end.
    pub links: BTreeMap<String, String>,
    /// The user allows edits to source that other states use.
    pub may_edit_shared: bool,
}

impl Surroundings {
    /// Whether the text of a file of this name can tell who uses which source.
    pub fn reads(name: &str) -> bool {
        Sources::is_source_file(name) || is_tfvars(name) || name == "terragrunt.hcl"
    }

    /// Whether a file of this name stands for one state.
    pub fn is_state(name: &str) -> bool {
        name == "terraform.tfstate" || name.ends_with(".tfbackend")
    }

    /// A path with its links followed.
    fn real(&self, path: &str) -> String {
        let follow = |path: &String| {
            let mut ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
            ends.find_map(|end| {
                Some(join(self.links.get(&path[..end])?, path[end..].trim_start_matches('/')))
            })
        };
        let steps = std::iter::successors(Some(path.to_owned()), follow);
        steps.take(self.links.len() + 1).last().unwrap_or_default()
    }
}

impl std::fmt::Debug for Surroundings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.files.keys()).finish()
    }
}

pub struct Reach<'a> {
    around: &'a Surroundings,
    /// Why each shared file or module folder is so, by its real path.
    shared: BTreeMap<String, String>,
}

impl<'a> Reach<'a> {
    pub fn new(
        around: &'a Surroundings,
        files: &Files<'_>,
        variables: &BTreeMap<Text, Value>,
    ) -> Self {
        let real = |path: &str| around.real(&join(&around.root, path));
        let own: BTreeSet<_> = files.sources.paths().map(|path| real(folder_of(&path))).collect();
        let is_own = |path: &str| own.contains(folder_of(path));
        let mut pending = Vec::new();
        let mut units = BTreeMap::new();
        for (path, text) in around.files.iter().filter(|(path, _)| !is_tfvars(path)) {
            let is_unit = path.ends_with("terragrunt.hcl");
            for folder in
                (is_unit || !is_own(path)).then(|| called_folders(path, text)).into_iter().flatten()
            {
                let folder = around.real(&folder);
                // One Terragrunt unit of the root module is this plan's own.
                if !is_unit || folder != around.root || units.insert(folder.clone(), path).is_some()
                {
                    pending.push((folder, format!("{path} uses this source too")));
                }
            }
        }
        let environments =
            other_variables(around, files, variables).or_else(|| other_states(around, files));
        pending.extend(environments.map(|why| (around.root.clone(), why)));

        let mut calls: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for path in files.sources.paths().filter(|_| !pending.is_empty()) {
            let called = called_folders(&path, files.sources.text(&path).unwrap_or_default());
            calls
                .entry(real(folder_of(&path)))
                .or_default()
                .extend(called.iter().map(|it| real(it)));
        }
        let mut shared = BTreeMap::new();
        while let Some((folder, why)) = pending.pop() {
            pending.extend(calls.remove(&folder).into_iter().flatten().map(|it| (it, why.clone())));
            shared.insert(folder, why);
        }
        for (link, target) in &around.links {
            if !is_own(link) && around.files.contains_key(link) {
                shared.insert(target.clone(), format!("{link} is a link to this source"));
            }
        }
        Self { around, shared }
    }

    /// Why other states may use a file, which is named from the root module's folder.
    pub fn why_shared(&self, path: &str) -> Option<String> {
        let root = &self.around.root;
        let [real, folder] = [path, folder_of(path)].map(|it| self.around.real(&join(root, it)));
        if !is_inside(&real, root) {
            return Some(format!("{path} lies outside the root module, where others may use it"));
        }
        [&real, &folder, folder_of(&real)].into_iter().find_map(|it| self.shared.get(it).cloned())
    }

    pub fn permit(&self, path: &str) -> Result<(), Refusal> {
        match self.why_shared(path).filter(|_| !self.around.may_edit_shared) {
            Some(why) => Err(format!(
                "{why}, so an edit would reach beyond this plan; --shared makes it all the same"
            )),
            None => Ok(()),
        }
    }
}

/// Names a variables file that belongs to the root module and not to this plan.
fn other_variables(
    around: &Surroundings,
    files: &Files<'_>,
    planned: &BTreeMap<Text, Value>,
) -> Option<String> {
    let is_declared =
        |name: &str| !files.declaring("", &declaration("variable", &[name])).is_empty();
    let is_loaded_always = |path: &str| {
        let name = path.rsplit('/').next().unwrap_or(path).trim_end_matches(".json");
        folder_of(path) == around.root
            && (name == "terraform.tfvars" || name.ends_with(".auto.tfvars"))
    };
    let owners = module_folders(around);
    let mut set_before = BTreeSet::new();
    let mut chosen =
        around.files.iter().filter(|(path, _)| is_tfvars(path) && !is_loaded_always(path));
    let (path, _) = chosen.find(|(path, text)| {
        let owner = owner_of(path, &owners);
        if owner.is_some_and(|owner| owner != around.root) {
            return false;
        }
        let Some(values) = values_in(path, text) else { return owner.is_some() };
        (owner.is_some() || values.iter().all(|(name, _)| is_declared(name)))
            && values.into_iter().filter(|(name, _)| is_declared(name)).any(|(name, value)| {
                let is_planned =
                    planned.get(&name).is_some_and(|it| it.same_as(&value) == Some(true));
                !is_planned || !set_before.insert(name)
            })
    })?;
    Some(format!("{path} may be for another state of this root module"))
}

fn values_in(path: &str, text: &str) -> Option<Vec<(Text, Value)>> {
    if path.ends_with(".json") {
        let values: Value = serde_json::from_str(text).ok()?;
        return Some(values.members().map(|(name, value)| (name.into(), value.clone())).collect());
    }
    let attributes = source::parse(path, text).ok()?.attributes.into_iter();
    Some(attributes.map(|it| (it.name, constant(&it.value).unwrap_or(Value::Unknown))).collect())
}

/// Names a sign that the root module has several workspaces or backends.
fn other_states(around: &Surroundings, files: &Files<'_>) -> Option<String> {
    let owners = module_folders(around);
    let own = around.states.iter().filter(|path| owner_of(path, &owners) == Some(&around.root));
    let (backends, local): (Vec<_>, Vec<_>) = own.partition(|path| path.ends_with(".tfbackend"));
    if let [first, second, ..] = backends.as_slice() {
        return Some(format!("{first} and {second} are two states of this root module"));
    }
    if local.len() > 1 && local.iter().any(|path| path.contains(WORKSPACES)) {
        return Some(format!("{WORKSPACES} holds other workspaces of this root module"));
    }
    let reads_workspace =
        |text: &str| ["terraform.workspace", "tofu.workspace"].iter().any(|it| text.contains(it));
    let (path, _) = files.sources.files("").find(|(_, text)| reads_workspace(text))?;
    Some(format!("{path} reads the workspace's name, so this root module may have several"))
}

fn module_folders(around: &Surroundings) -> BTreeSet<&str> {
    let sources = around.files.keys().filter(|path| !is_tfvars(path));
    sources.map(|path| folder_of(path)).chain([around.root.as_str()]).collect()
}

/// The nearest module folder that holds a file.
fn owner_of<'a>(path: &'a str, modules: &BTreeSet<&str>) -> Option<&'a str> {
    let outer = |folder: &&'a str| (!folder.is_empty()).then(|| folder_of(folder));
    std::iter::successors(Some(folder_of(path)), outer).find(|folder| modules.contains(folder))
}

fn is_inside(path: &str, folder: &str) -> bool {
    match folder {
        "" => !path.starts_with('/') && !path.starts_with("../"),
        _ => path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/')),
    }
}

fn is_tfvars(name: &str) -> bool {
    name.ends_with(".tfvars") || name.ends_with(".tfvars.json")
}
