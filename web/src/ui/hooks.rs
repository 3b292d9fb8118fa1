//! Hooks for what Yew's own event attributes cannot do.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, EventTarget, ResizeObserver};
use yew::prelude::*;

use super::browser;
use crate::Shared;
use crate::layout::Size;

/// Where to listen.
#[derive(Clone, PartialEq)]
pub enum Source {
    Window,
    Node(NodeRef),
}

/// Listens, with the latest render's handler, for an event whose default can be prevented.
#[hook]
pub fn use_listener<E, F>(source: Source, name: &'static str, handler: F)
where
    E: JsCast + 'static,
    F: Fn(&E) + 'static,
{
    let handler = Callback::from(move |event: Event| handler(event.unchecked_ref()));
    let latest = use_mut_ref(Callback::noop);
    latest.replace(handler);
    use_effect_with(source, move |source| {
        let target: Option<EventTarget> = match source {
            Source::Window => Some(gloo::utils::window().into()),
            Source::Node(node) => node.get().map(Into::into),
        };
        let listener = target.map(|target| {
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(&target, name, options, move |event| {
                let handler = latest.borrow().clone();
                handler.emit(event.clone());
            })
        });
        move || drop(listener)
    });
}

/// The element's size, once it has been on show.
#[hook]
pub fn use_size(node: &NodeRef) -> Option<Size> {
    let size = use_state_eq(|| None);
    let setter = size.setter();
    use_effect_with(node.clone(), move |node| {
        let node = node.clone();
        let element = node.cast::<Element>();
        let measure = move || {
            if let Some(element) = node.cast::<Element>().filter(|e| e.client_height() > 0) {
                let (width, height) =
                    (element.client_width().into(), element.client_height().into());
                setter.set(Some(Size { width, height }));
            }
        };
        measure();
        let measure = Closure::<dyn Fn()>::new(measure);
        let observer = ResizeObserver::new(measure.as_ref().unchecked_ref()).ok();
        if let (Some(observer), Some(element)) = (&observer, element) {
            observer.observe(&element);
        }
        move || {
            observer.inspect(|observer| observer.disconnect());
            drop(measure);
        }
    });
    *size
}

/// When a click removes or hides its own button, moves the focus to the region around it, so that
/// a keyboard user is not thrown back to the top of the page.
#[hook]
pub fn use_focus_keeper(root: &NodeRef) {
    let (pending, root) = (use_mut_ref(|| None), root.clone());
    let region = use_mut_ref(|| None);
    let last_region = region.clone();
    use_listener(Source::Node(root.clone()), "focusin", move |event: &Event| {
        last_region.replace(browser::closest(event, "section[tabindex]"));
    });
    use_listener(Source::Node(root.clone()), "click", move |_: &Event| {
        let (root, region) = (root.cast::<Element>(), region.borrow().clone());
        let restore = move || {
            let is_lost = |element: &Element| {
                element
                    .query_selector(":focus")
                    .ok()
                    .flatten()
                    .is_none_or(|e| e.client_height() == 0)
            };
            let Some(root) = root.filter(is_lost) else { return };
            browser::focus(&region.filter(|region| region.client_height() > 0).unwrap_or(root));
        };
        pending.replace(Some(Timeout::new(0, restore)));
    });
}

/// A value that is made again only when `inputs` change, and can be passed on cheaply.
#[hook]
pub fn use_shared<D, T, F>(inputs: D, make: F) -> Shared<T>
where
    D: PartialEq + 'static,
    T: 'static,
    F: FnOnce() -> T,
{
    let shared = use_memo(inputs, |_| Shared::new(make()));
    (*shared).clone()
}
