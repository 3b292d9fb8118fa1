//! The ways in: dropping, pasting and the file picker.

use gloo::timers::callback::Timeout;
use web_sys::{ClipboardEvent, DataTransfer, File, FileList, HtmlInputElement};
use yew::prelude::*;

use super::browser;
use super::hooks::{Source, use_listener};
use super::widgets::forward_some;
use crate::Open;

/// `dragover` repeats at least this often, so a longer silence means that the drag has left.
const DRAG_SILENCE_MILLISECONDS: u32 = 400;

fn files(list: Option<FileList>) -> Option<Vec<File>> {
    let list = list?;
    let files: Vec<File> = (0..list.length()).filter_map(|n| list.get(n)).collect();
    (!files.is_empty()).then_some(files)
}

/// Files that neither the host's own drop zone nor its file field takes.
fn carried_files(event: &DragEvent) -> Option<DataTransfer> {
    let is_taken =
        event.default_prevented() || browser::closest(event, "input[type=file]").is_some();
    event.data_transfer().filter(|data| !is_taken && data.types().includes(&"Files".into(), 0))
}

/// Takes drops and pastes, and returns whether files are being dragged over.
#[hook]
pub fn use_intake(source: Source, on_open: Callback<Open>) -> bool {
    let dragging = use_state_eq(|| false);
    let (setter, silence) = (dragging.setter(), use_mut_ref(|| None));
    let hover = move |event: &DragEvent| {
        if carried_files(event).is_some() {
            event.prevent_default();
            setter.set(true);
            let setter = setter.clone();
            silence
                .replace(Some(Timeout::new(DRAG_SILENCE_MILLISECONDS, move || setter.set(false))));
        }
    };
    use_listener(source.clone(), "dragenter", hover.clone());
    use_listener(source.clone(), "dragover", hover);

    let (setter, on_drop) = (dragging.setter(), on_open.clone());
    use_listener(source.clone(), "drop", move |event: &DragEvent| {
        setter.set(false);
        if let Some(data) = carried_files(event) {
            event.prevent_default();
            on_drop.emit(Open::Drop(data));
        }
    });
    use_listener(source, "paste", move |event: &ClipboardEvent| {
        let Some(data) = event.clipboard_data().filter(|_| !browser::is_in_field(event)) else {
            return;
        };
        let text = || data.get_data("text/plain").ok().filter(|text| !text.trim().is_empty());
        if let Some(open) = files(data.files()).map(Open::Files).or_else(|| text().map(Open::Text))
        {
            event.prevent_default();
            on_open.emit(open);
        }
    });
    *dragging
}

/// What a picker lets the user choose.
#[derive(Clone, Copy, PartialEq)]
pub enum Pick {
    Files,
    Folder,
}

/// A button that opens the file picker.
pub fn picker(
    content: Html,
    class: &'static str,
    pick: Pick,
    on_pick: &Callback<Vec<File>>,
) -> Html {
    let onchange = forward_some(on_pick, |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let picked = files(input.files());
        // Without this, picking the same file again would not count as a change.
        input.set_value("");
        picked
    });
    html! {
        <label class={classes!("button", class)}>
            { content }
            <input class="unseen" type="file" multiple=true webkitdirectory={pick == Pick::Folder} {onchange} />
        </label>
    }
}
