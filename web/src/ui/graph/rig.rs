//! The camera: where it starts, and how it follows the picture and the selection.

use std::cell::Cell;
use std::rc::Rc;

use yew::prelude::*;

use super::stage::Stage;
use crate::Shared;
use crate::layout::{Point, Size};
use crate::model::fold::Folds;
use crate::scene::camera::{Camera, fit_scale};
use crate::scene::fit::{Drawn, Fit};
use crate::scene::place;

/// A drawing that fits at a larger scale can still be zoomed out this far.
const MIN_SCALE: f64 = 0.3;

/// Events can come faster than renders, so each move starts from the latest camera and not from the
/// one that its handler saw.
#[derive(Clone)]
pub struct Rig {
    pub camera: Rc<Cell<Camera>>,
    /// The node that the user last clicked or unfolded, until the picture changes.
    pub touched: Rc<Cell<Option<usize>>>,
    pub viewport: Size,
    min_scale: f64,
    redraw: UseForceUpdateHandle,
}

impl Rig {
    pub fn change(&self, change: impl FnOnce(Camera) -> Camera) {
        let camera = change(self.camera.get());
        if self.camera.replace(camera) != camera {
            self.redraw.force_update();
        }
    }

    pub fn zoom(&self, factor: f64, around: Point) {
        self.change(|camera| camera.zoomed(factor, around, self.min_scale));
    }

    pub fn zoom_on_middle(&self, factor: f64) {
        self.zoom(factor, Point { x: self.viewport.width / 2.0, y: self.viewport.height / 2.0 });
    }
}

/// What the camera last looked at.
struct Shot {
    fit: Shared<Option<Fit>>,
    drawn: Drawn,
    viewport: Size,
    anchor: Option<usize>,
    is_unfolded: bool,
}

#[hook]
pub fn use_rig(stage: &Stage, fit: &Shared<Option<Fit>>, viewport: Size) -> Rig {
    let (drawn, anchor) = (&stage.drawn, stage.marks.anchor);
    let (bounds, anchor_box) =
        (drawn.drawing.bounds, anchor.map(|n| drawn.drawing.layout.boxes[n]));
    let opening = Camera::opening(bounds, viewport, anchor_box);
    let rig = Rig {
        camera: use_memo((), |()| Cell::new(opening)),
        touched: use_memo((), |()| Cell::new(None)),
        viewport,
        min_scale: fit_scale(bounds, viewport).min(MIN_SCALE),
        redraw: use_force_update(),
    };
    let is_unfolded = stage.context.state.folds != Folds::default();
    let shot = Shot { fit: fit.clone(), drawn: drawn.clone(), viewport, anchor, is_unfolded };
    let last_shot = use_mut_ref(|| None);
    if let Some(last) = last_shot
        .replace(Some(shot))
        .filter(|last| last.drawn != *drawn || last.viewport != viewport)
    {
        let (camera, touched) = (rig.camera.get(), rig.touched.take().or(last.anchor));
        let was_fitted = camera == Camera::fit(last.drawn.drawing.bounds, last.viewport);
        let starts_afresh = last.fit != *fit || (!is_unfolded && (was_fitted || last.is_unfolded));
        rig.camera.set(match starts_afresh {
            true => opening,
            false => {
                place::kept(&stage.context.index, (&last.drawn, drawn), touched, camera, viewport)
            }
        });
    }

    // Only a new selection is followed: unfolding moves the old one, and must not move the camera.
    let follower = rig.clone();
    use_effect_with(stage.context.state.bookmark.selection.clone(), move |selection| {
        if let Some(anchor) = anchor_box.filter(|_| selection.is_some()) {
            follower.change(|camera| camera.revealing(anchor, viewport));
        }
    });
    rig
}
