//! What the keys of a review do to the focus.

use gloo::timers::callback::Timeout;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement, KeyboardEvent};

use super::browser;

fn find(near: Option<Element>, selector: &str) -> Option<Element> {
    near?.closest(".panes").ok()??.query_selector(selector).ok()?
}

fn focus_on(event: &KeyboardEvent, selector: &str) {
    if let Some(element) = find(browser::closest(event, "*"), selector) {
        event.prevent_default();
        browser::focus(&element);
    }
}

/// Selects the row that has the focus, and moves on to its details once they are drawn.
pub fn enter_details(event: &KeyboardEvent) {
    let Some(row) = browser::closest(event, ".row:not(.module-row)") else { return };
    let panes = row.closest(".panes").ok().flatten();
    event.prevent_default();
    row.unchecked_ref::<HtmlElement>().click();
    let focus = move || find(panes, ".details .scroller").iter().for_each(browser::focus);
    Timeout::new(0, focus).forget();
}

pub fn leave_details(event: KeyboardEvent) {
    // Code scrolls sideways.
    if event.key() == "ArrowLeft" && !event.alt_key() && browser::closest(&event, "pre").is_none() {
        focus_on(&event, ".sidebar .selected");
    }
}

/// Another selection redraws the details, which would drop the focus that is inside them.
pub fn keep_focus(event: &Event) {
    browser::closest(event, ".details").iter().for_each(browser::focus);
}

/// Presses the first Copy button of the details beside `near`.
pub fn copy(near: Option<Element>) {
    if let Some(button) = find(near, ".details .copy") {
        browser::focus(&button);
        button.unchecked_ref::<HtmlElement>().click();
    }
}
