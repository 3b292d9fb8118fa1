//! Keeps the user's place when a picture is unfolded, folded or resized.

use super::Card;
use super::camera::Camera;
use super::drawing::enclose;
use super::fit::Drawn;
use crate::layout::Size;
use crate::model::index::Index;

/// The camera with which what one card of `old` stood for is at the same place on screen in `new`,
/// at the same scale. That card is the `touched` one if it is in sight, or else the middlemost.
pub fn kept(
    index: &Index,
    (old, new): (&Drawn, &Drawn),
    touched: Option<usize>,
    camera: Camera,
    viewport: Size,
) -> Camera {
    let (sight, boxes) = (camera.sight(viewport), &old.drawing.layout.boxes);
    let distance = |node: usize| match touched == Some(node) && boxes[node].touches(sight) {
        true => -1.0,
        false => boxes[node].centre().distance(sight.centre()),
    };
    let nearest = old.scene.cards().min_by(|a, b| distance(a.0).total_cmp(&distance(b.0)));
    let Some((node, card)) = nearest else { return camera };
    let mut was_there = vec![false; Card::item_limit(index)];
    card.items(index).for_each(|item| was_there[item] = true);
    let heirs = new.scene.cards().filter(|(_, card)| card.items(index).any(|item| was_there[item]));
    let (from, to) = (boxes[node], enclose(heirs.map(|(node, _)| new.drawing.layout.boxes[node])));
    let (from, to) = (from.centre(), to.centre());
    camera.panned((from.x - to.x) * camera.scale, (from.y - to.y) * camera.scale)
}
