//! `planlens fix`: prints one stage of the fixes as a diff, or writes it to the files.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueHint};
use planlens_core::fix::{self, FileChange, Patch, Proposal, Selection, Surroundings};

use crate::args::AnalysisArgs;
use crate::input::read_file;
use crate::{Failure, output, settings, source, surroundings, terminal, write};

#[derive(Args)]
pub struct FixArgs {
    /// A saved plan, or a plan in another form together with --source
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    /// Change the files instead of printing a diff
    #[arg(short, long)]
    write: bool,
    /// Also edit source that other roots, tfvars files or workspaces use
    #[arg(long)]
    shared: bool,
    /// Which stage to give, when the fixes take more than one apply
    #[arg(long, value_name = "N", default_value = "1")]
    stage: NonZeroUsize,
    /// Fix only this rule's findings, notes included; may be repeated
    #[arg(long, value_name = "RULE", value_parser = known_rule)]
    rule: Vec<String>,
    /// Fix only the findings about this resource or module
    #[arg(long)]
    address: Option<String>,
    #[command(flatten)]
    analysis: AnalysisArgs,
}

fn known_rule(id: &str) -> Result<String, String> {
    let rule = planlens_core::rules::find(id)?;
    Ok(rule.id.to_owned())
}

/// Exits with 1 if there are findings and none of them can be fixed.
pub fn run(args: &FixArgs) -> Result<ExitCode, Failure> {
    let input = settings::only_input(&args.file, &args.analysis)?;
    let mut options = settings::options(&args.analysis)?;
    input.introduce(&mut options);
    let selection = Selection {
        rules: args.rule.clone(),
        address: args.address.clone(),
        include_unprintable: args.write,
    };
    let root = root_module(args);
    let around = Surroundings { may_edit_shared: args.shared, ..surroundings::read(&root)? };
    let proposal = input
        .read()
        .and_then(|bytes| fix::propose_in(&around, &bytes, &options, &selection))
        .map_err(|error| format!("{}: {error}", input.name))?;
    let (stage, count) = (args.stage.get(), proposal.stages.len());
    if stage > count.max(1) {
        let last = count.max(1);
        return Err(format!("there is no stage {stage}; the last is {last}").into());
    }
    let patch = proposal.stages.get(stage - 1);
    let mut changed = Vec::new();
    match patch {
        Some(patch) if args.write => changed = write(&root, &proposal.stages[..stage - 1], patch)?,
        Some(patch) => output::print(|out| out.write_all(patch.diff.as_bytes()))?,
        None => {}
    }
    let next = patch.map(|patch| next_step(patch, args.write.then_some(&changed)));
    summary(&proposal, args).iter().chain(&next).for_each(|line| terminal::inform(line));
    Ok(ExitCode::from(u8::from(patch.is_none() && !proposal.left.is_empty())))
}

fn summary(proposal: &Proposal, args: &FixArgs) -> Vec<String> {
    let outcomes = [("fix", &proposal.fixed), ("left", &proposal.left)].into_iter();
    let mut lines: Vec<_> = outcomes
        .flat_map(|(kind, outcomes)| {
            outcomes
                .iter()
                .map(move |it| format!("{kind}[{}] {}: {}", it.rule, it.address, it.detail))
        })
        .collect();
    if !proposal.left.is_empty() {
        lines.push("`planlens check` gives the full advice for what is left.".into());
    }
    if lines.is_empty() {
        lines.push(match &args.address {
            Some(address) => format!("There is nothing to fix at {address}."),
            None => "There is nothing to fix.".into(),
        });
    }
    for (number, patch) in (1..).zip(&proposal.stages) {
        if proposal.stages.len() > 1 {
            let how = match number == args.stage.get() {
                true => "this one".to_owned(),
                false => format!("same plan file, --stage {number}"),
            };
            lines.push(format!("Stage {number} of {} ({how}):", proposal.stages.len()));
        }
        lines.extend(patch.instructions.iter().map(|instruction| format!("  {instruction}")));
    }
    lines
}

fn next_step(patch: &Patch, written: Option<&[&str]>) -> String {
    match written {
        _ if patch.files.is_empty() => "No file changes in this stage. Plan again.".into(),
        Some([]) => "The files have these changes already. Plan again.".into(),
        Some(paths) => format!("Changed {}. Plan again, and check the new plan.", paths.join(", ")),
        None => {
            let git = [&["git apply"], patch.git_options.as_slice()].concat().join(" ");
            format!(
                "Add --write, or pipe this to `{git}` in the root module's folder. Then plan again."
            )
        }
    }
}

/// A plan is usually saved in its root module. If not, that is where the user is.
fn root_module(args: &FixArgs) -> PathBuf {
    let beside_plan = args.file.parent().filter(|folder| source::is_module(folder));
    args.analysis.source.as_deref().or(beside_plan).unwrap_or(Path::new(".")).to_owned()
}

/// Changes every file or none, and returns the paths of those that it changed.
fn write<'a>(root: &Path, earlier: &'a [Patch], patch: &'a Patch) -> Result<Vec<&'a str>, Failure> {
    let first = earlier.first().map_or(&[][..], |first| &first.files);
    let is_planned_again =
        |planned: &FileChange| patch.files.iter().any(|it| it.after == planned.before);
    let ends_as_planned = !first.is_empty() && first.iter().all(is_planned_again);
    // A file that only an earlier stage changes must be as that left it.
    let earlier =
        earlier.iter().flat_map(|patch| &patch.files).map(|it| (&it.path, [&it.after; 2]));
    let own = patch.files.iter().map(|it| (&it.path, [&it.before, &it.after]));
    let (mut names, mut pending) = (Vec::new(), Vec::new());
    for (name, [before, after]) in earlier.chain(own).collect::<BTreeMap<_, _>>() {
        let path = root.join(name);
        let refuse = |why| format!("{}: {why}. Nothing was written.", path.display());
        if is_pending(&path, before, after).map_err(refuse)? {
            names.push(name.as_str());
            pending.push((path, after.as_bytes()));
        }
    }
    if ends_as_planned && pending.is_empty() {
        return Err(
            "the source is as it was planned: this stage is done, or the one before is not".into(),
        );
    }
    write::files(&Vec::from_iter(pending.iter().map(|(path, text)| (path.as_path(), *text))))?;
    Ok(names)
}

/// Whether a file still needs its change. It is an error if it may not get it.
fn is_pending(path: &Path, before: &str, after: &str) -> Result<bool, Failure> {
    let found = read_file(path).map_err(|error| format!("{error}; is --source needed"))?;
    if found == after.as_bytes() {
        return Ok(false);
    }
    if found != before.as_bytes() {
        let why = "it differs from the file that was planned, or that the stage before leaves";
        return Err(why.into());
    }
    let target = fs::canonicalize(path)?;
    match target.iter().any(|part| part == ".terraform" || part == ".terragrunt-cache") {
        true => Err("it is a downloaded copy, which the next download would overwrite".into()),
        false => Ok(true),
    }
}
