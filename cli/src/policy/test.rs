//! `planlens policy test`.

use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueHint};
use planlens_core::policy::Trial;
use planlens_core::render::visible;
use planlens_core::{Options, RepositoryName, Settings, SettingsFile, check};
use walkdir::{DirEntry, WalkDir};

use crate::args::{LayerArgs, PolicyArgs};
use crate::input::read_file;
use crate::policy_files::{PolicyFiles, read_from_disk};
use crate::{Failure, output, repository, settings};

const ENDING: &str = ".test.toml";

#[derive(Args)]
pub struct TestArgs {
    /// Test files, or folders with files named *.test.toml
    #[arg(value_name = "FILE|DIR", default_value = ".", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    layers: LayerArgs,
}

pub fn run(args: &TestArgs) -> Result<ExitCode, Failure> {
    let PolicyFiles { central, policy, .. } =
        PolicyFiles::choose(&PolicyArgs::of_checkout(&args.layers))?;
    if central.is_empty() && policy.is_none() {
        return Err("there is no policy to test; name it with --config".into());
    }
    let under_test = Settings { central, policy, ..Settings::default() };
    // A mistake in the policy itself is no test's refusal.
    let policy = under_test.clone().resolve()?.policy;
    let mut untested = BTreeSet::from_iter(policy.own_rules().iter().map(|rule| rule.id));

    let (mut text, mut passed, mut failed) = (String::new(), 0, 0);
    for file in files(&args.paths)? {
        for trial in Trial::all_in(&read_from_disk(&file)?)? {
            let title = format!("{}: {}", repository::name_of(&file), trial.name());
            let folder = file.parent().unwrap_or(Path::new("."));
            let faults = faults(&trial, folder, under_test.clone())
                .map_err(|why| format!("{title}: {why}"))?;
            let (word, tally) =
                if faults.is_empty() { ("ok  ", &mut passed) } else { ("FAIL", &mut failed) };
            *tally += 1;
            writeln!(text, "{word}  {}", visible(&title))?;
            faults.iter().try_for_each(|fault| writeln!(text, "        {}", visible(fault)))?;
            trial.rules().for_each(|rule| _ = untested.remove(rule));
        }
    }
    if passed + failed == 0 {
        return Err(format!(
            "no test was found; they are [[test]] tables in files named *{ENDING}"
        )
        .into());
    }
    writeln!(text, "\n{passed} passed, {failed} failed")?;
    if !untested.is_empty() {
        writeln!(text, "No test expects a finding of: {}", Vec::from_iter(untested).join(", "))?;
    }
    output::print(|out| out.write_all(text.as_bytes()))?;
    Ok(ExitCode::from(u8::from(failed > 0)))
}

fn files(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let is_searched = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || ![".git", ".terraform", ".terragrunt-cache", "node_modules"].contains(&&*name)
    };
    let mut files = Vec::new();
    for path in paths {
        for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_searched) {
            let entry = entry.map_err(|error| {
                let path = error.path().unwrap_or(path).display().to_string();
                let cause = error.into_io_error().map(|it| it.to_string()).unwrap_or_default();
                format!("{path}: it cannot be read: {cause}")
            })?;
            let is_test =
                entry.depth() == 0 || entry.file_name().to_string_lossy().ends_with(ENDING);
            files.extend((is_test && !entry.path().is_dir()).then(|| entry.into_path()));
        }
    }
    Ok(files)
}

/// Nothing of the machine or the job has a say, except the clock in a test that gives no date.
fn faults(trial: &Trial, folder: &Path, mut settings: Settings) -> Result<Vec<String>, Failure> {
    let unreadable = |error| format!("{}: {error}", trial.plan);
    let plan = read_file(&folder.join(&trial.plan)).map_err(unreadable)?;
    for path in &trial.config {
        let layer: SettingsFile = read_from_disk(&folder.join(path))?;
        settings.central.extend(settings.policy.replace(layer));
    }
    let named = |name| RepositoryName { name, according_to: "the test".into() };
    settings.repository = trial.repository.clone().map(named).into_iter().collect();
    settings.today = trial.today.or_else(settings::today);
    settings.allow.clone_from(&trial.allow);
    let source = trial.path.as_ref().unwrap_or(&trial.plan).clone();
    Ok(match settings.resolve() {
        Ok(options) => {
            let options = Options { source, ..options };
            trial.faults(&options.policy, &check(&plan, &options).map_err(unreadable)?)
        }
        Err(error) => trial.faults_of_refusal(&error),
    })
}
