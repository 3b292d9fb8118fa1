//! The drawing on screen, with its controls.

use web_sys::HtmlElement;
use yew::prelude::*;

use super::Props;
use super::gestures::use_gestures;
use super::minimap::use_minimap;
use super::rig::{Rig, use_rig};
use super::stage::{Stage, ZOOM_STEP};
use crate::layout::{Direction, Point, Rect, Size};
use crate::scene::camera::Camera;
use crate::scene::export;
use crate::scene::marks::Marks;
use crate::ui::browser;
use crate::ui::hooks::{use_shared, use_size};
use crate::ui::icon::{Icon, to_html};
use crate::ui::widgets::icon_button;

/// Assumed until the canvas has been measured.
const USUAL_VIEWPORT: Size = Size { width: 760.0, height: 640.0 };
const INSTRUCTIONS: &str = "Graph. Arrow keys select, Enter unfolds, plus and minus zoom, 0 fits.";

#[component]
pub fn Canvas(Props { context, picture, owns_page }: &Props) -> Html {
    let canvas = use_node_ref();
    let measured = use_size(&canvas);
    let viewport = measured.unwrap_or(USUAL_VIEWPORT);
    let marks = use_shared((picture.drawn.scene.clone(), context.focus.clone()), || {
        Marks::new(&context.index, &picture.drawn.scene, &context.focus)
    });
    let stage = Stage { context: context.clone(), drawn: picture.drawn.clone(), marks };

    let rig = use_rig(&stage, &picture.fit, viewport);
    let was_drag = use_gestures(&canvas, &rig, *owns_page);
    let minimap = use_minimap(&stage, &rig);
    let camera = rig.camera.get();
    let Point { x, y } = camera.offset;

    let (own, clicked, on_second_click) = (stage.clone(), rig.clone(), use_mut_ref(|| None));
    let onclick = move |event: MouseEvent| {
        if was_drag.emit(()) {
            return;
        }
        match on_second_click.take().filter(|_| event.detail() == 2) {
            Some(action) => own.context.state.dispatch(action),
            None => drop(on_second_click.replace(own.click(&event, &clicked))),
        }
    };
    let (own, keyed) = (stage.clone(), rig.clone());
    let onkeydown = move |event: KeyboardEvent| own.press(&event, &keyed);
    html! {
        <>
            <div class="canvas" ref={canvas.clone()} tabindex="0" role="application" aria-label={INSTRUCTIONS} {onclick} {onkeydown}>
                <svg class="graph" aria-hidden="true">
                    <g transform={format!("translate({x} {y}) scale({})", camera.scale)}>
                        if measured.is_some() { <Content stage={stage.clone()} window={camera.window(viewport)} /> }
                    </g>
                </svg>
            </div>
            <span class="unseen" role="status">{ stage.announcement() }</span>
            { controls(&stage, &rig, &picture.turn, canvas) }
            { minimap }
        </>
    }
}

fn controls(stage: &Stage, rig: &Rig, turn: &Callback<Direction>, canvas: NodeRef) -> Html {
    let zoom = |factor: f64| {
        let rig = rig.clone();
        Callback::from(move |_| rig.zoom_on_middle(factor))
    };
    let drawing = &stage.drawn.drawing;
    let (rig, bounds, other) = (rig.clone(), drawing.bounds, drawing.layout.direction.turned());
    let fit = Callback::from(move |_| rig.change(|_| Camera::fit(bounds, rig.viewport)));
    let stage = stage.clone();
    let save = Callback::from(move |_| {
        if let Some(canvas) = canvas.cast::<HtmlElement>() {
            let file = export::svg_file(&stage.picture(), |name| browser::colour(&canvas, name));
            let name = format!("planlens-{}.svg", stage.drawn.scene.view.slug());
            browser::download(&name, "image/svg+xml", &file);
        }
    });
    html! {
        <div class="controls">
            { icon_button(Icon::Minus, "Zoom out", zoom(1.0 / ZOOM_STEP)) }
            { icon_button(Icon::Plus, "Zoom in", zoom(ZOOM_STEP)) }
            { icon_button(Icon::Fit, "Fit", fit) }
            { icon_button(Icon::Turn, "Turn the layout", turn.reform(move |_| other)) }
            { icon_button(Icon::Download, "Export as SVG", save) }
        </div>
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
