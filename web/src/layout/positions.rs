//! Places each vertex across the flow: near its neighbours, in order, and clear of the others.

use super::Gaps;
use super::grid::{Grid, Side, Vertex};

const SWEEPS: usize = 6;
const NODE_GAP: f64 = 20.0;
const BEND_GAP: f64 = 14.0;

/// The centre of each vertex.
pub fn across(grid: &Grid, gaps: Gaps) -> Vec<f64> {
    let vertices = &grid.vertices;
    let mut centres = vec![0.0; vertices.len()];
    for sweep in 0..SWEEPS {
        let side = Side::of_sweep(sweep);
        for layer in side.layers(grid.rows.len()) {
            for run in runs(vertices, &grid.rows[layer]) {
                settle(vertices, run, side, &mut centres);
            }
        }
    }
    if gaps.is_tight {
        confine(grid, &mut centres);
    }
    separate_lanes(vertices, gaps.lane, &mut centres);
    centres
}

/// A row's vertices, lane by lane.
fn runs<'a>(vertices: &'a [Vertex], row: &'a [usize]) -> impl Iterator<Item = &'a [usize]> {
    row.chunk_by(|&a, &b| vertices[a].lane == vertices[b].lane)
}

/// How far each vertex of a run is from the first, when they touch.
fn packed(vertices: &[Vertex], run: &[usize]) -> Vec<f64> {
    let mut offsets = vec![0.0];
    for pair in run.windows(2) {
        let (a, b) = (vertices[pair[0]].breadth, vertices[pair[1]].breadth);
        let gap = if a == 0.0 || b == 0.0 { BEND_GAP } else { NODE_GAP };
        offsets.push(offsets[offsets.len() - 1] + a.midpoint(b) + gap);
    }
    offsets
}

fn lane_count(vertices: &[Vertex]) -> usize {
    vertices.iter().map(|vertex| vertex.lane + 1).max().unwrap_or(0)
}

/// Pushes each run into the room that its lane's broadest one needs.
fn confine(grid: &Grid, centres: &mut [f64]) {
    let vertices = &grid.vertices;
    let all = || grid.rows.iter().flat_map(|row| runs(vertices, row));
    let breadth = |run: &[usize], offsets: &[f64]| {
        let last = run.len() - 1;
        offsets[last] + vertices[run[0]].breadth.midpoint(vertices[run[last]].breadth)
    };
    // For each lane, its breadth and its middle.
    let mut rooms = vec![(0.0, 0.0); lane_count(vertices)];
    for run in all() {
        let (own, room) = (breadth(run, &packed(vertices, run)), &mut rooms[vertices[run[0]].lane]);
        if own > room.0 {
            *room = (own, centres[run[0]].midpoint(centres[run[run.len() - 1]]));
        }
    }
    for run in all() {
        let (offsets, (room, middle)) = (packed(vertices, run), rooms[vertices[run[0]].lane]);
        let first = middle - room / 2.0 + vertices[run[0]].breadth / 2.0;
        let slack = room - breadth(run, &offsets);
        for (&vertex, offset) in run.iter().zip(offsets) {
            centres[vertex] = centres[vertex].min(first + offset + slack).max(first + offset);
        }
    }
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
    let offsets = packed(vertices, run);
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
    let mut extents = vec![(f64::INFINITY, f64::NEG_INFINITY); lane_count(vertices)];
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
