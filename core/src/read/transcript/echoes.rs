//! The error of a provisioner repeats what it printed, which may be another run of Terraform.

use std::collections::BTreeMap;

/// The lines that provisioners printed, each with how often an error may still repeat it.
#[derive(Default)]
pub struct Echoes(BTreeMap<String, usize>);

impl Echoes {
    pub fn note(&mut self, line: &str) {
        *self.0.entry(line.into()).or_default() += 1;
    }

    /// Whether the line repeats one of them, or its start, as a message wraps long lines.
    pub fn take(&mut self, line: &str) -> bool {
        let next = self.0.range_mut(line.to_owned()..).next();
        let Some((printed, left)) = next.filter(|(it, _)| it.starts_with(line)) else {
            return false;
        };
        *left -= 1;
        if *left == 0 {
            let printed = printed.clone();
            self.0.remove(&printed);
        }
        true
    }
}
