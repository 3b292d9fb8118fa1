//! A layered graph layout: layers, then the order within each, then positions and routes.
//!
//! It is written here because the views need fixed layers (an apply's waves) and lanes (modules).
//! Nothing recurses and every pass is near linear, so any graph is laid out in bounded time.

mod geometry;
mod grid;
mod layers;
mod ordering;
mod positions;
#[cfg(test)]
mod tests;

pub use geometry::{Direction, Point, Rect, Size};
use grid::Grid;
pub use layers::of_linked as layers_of_linked;

/// One box to place.
#[derive(Debug, Clone, Copy, Default)]
pub struct Node {
    pub size: Size,
    /// Lanes lie side by side along the flow, in order, and never overlap.
    pub lane: usize,
    /// Whether it is a label or a junction that edges pass through.
    pub connector: bool,
}

/// What to lay out. Edges may form cycles, but none joins a node to itself.
#[derive(Debug, Clone, Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<(usize, usize)>,
    /// Each node's layer, if the caller decides them.
    pub layers: Option<Vec<usize>>,
}

/// The room between things.
#[derive(Debug, Clone, Copy)]
pub struct Gaps {
    pub layer: f64,
    pub lane: f64,
    /// Whether edges bend rather than make a lane broader than its broadest layer.
    pub is_tight: bool,
}

/// Where everything goes.
#[derive(Debug, Clone)]
pub struct Layout {
    pub direction: Direction,
    /// One for each node.
    pub boxes: Vec<Rect>,
    /// For each edge, the points that it passes through.
    pub routes: Vec<Vec<Point>>,
}

/// Where a layer starts and ends along the flow.
#[derive(Clone, Copy)]
struct Span {
    start: f64,
    end: f64,
}

impl Span {
    fn middle(self) -> f64 {
        self.start.midpoint(self.end)
    }
}

pub fn arrange(graph: &Graph, direction: Direction, gaps: Gaps) -> Layout {
    let layers = graph.layers.clone().unwrap_or_else(|| layers::assign(graph, direction));
    let mut grid = Grid::new(graph, &layers, direction);
    ordering::untangle(&mut grid);
    let across = positions::across(&grid, gaps);
    let placed = Placed { graph, spans: spans(&grid, gaps.layer), grid, across, direction };
    Layout {
        direction,
        boxes: (0..graph.nodes.len()).map(|node| placed.rect(node)).collect(),
        routes: placed.grid.chains.iter().map(|chain| placed.route(chain)).collect(),
    }
}

fn spans(grid: &Grid, gap: f64) -> Vec<Span> {
    let mut start = 0.0;
    let span = |row: &Vec<usize>| {
        let depth = row.iter().map(|&vertex| grid.vertices[vertex].depth).fold(0.0, f64::max);
        let span = Span { start, end: start + depth };
        start = span.end + gap;
        span
    };
    grid.rows.iter().map(span).collect()
}

struct Placed<'a> {
    graph: &'a Graph,
    grid: Grid,
    spans: Vec<Span>,
    across: Vec<f64>,
    direction: Direction,
}

impl Placed<'_> {
    fn span(&self, vertex: usize) -> Span {
        self.spans[self.grid.vertices[vertex].layer]
    }

    /// A node fills its layer's depth, so that a layer's boxes line up on both sides.
    fn rect(&self, node: usize) -> Rect {
        let (vertex, span) = (&self.grid.vertices[node], self.span(node));
        let connector = self.graph.nodes[node].connector;
        let depth = if connector { vertex.depth } else { span.end - span.start };
        let corner = |side: f64| {
            let along = span.middle() + side * depth;
            self.direction.point(along, self.across[node] + side * vertex.breadth)
        };
        Rect::between(corner(-0.5), corner(0.5))
    }

    /// An edge runs straight through layers and bends only in the gaps, where no box is.
    fn route(&self, chain: &[usize]) -> Vec<Point> {
        let layer = |vertex: usize| self.grid.vertices[vertex].layer;
        let mut points = Vec::with_capacity(chain.len() * 2);
        let mut add = |vertex: usize, along: f64| {
            points.push(self.direction.point(along, self.across[vertex]));
        };
        let is_connector = |vertex: usize| self.graph.nodes[vertex].connector;
        let (first, last) = (chain[0], chain[chain.len() - 1]);
        if is_connector(first) {
            add(first, self.span(first).middle());
        }
        for pair in chain.windows(2) {
            let (from, to) = (self.span(pair[0]), self.span(pair[1]));
            add(pair[0], if layer(first) <= layer(last) { from.end } else { from.start });
            add(pair[1], if layer(first) < layer(last) { to.start } else { to.end });
        }
        if is_connector(last) {
            add(last, self.span(last).middle());
        }
        points
    }
}
