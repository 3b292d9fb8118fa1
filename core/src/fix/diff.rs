//! Writes a unified diff that quotes no line that may hold a secret, or that a log would act on.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::Range;

use similar::{Algorithm, DiffTag};

use super::proposal::Patch;
use super::secrecy::Secrecy;
use crate::render::{is_inert_source, visible};

const CONTEXT: usize = 3;

/// Whether the lines that a change removes and adds may all be shown.
pub fn is_printable(before: &str, after: &str, secrecy: &Secrecy) -> bool {
    Comparison::of(before, after, secrecy).is_printable()
}

/// Fills in a patch's diff. It stays empty if any change cannot be shown, as half a fix does harm.
pub fn write(patch: &mut Patch, secrecy: &Secrecy) {
    let mut options = BTreeSet::new();
    for file in &patch.files {
        let comparison = Comparison::of(&file.before, &file.after, secrecy);
        if !comparison.is_printable() {
            patch.instructions.push(format!(
                "the changes to {} are not shown, as they may hold a secret or a log command",
                file.path
            ));
            return patch.diff.clear();
        }
        if file.path.starts_with("../") {
            options.insert("--unsafe-paths");
        }
        let [old, new] = ["a", "b"].map(|side| file_name(&format!("{side}/{}", file.path)));
        let _ = writeln!(patch.diff, "--- {old}\n+++ {new}");
        for hunk in comparison.changes.chunk_by(|above, below| comparison.are_near(above, below)) {
            if !comparison.write_hunk(hunk, &mut patch.diff) {
                options.insert("--unidiff-zero");
            }
        }
    }
    patch.git_options = options.into_iter().collect();
}

/// A path as `git apply` and `patch` read it.
fn file_name(path: &str) -> String {
    if visible(path) != path {
        let octal = |byte: u8| match byte.is_ascii_alphanumeric() || b"/.".contains(&byte) {
            true => char::from(byte).to_string(),
            false => format!("\\{byte:03o}"),
        };
        return format!("\"{}\"", path.bytes().map(octal).collect::<String>());
    }
    // A tab tells `patch` where a name with spaces ends.
    format!("{path}{}", if path.contains(' ') { "\t" } else { "" })
}

/// Lines that give way to others.
struct Change {
    old: Range<usize>,
    new: Range<usize>,
}

struct Comparison<'a> {
    old: Vec<&'a str>,
    new: Vec<&'a str>,
    changes: Vec<Change>,
    withheld: BTreeSet<usize>,
}

impl<'a> Comparison<'a> {
    fn of(before: &'a str, after: &'a str, secrecy: &Secrecy) -> Self {
        let lines = |text: &'a str| text.split_inclusive('\n').collect::<Vec<_>>();
        let (old, new) = (lines(before), lines(after));
        let (mut changes, mut old_end, mut new_end) = (Vec::<Change>::new(), 0, 0);
        for step in similar::capture_diff_slices(Algorithm::Patience, &old, &new) {
            // Only the lengths are used, as an insertion's stated old position can be off.
            let change = Change {
                old: old_end..old_end + step.old_range().len(),
                new: new_end..new_end + step.new_range().len(),
            };
            (old_end, new_end) = (change.old.end, change.new.end);
            changes.extend((step.tag() != DiffTag::Equal).then_some(change));
        }
        let mut withheld = secrecy.lines_to_withhold(before);
        withheld.extend((0..old.len()).filter(|&line| !is_inert_source(old[line])));
        Self { old, new, changes, withheld }
    }

    fn may_show(&self, lines: Range<usize>) -> bool {
        self.withheld.range(lines).next().is_none()
    }

    fn is_printable(&self) -> bool {
        self.changes.iter().all(|Change { old, new }| {
            self.may_show(old.clone()) && self.new[new.clone()].iter().all(|it| is_inert_source(it))
        })
    }

    fn are_near(&self, above: &Change, below: &Change) -> bool {
        let between = above.old.end..below.old.start;
        between.len() <= 2 * CONTEXT && self.may_show(between)
    }

    /// Returns whether the hunk has the context that `git apply` asks for.
    fn write_hunk(&self, changes: &[Change], diff: &mut String) -> bool {
        let (Some(first), Some(last)) = (changes.first(), changes.last()) else { return true };
        let shown = |line: &usize| !self.withheld.contains(line);
        let below = (last.old.end..self.old.len()).take(CONTEXT).take_while(shown).count();
        let reaches_end = last.old.end + below == self.old.len();
        // Less context below than above tells `patch` that the hunk ends the file.
        let wanted = if reaches_end { CONTEXT } else { below };
        let above = (0..first.old.start).rev().take(wanted).take_while(shown).count();
        let old = first.old.start - above..last.old.end + below;
        let new = first.new.start - above..last.new.end + below;
        let _ = writeln!(diff, "@@ -{} +{} @@", position(&old), position(&new));
        let mut written = old.start;
        for change in changes {
            write_lines(' ', &self.old[written..change.old.start], diff);
            write_lines('-', &self.old[change.old.clone()], diff);
            write_lines('+', &self.new[change.new.clone()], diff);
            written = change.old.end;
        }
        write_lines(' ', &self.old[written..old.end], diff);
        below > 0 || reaches_end
    }
}

fn position(lines: &Range<usize>) -> String {
    format!("{},{}", lines.start + usize::from(!lines.is_empty()), lines.len())
}

fn write_lines(sign: char, lines: &[&str], diff: &mut String) {
    for line in lines {
        let end = if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
        let _ = write!(diff, "{sign}{line}{end}");
    }
}
