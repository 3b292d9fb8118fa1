//! The words of `ADDRESS: Refreshing state...`, `ADDRESS: Destroying...` and their kin.

use super::address::{self, Noted};
use crate::plan::Outcome;
use crate::terms::Op;

/// The words for a step that starts, goes on, and ends.
const WORDS: [(Op, [&str; 3]); 4] = [
    (Op::Delete, ["Destroying", "Still destroying", "Destruction complete"]),
    (Op::Create, ["Creating", "Still creating", "Creation complete"]),
    (Op::Update, ["Modifying", "Still modifying", "Modifications complete"]),
    (Op::Read, ["Reading", "Still reading", "Read complete"]),
];

pub enum Said {
    Refresh,
    Start(Op),
    Later(Op, Outcome),
    /// A provisioner's output, which may be a whole other plan.
    Output,
}

pub fn parse(text: &str) -> Option<(Noted<'_>, Said)> {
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
