//! The wrappers of `setup-terraform` and `setup-opentofu` repeat all output on one line, as a
//! workflow command.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::prefix;

const COMMANDS: [&str; 4] = [
    "::debug::stdout: ",
    "::debug::stderr: ",
    "::set-output name=stdout::",
    "::set-output name=stderr::",
];

/// Drops each such line that repeats the text, and unfolds any that is the only copy.
pub fn resolve(text: &str) -> Cow<'_, str> {
    if !text.contains("::debug::std") && !text.contains("::set-output name=std") {
        return text.into();
    }
    let printed: FxHashSet<&str> = text.lines().map(|line| prefix::strip(line).trim()).collect();
    let mut plain = String::with_capacity(text.len());
    for line in text.lines() {
        let Some(escaped) = COMMANDS.iter().find_map(|it| prefix::strip(line).strip_prefix(it))
        else {
            plain.extend([line, "\n"]);
            continue;
        };
        let output = escaped.replace("%0A", "\n").replace("%0D", "").replace("%25", "%");
        let mut lines = output.lines().map(|line| prefix::strip(line).trim());
        if !lines.all(|line| line.is_empty() || printed.contains(line)) {
            plain.extend([&output, "\n"]);
        }
    }
    plain.into()
}
