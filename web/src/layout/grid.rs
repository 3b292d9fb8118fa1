//! The graph in rows, with long edges cut so that each piece joins neighbouring layers.

use super::{Direction, Graph, Point};

/// How many bends all long edges may have together. Past that, the longest run straight.
const MAX_BENDS: usize = 10_000;

/// A node, or a bend where a long edge crosses a layer.
#[derive(Default)]
pub struct Vertex {
    pub layer: usize,
    pub lane: usize,
    /// Its size along the flow.
    pub depth: f64,
    /// Its size across the flow; zero for a bend.
    pub breadth: f64,
    pub before: Vec<usize>,
    pub after: Vec<usize>,
}

/// Which of a vertex's neighbours a pass looks at.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Before,
    After,
}

impl Side {
    /// The side for the nth of a series of alternating sweeps.
    pub fn of_sweep(sweep: usize) -> Self {
        if sweep.is_multiple_of(2) { Self::Before } else { Self::After }
    }

    /// The layers, ordered so that the one on this side of each has been visited already.
    pub fn layers(self, count: usize) -> impl Iterator<Item = usize> {
        (0..count).map(move |layer| if self == Self::Before { layer } else { count - 1 - layer })
    }
}

impl Vertex {
    pub fn neighbours(&self, side: Side) -> &[usize] {
        match side {
            Side::Before => &self.before,
            Side::After => &self.after,
        }
    }
}

pub struct Grid {
    /// The graph's nodes, then the bends.
    pub vertices: Vec<Vertex>,
    /// Each layer's vertices, lane by lane.
    pub rows: Vec<Vec<usize>>,
    /// For each edge, its vertices from start to end.
    pub chains: Vec<Vec<usize>>,
}

impl Grid {
    pub fn new(graph: &Graph, layers: &[usize], direction: Direction) -> Self {
        let vertices = graph.nodes.iter().zip(layers).map(|(node, &layer)| {
            let corner = Point { x: node.size.width, y: node.size.height };
            let (depth, breadth) = direction.along_and_across(corner);
            Vertex { layer, lane: node.lane, depth, breadth, ..Vertex::default() }
        });
        let mut grid = Self {
            vertices: vertices.collect(),
            rows: vec![Vec::new(); layers.iter().max().map_or(0, |last| last + 1)],
            chains: graph.edges.iter().map(|&(from, to)| vec![from, to]).collect(),
        };
        let length =
            |edge: usize| layers[graph.edges[edge].0].abs_diff(layers[graph.edges[edge].1]);
        let mut edges: Vec<usize> = (0..graph.edges.len()).filter(|&e| length(e) > 0).collect();
        edges.sort_by_key(|&edge| length(edge));
        for edge in edges {
            if grid.vertices.len() + length(edge) - 1 <= graph.nodes.len() + MAX_BENDS {
                grid.chains[edge] = grid.cut(graph.edges[edge]);
            }
        }
        grid.fill_rows();
        grid
    }

    fn cut(&mut self, (from, to): (usize, usize)) -> Vec<usize> {
        let backwards = self.vertices[from].layer > self.vertices[to].layer;
        let (first, last) = if backwards { (to, from) } else { (from, to) };
        let lane = self.vertices[first].lane;
        let mut chain = vec![first];
        for layer in self.vertices[first].layer + 1..self.vertices[last].layer {
            chain.push(self.vertices.len());
            self.vertices.push(Vertex { layer, lane, ..Vertex::default() });
        }
        chain.push(last);
        for pair in chain.windows(2) {
            self.vertices[pair[0]].after.push(pair[1]);
            self.vertices[pair[1]].before.push(pair[0]);
        }
        if backwards {
            chain.reverse();
        }
        chain
    }

    /// Depth-first order keeps each branch together, so a tree starts with no crossing.
    fn fill_rows(&mut self) {
        let mut seen = vec![false; self.vertices.len()];
        let is_source = |vertex: &usize| self.vertices[*vertex].before.is_empty();
        let mut pending: Vec<usize> = (0..self.vertices.len()).rev().filter(is_source).collect();
        while let Some(vertex) = pending.pop() {
            if !std::mem::replace(&mut seen[vertex], true) {
                self.rows[self.vertices[vertex].layer].push(vertex);
                pending.extend(self.vertices[vertex].after.iter().rev());
            }
        }
        for row in &mut self.rows {
            row.sort_by_key(|&vertex| self.vertices[vertex].lane);
        }
    }
}
