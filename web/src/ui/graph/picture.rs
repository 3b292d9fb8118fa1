//! The current view, folded to fit the pane.

use yew::prelude::*;

use crate::Shared;
use crate::layout::{Direction, Size};
use crate::model::filter::Matches;
use crate::model::fold::Folding;
use crate::model::index::{Index, ResourceId};
use crate::model::state::{State, View};
use crate::scene::Scope;
use crate::scene::fit::{Drawn, Fit, PHONE_WIDTH};
use crate::ui::hooks::{use_shared, use_size};

/// The heights of the toolbar with the legend, and of the strip under Order. The pane is measured
/// rather than the canvas, so that a strip which wraps does not fold the picture anew.
const HEAD_HEIGHT: f64 = 74.0;
const STRIP_HEIGHT: f64 = 56.0;
/// There the strip takes three lines.
const PHONE_STRIP_HEIGHT: f64 = 76.0;
/// Resizing the pane by less than this seldom changes the room.
const ROOM_STRIDE: f64 = 8.0;

#[derive(Clone, PartialEq)]
pub struct Picture {
    /// For the pane's element.
    pub pane: NodeRef,
    /// Until the pane has been on show, the picture is empty.
    pub is_measured: bool,
    /// It is made anew for another plan, view, filter, size or direction.
    pub fit: Shared<Option<Fit>>,
    pub drawn: Drawn,
    pub turn: Callback<Direction>,
}

impl Picture {
    pub fn groups(&self) -> &Folding {
        &self.drawn.scene.groups
    }
}

#[hook]
pub fn use_picture(
    index: &Shared<Index>,
    state: &State,
    matches: &Shared<Matches>,
    pinned: Option<ResourceId>,
) -> Picture {
    let (pane, view) = (use_node_ref(), state.bookmark.view);
    let room = use_size(&pane).map(|pane| room(pane, view));
    let turned = use_state(|| None);
    let scope = Scope { index, matches: &matches.resources, folds: &state.folds, pinned };
    let fit = use_shared((matches.clone(), view, room, *turned), || {
        room.map(|room| Fit::new(view, &scope, room, *turned))
    });
    let drawn = use_shared((fit.clone(), state.folds.clone(), pinned), || match &*fit {
        Some(fit) => fit.drawn(&scope),
        None => Drawn::nothing(),
    });
    let turn = use_callback(turned.setter(), |direction, turned| turned.set(Some(direction)));
    Picture { pane, is_measured: room.is_some(), fit, drawn: (*drawn).clone(), turn }
}

fn room(pane: Size, view: View) -> Size {
    let strip = match view {
        View::Order if pane.width < PHONE_WIDTH => PHONE_STRIP_HEIGHT,
        View::Order => STRIP_HEIGHT,
        View::Why | View::Dependencies => 0.0,
    };
    let rounded = |length: f64| (length / ROOM_STRIDE).floor().max(1.0) * ROOM_STRIDE;
    Size { width: rounded(pane.width), height: rounded(pane.height - HEAD_HEIGHT - strip) }
}
