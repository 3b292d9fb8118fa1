//! Places each vertex across the flow: near its neighbours, in order, and clear of the others.

use super::grid::{Grid, Side, Vertex};

const SWEEPS: usize = 6;
const NODE_GAP: f64 = 20.0;
const BEND_GAP: f64 = 14.0;

/// The centre of each vertex.
pub fn across(grid: &Grid, lane_gap: f64) -> Vec<f64> {
    let vertices = &grid.vertices;
    let mut centres = vec![0.0; vertices.len()];
    for sweep in 0..SWEEPS {
        let side = Side::of_sweep(sweep);
        for layer in side.layers(grid.rows.len()) {
            for run in grid.rows[layer].chunk_by(|&a, &b| vertices[a].lane == vertices[b].lane) {
                settle(vertices, run, side, &mut centres);
            }
        }
    }
    separate_lanes(vertices, lane_gap, &mut centres);
    centres
}

/// Vertices that touch, and so move as one.
struct Block {
    count: usize,
    sum: f64,
}

impl Block {
    fn shift(&self) -> f64 {
        self.sum / self.count as f64
    }
}

/// Moves a run of vertices as close to where each wants to be as their order allows, by pooling
/// those that would overlap (isotonic regression).
fn settle(vertices: &[Vertex], run: &[usize], side: Side, centres: &mut [f64]) {
    let mut offsets = vec![0.0];
    for pair in run.windows(2) {
        let (a, b) = (vertices[pair[0]].breadth, vertices[pair[1]].breadth);
        let gap = if a == 0.0 || b == 0.0 { BEND_GAP } else { NODE_GAP };
        offsets.push(offsets[offsets.len() - 1] + a.midpoint(b) + gap);
    }
    let mut blocks: Vec<Block> = Vec::new();
    for (&vertex, offset) in run.iter().zip(&offsets) {
        let mut block = Block { count: 1, sum: wanted(vertices, vertex, side, centres) - offset };
        while let Some(previous) = blocks.pop_if(|previous| previous.shift() > block.shift()) {
            block = Block { count: block.count + previous.count, sum: block.sum + previous.sum };
        }
        blocks.push(block);
    }
    let shifts = blocks.iter().flat_map(|block| std::iter::repeat_n(block.shift(), block.count));
    for ((&vertex, offset), shift) in run.iter().zip(offsets).zip(shifts) {
        centres[vertex] = offset + shift;
    }
}

/// The mean of its neighbours in the lane: those on `side`, or failing that those on the other.
fn wanted(vertices: &[Vertex], vertex: usize, side: Side, centres: &[f64]) -> f64 {
    let mean = |side: Side| {
        let neighbours = vertices[vertex].neighbours(side).iter();
        let in_lane = neighbours.filter(|&&other| vertices[other].lane == vertices[vertex].lane);
        let (count, sum) =
            in_lane.fold((0.0, 0.0), |(n, sum), &other| (n + 1.0, sum + centres[other]));
        (count > 0.0).then(|| sum / count)
    };
    let either = || mean(Side::Before).or_else(|| mean(Side::After));
    mean(side).or_else(either).unwrap_or(centres[vertex])
}

fn separate_lanes(vertices: &[Vertex], gap: f64, centres: &mut [f64]) {
    let lanes = vertices.iter().map(|vertex| vertex.lane + 1).max().unwrap_or(0);
    let mut extents = vec![(f64::INFINITY, f64::NEG_INFINITY); lanes];
    for (vertex, centre) in vertices.iter().zip(&*centres) {
        let (low, high) = &mut extents[vertex.lane];
        *low = low.min(centre - vertex.breadth / 2.0);
        *high = high.max(centre + vertex.breadth / 2.0);
    }
    let mut start = 0.0;
    let shift = |&(low, high): &(f64, f64)| {
        let shift = start - low;
        start += (high - low + gap).max(0.0);
        shift
    };
    let shifts: Vec<f64> = extents.iter().map(shift).collect();
    for (vertex, centre) in vertices.iter().zip(centres) {
        *centre += shifts[vertex.lane];
    }
}
