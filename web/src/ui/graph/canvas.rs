//! The drawing on screen: its direction, its camera, and what clicks and keys do to it.

use std::cell::Cell;

use web_sys::HtmlElement;
use yew::prelude::*;

use super::Props;
use super::gestures::{Rig, use_gestures};
use crate::Shared;
use crate::layout::{Direction, Point, Rect, Size};
use crate::model::selection::Selection;
use crate::model::state::{Action, Pane};
use crate::scene::camera::{Camera, fit_scale};
use crate::scene::drawing::{Drawing, Drawings};
use crate::scene::marks::Marks;
use crate::scene::paint::Picture;
use crate::scene::{Scene, export};
use crate::ui::browser;
use crate::ui::context::Context;
use crate::ui::hooks::{use_shared, use_size};
use crate::ui::icon::{Icon, to_html};
use crate::ui::widgets::icon_button;

const ZOOM_STEP: f64 = 1.25;
const PAN_STEP: f64 = 80.0;
/// A drawing that fits at a larger scale can still be zoomed out this far.
const MIN_SCALE: f64 = 0.3;
/// Assumed until the canvas has been measured.
const USUAL_VIEWPORT: Size = Size { width: 760.0, height: 640.0 };
const INSTRUCTIONS: &str = "Graph. Arrow keys select, Enter unfolds, plus and minus zoom, 0 fits.";

/// Everything that is drawn.
#[derive(Clone, PartialEq)]
struct Stage {
    context: Context,
    scene: Shared<Scene>,
    drawing: Shared<Drawing>,
    marks: Shared<Marks>,
}

#[component]
pub fn Canvas(Props { context, scene, owns_page }: &Props) -> Html {
    let canvas = use_node_ref();
    let measured = use_size(&canvas);
    let viewport = measured.unwrap_or(USUAL_VIEWPORT);
    let turned = use_state(|| None::<Direction>);
    let drawings = use_shared(scene.clone(), Drawings::default);
    let drawing = drawings.choose(&context.index, scene, *turned, viewport);
    let marks = use_shared((scene.clone(), context.focus.clone()), || {
        Marks::new(&context.index, scene, &context.focus)
    });
    let stage = Stage { context: context.clone(), scene: scene.clone(), drawing, marks };

    let rig = use_rig(&stage, viewport);
    let was_drag = use_gestures(&canvas, &rig, *owns_page);
    let camera = rig.camera.get();
    let Point { x, y } = camera.offset;

    let (own, dispatcher) = (stage.clone(), context.state.dispatcher());
    let onclick = move |event: MouseEvent| {
        if !was_drag.emit(()) {
            dispatcher.dispatch(own.click(&event));
        }
    };
    let own = stage.clone();
    let ondblclick = move |event: MouseEvent| own.open(hit(&event, "data-node"));
    let (own, keyed) = (stage.clone(), rig.clone());
    let onkeydown = move |event: KeyboardEvent| own.press(&event, &keyed, viewport);
    html! {
        <>
            <div class="canvas" ref={canvas.clone()} tabindex="0" role="application" aria-label={INSTRUCTIONS} {onclick} {ondblclick} {onkeydown}>
                <svg class="graph" aria-hidden="true">
                    <g transform={format!("translate({x} {y}) scale({})", camera.scale)}>
                        if measured.is_some() { <Content stage={stage.clone()} window={camera.window(viewport)} /> }
                    </g>
                </svg>
            </div>
            <span class="unseen" role="status">{ stage.announcement() }</span>
            { controls(&stage, &rig, viewport, turned, canvas) }
        </>
    }
}

/// The camera starts afresh when the picture changes shape, and follows the selection.
#[hook]
fn use_rig(stage: &Stage, viewport: Size) -> Rig {
    let bounds = stage.drawing.bounds;
    let anchor = stage.marks.anchor.map(|node| stage.drawing.layout.boxes[node]);
    let shape = (stage.context.index.clone(), stage.scene.view, bounds, viewport);
    let camera = use_memo(shape, |_| Cell::new(Camera::opening(bounds, viewport, anchor)));
    let min_scale = fit_scale(bounds, viewport).min(MIN_SCALE);
    let rig = Rig { camera, min_scale, redraw: use_force_update() };
    let follower = rig.clone();
    use_effect_with(anchor.filter(|_| stage.context.focus.chosen), move |anchor| {
        if let Some(anchor) = *anchor {
            follower.change(|camera| camera.revealing(anchor, viewport));
        }
    });
    rig
}

