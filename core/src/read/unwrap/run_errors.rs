//! The list of errors with which Terragrunt ends a run. As a rule it repeats what each unit's own
//! lines have said, and is then no plan of its own.

use rustc_hash::FxHashSet;

use super::Unit;
use super::terragrunt::Logged;

/// What an entry says of a unit that was passed over because another had failed.
const PASSED_OVER: [&str; 2] = ["did not run due to", "because one of its dependencies"];

#[derive(Default)]
pub struct RunErrors<'a> {
    is_open: bool,
    /// The first line of each error.
    entries: Vec<&'a str>,
    /// Where its lines are among those that belong to no unit.
    positions: Vec<usize>,
    /// Whether Terragrunt reported some other error that belongs to no unit.
    has_other_error: bool,
}

impl<'a> RunErrors<'a> {
    /// Takes each line, with what it was logged as and where its unit is about to put it.
    pub fn note(&mut self, line: &'a str, record: Option<&Logged<'a>>, position: usize) {
        let text = record.map_or(line, |record| record.error.or(record.output).unwrap_or(line));
        let is_anonymous_error = record.is_some_and(|it| it.unit.is_none() && it.error.is_some());
        let is_entry = text.trim_start().starts_with("* ");
        let goes_on = record.is_none_or(|it| it.unit.is_none())
            && (is_entry || text.is_empty() || text.starts_with([' ', '\t']));
        let opens = is_anonymous_error
            && ["error occurred:", "errors occurred:"]
                .iter()
                .any(|it| text.trim_end().ends_with(it));
        self.is_open = opens || self.is_open && goes_on;
        if !self.is_open {
            self.has_other_error |= is_anonymous_error;
            return;
        }
        self.entries.extend((is_entry && !text.starts_with(' ')).then_some(text));
        self.positions.extend(record.is_none_or(|it| it.output.is_some()).then_some(position));
    }

    /// Takes the list out, if each of its errors is of a unit that is known to have failed.
    pub fn drop_if_repeated(self, units: &mut [Unit<'a>]) {
        if self.entries.is_empty() {
            return;
        }
        let has_failed = |unit: &Unit<'_>| unit.failed || unit.lines.iter().any(|it| is_error(it));
        // The two spell a unit's path from different folders.
        let failed = units.iter().filter(|unit| has_failed(unit));
        let failed: FxHashSet<_> =
            failed.filter_map(|unit| unit.name?.rsplit('/').next()).collect();
        let is_repeated = |entry: &&str| {
            PASSED_OVER.iter().any(|words| entry.contains(words))
                || folders(entry).any(|folder| failed.contains(folder))
        };
        let Some(rest) = units.iter_mut().find(|unit| unit.name.is_none()) else { return };
        if !failed.is_empty() && self.entries.iter().all(is_repeated) {
            let (mut listed, mut positions) = (self.positions.into_iter().peekable(), 0..);
            rest.lines.retain(|_| positions.next().and_then(|at| listed.next_if_eq(&at)).is_none());
            rest.failed = self.has_other_error;
        }
    }
}

fn is_error(line: &str) -> bool {
    line.strip_prefix("│ ").unwrap_or(line).starts_with("Error: ")
}

/// The names in the paths that a line holds.
fn folders(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\'', '"', '[', ']']).flat_map(|word| word.split('/').skip(1))
}
