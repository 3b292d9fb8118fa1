//! Small Mermaid graphs: the order around a failing step, and a cascade of replacements.

use std::fmt::Write;

use crate::render::cascade::Tree;
use crate::render::escape::{clip, visible};
use crate::report::{Aftermath, Change, Step, StepList};

/// More nodes than these are unreadable in a comment.
const MOST_STEPS_EACH_SIDE: usize = 5;
const MOST_BRANCHES: usize = 12;
const LONGEST_LABEL: usize = 70;

/// The steps before a failing one, and those that then never run.
pub(super) fn failing_order(when: &Aftermath, steps: &[Step]) -> String {
    let first = |list: &StepList| list.steps.len().min(MOST_STEPS_EACH_SIDE);
    let before = &when.done_before.steps[..first(&when.done_before)];
    let after = &when.never_run.steps[..first(&when.never_run)];
    let ids: Vec<_> = before.iter().chain([&when.step]).chain(after).collect();
    let failing = before.len();

    let mut edges = Vec::new();
    for (to, id) in ids.iter().enumerate() {
        let waits_for = steps.iter().find(|step| step.id == **id).map_or(&[][..], |s| &s.after);
        edges.extend(
            (0..ids.len()).filter(|&from| waits_for.contains(ids[from])).map(|from| (from, to)),
        );
    }
    // A step may reach the failing one only through steps that are not drawn.
    for node in 0..ids.len() {
        if node < failing && !edges.iter().any(|&(from, to)| from == node && to <= failing) {
            edges.push((node, failing));
        } else if node > failing && !edges.iter().any(|&(from, to)| to == node && from >= failing) {
            edges.push((failing, node));
        }
    }

    let mut graph = String::new();
    for (node, id) in ids.iter().enumerate() {
        let (note, class) = match node.cmp(&failing) {
            std::cmp::Ordering::Less => ("", ""),
            std::cmp::Ordering::Equal => ("fails here: ", ":::marked"),
            std::cmp::Ordering::Greater => ("never runs: ", ":::faded"),
        };
        let _ = writeln!(graph, "  n{node}[{}]{class}", label(&format!("{note}{id}")));
    }
    edges.iter().for_each(|(from, to)| _ = writeln!(graph, "  n{from} --> n{to}"));
    if let more @ 1.. = when.done_before.count.saturating_sub(before.len()) {
        let _ = writeln!(graph, "  earlier[\"{more} more\"] --> n{failing}");
    }
    if let more @ 1.. = when.never_run.count.saturating_sub(after.len()) {
        let _ = writeln!(graph, "  n{failing} --> later[\"{more} more never run\"]:::faded");
    }
    fenced(&graph)
}

/// A root cause and what follows from it, with the attribute on each edge.
pub(super) fn cascade(tree: &Tree, changes: &[Change]) -> String {
    let node = |at: usize| {
        let change = &changes[at];
        format!("n{at}[{}]", label(&format!("{} {}", change.action.as_str(), change.address)))
    };
    let mut graph = format!("  {}:::marked\n", node(tree.root));
    for branch in tree.branches.iter().take(MOST_BRANCHES) {
        let attribute = branch.cause.attribute.as_deref();
        let through = attribute.map_or_else(String::new, |name| format!("|{}|", label(name)));
        let _ = writeln!(graph, "  n{} -->{through} {}", branch.parent, node(branch.change));
    }
    if let more @ 1.. = tree.branches.len().saturating_sub(MOST_BRANCHES) {
        let _ = writeln!(graph, "  n{} -.-> more[\"{more} more\"]:::faded", tree.root);
    }
    fenced(&graph)
}

fn fenced(graph: &str) -> String {
    format!(
        "```mermaid\nflowchart TD\n{graph}  classDef marked stroke:#d1242f,stroke-width:3px\n  \
         classDef faded stroke-dasharray:4 4\n```\n"
    )
}

/// A quoted label, with entity codes for all that Mermaid could take for syntax.
fn label(text: &str) -> String {
    let mut label = String::from('"');
    for character in visible(&clip(text, LONGEST_LABEL)).chars() {
        if character.is_alphanumeric() || " ._-".contains(character) {
            label.push(character);
        } else {
            let _ = write!(label, "#{};", u32::from(character));
        }
    }
    label + "\""
}
