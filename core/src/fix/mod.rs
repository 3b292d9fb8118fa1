//! Turns the edits of a report's fixes into changes to the configuration's source.
//!
//! Each kind of edit works on a `WorkingCopy`, and no change leaves that without passing `gate`.

mod arguments;
mod calls;
mod choice;
mod context;
mod diff;
mod disks;
mod editor;
mod folder;
mod gate;
mod keys;
mod lifecycle;
mod parts;
mod proposal;
mod reach;
mod secrecy;
mod stages;
mod uses;
mod working_copy;

use std::sync::Arc;

use self::context::Context;
use self::parts::Files;
pub use self::proposal::{FileChange, Outcome, Patch, Proposal, Selection};
use self::reach::Reach;
pub use self::reach::Surroundings;
use self::secrecy::Secrecy;
use crate::given_source::GivenSource;
use crate::plan::Plan;
use crate::report::InputForm;
use crate::{Error, ErrorCode, Options, read};

/// Works out the source changes that fix a plan's findings. It leaves modules outside the root
/// module's folder alone, but cannot know what else shares the source; [`propose_in`] can.
pub fn propose(input: &[u8], options: &Options, selection: &Selection) -> Result<Proposal, Error> {
    propose_in(&Surroundings::default(), input, options, selection)
}

/// [`propose`], which also leaves alone what the surroundings show other states to use.
pub fn propose_in(
    surroundings: &Surroundings,
    input: &[u8],
    options: &Options,
    selection: &Selection,
) -> Result<Proposal, Error> {
    let Ok([mut plan]) = <[Plan; 1]>::try_from(read::read(input)?) else {
        return Err(unsupported("this input holds several plans; fix them one at a time"));
    };
    let (sources, given) = match (plan.input, &options.sources) {
        (InputForm::Saved, _) => (Arc::new(read::saved_sources(input)?), None),
        (_, Some(sources)) => (Arc::clone(sources), Some(GivenSource::of(&mut plan, sources))),
        (_, None) => {
            return Err(unsupported(
                "only a saved plan holds its source; give that, or name the folder with --source",
            ));
        }
    };
    // Source that differs has no say in the findings, but may be what their first stage left.
    let differing = match given {
        Some(GivenSource { config, doubt: Some(doubt) }) => Some((config, doubt)),
        Some(GivenSource { config, doubt: None }) => plan.config.replace(config).and(None),
        None => None,
    };
    let refuse = |doubt: &str| unsupported(&format!("no fix is safe to make. {doubt}"));
    let secrecy = Secrecy::new(&plan.secrets, options.show_values);
    let report = crate::check::check_plan(&mut plan, options);
    let config = differing.as_ref().map(|(config, _)| config).or(plan.config.as_ref());
    let Some(config) = config.filter(|config| config.from_source) else {
        return Err(refuse(
            differing.as_ref().map_or("Some of the source cannot be read.", |it| &it.1),
        ));
    };
    let files = Files::new(&sources);
    let reach = Reach::new(surroundings, &files, &plan.variables);
    let context = Context {
        plan: &plan,
        namesakes: context::namesakes(&plan),
        config,
        files: &files,
        secrecy: &secrecy,
        reach: &reach,
        is_past_first_stage: differing.is_some(),
    };
    let (chosen, mut left) = choice::choose(&context, &report, selection);
    if let Some((_, doubt)) = differing.as_ref().filter(|_| chosen.is_empty()) {
        return Err(refuse(&format!("{doubt} If it has been fixed since, plan again.")));
    }
    let (fixed, stages) = stages::build(&context, chosen, selection, &mut left);
    Ok(Proposal { fixed, left, stages })
}

fn unsupported(message: &str) -> Error {
    Error::new(ErrorCode::Unsupported, message)
}
