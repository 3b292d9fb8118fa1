//! The SVG paths of an edge.

use std::fmt::Write;

use super::svg::tenths;
use crate::layout::{Direction, Point};

const ARROW_LENGTH: f64 = 7.0;
const BULGE: f64 = 28.0;

fn spelt(point: Point) -> String {
    format!("{} {}", tenths(point.x), tenths(point.y))
}

/// Each piece leaves and arrives along the flow. One within a layer bulges into the next gap.
pub fn curve(route: &[Point], direction: Direction) -> String {
    let mut outline = format!("M{}", spelt(route[0]));
    for pair in route.windows(2).filter(|pair| pair[0] != pair[1]) {
        let [(start, from), (end, to)] = [pair[0], pair[1]].map(|p| direction.along_and_across(p));
        let is_within_layer = (start - end).abs() <= ARROW_LENGTH && from != to;
        let turn = if is_within_layer { start + BULGE } else { start.midpoint(end) };
        let [a, b] = [from, to].map(|across| spelt(direction.point(turn, across)));
        let _ = write!(outline, "C{a} {b} {}", spelt(pair[1]));
    }
    outline
}

/// The shaft, which stops where the head starts, and the head.
pub fn arrow(route: &[Point], direction: Direction) -> (String, String) {
    let (start, _) = direction.along_and_across(route[0]);
    let (end, across) = direction.along_and_across(route[route.len() - 1]);
    let base = if end > start { end - ARROW_LENGTH } else { end + ARROW_LENGTH };
    let corner = |along: f64, side: f64| spelt(direction.point(along, across + side));
    let shaft = [&route[..route.len() - 1], &[direction.point(base, across)]].concat();
    (
        curve(&shaft, direction),
        format!("M{}L{}L{}z", corner(end, 0.0), corner(base, -4.0), corner(base, 4.0)),
    )
}
