//! Thins a graph: the same order, with far fewer lines.

use super::{Edge, Node, Scene};

/// Finding implied edges takes a bit for each pair of nodes.
const MAX_NODES: usize = 2_048;

/// Drops each edge that says nothing more than its target's other edges. `ranks` has each node's
/// layer.
pub fn drop_implied_edges(scene: &mut Scene, ranks: &[usize]) {
    let is_forward = |edge: &Edge| ranks[edge.from] < ranks[edge.to];
    // In a cycle the edge that closes it is the point, so nothing is dropped.
    if ranks.len() > MAX_NODES || !scene.edges.iter().all(is_forward) {
        return;
    }
    // Targets from first to last, and each one's inputs from last to first.
    scene.sort_edges(&|edge| [ranks[edge.to], usize::MAX - ranks[edge.from]]);

    // For each node, the cards that are done once it is.
    let mut done = vec![vec![0_u64; ranks.len().div_ceil(64)]; ranks.len()];
    scene.cards().for_each(|(node, _)| done[node][node / 64] = 1 << (node % 64));
    scene.edges.retain(|edge| {
        let merged: Vec<u64> =
            done[edge.to].iter().zip(&done[edge.from]).map(|(a, b)| a | b).collect();
        std::mem::replace(&mut done[edge.to], merged) != done[edge.to]
    });
}

/// Drops the junctions that no card waits for.
pub fn drop_idle_junctions(scene: &mut Scene, ranks: &[usize]) {
    let mut kept: Vec<bool> =
        scene.nodes.iter().map(|node| !matches!(node, Node::Junction(_))).collect();
    scene.sort_edges(&|edge| [ranks[edge.to], 0]);
    for edge in scene.edges.iter().rev() {
        kept[edge.from] |= kept[edge.to];
    }
    let survivors: Vec<usize> = (0..kept.len()).filter(|&node| kept[node]).collect();
    let renumbered = |node: usize| survivors.partition_point(|&survivor| survivor < node);
    scene.edges.retain(|edge| kept[edge.to]);
    for edge in &mut scene.edges {
        (edge.from, edge.to) = (renumbered(edge.from), renumbered(edge.to));
    }
    let mut kept = kept.into_iter();
    scene.nodes.retain(|_| kept.next() == Some(true));
    scene.lanes.truncate(survivors.len());
}
