//! A scene laid out in one direction, with its frames and the bands behind its waves.

use super::{Density, Node, Outage, Scene, card};
use crate::layout::{self, Direction, Gaps, Layout, Point, Rect, Size};
use crate::model::state::View;

pub const PILL_HEIGHT: f64 = 18.0;
const JUNCTION_SIZE: Size = Size { width: 10.0, height: 10.0 };
const FRAME_PADDING: f64 = 14.0;
const FRAME_TITLE_HEIGHT: f64 = 18.0;
const BAND_PADDING: f64 = 12.0;
const RAIL_GAP: f64 = 4.0;
pub const MARGIN: f64 = 14.0;

/// The strip behind one wave's steps, or behind a bundle of waves.
#[derive(Clone, Copy)]
pub struct Band {
    /// The first and the last.
    pub waves: (u32, u32),
    pub rect: Rect,
}

pub struct Drawing {
    pub layout: Layout,
    /// One for each of the scene's frames.
    pub frames: Vec<Rect>,
    pub bands: Vec<Band>,
    /// One for each of the scene's outages.
    pub rails: Vec<Rect>,
    /// Around each edge.
    pub edge_bounds: Vec<Rect>,
    pub bounds: Rect,
}

impl Drawing {
    pub fn new(scene: &Scene, direction: Direction) -> Self {
        let graph = layout::Graph {
            nodes: scene
                .nodes
                .iter()
                .zip(&scene.lanes)
                .map(|(node, &lane)| sized(node, lane))
                .collect(),
            edges: scene.edges.iter().map(|edge| (edge.from, edge.to)).collect(),
            layers: scene.layers.clone(),
        };
        let gaps = gaps(scene, direction);
        let layout = layout::arrange(&graph, direction, gaps);
        let around = |route: &Vec<Point>| enclose(route.iter().map(|&p| Rect::between(p, p)));
        let edge_bounds: Vec<Rect> = layout.routes.iter().map(around).collect();
        let frames = frames(scene, &layout);
        let content = enclose(layout.boxes.iter().chain(&edge_bounds).chain(&frames).copied());
        let bands = bands(scene, &layout, content, gaps.layer);
        let rails = rails(scene, &bands, direction);
        let around = bands.iter().map(|band| band.rect).chain(rails.iter().copied());
        let bounds = enclose(around.chain([content])).grown(MARGIN);
        Self { layout, frames, bands, rails, edge_bounds, bounds }
    }

    /// The nearest card that lies from `from` in the direction of the unit vector `towards`.
    pub fn neighbour(&self, scene: &Scene, from: usize, towards: Point) -> Option<usize> {
        const SIDEWAYS_COST: f64 = 0.4;
        const OUT_OF_LINE_COST: f64 = 4.0;
        let start = self.layout.boxes[from];
        let cost = |node: usize| {
            let end = self.layout.boxes[node];
            let (dx, dy) = (end.centre().x - start.centre().x, end.centre().y - start.centre().y);
            let ahead = dx * towards.x + dy * towards.y;
            let sideways = (dx * towards.y - dy * towards.x).abs();
            let reach = (start.width * towards.x + start.height * towards.y).abs() / 2.0;
            let breadths =
                (start.height + end.height) * towards.x + (start.width + end.width) * towards.y;
            let out_of_line = (sideways - breadths.abs() / 2.0).max(0.0);
            (ahead > reach).then_some((
                node,
                ahead + SIDEWAYS_COST * sideways + OUT_OF_LINE_COST * out_of_line,
            ))
        };
        let candidates = scene.cards().filter_map(|(node, _)| cost(node));
        candidates.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(node, _)| node)
    }
}

pub fn enclose(rects: impl Iterator<Item = Rect>) -> Rect {
    rects.reduce(Rect::union).unwrap_or_default()
}

fn sized(node: &Node, lane: usize) -> layout::Node {
    let size = match node {
        Node::Card(card) => card.size(),
        Node::Label { text, .. } => Size { width: card::pill_width(text), height: PILL_HEIGHT },
        Node::Junction(_) => JUNCTION_SIZE,
    };
    layout::Node { size, lane, connector: !matches!(node, Node::Card(_)) }
}

fn gaps(scene: &Scene, direction: Direction) -> Gaps {
    let layer = match (scene.view, direction) {
        (View::Order, Direction::Down) if scene.density > Density::Roomy => 30.0,
        (_, Direction::Down) if scene.density > Density::Roomy => 38.0,
        (_, Direction::Right) if scene.density > Density::Roomy => 52.0,
        (View::Why, Direction::Right) => 30.0,
        (View::Why, Direction::Down) => 38.0,
        (View::Order, Direction::Down) => 36.0,
        (View::Order, Direction::Right) => 48.0,
        (View::Dependencies, _) => 48.0,
    };
    let framed = 3.0 * FRAME_PADDING + FRAME_TITLE_HEIGHT;
    let lane = if scene.frames.is_empty() { 36.0 } else { framed };
    Gaps { layer, lane, is_tight: scene.density > Density::Roomy }
}

fn frames(scene: &Scene, layout: &Layout) -> Vec<Rect> {
    let mut lanes = vec![None; scene.lanes.iter().max().map_or(0, |last| last + 1)];
    for (&lane, &rect) in scene.lanes.iter().zip(&layout.boxes) {
        lanes[lane] = Some(rect.union(lanes[lane].unwrap_or(rect)));
    }
    let padded =
        scene.frames.iter().map(|frame| lanes[frame.lane].unwrap_or_default().grown(FRAME_PADDING));
    padded
        .map(|r| Rect { y: r.y - FRAME_TITLE_HEIGHT, height: r.height + FRAME_TITLE_HEIGHT, ..r })
        .collect()
}

fn bands(scene: &Scene, layout: &Layout, content: Rect, gap: f64) -> Vec<Band> {
    let Some(layers) = &scene.layers else { return Vec::new() };
    let mut bands: Vec<Option<Band>> = vec![None; layers.iter().max().map_or(0, |last| last + 1)];
    let (reach, all) = (gap / 2.0 - 3.0, content.grown(BAND_PADDING));
    // The cards of one layer start and end together. The extra room at the start holds the heading.
    for (node, card) in scene.cards() {
        let own = layout.boxes[node].grown(reach);
        let rect = match layout.direction {
            Direction::Right => Rect { y: all.y - 26.0, height: all.height + 26.0, ..own },
            Direction::Down => Rect { x: all.x - 44.0, width: all.width + 44.0, ..own },
        };
        bands[layers[node]] = Some(Band { waves: card.waves, rect });
    }
    bands.into_iter().flatten().collect()
}

/// A rail for each outage, beside the bands that it lasts through.
fn rails(scene: &Scene, bands: &[Band], direction: Direction) -> Vec<Rect> {
    let rail = |(track, outage): (usize, &Outage)| {
        let during = bands.iter().filter(|band| outage.overlaps(band.waves));
        let span = enclose(during.map(|band| band.rect));
        let offset = RAIL_GAP + track as f64 * (PILL_HEIGHT + RAIL_GAP);
        match direction {
            Direction::Right => Rect { y: span.bottom() + offset, height: PILL_HEIGHT, ..span },
            Direction::Down => Rect { x: span.right() + offset, width: PILL_HEIGHT, ..span },
        }
    };
    scene.outages.iter().enumerate().map(rail).collect()
}
