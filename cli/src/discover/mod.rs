//! Finds the plans in the folders that the user names, by their content, and accounts for every
//! other file that could be one.

mod copies;
mod name;
mod tally;
mod walk;

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use planlens_core::read::{Look, look};
use planlens_core::report::{InputError, SkipReason, Skipped};
use planlens_core::{Error, ErrorCode, Options};

use self::name::Name;
pub use self::tally::Tally;
use self::walk::{Entry, Walk};
use crate::input::{Expectation, Input, is_stdio, unreadable};
use crate::output::Output;

/// The inputs in a fixed order and each once, and what is already known not to be analysed.
pub fn inputs(paths: &[PathBuf]) -> (Vec<Input>, Tally) {
    search(paths, Look::Traces)
}

/// [`inputs`], for a subcommand that takes JSON reports as well as plans.
pub fn inputs_or_reports(paths: &[PathBuf]) -> (Vec<Input>, Tally) {
    search(paths, Look::Report)
}

/// A file that looks like a report is treated as one that looks like `report_as`.
fn search(paths: &[PathBuf], report_as: Look) -> (Vec<Input>, Tally) {
    let (mut inputs, mut tally, mut walk) = (Vec::new(), Tally::default(), Walk::default());
    // A file that the user names is that, even if a folder before it holds it too.
    paths.iter().filter(|path| !is_folder(path)).for_each(|path| walk.leave_out(path));
    // Two links to one file are two inputs, as a policy may go by either path.
    let mut named = HashSet::new();
    for path in paths {
        inputs.extend((!is_folder(path) && named.insert(path)).then(|| Input::new(path, None)));
        for (path, entry) in if is_folder(path) { walk.entries(path) } else { Vec::new() } {
            let source = path.display().to_string();
            let fate = match entry {
                Entry::File => fate(&path, report_as),
                Entry::Skipped(reason) => Fate::Skip(reason),
                Entry::Unlisted(error) => Fate::Refuse(unreadable(error)),
            };
            match fate {
                Fate::Read(expectation) => {
                    inputs.push(Input { expectation, ..Input::new(&path, None) })
                }
                Fate::Refuse(error) => tally.errors.push(InputError { source, error }),
                Fate::Skip(reason) => tally.skipped.push(Skipped { source, reason }),
                Fate::Ignore => {}
            }
        }
    }
    (inputs, tally)
}

/// A report left in the folder by the last run is no input, but a plan under its name is.
pub fn leave_out_outputs(outputs: &[Output], inputs: &mut Vec<Input>, tally: &mut Tally) {
    let is_output = |path: &Path| outputs.iter().any(|output| output.replaces(path));
    tally.skipped.retain(|skipped| !is_output(skipped.source.as_ref()));
    inputs.retain(|input| match input.expectation {
        Expectation::Given | Expectation::Plan => true,
        Expectation::Quotation => !is_output(&input.path),
        Expectation::ByName | Expectation::Guess => {
            !is_output(&input.path) || input.analyse(&mut Options::default()).is_ok()
        }
    });
}

pub fn is_folder(path: &Path) -> bool {
    !is_stdio(path) && path.is_dir()
}

enum Fate {
    Read(Expectation),
    Refuse(Error),
    /// It is not judged, and the report says so.
    Skip(SkipReason),
    /// Neither its content nor its name is anything like a plan's.
    Ignore,
}

fn fate(path: &Path, report_as: Look) -> Fate {
    let name = Name::of(path);
    let look = match File::open(path).and_then(look) {
        Ok(Look::Report) => report_as,
        Ok(look) => look,
        Err(_) if name.may_quote_a_plan() => return Fate::Skip(SkipReason::NotOpened),
        Err(_) if !path.exists() && !name.promises_a_plan() && !name.has_plan_ending() => {
            return Fate::Skip(SkipReason::NotOpened);
        }
        Err(error) => return Fate::Refuse(unreadable(error)),
    };
    match look {
        Look::Script => Fate::Ignore,
        Look::Plan | Look::Report => Fate::Read(Expectation::Plan),
        Look::ArchiveWithPlan => {
            let message = "this archive has a plan in it; unpack it, and check the plan";
            Fate::Refuse(Error::new(ErrorCode::Unsupported, message))
        }
        _ if name.promises_a_plan() => Fate::Read(Expectation::ByName),
        // A job writes nothing else there, so it is what is left of that job's report.
        _ if report_as == Look::Report && name.promises_a_report() => {
            Fate::Read(Expectation::ByName)
        }
        Look::Traces if name.may_quote_a_plan() => Fate::Read(Expectation::Quotation),
        Look::Traces => Fate::Read(Expectation::Guess),
        // What a command that failed leaves in the place of its JSON, or JSON that is packed.
        Look::Blank | Look::Text | Look::Binary | Look::Sealed if name.is_json() => {
            Fate::Read(Expectation::ByName)
        }
        Look::Sealed => Fate::Skip(SkipReason::NotOpened),
        Look::Json if name.is_json() => Fate::Skip(SkipReason::NotAPlan),
        Look::Blank if name.has_plan_ending() => Fate::Skip(SkipReason::NotAPlan),
        _ if name.speaks_of_a_plan() && !name.may_quote_a_plan() => {
            Fate::Skip(SkipReason::NotAPlan)
        }
        Look::Blank | Look::Json | Look::Text | Look::Binary => Fate::Ignore,
    }
}
