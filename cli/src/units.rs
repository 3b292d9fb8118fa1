//! `--expect` and `--dependencies`: the lists of units that a run is held to.

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use planlens_core::policy::Policy;
use planlens_core::units::{Layout, UnitList};

use crate::discover::{Tally, is_folder};
use crate::input::{Input, is_stdio, read_file};
use crate::{Failure, repository};

#[derive(Args)]
pub struct UnitArgs {
    /// Block unless these have plans: a path or folder a line, or Terragrunt's run report; may be
    /// repeated
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub expect: Vec<PathBuf>,
    /// Say which units were planned on old outputs, from `terragrunt find --json --dependencies`
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub dependencies: Option<PathBuf>,
}

/// The lists, each with the folders that its paths may start from.
pub struct Units {
    expected: Vec<(UnitList, Layout)>,
    dependencies: Option<(UnitList, Layout)>,
}

impl UnitArgs {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.expect.iter().chain(&self.dependencies)
    }

    /// `inputs` are the files and folders that the user named.
    pub fn read(&self, inputs: &[PathBuf]) -> Result<Units, Failure> {
        let dependencies = |path: &PathBuf| match read_list("--dependencies", path)? {
            list if list.may_have_dependencies() => Ok((list, layout(path, inputs))),
            _ => Err(Failure::from(format!(
                "--dependencies {}: it is not the output of `terragrunt find --json \
                 --dependencies` or `terragrunt dag graph`",
                path.display()
            ))),
        };
        let expected = |path: &PathBuf| Ok((read_list("--expect", path)?, layout(path, inputs)));
        Ok(Units {
            expected: self.expect.iter().map(expected).collect::<Result<_, Failure>>()?,
            dependencies: self.dependencies.as_ref().map(dependencies).transpose()?,
        })
    }
}

pub fn read_list(flag: &str, path: &Path) -> Result<UnitList, Failure> {
    let list = read_file(path).and_then(|bytes| UnitList::parse(&bytes));
    Ok(list.map_err(|error| format!("{flag} {}: {error}", path.display()))?)
}

/// A list may lie among the plans, and a run report quotes Terraform's errors.
pub fn leave_out<'a>(
    lists: impl IntoIterator<Item = &'a PathBuf>,
    inputs: &mut Vec<Input>,
    tally: &mut Tally,
) {
    let lists: Vec<_> = lists.into_iter().filter_map(|path| path.canonicalize().ok()).collect();
    let is_list =
        |path: &Path| !lists.is_empty() && path.canonicalize().is_ok_and(|it| lists.contains(&it));
    inputs.retain(|input| !is_list(&input.path));
    tally.skipped.retain(|skipped| !is_list(skipped.source.as_ref()));
}

impl Units {
    /// Adds the missing plans to the errors, marks the stale ones, and returns notices.
    pub fn apply(&self, policy: &Policy, tally: &mut Tally) -> Vec<String> {
        for (list, layout) in &self.expected {
            let missing = list.missing(layout, &tally.plans, &tally.errors, &tally.skipped_files());
            tally.errors.extend(missing);
        }
        let mut lists = self.dependencies.iter().chain(&self.expected);
        match lists.find(|(list, _)| list.has_dependencies()) {
            Some((list, layout)) => list.mark_stale(layout, policy, &mut tally.plans, &tally.errors),
            None => Vec::from_iter(self.dependencies.iter().map(|_| {
                "--dependencies names none; `terragrunt find` needs --json and --dependencies to list them".to_owned()
            })),
        }
    }
}

/// The folders that the paths in a list may start from.
pub fn layout(list: &Path, inputs: &[PathBuf]) -> Layout {
    let (folders, files): (Vec<_>, Vec<_>) = inputs
        .iter()
        .filter(|it| !is_stdio(it))
        .map(PathBuf::as_path)
        .partition(|it| is_folder(it));
    // Files that a shell's pattern found count as a search of the folder that they share.
    let shared = files.first().and_then(|first| {
        first.ancestors().skip(1).find(|folder| files.iter().all(|file| file.starts_with(folder)))
    });
    Layout {
        here: repository::here().as_deref().map(repository::text).unwrap_or_default(),
        folders: folders
            .into_iter()
            .chain(shared)
            .chain(list.parent())
            .map(repository::text)
            .collect(),
    }
}
