//! Reads the step order out of Terraform's graph and out of a report, in one comparable form.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

/// Every (earlier, later) pair of steps, each step named by its address and whether it deletes.
pub type Pairs = BTreeSet<(String, String)>;

/// From `terraform graph -plan`, whose edges read `"[root] LATER" -> "[root] EARLIER"`.
pub fn of_graph(dot: &str, steps: &BTreeSet<String>) -> Pairs {
    let name = |node: &str| {
        let node =
            node.trim().trim_matches('"').trim_start_matches("[root] ").replace("\\\"", "\"");
        // The old half of a create-first replacement is called deposed, under a random key.
        node.split_once(" (destroy")
            .map_or(node.clone(), |(address, _)| format!("delete {address}"))
    };
    let edges = dot.lines().filter_map(|line| line.split_once(" -> "));
    closure(edges.map(|(later, earlier)| (name(earlier), name(later))), steps)
}

/// From one plan of a report: its steps, and the order between them.
pub fn of_report(plan: &Value) -> (BTreeSet<String>, Pairs) {
    let name = |id: &Value| {
        let id = id.as_str().unwrap_or_default();
        ["create ", "update ", "read "]
            .iter()
            .find_map(|op| id.strip_prefix(op))
            .unwrap_or(id)
            .to_owned()
    };
    let listed = plan["steps"].as_array().map_or(&[][..], Vec::as_slice);
    let steps =
        listed.iter().filter(|step| step["op"] != "join").map(|step| name(&step["id"])).collect();
    let edges = listed.iter().flat_map(|step| {
        step["after"]
            .as_array()
            .into_iter()
            .flatten()
            .map(move |earlier| (name(earlier), name(&step["id"])))
    });
    let pairs = closure(edges, &steps);
    (steps, pairs)
}

/// From plan JSON: the steps that there must be.
pub fn planned_steps(plan: &Value) -> BTreeSet<String> {
    let changes = plan["resource_changes"].as_array().into_iter().flatten();
    let steps = changes.flat_map(|change| {
        let address = change["address"].as_str().unwrap_or_default();
        let actions = change["change"]["actions"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|action| *action != "no-op");
        actions.map(move |action| {
            if action == "delete" { format!("delete {address}") } else { address.to_owned() }
        })
    });
    steps.collect()
}

fn closure(edges: impl Iterator<Item = (String, String)>, steps: &BTreeSet<String>) -> Pairs {
    let mut followers: BTreeMap<String, Vec<String>> = BTreeMap::new();
    edges.for_each(|(earlier, later)| followers.entry(earlier).or_default().push(later));
    let mut pairs = Pairs::new();
    for step in steps {
        let (mut reached, mut todo) = (BTreeSet::new(), vec![step]);
        while let Some(node) = todo.pop() {
            todo.extend(
                followers.get(node).into_iter().flatten().filter(|later| reached.insert(*later)),
            );
        }
        pairs.extend(
            reached
                .into_iter()
                .filter(|later| steps.contains(*later))
                .map(|later| (step.clone(), later.clone())),
        );
    }
    pairs
}
