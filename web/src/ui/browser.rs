//! Small jobs that need the browser.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::file::{Blob, ObjectUrl};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{ClipboardEvent, Element, Event, HtmlAnchorElement, HtmlDocument, HtmlElement};

/// How long a download's URL stays alive.
const DOWNLOAD_MILLISECONDS: u32 = 30_000;

/// The nearest match at or above the event's real target, which a shadow root would hide.
pub fn closest(event: &Event, selector: &str) -> Option<Element> {
    event.composed_path().get(0).dyn_into::<Element>().ok()?.closest(selector).ok()?
}

/// Whether a key or a paste is another's: a field's, or that of whatever has the focus in the host.
pub fn is_in_field(event: &Event) -> bool {
    let is_outside = closest(event, "[data-planlens]").is_none();
    let field = if is_outside { ":focus, :read-write" } else { "input[type=search], select" };
    event.default_prevented() || closest(event, field).is_some()
}

pub fn focus(element: &Element) {
    if let Some(element) = element.dyn_ref::<HtmlElement>() {
        let _ = element.focus();
    }
}

/// The colour that a CSS variable has inside `element`.
pub fn colour(element: &HtmlElement, variable: &str) -> String {
    const PROBE: &str = "caret-color";
    let _ = element.style().set_property(PROBE, &format!("var({variable})"));
    let computed = window().get_computed_style(element).ok().flatten();
    let colour = computed.and_then(|style| style.get_property_value(PROBE).ok());
    let _ = element.style().remove_property(PROBE);
    colour.unwrap_or_default()
}

pub fn download(name: &str, media_type: &str, contents: &str) {
    let url = ObjectUrl::from(Blob::new_with_options(contents, Some(media_type)));
    if let Ok(link) = document().create_element("a") {
        let link: HtmlAnchorElement = link.unchecked_into();
        link.set_href(&url);
        link.set_download(name);
        link.click();
    }
    Timeout::new(DOWNLOAD_MILLISECONDS, move || drop(url)).forget();
}

/// Whether the text reached the clipboard.
pub async fn copy(text: String) -> bool {
    let clipboard = window().navigator().clipboard();
    if !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(&text)).await.is_ok() {
        return true;
    }
    // Plain HTTP and most frames lack the Clipboard API, but still have the copy command.
    let options = EventListenerOptions::enable_prevent_default();
    let _supply = EventListener::new_with_options(&document(), "copy", options, move |event| {
        if let Some(data) = event.unchecked_ref::<ClipboardEvent>().clipboard_data() {
            let _ = data.set_data("text/plain", &text);
            event.prevent_default();
        }
    });
    document().unchecked_into::<HtmlDocument>().exec_command("copy").unwrap_or(false)
}

pub fn select_all(within: &Element, selector: &str) -> Vec<Element> {
    let Ok(nodes) = within.query_selector_all(selector) else { return Vec::new() };
    (0..nodes.length()).filter_map(|n| nodes.get(n)?.dyn_into().ok()).collect()
}

/// Scrolls `scroller` to its first match. `scrollIntoView` would scroll the host page too.
pub fn reveal(scroller: &Element, selector: &str) {
    let Ok(Some(element)) = scroller.query_selector(selector) else { return };
    let (outer, inner) = (scroller.get_bounding_client_rect(), element.get_bounding_client_rect());
    let shift = (inner.top() - outer.top()).min(0.0) + (inner.bottom() - outer.bottom()).max(0.0);
    scroller.scroll_by_with_x_and_y(0.0, shift);
}
