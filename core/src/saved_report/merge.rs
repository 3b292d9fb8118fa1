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
        // For each name that is taken, the last number that was tried after it.
        let mut taken = FxHashMap::<String, usize>::default();
        for plan in &mut self.plans {
            let name = plan.source.clone();
            let mut number = taken.get(&name).copied().unwrap_or(1);
            while taken.contains_key(&plan.source) {
                number += 1;
                plan.source = format!("{name} ({number})");
            }
            taken.insert(plan.source.clone(), 1);
            taken.insert(name, number);
        }
    }
}
