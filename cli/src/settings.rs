//! Turns flags, the policy file and the clock into the core's options.

use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use planlens_core::policy::{Date, Policy, Whereabouts};
use planlens_core::render::Format;
use planlens_core::{Options, RepositoryName, Settings};

use crate::args::{AnalysisArgs, PolicyArgs};
use crate::input::Input;
use crate::output::Read;
use crate::policy_files::{self, PolicyFiles};
use crate::{Failure, base, repository, terminal};

/// For a command whose answer has no place for notices.
pub fn options(args: &AnalysisArgs) -> Result<Options, Failure> {
    let (options, notices) = options_and_notices(args)?;
    announce(&notices);
    Ok(options)
}

/// The one plan of such a command, with its base.
pub fn only_input(path: &Path, args: &AnalysisArgs) -> Result<Input, Failure> {
    let mut input = Input::new(path, args.name.as_deref());
    announce(&base::configuration::give(args, None, std::slice::from_mut(&mut input))?.notices);
    Ok(input)
}

pub fn announce(notices: &[String]) {
    notices.iter().for_each(|notice| terminal::inform(&format!("notice: {notice}")));
}

pub fn options_and_notices(args: &AnalysisArgs) -> Result<(Options, Vec<String>), Failure> {
    let mut files = PolicyFiles::choose(&args.policy)?;
    let settings = settings(&args.policy, &mut files);
    let (show_values, is_renamed) = (args.show_values, args.name.is_some());
    let options = Settings { show_values, is_renamed, ..settings }.resolve()?;
    let PolicyFiles { folders, notices, .. } = files;
    let sources = args.source.as_deref().map(crate::source::read).transpose()?.map(Into::into);
    let folders = repository::here().into_iter().chain(folders);
    let folders = folders.map(|folder| repository::text(&folder)).collect();
    let whereabouts = Whereabouts { folders, ..Whereabouts::default() };
    let log = args.log.as_deref().map(crate::recover::read_log).transpose()?;
    Ok((Options { sources, log, whereabouts, ..options }, notices))
}

/// For a command that passes no verdict, and so may look at any repository's policy on any day.
pub fn policy_to_describe(args: &PolicyArgs) -> Result<Policy, Failure> {
    let mut files = PolicyFiles::choose(args)?;
    announce(&files.notices);
    let mut settings = settings(args, &mut files);
    settings.repository.truncate(1);
    settings.today = settings.as_of.or(settings.today);
    Ok(settings.resolve()?.policy)
}

/// Takes the files' contents.
fn settings(args: &PolicyArgs, files: &mut PolicyFiles) -> Settings {
    let mut settings = Settings {
        central: std::mem::take(&mut files.central),
        policy: files.policy.take(),
        baseline: files.baseline.take(),
        allow: args.allow.clone(),
        fail_on: args.fail_on,
        today: today(),
        as_of: args.today,
        ..Settings::default()
    };
    if settings.may_need_repository() {
        let given = args.repository.clone().filter(|name| !name.is_empty());
        let given = given.map(|name| RepositoryName { name, according_to: "--repository".into() });
        settings.repository = given.into_iter().chain(base::name::names()).collect();
    }
    settings
}

pub fn today() -> Option<Date> {
    let elapsed = SystemTime::now().duration_since(UNIX_EPOCH).ok()?;
    Some(Date::from_unix_seconds(elapsed.as_secs()))
}

/// The files behind the options, which no output may replace.
pub fn files_read(args: &AnalysisArgs, options: &Options) -> Vec<Read> {
    let policy = policy_files::in_checkout(&args.policy.layers)
        .into_iter()
        .map(|path| Read::new("policy", path));
    let baseline = (args.policy.baseline.as_ref())
        .map(|path| Read { renewed_by: Some(Format::Baseline), ..Read::new("baseline", path) });
    let sources = args.source.iter().zip(&options.sources);
    let sources = sources.flat_map(|(root, sources)| crate::source::files(root, sources));
    policy
        .chain(baseline)
        .chain(args.log.iter().map(|path| Read::new("log", path)))
        .chain(sources.map(|it| Read::new("source file", it)))
        .collect()
}
