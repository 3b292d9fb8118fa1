//! Takes in the lines that tell of a refresh or a step.

use super::boundary::is_boundary;
use super::flat;
use super::message::unboxed;
use super::progress_line::{Said, parse};
use crate::plan::Text;
use crate::read::lines::Lines;
use crate::read::transcript::{Found, Progress, Subject};

/// Reads the next line if it tells of a refresh or a step. Returns whether it did.
pub fn read(lines: &mut Lines<'_>, found: &mut Found) -> bool {
    let Some((noted, said)) = lines.peek().and_then(|line| parse(line.trim())) else {
        return false;
    };
    lines.next();
    let subject = Subject { id: id(noted.rest), address: noted.address, deposed: noted.deposed };
    match said {
        Said::Refresh => found.refresh(subject),
        Said::Start(op) => {
            let values = flat::take_new_values(lines);
            found.progress(Progress { subject, op, outcome: None, values });
        }
        Said::Later(op, outcome) => {
            found.progress(Progress { subject, op, outcome: Some(outcome), values: None });
        }
        Said::Output => {
            let printed = noted.rest.trim_start_matches(':').trim_start();
            if is_boundary(printed) {
                found.current().echoes.note(unboxed(printed));
            }
        }
    }
    true
}

/// The id in `[id=…]` or `(ID: …)`, unless Terraform shortened it.
fn id(words: &str) -> Option<Text> {
    let between = |open, close| words.split_once(open)?.1.strip_suffix(close);
    let inside = between("[id=", ']').or_else(|| between("(ID: ", ')'))?;
    let id = if inside.ends_with(" elapsed") { inside.rsplit_once(", ")?.0 } else { inside };
    (!id.is_empty() && !id.contains("...")).then(|| id.into())
}
