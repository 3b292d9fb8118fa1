//! Gives each node a layer, so that edges point forwards and stay short.

use rustc_hash::FxHashMap;

use super::{Direction, Graph};

/// About how many boxes high a grid of unconnected nodes is for each box that it is wide.
const GRID_ROWS_PER_COLUMN: f64 = 6.0;

pub fn assign(graph: &Graph, direction: Direction) -> Vec<usize> {
    let layers = of_linked(graph);
    let loose: Vec<usize> = (0..layers.len()).filter(|&node| layers[node].is_none()).collect();
    let crowds = Crowds::new(graph, &layers);
    let mut layers: Vec<usize> = layers.into_iter().map(Option::unwrap_or_default).collect();
    spread(graph, &loose, &crowds, direction, &mut layers);
    layers
}

/// The layer of each node that has an edge.
pub fn of_linked(graph: &Graph) -> Vec<Option<usize>> {
    let count = graph.nodes.len();
    let mut successors = vec![Vec::new(); count];
    let mut inputs = vec![0; count];
    for &(from, to) in &graph.edges {
        successors[from].push(to);
        inputs[to] += 1;
    }
    let order = forward_order(&mut successors, &inputs);
    let mut layers = vec![0; count];
    for &node in &order {
        for &next in &successors[node] {
            layers[next] = layers[next].max(layers[node] + 1);
        }
    }
    for &node in order.iter().rev() {
        let nearest = successors[node].iter().map(|&next| layers[next]).min();
        if let Some(nearest) = nearest.filter(|_| inputs[node] == 0 || graph.nodes[node].connector)
        {
            layers[node] = nearest - 1;
        }
    }
    let is_linked = |node: usize| inputs[node] > 0 || !successors[node].is_empty();
    (0..count).map(|node| is_linked(node).then_some(layers[node])).collect()
}

/// Orders the nodes topologically, and drops from `successors` the edges that close a cycle.
fn forward_order(successors: &mut [Vec<usize>], inputs: &[usize]) -> Vec<usize> {
    let count = successors.len();
    let mut seen = vec![false; count];
    let mut finished = Vec::with_capacity(count);
    for start in (0..count).filter(|&node| inputs[node] == 0).chain(0..count) {
        if std::mem::replace(&mut seen[start], true) {
            continue;
        }
        let mut path = vec![(start, successors[start].iter())];
        while let Some((node, rest)) = path.last_mut() {
            if let Some(&next) = rest.find(|&&next| !seen[next]) {
                seen[next] = true;
                path.push((next, successors[next].iter()));
            } else {
                finished.push(*node);
                path.pop();
            }
        }
    }
    finished.reverse();
    let mut rank = vec![0; count];
    for (position, &node) in finished.iter().enumerate() {
        rank[node] = position;
    }
    for (node, nexts) in successors.iter_mut().enumerate() {
        nexts.retain(|&next| rank[next] > rank[node]);
    }
    finished
}

/// How many nodes with an edge lie side by side.
struct Crowds {
    /// By lane and layer.
    counts: FxHashMap<(usize, usize), usize>,
    /// For each lane, the most in any layer.
    widest: Vec<usize>,
}

impl Crowds {
    fn new(graph: &Graph, layers: &[Option<usize>]) -> Self {
        let lanes = graph.nodes.iter().map(|node| node.lane + 1).max().unwrap_or(0);
        let mut crowds = Self { counts: FxHashMap::default(), widest: vec![0; lanes] };
        for (node, layer) in graph.nodes.iter().zip(layers) {
            let Some(layer) = *layer else { continue };
            let count = crowds.counts.entry((node.lane, layer)).or_insert(0);
            *count += 1;
            crowds.widest[node.lane] = crowds.widest[node.lane].max(*count);
        }
        crowds
    }
}

/// Deals each lane's unconnected nodes into a grid; one long line of them could not be read. They
/// fill the room beside the other nodes, and so widen the lane as little as they can.
fn spread(
    graph: &Graph,
    loose: &[usize],
    crowds: &Crowds,
    direction: Direction,
    layers: &mut [usize],
) {
    let mut has_connector = vec![false; graph.nodes.len()];
    for (node, &layer) in graph.nodes.iter().zip(&*layers) {
        has_connector[layer] |= node.connector;
    }
    let usable: Vec<usize> =
        (0..graph.nodes.len()).filter(|&layer| !has_connector[layer]).collect();
    let mut loose = loose.to_vec();
    loose.sort_by_key(|&node| graph.nodes[node].lane);
    for lane in loose.chunk_by(|&a, &b| graph.nodes[a].lane == graph.nodes[b].lane) {
        let columns = (lane.len() as f64 / GRID_ROWS_PER_COLUMN).sqrt().ceil() as usize;
        let per_layer = match direction {
            Direction::Right => lane.len().div_ceil(columns),
            Direction::Down => columns,
        };
        let id = graph.nodes[lane[0]].lane;
        let width = per_layer.max(crowds.widest[id]);
        let seats = usable.iter().flat_map(|&layer| {
            std::iter::repeat_n(layer, width - crowds.counts.get(&(id, layer)).unwrap_or(&0))
        });
        lane.iter().zip(seats).for_each(|(&node, layer)| layers[node] = layer);
    }
}
