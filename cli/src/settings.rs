//! Turns flags, the policy file and the clock into the core's options.

use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use planlens_core::policy::{Date, Whereabouts};
use planlens_core::render::Format;
use planlens_core::{Options, Settings, SettingsFile};

use crate::args::AnalysisArgs;
use crate::output::Read;
use crate::{Failure, repository};

const POLICY_FILE: &str = "planlens.toml";

pub fn options(args: &AnalysisArgs) -> Result<Options, Failure> {
    let settings = Settings {
        policy: policy_file(args).as_deref().map(read).transpose()?,
        baseline: args.baseline.as_deref().map(read).transpose()?,
        allow: args.allow.clone(),
        fail_on: args.fail_on,
        today: args.today.or_else(today),
        show_values: args.show_values,
    };
    let options = settings.resolve()?;
    let sources = args.source.as_deref().map(crate::source::read).transpose()?.map(Into::into);
    let files = policy_file(args).into_iter().chain(args.baseline.clone());
    let folders = files.filter_map(|file| repository::folder_of(&file)).chain(repository::here());
    let folders = folders.map(|folder| repository::text(&folder)).collect();
    Ok(Options {
        sources,
        whereabouts: Whereabouts { folders, ..Whereabouts::default() },
        ..options
    })
}

fn today() -> Option<Date> {
    let elapsed = SystemTime::now().duration_since(UNIX_EPOCH).ok()?;
    Some(Date::from_unix_seconds(elapsed.as_secs()))
}

/// The files behind the options, which no output may replace.
pub fn files_read(args: &AnalysisArgs, options: &Options) -> Vec<Read> {
    let policy = policy_file(args).map(|path| Read::new("policy", path));
    let baseline = (args.baseline.as_ref())
        .map(|path| Read { renewed_by: Some(Format::Baseline), ..Read::new("baseline", path) });
    let sources = args.source.iter().zip(&options.sources);
    let sources = sources.flat_map(|(root, sources)| crate::source::files(root, sources));
    policy
        .into_iter()
        .chain(baseline)
        .chain(sources.map(|it| Read::new("source file", it)))
        .collect()
}

fn policy_file(args: &AnalysisArgs) -> Option<PathBuf> {
    args.config.clone().or_else(|| if args.no_config { None } else { nearest_policy() })
}

/// Parent folders are searched only inside a repository, so a stray file above it has no say.
fn nearest_policy() -> Option<PathBuf> {
    let here = std::env::current_dir().ok()?;
    let levels_up = here.ancestors().position(|folder| folder.join(".git").exists()).unwrap_or(0);
    let mut candidates =
        here.ancestors().take(levels_up + 1).map(|folder| folder.join(POLICY_FILE));
    candidates.find(|path| path.symlink_metadata().is_ok())
}

fn read(path: &Path) -> Result<SettingsFile, Failure> {
    let name = repository::name_of(path);
    let bytes = crate::input::read_file(path).map_err(|error| format!("{name}: {error}"))?;
    Ok(SettingsFile { name: Some(name), bytes })
}
