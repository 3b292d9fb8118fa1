//! A scene laid out in one direction, with its frames and the bands behind its waves.

use std::cell::OnceCell;

use super::camera::fit_scale;
use super::{Node, Scene, card};
use crate::Shared;
use crate::layout::{self, Direction, Gaps, Layout, Point, Rect, Size};
use crate::model::index::Index;
use crate::model::state::View;

pub const PILL_HEIGHT: f64 = 18.0;
const JUNCTION_SIZE: Size = Size { width: 10.0, height: 10.0 };
const FRAME_PADDING: f64 = 14.0;
const FRAME_TITLE_HEIGHT: f64 = 18.0;
const MARGIN: f64 = 16.0;

/// The strip behind one wave's steps.
pub struct Band {
    pub wave: u32,
    pub rect: Rect,
}

pub struct Drawing {
    pub layout: Layout,
    /// One for each of the scene's frames.
    pub frames: Vec<Rect>,
    pub bands: Vec<Band>,
    /// Around each edge.
    pub edge_bounds: Vec<Rect>,
    pub bounds: Rect,
}

impl Drawing {
    pub fn new(index: &Index, scene: &Scene, direction: Direction) -> Self {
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
        let bands = bands(index, scene, &layout, content, gaps.layer);
        let bounds = enclose(bands.iter().map(|band| band.rect).chain([content])).grown(MARGIN);
        Self { layout, frames, bands, edge_bounds, bounds }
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

/// A scene's drawing in each direction, made when first needed.
#[derive(Default)]
pub struct Drawings([OnceCell<Shared<Drawing>>; 2]);

impl Drawings {
    /// The drawing in the `wanted` direction. Without one, left to right, unless that would be
    /// small and top to bottom is clearly larger.
    pub fn choose(
        &self,
        index: &Index,
        scene: &Scene,
        wanted: Option<Direction>,
        viewport: Size,
    ) -> Shared<Drawing> {
        const COMFORTABLE_SCALE: f64 = 0.85;
        const CLEARLY_LARGER: f64 = 1.1;
        const MAX_NODES_TO_COMPARE: usize = 500;
        let get = |direction: Direction| {
            self.0[direction as usize]
                .get_or_init(|| Shared::new(Drawing::new(index, scene, direction)))
        };
        let scale = |direction| fit_scale(get(direction).bounds, viewport);
        let down_is_better = || {
            scene.nodes.len() <= MAX_NODES_TO_COMPARE
                && scale(Direction::Right) < COMFORTABLE_SCALE
                && scale(Direction::Down) > scale(Direction::Right) * CLEARLY_LARGER
        };
        get(wanted
            .unwrap_or_else(|| if down_is_better() { Direction::Down } else { Direction::Right }))
        .clone()
    }
}

fn enclose(rects: impl Iterator<Item = Rect>) -> Rect {
    rects.reduce(Rect::union).unwrap_or_default()
}

fn sized(node: &Node, lane: usize) -> layout::Node {
    let size = match node {
        Node::Card(card) => card.size(),
        Node::Label { text, .. } => Size { width: card::pill_width(text), height: PILL_HEIGHT },
        Node::Junction => JUNCTION_SIZE,
    };
    layout::Node { size, lane, connector: !matches!(node, Node::Card(_)) }
}

fn gaps(scene: &Scene, direction: Direction) -> Gaps {
    let layer = match (scene.view, direction) {
        (View::Why, Direction::Right) => 30.0,
        (View::Why, Direction::Down) => 38.0,
        (View::Order, Direction::Down) => 36.0,
        (View::Order, Direction::Right) => 48.0,
        (View::Dependencies, _) => 48.0,
    };
    let framed = 3.0 * FRAME_PADDING + FRAME_TITLE_HEIGHT;
    Gaps { layer, lane: if scene.frames.is_empty() { 36.0 } else { framed } }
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

fn bands(index: &Index, scene: &Scene, layout: &Layout, content: Rect, gap: f64) -> Vec<Band> {
    let first_steps = scene.cards().filter_map(|(node, card)| Some((node, *card.steps.first()?)));
    // Cards come wave by wave, and those of one wave start and end together.
    let mut waves: Vec<(u32, Rect)> = first_steps
        .map(|(node, step)| (index.plan().steps[step].wave, layout.boxes[node]))
        .collect();
    waves.dedup_by_key(|(wave, _)| *wave);
    let (reach, all) = (gap / 2.0 - 3.0, content.grown(MARGIN));
    let band = |(wave, card): (u32, Rect)| {
        let own = card.grown(reach);
        // The extra room at the start holds the heading.
        let rect = match layout.direction {
            Direction::Right => Rect { y: all.y - 26.0, height: all.height + 26.0, ..own },
            Direction::Down => Rect { x: all.x - 52.0, width: all.width + 52.0, ..own },
        };
        Band { wave, rect }
    };
    waves.into_iter().map(band).collect()
}
