//! Several reports as one.

use rustc_hash::FxHashMap;

use crate::Report;

impl Report {
    /// Takes in all of another report. Its plans keep their verdicts, and the worse one stands.
    pub fn absorb(&mut self, other: Self) {
        self.verdict = self.verdict.max(other.verdict);
        self.plans.extend(other.plans);
        self.errors.extend(other.errors);
        self.skipped.extend(other.skipped);
        self.notices.extend(other.notices);
    }

    /// Gives each plan a name of its own: the second `tfplan` becomes `tfplan (2)`.
    pub fn number_namesakes(&mut self) {
        let mut namesakes = Namesakes::default();
        self.plans.iter_mut().for_each(|plan| _ = namesakes.number(&mut plan.source));
    }
}

/// For each name that is taken, the last number that was tried after it.
#[derive(Default)]
pub(crate) struct Namesakes(FxHashMap<String, usize>);

impl Namesakes {
    /// Takes a name, with a number after it if need be. Returns whether it needed one.
    pub fn number(&mut self, name: &mut String) -> bool {
        let plain = name.clone();
        let mut number = self.0.get(&plain).copied().unwrap_or(1);
        while self.0.contains_key(name) {
            number += 1;
            *name = format!("{plain} ({number})");
        }
        self.0.insert(name.clone(), 1);
        self.0.insert(plain, number);
        number > 1
    }
}
