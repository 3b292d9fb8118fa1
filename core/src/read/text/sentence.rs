//! The fixed sentences around a plan's resources: where it starts and ends, and what it adds up to.

use super::message::unboxed;
use crate::plan::Tool;
use crate::read::transcript::Counts;

/// What a line of the frame says.
#[derive(Clone)]
pub enum Sentence {
    Version(Tool),
    /// The heading of one project in an Atlantis comment.
    Project(String),
    /// How many projects an Atlantis comment covers.
    Projects(usize),
    Drift,
    Legend,
    Actions {
        is_opentofu: bool,
        errored: bool,
    },
    Summary(Counts),
    NoChanges,
    Outputs,
    OnlyOutputs,
    PlanningFailed,
    Failed,
    Partial,
    Destroying,
    Applied(Counts),
}

const STARTS: [(&str, Sentence); 23] = [
    ("Note: Objects have changed outside of", Sentence::Drift),
    ("Unless you have made equivalent changes", Sentence::Legend),
    ("Terraform used the selected providers", Sentence::Legend),
    ("OpenTofu used the selected providers", Sentence::Legend),
    ("An execution plan has been generated", Sentence::Legend),
    ("The Terraform execution plan has been generated", Sentence::Legend),
    ("No changes. Your infrastructure", Sentence::NoChanges),
    ("No changes. Infrastructure is up", Sentence::NoChanges),
    ("No changes. No objects need", Sentence::NoChanges),
    ("This plan does nothing.", Sentence::NoChanges),
    ("This is a refresh-only plan", Sentence::NoChanges),
    ("No current changes.", Sentence::NoChanges),
    ("Changes to Outputs:", Sentence::Outputs),
    ("You can apply this plan to save these new output", Sentence::OnlyOutputs),
    ("Planning failed.", Sentence::PlanningFailed),
    ("Plan Error", Sentence::PlanningFailed),
    ("Plan Failed", Sentence::Failed),
    ("Apply Error", Sentence::Failed),
    ("Apply Failed", Sentence::Failed),
    ("Note: You used the -target option", Sentence::Partial),
    ("Note: This is a partial plan", Sentence::Partial),
    ("Do you really want to destroy", Sentence::Destroying),
    ("$ terraform destroy", Sentence::Destroying),
];

/// Reads a line of the frame.
pub fn parse(text: &str) -> Option<Sentence> {
    let text = unboxed(text).trim_start_matches(['*', '#', '`', ' ']);
    if let Some((_, sentence)) = STARTS.iter().find(|(start, _)| text.starts_with(start)) {
        return Some(sentence.clone());
    }
    // These two count after any prefix, so that a plan in an unknown wrapper is never overlooked.
    let errored = text.ends_with("following actions, but then encountered a problem:");
    if errored || text.ends_with("will perform the following actions:") {
        return Some(Sentence::Actions { is_opentofu: text.contains("OpenTofu"), errored });
    }
    if let Some((before, counts)) = text.split_once("Plan:")
        && let Some(counts) = parse_counts(counts)
    {
        return (before.is_empty() || !counts.is_zero()).then_some(Sentence::Summary(counts));
    }
    if let Some(counts) = text.strip_prefix("Apply complete! Resources:") {
        return parse_counts(counts).map(Sentence::Applied);
    }
    if let Some(counts) = text.strip_prefix("Destroy complete! Resources:") {
        return parse_counts(&format!("0 added, 0 changed,{counts}")).map(Sentence::Applied);
    }
    version(text).or_else(|| atlantis(text))
}

/// Reads `1 to add, 0 to change, 2 to destroy.` or `1 added, 0 changed, 2 destroyed.`
fn parse_counts(text: &str) -> Option<Counts> {
    let count = |verb: &str| {
        text.split('.').next()?.split(',').find_map(|part| {
            let (number, words) = part.trim_start_matches(['*', ' ']).split_once(' ')?;
            words
                .trim_start()
                .trim_start_matches("to ")
                .starts_with(verb)
                .then(|| number.parse().ok())?
        })
    };
    Some(Counts {
        add: count("add")?,
        change: count("change")?,
        destroy: count("destroy")?,
        import: count("import").unwrap_or(0),
        forget: count("forg").unwrap_or(0),
    })
}

fn version(text: &str) -> Option<Sentence> {
    let (name, number) =
        text.split_once(" v").filter(|(name, _)| matches!(*name, "Terraform" | "OpenTofu"))?;
    let version = Some(Tool::parse_version(number)?);
    Some(Sentence::Version(Tool { is_opentofu: Some(name == "OpenTofu"), version }))
}

/// Reads ``Ran Plan for dir: `app` workspace: `default` `` or ``1. dir: `app` …`` under a `###`.
fn atlantis(text: &str) -> Option<Sentence> {
    let subject =
        text.strip_prefix("Ran Plan for ").or_else(|| text.strip_prefix("Ran Apply for "));
    if let Some(count) = subject.and_then(|subject| subject.strip_suffix(" projects:")) {
        return count.parse().ok().map(Sentence::Projects);
    }
    let subject = subject
        .or_else(|| Some(text.split_once(". ").filter(|(n, _)| n.parse::<u32>().is_ok())?.1))?;
    let field = |key| subject.split_once(key)?.1.split(['`', ' ']).find(|word| !word.is_empty());
    let (directory, workspace) = (field("dir: ")?, field("workspace: ")?);
    Some(Sentence::Project(match field("project: ") {
        Some(project) => project.into(),
        None if workspace == "default" => directory.into(),
        None => format!("{directory}:{workspace}"),
    }))
}

/// The number in `Actions: 2 to invoke.` or `Actions: 2 invoked.`, which ends a summary.
pub fn action_count(text: &str) -> Option<usize> {
    text.split_once(". Actions: ")?.1.split(' ').next()?.parse().ok()
}
