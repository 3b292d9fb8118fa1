//! Turns the edits of a report's fixes into changes to the configuration's source.

mod arguments;
mod calls;
mod choice;
mod context;
mod diff;
mod disks;
mod draft;
mod editor;
mod keys;
mod lifecycle;
mod secrecy;
mod stages;

use std::sync::Arc;

use self::context::Context;
use self::secrecy::Secrecy;
use crate::plan::Plan;
use crate::report::InputForm;
use crate::source::{self, Sources};
use crate::{Error, ErrorCode, Options, read};

/// Which fixes to make.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// Only those of these rules, notes included. With none, every warning and error.
    pub rules: Vec<String>,
    /// Only those of findings about this resource, block or module.
    pub address: Option<String>,
    /// Whether to make fixes that change a line that may hold a secret. No diff shows those.
    pub include_unprintable: bool,
}

/// What `planlens fix` can do about a plan.
#[derive(Debug, Clone, Default)]
pub struct Proposal {
    /// The findings that the stages fix, each with its message.
    pub fixed: Vec<Outcome>,
    /// The other findings, each with the reason.
    pub left: Vec<Outcome>,
    /// One for each apply that the fixes take.
    pub stages: Vec<Patch>,
}

/// What became of one finding.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Outcome {
    /// The rule's id.
    pub rule: String,
    /// The resource that the finding is about.
    pub address: String,
    /// What is wrong, or why it is not fixed.
    pub detail: String,
}

/// The changes to make before one apply.
#[derive(Debug, Clone, Default)]
pub struct Patch {
    /// What the user must know or do in this stage.
    pub instructions: Vec<String>,
    /// The files that change. Each starts from where the stage before left it.
    pub files: Vec<FileChange>,
    /// The same as a unified diff, with paths from the root module's folder.
    pub diff: String,
    /// The options that `git apply` needs for the diff.
    pub git_options: Vec<&'static str>,
}

/// One file before and after a stage. Its `Debug` form shows no text.
#[derive(Clone)]
pub struct FileChange {
    /// Its path from the root module's folder.
    pub path: String,
    /// The text that the change applies to.
    pub before: String,
    /// The new text.
    pub after: String,
}

impl std::fmt::Debug for FileChange {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.path)
    }
}

/// Why an edit is not made, as a clause for the user.
type Refusal = String;

/// Works out the source changes that fix a plan's findings.
pub fn propose(input: &[u8], options: &Options, selection: &Selection) -> Result<Proposal, Error> {
    let Ok([mut plan]) = <[Plan; 1]>::try_from(read::read(input)?) else {
        return Err(unsupported("this input holds several plans; fix them one at a time"));
    };
    let sources = planned_sources(input, &mut plan, options)?;
    let secrecy = Secrecy::new(&plan.secrets, options.show_values);
    let report = crate::check::check_plan(&mut plan, options);
    let Some(config) = plan.config.as_ref().filter(|config| config.from_source) else {
        return Err(unsupported("some of the source cannot be read, so it is not safe to edit"));
    };
    let context = Context { plan: &plan, config, sources: &sources, secrecy: &secrecy };
    let (chosen, mut left) = choice::choose(&context, &report, selection);
    let (fixed, stages) = stages::build(&context, chosen, &mut left);
    Ok(Proposal { fixed, left, stages })
}

/// The source that the plan was made from: its own, or the given one if the two agree.
fn planned_sources(
    input: &[u8],
    plan: &mut Plan,
    options: &Options,
) -> Result<Arc<Sources>, Error> {
    if plan.input == InputForm::Saved {
        return read::saved_sources(input).map(Arc::new);
    }
    let sources = options.sources.clone().ok_or_else(|| {
        unsupported(
            "only a saved plan holds its source; give that, or name the folder with --source",
        )
    })?;
    match source::attach(plan, &sources) {
        Some(caveat) => Err(unsupported(&format!("no fix is safe to make. {}", caveat.message))),
        None => Ok(sources),
    }
}

fn unsupported(message: &str) -> Error {
    Error::new(ErrorCode::Unsupported, message)
}
