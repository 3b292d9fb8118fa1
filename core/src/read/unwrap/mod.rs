//! Removes what terminals, CI systems and comments put around Terraform's own lines.

mod colour;
mod echo;
mod prefix;
mod repair;
mod run_errors;
mod shared_prefix;
mod terragrunt;

use rustc_hash::{FxHashMap, FxHashSet};

pub use colour::strip as strip_colour;
pub use repair::repair;
pub use terragrunt::is_record;

/// The lines of one Terragrunt unit, or those that belong to none.
pub struct Unit<'a> {
    pub name: Option<&'a str>,
    pub lines: Vec<&'a str>,
    /// Whether Terragrunt itself reported an error for it.
    pub failed: bool,
}

/// Splits interleaved output by unit, with prefixes and the wrappers' own lines removed.
pub fn units(text: &str) -> Vec<Unit<'_>> {
    let unwrapped = || text.lines().map(|line| prefix::strip(line.trim_end_matches('\r')));
    // `[name] ` could be anything, so it names a unit only if Terraform's lines come under it.
    let tags_over = |is_meant: fn(&str) -> bool| {
        let tagged = unwrapped().filter_map(terragrunt::split_tag);
        tagged.filter_map(move |(tag, rest)| is_meant(rest).then_some(tag))
    };
    let mut tags: FxHashSet<&str> =
        tags_over(|line| shared_prefix::before_landmark(line).is_some()).collect();
    // Among such units, one that failed has only its error.
    if !tags.is_empty() {
        tags.extend(tags_over(|line| line.contains("Error: ")));
    }
    let mut units: Vec<Unit<'_>> = Vec::new();
    let mut positions = FxHashMap::default();
    let mut run_errors = run_errors::RunErrors::default();
    for line in unwrapped() {
        let record = terragrunt::parse(line).or_else(|| {
            let (tag, rest) = terragrunt::split_tag(line).filter(|(tag, _)| tags.contains(tag))?;
            Some(terragrunt::Logged::output(Some(tag), rest))
        });
        let logged = record.unwrap_or(terragrunt::Logged::output(None, line));
        let position = *positions.entry(logged.unit).or_insert_with(|| {
            units.push(Unit { name: logged.unit, lines: Vec::new(), failed: false });
            units.len() - 1
        });
        run_errors.note(line, record.as_ref(), units[position].lines.len());
        units[position].lines.extend(logged.output);
        units[position].failed |= logged.error.is_some();
    }
    run_errors.drop_if_repeated(&mut units);
    for unit in &mut units {
        shared_prefix::strip(&mut unit.lines);
        unit.lines.retain(|line| !is_wrapper_line(line));
    }
    units
}

/// Whether a wrapper added the line. These can land in the middle of a resource, and always start
/// in the first column, where no part of a value does.
fn is_wrapper_line(line: &str) -> bool {
    const STARTS: [&str; 18] = [
        "```",
        "~~~",
        "<details>",
        "</details>",
        "<br>",
        "**Warning**: Output length greater",
        "Continued from previous comment",
        "Continued plan output from",
        "Continued apply output from",
        "::",
        "##[",
        "[command]",
        "[Pipeline]",
        "[terragrunt]",
        "[TRACE]",
        "[DEBUG]",
        "section_start:",
        "section_end:",
    ];
    !line.starts_with(' ') && STARTS.iter().any(|start| line.starts_with(start))
}
