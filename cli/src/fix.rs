//! `planlens fix`: prints one stage of the fixes as a diff, or writes it to the files.

use std::fs;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueHint};
use planlens_core::fix::{self, FileChange, Patch, Proposal, Selection};

use crate::args::AnalysisArgs;
use crate::input::{Input, read_file};
use crate::{Failure, output, settings, source, terminal, write};

#[derive(Args)]
pub struct FixArgs {
    /// A saved plan, or a plan in another form together with --source
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    /// Change the files instead of printing a diff
    #[arg(short, long)]
    write: bool,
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

fn known_rule(id: &str) -> Result<String, &'static str> {
    let rule = planlens_core::rules::find(id).ok_or("`planlens explain` lists the rules")?;
    Ok(rule.id.to_owned())
}

/// Exits with 1 if there are findings and none of them can be fixed.
pub fn run(args: &FixArgs) -> Result<ExitCode, Failure> {
    let input = Input::new(&args.file, args.analysis.name.as_deref());
    let mut options = settings::options(&args.analysis)?;
    input.introduce(&mut options);
    let selection = Selection {
        rules: args.rule.clone(),
        address: args.address.clone(),
        include_unprintable: args.write,
    };
    let proposal = input
        .read()
        .and_then(|bytes| fix::propose(&bytes, &options, &selection))
        .map_err(|error| format!("{}: {error}", input.name))?;
    let (stage, count) = (args.stage.get(), proposal.stages.len());
    if stage > count.max(1) {
        return Err(format!("there is no stage {stage}; the fixes take {count}").into());
    }
    let patch = proposal.stages.get(stage - 1);
    match patch {
        Some(patch) if args.write => write(&root_module(args), &patch.files)?,
        Some(patch) => output::print(|out| out.write_all(patch.diff.as_bytes()))?,
        None => {}
    }
    summary(&proposal, args).iter().for_each(|line| terminal::inform(line));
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
        lines.push("There is nothing to fix.".into());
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
    lines.extend(
        proposal.stages.get(args.stage.get() - 1).map(|patch| next_step(patch, args.write)),
    );
    lines
}

fn next_step(patch: &Patch, is_written: bool) -> String {
    let paths: Vec<_> = patch.files.iter().map(|file| file.path.as_str()).collect();
    if paths.is_empty() {
        "No file changes in this stage. Plan again.".into()
    } else if is_written {
        format!("Changed {}. Plan again, and check the new plan.", paths.join(", "))
    } else {
        let git = [&["git apply"], patch.git_options.as_slice()].concat().join(" ");
        format!(
            "Add --write, or pipe this to `{git}` in the root module's folder. Then plan again."
        )
    }
}

/// A plan is usually saved in its root module. If not, that is where the user is.
fn root_module(args: &FixArgs) -> PathBuf {
    let beside_plan = args.file.parent().filter(|folder| source::is_module(folder));
    args.analysis.source.as_deref().or(beside_plan).unwrap_or(Path::new(".")).to_owned()
}

/// Changes every file or none.
fn write(root: &Path, files: &[FileChange]) -> Result<(), Failure> {
    let mut pending = Vec::new();
    for file in files {
        let path = root.join(&file.path);
        let is_pending = is_pending(&path, file)
            .map_err(|why| format!("{}: {why}. Nothing was written.", path.display()))?;
        pending.extend(is_pending.then_some((path, file.after.as_bytes())));
    }
    write::files(&Vec::from_iter(pending.iter().map(|(path, text)| (path.as_path(), *text))))
}

/// Whether a file still needs its change. It is an error if it may not get it.
fn is_pending(path: &Path, file: &FileChange) -> Result<bool, Failure> {
    let found = read_file(path).map_err(|error| format!("{error}; is --source needed"))?;
    if found == file.after.as_bytes() {
        return Ok(false);
    }
    if found != file.before.as_bytes() {
        let why = "it differs from the file that was planned, or that the stage before leaves";
        return Err(why.into());
    }
    let target = fs::canonicalize(path)?;
    if target.iter().any(|part| part == ".terraform" || part == ".terragrunt-cache") {
        return Err("it is a downloaded copy, which the next download would overwrite".into());
    }
    match fs::metadata(&target)?.permissions().readonly() {
        true => Err("it is read-only".into()),
        false => Ok(true),
    }
}
