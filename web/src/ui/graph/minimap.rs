//! The whole drawing in small, with the part that is on screen. A press there moves the camera.

use yew::prelude::*;

use super::gestures::position;
use super::rig::Rig;
use super::stage::Stage;
use crate::layout::{Point, Rect, Size};
use crate::scene::camera::Camera;
use crate::scene::svg::Element;
use crate::ui::browser;
use crate::ui::hooks::use_shared;
use crate::ui::icon::to_html;

/// Its longer side, unless that is more than a third of the canvas's.
const LONG_SIDE: f64 = 168.0;
/// A long, thin drawing is stretched to this.
const SHORT_SIDE: f64 = 44.0;
const DOT_PIXELS: f64 = 4.0;

/// Nothing while the whole drawing is on screen. The keyboard pans the canvas itself.
#[hook]
pub fn use_minimap(stage: &Stage, rig: &Rig) -> Html {
    let (bounds, camera, viewport) = (stage.drawn.drawing.bounds, rig.camera.get(), rig.viewport);
    let longest = LONG_SIDE.min(viewport.width.min(viewport.height) / 3.0);
    let scale = longest / bounds.width.max(bounds.height);
    let side = |length: f64| (length * scale).max(SHORT_SIDE).round();
    let size = Size { width: side(bounds.width), height: side(bounds.height) };
    let is_needed = !camera.shows_all(bounds, viewport);
    let overview = use_shared((stage.marks.clone(), is_needed), || -> Html {
        let dot = DOT_PIXELS / (size.width / bounds.width).max(size.height / bounds.height);
        let parts = is_needed.then(|| stage.picture().overview(dot));
        parts.into_iter().flatten().map(to_html).collect()
    });
    if !is_needed {
        return Html::default();
    }

    let rig = rig.clone();
    let steer = Callback::from(move |event: PointerEvent| {
        let map = browser::closest(&event, ".minimap").filter(|_| event.buttons() == 1);
        let Some(map) = map else { return };
        let _ = map.set_pointer_capture(event.pointer_id());
        let at = position(&map, &event);
        let on = Point {
            x: bounds.x + bounds.width * (at.x / size.width).clamp(0.0, 1.0),
            y: bounds.y + bounds.height * (at.y / size.height).clamp(0.0, 1.0),
        };
        rig.change(|camera| Camera::centred(on, camera.scale, viewport));
    });
    let Rect { x, y, width, height } = bounds;
    html! {
        <svg class="minimap" aria-hidden="true" width={size.width.to_string()} height={size.height.to_string()}
            viewBox={format!("{x} {y} {width} {height}")} preserveAspectRatio="none" onpointerdown={&steer} onpointermove={steer}>
            <g>{ (*overview).clone() }</g>
            { to_html(Element::rect("sight", camera.sight(viewport), 0.0)) }
        </svg>
    }
}
