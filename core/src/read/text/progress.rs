//! The lines `ADDRESS: Refreshing state...`, `ADDRESS: Destroying...` and their kin.

use super::address::{self, Noted};
use super::{Lines, flat};
use crate::plan::{Outcome, Text};
use crate::read::transcript::{Found, Progress, Subject};
use crate::report::Op;

/// The words for a step that starts, goes on, and ends.
const WORDS: [(Op, [&str; 3]); 4] = [
    (Op::Delete, ["Destroying", "Still destroying", "Destruction complete"]),
    (Op::Create, ["Creating", "Still creating", "Creation complete"]),
    (Op::Update, ["Modifying", "Still modifying", "Modifications complete"]),
    (Op::Read, ["Reading", "Still reading", "Read complete"]),
];

enum Said {
    Refresh,
    Start(Op),
    Later(Op, Outcome),
    /// A provisioner's output, which may be a whole other plan.
    Output,
}

fn parse(text: &str) -> Option<(Noted<'_>, Said)> {
    let noted = address::parse(text)?;
    let words = noted.rest.strip_prefix(':')?.trim_start();
    let step = WORDS.iter().find_map(|(op, phases)| {
        Some(match phases.iter().position(|phase| words.starts_with(phase))? {
            0 => Said::Start(*op),
            1 => Said::Later(*op, Outcome::Running { seconds: elapsed_seconds(words) }),
            _ => Said::Later(*op, Outcome::Done),
        })
    });
    let said = match step {
        _ if text[..text.len() - noted.rest.len()].ends_with("-exec)") => Said::Output,
        _ if words.starts_with("Refreshing state") => Said::Refresh,
        step => step?,
    };
    Some((noted, said))
}

/// Whether the line tells of a refresh or a step.
pub fn is_progress(text: &str) -> bool {
    parse(text).is_some()
}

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
        Said::Output => {}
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

/// The time in `… 1m10s elapsed]`.
fn elapsed_seconds(words: &str) -> u64 {
    let before = words.rsplit_once(" elapsed").map_or("", |(before, _)| before);
    let time = before.rsplit([' ', '[', '(']).next().unwrap_or("");
    let parts = time.split_inclusive(['h', 'm', 's']).filter_map(|part| {
        let (number, unit) = part.split_at_checked(part.len() - 1)?;
        let seconds = match unit {
            "h" => 3600,
            "m" => 60,
            _ => 1,
        };
        Some(u64::from(number.parse::<u32>().ok()?) * seconds)
    });
    parts.fold(0, u64::saturating_add)
}
