//! Everything that is drawn, and what clicks and keys do to it.

use yew::prelude::*;

use super::rig::Rig;
use crate::Shared;
use crate::layout::Point;
use crate::model::selection::{Selection, Target};
use crate::model::state::{Action, Pane};
use crate::scene::camera::Camera;
use crate::scene::fit::Drawn;
use crate::scene::marks::Marks;
use crate::scene::paint::Picture;
use crate::ui::browser;
use crate::ui::context::Context;

pub const ZOOM_STEP: f64 = 1.25;
const PAN_STEP: f64 = 80.0;

#[derive(Clone, PartialEq)]
pub struct Stage {
    pub context: Context,
    pub drawn: Drawn,
    pub marks: Shared<Marks>,
}

/// The position that the clicked element, or one around it, has in this attribute.
fn hit(event: &Event, attribute: &str) -> Option<usize> {
    browser::closest(event, &format!("[{attribute}]"))?.get_attribute(attribute)?.parse().ok()
}

impl Stage {
    pub fn picture(&self) -> Picture<'_> {
        let Drawn { scene, drawing } = &self.drawn;
        Picture { index: &self.context.index, scene, drawing, marks: &self.marks }
    }

    /// Returns what a second click is to do. The first may change what is under the pointer.
    pub fn click(&self, event: &Event, rig: &Rig) -> Option<Action> {
        let (index, scene) = (&self.context.index, &self.drawn.scene);
        let node = hit(event, "data-node");
        rig.touched.set(node);
        let module = hit(event, "data-frame").and_then(|n| scene.frames.get(n)?.module.clone());
        let unfolding = hit(event, "data-unfold").and_then(|node| self.opening(node));
        if let Some(action) = module.map(Action::CloseModule).or(unfolding) {
            self.context.state.dispatch(action);
            return None;
        }
        let edge = || scene.edge_selection(index, scene.edges.get(hit(event, "data-edge")?)?);
        let outage = || self.next_outage(hit(event, "data-outage")?);
        let selection = node.and_then(|node| scene.selection(index, node));
        self.context.state.dispatch(Action::Select(selection.or_else(edge).or_else(outage)));
        self.opening(node?)
    }

    /// Each click on a rail selects the next of its outages.
    fn next_outage(&self, rail: usize) -> Option<Selection> {
        let findings = &self.drawn.scene.outages.get(rail)?.findings;
        let is_selected = |&n: &usize| self.context.focus.target == Some(Target::Finding(n));
        let next = findings.iter().position(is_selected).map_or(0, |at| (at + 1) % findings.len());
        Some(Selection::finding(&self.context.index, findings[next]))
    }

    /// Unfolds a folded node. For another, a narrow viewer turns to its details.
    fn opening(&self, node: usize) -> Option<Action> {
        let card = self.drawn.scene.card(node)?;
        Some(card.unit.fold.clone().map_or(Action::ShowPane(Pane::Details), Action::Unfold))
    }

    pub fn press(&self, event: &KeyboardEvent, rig: &Rig) {
        if event.ctrl_key() || event.meta_key() || event.alt_key() {
            return;
        }
        let arrow = |x: f64, y: f64| match event.shift_key() {
            true => rig.change(|camera| camera.panned(-x * PAN_STEP, -y * PAN_STEP)),
            false => self.select_towards(Point { x, y }),
        };
        match event.key().as_str() {
            "ArrowLeft" => arrow(-1.0, 0.0),
            "ArrowRight" => arrow(1.0, 0.0),
            "ArrowUp" => arrow(0.0, -1.0),
            "ArrowDown" => arrow(0.0, 1.0),
            "+" | "=" => rig.zoom_on_middle(ZOOM_STEP),
            "-" => rig.zoom_on_middle(1.0 / ZOOM_STEP),
            "0" => rig.change(|_| Camera::fit(self.drawn.drawing.bounds, rig.viewport)),
            "Enter" => {
                rig.touched.set(self.marks.anchor);
                if let Some(action) = self.marks.anchor.and_then(|node| self.opening(node)) {
                    self.context.state.dispatch(action);
                }
            }
            _ => return,
        }
        event.prevent_default();
    }

    fn select_towards(&self, direction: Point) {
        let Drawn { scene, drawing } = &self.drawn;
        let next = match self.marks.anchor {
            Some(node) => drawing.neighbour(scene, node, direction),
            None => Some(0),
        };
        if let Some(selection) = next.and_then(|node| scene.selection(&self.context.index, node)) {
            self.context.state.dispatch(Action::Select(Some(selection)));
        }
    }

    /// What a screen reader hears when the selection moves.
    pub fn announcement(&self) -> String {
        let anchor = self.marks.anchor.filter(|_| self.context.focus.chosen);
        let card = anchor.and_then(|node| self.drawn.scene.card(node));
        card.map(|card| card.spoken()).unwrap_or_default()
    }
}