fn middle(viewport: Size) -> Point {
    Point { x: viewport.width / 2.0, y: viewport.height / 2.0 }
}

fn controls(
    stage: &Stage,
    rig: &Rig,
    viewport: Size,
    turned: UseStateHandle<Option<Direction>>,
    canvas: NodeRef,
) -> Html {
    let zoom = |factor: f64| {
        let rig = rig.clone();
        Callback::from(move |_| rig.zoom(factor, middle(viewport)))
    };
    let (rig, bounds, other) =
        (rig.clone(), stage.drawing.bounds, stage.drawing.layout.direction.turned());
    let fit = Callback::from(move |_| rig.change(|_| Camera::fit(bounds, viewport)));
    let stage = stage.clone();
    let save = Callback::from(move |_| {
        if let Some(canvas) = canvas.cast::<HtmlElement>() {
            let file = export::svg_file(&stage.picture(), |name| browser::colour(&canvas, name));
            browser::download(
                &format!("planlens-{}.svg", stage.scene.view.slug()),
                "image/svg+xml",
                &file,
            );
        }
    });
    html! {
        <div class="controls">
            { icon_button(Icon::Minus, "Zoom out", zoom(1.0 / ZOOM_STEP)) }
            { icon_button(Icon::Plus, "Zoom in", zoom(ZOOM_STEP)) }
            { icon_button(Icon::Fit, "Fit", fit) }
            { icon_button(Icon::Turn, "Turn the layout", Callback::from(move |_| turned.set(Some(other)))) }
            { icon_button(Icon::Download, "Export as SVG", save) }
        </div>
    }
}

/// The position that the clicked element, or one around it, has in this attribute.
fn hit(event: &Event, attribute: &str) -> Option<usize> {
    browser::closest(event, &format!("[{attribute}]"))?.get_attribute(attribute)?.parse().ok()
}

impl Stage {
    fn picture(&self) -> Picture<'_> {
        Picture {
            index: &self.context.index,
            scene: &self.scene,
            drawing: &self.drawing,
            marks: &self.marks,
        }
    }

    fn click(&self, event: &Event) -> Action {
        let (index, scene) = (&self.context.index, &self.scene);
        if let Some(module) =
            hit(event, "data-frame").and_then(|n| scene.frames.get(n)?.module.clone())
        {
            return Action::CloseModule(module);
        }
        let node = hit(event, "data-node").and_then(|node| scene.selection(index, node));
        let edge =
            || Some(Selection::link(index, scene.edges.get(hit(event, "data-edge")?)?.link?));
        Action::Select(node.or_else(edge))
    }

    /// Unfolds a folded node. For another, a narrow viewer turns to its details.
    fn open(&self, node: Option<usize>) {
        if let Some(card) = node.and_then(|node| self.scene.card(node)) {
            let fold =
                self.scene.folding.units[card.unit].fold.clone().filter(|_| card.count.is_some());
            self.context
                .state
                .dispatch(fold.map_or(Action::ShowPane(Pane::Details), Action::Unfold));
        }
    }

    fn press(&self, event: &KeyboardEvent, rig: &Rig, viewport: Size) {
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
            "+" | "=" => rig.zoom(ZOOM_STEP, middle(viewport)),
            "-" => rig.zoom(1.0 / ZOOM_STEP, middle(viewport)),
            "0" => rig.change(|_| Camera::fit(self.drawing.bounds, viewport)),
            "Enter" => self.open(self.marks.anchor),
            _ => return,
        }
        event.prevent_default();
    }

    fn select_towards(&self, direction: Point) {
        let next = match self.marks.anchor {
            Some(node) => self.drawing.neighbour(&self.scene, node, direction),
            None => self.scene.cards().next().map(|(node, _)| node),
        };
        if let Some(selection) =
            next.and_then(|node| self.scene.selection(&self.context.index, node))
        {
            self.context.state.dispatch(Action::Select(Some(selection)));
        }
    }

    /// What a screen reader hears when the selection moves.
    fn announcement(&self) -> String {
        let card = self
            .marks
            .anchor
            .filter(|_| self.context.focus.chosen)
            .and_then(|node| self.scene.card(node));
        card.map(|card| card.spoken()).unwrap_or_default()
    }
}

#[derive(PartialEq, Properties)]
struct ContentProps {
    stage: Stage,
    window: Rect,
}

/// A component of its own, so that a pan within the window redraws nothing.
#[component]
fn Content(ContentProps { stage, window }: &ContentProps) -> Html {
    stage.picture().on_screen(*window).into_iter().map(to_html).collect()
}
