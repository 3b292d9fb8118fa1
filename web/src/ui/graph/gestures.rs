//! Dragging, pinching and the wheel, turned into camera moves.

use web_sys::Element;
use yew::prelude::*;

use super::rig::Rig;
use crate::layout::Point;
use crate::ui::hooks::{Source, use_listener};

/// A press that moves less than this is a click.
const DRAG_THRESHOLD: f64 = 4.0;
const WHEEL_LINE_PIXELS: f64 = 20.0;
const ZOOM_PER_WHEEL_PIXEL: f64 = 0.01;
/// A mouse wheel's notch is far coarser than a touchpad's pinch.
const MAX_ZOOM_WHEEL_PIXELS: f64 = 25.0;

#[derive(Default)]
struct Pointers {
    /// Each pressed pointer's id, and where it last was.
    pressed: Vec<(i32, Point)>,
    dragging: bool,
}

pub fn position(canvas: &Element, event: &MouseEvent) -> Point {
    let corner = canvas.get_bounding_client_rect();
    Point {
        x: f64::from(event.client_x()) - corner.left(),
        y: f64::from(event.client_y()) - corner.top(),
    }
}

/// A drag captures the pointer, so the click that ends it lands on the canvas and on no node.
/// Returns a check for whether the last press was a drag.
#[hook]
pub fn use_gestures(node: &NodeRef, rig: &Rig, owns_wheel: bool) -> Callback<(), bool> {
    let pointers = use_mut_ref(Pointers::default);
    let source = || Source::Node(node.clone());

    let (state, canvas) = (pointers.clone(), node.clone());
    use_listener(source(), "pointerdown", move |event: &PointerEvent| {
        let Some(canvas) = canvas.cast::<Element>() else { return };
        let mut state = state.borrow_mut();
        if event.is_primary() {
            *state = Pointers::default();
        }
        state.pressed.push((event.pointer_id(), position(&canvas, event)));
    });

    let (state, canvas, moved) = (pointers.clone(), node.clone(), rig.clone());
    use_listener(source(), "pointermove", move |event: &PointerEvent| {
        if let Some(canvas) = canvas.cast::<Element>().filter(|_| event.buttons() == 1) {
            state.borrow_mut().follow(&canvas, event, &moved);
        }
    });

    let state = pointers.clone();
    use_listener(source(), "pointerup", move |event: &PointerEvent| {
        state.borrow_mut().pressed.retain(|&(id, _)| id != event.pointer_id());
    });

    let (canvas, rig) = (node.clone(), rig.clone());
    use_listener(source(), "wheel", move |event: &WheelEvent| {
        if let Some(canvas) = canvas.cast::<Element>() {
            turn_wheel(&canvas, event, &rig, owns_wheel);
        }
    });
    Callback::from(move |()| pointers.borrow().dragging)
}

impl Pointers {
    fn follow(&mut self, canvas: &Element, event: &PointerEvent, rig: &Rig) {
        let Some(own) = self.pressed.iter().position(|&(id, _)| id == event.pointer_id()) else {
            return;
        };
        let (from, to) = (self.pressed[own].1, position(canvas, event));
        if !self.dragging && from.distance(to) < DRAG_THRESHOLD {
            return;
        }
        self.dragging = true;
        self.pressed[own].1 = to;
        let _ = canvas.set_pointer_capture(event.pointer_id());
        let share = 1.0 / self.pressed.len() as f64;
        rig.change(|camera| camera.panned((to.x - from.x) * share, (to.y - from.y) * share));
        if let &[(_, a), (_, b)] = self.pressed.as_slice() {
            let other = if own == 0 { b } else { a };
            rig.zoom(to.distance(other).max(1.0) / from.distance(other).max(1.0), to.midway(other));
        }
    }
}

/// In someone else's page, the plain wheel scrolls that page until the canvas has the focus.
fn turn_wheel(canvas: &Element, event: &WheelEvent, rig: &Rig, owns_wheel: bool) {
    let unit =
        if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { WHEEL_LINE_PIXELS };
    let (x, y) = (event.delta_x() * unit, event.delta_y() * unit);
    if event.ctrl_key() || event.meta_key() {
        let pixels = y.clamp(-MAX_ZOOM_WHEEL_PIXELS, MAX_ZOOM_WHEEL_PIXELS);
        rig.zoom((-pixels * ZOOM_PER_WHEEL_PIXEL).exp(), position(canvas, event));
    } else if owns_wheel || canvas.matches(":focus").unwrap_or(false) {
        rig.change(|camera| camera.panned(-x, -y));
    } else {
        return;
    }
    event.prevent_default();
}
