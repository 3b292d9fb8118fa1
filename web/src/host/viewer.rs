//! The mounted app and the state behind its properties.

use std::mem::take;

use planlens_core::report::InputError;
use planlens_core::{Error, ErrorCode, Report};
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::*;
use web_sys::{DataTransfer, Element, File};
use yew::{AppHandle, Callback, Renderer};

use super::transfer;
use crate::{Adjustment, App, AppProps, Example, Open, Outcome, STYLES, Theme};

#[wasm_bindgen]
extern "C" {
    /// Hears what the user does.
    #[derive(Clone)]
    pub type ViewerListener;
    #[wasm_bindgen(method, js_name = openFiles)]
    fn open_files(this: &ViewerListener, files: Vec<File>);
    #[wasm_bindgen(method, js_name = addFiles)]
    fn add_files(this: &ViewerListener, files: Vec<File>);
    #[wasm_bindgen(method, js_name = openDrop)]
    fn open_drop(this: &ViewerListener, transfer: &DataTransfer);
    #[wasm_bindgen(method)]
    fn adjust(this: &ViewerListener, what: &str);
    #[wasm_bindgen(method, js_name = "move")]
    fn move_to(this: &ViewerListener, fragment: &str);
    #[wasm_bindgen(method, js_name = openText)]
    fn open_text(this: &ViewerListener, text: &str);
    #[wasm_bindgen(method, js_name = openExample)]
    fn open_example(this: &ViewerListener, id: &str);
    #[wasm_bindgen(method)]
    fn select(this: &ViewerListener, json: &str);
}

/// The app in one element.
#[wasm_bindgen]
pub struct Viewer {
    app: AppHandle<App>,
    props: AppProps,
    incoming: Report,
}

#[wasm_bindgen]
impl Viewer {
    /// Mounts the app in `root`.
    #[wasm_bindgen(constructor)]
    pub fn new(root: Element, listener: ViewerListener) -> Self {
        let (opener, adjuster, mover) = (listener.clone(), listener.clone(), listener.clone());
        let props = AppProps {
            on_open: Callback::from(move |open| match open {
                Open::Files(files) => opener.open_files(files),
                Open::More(files) => opener.add_files(files),
                Open::Drop(transfer) => opener.open_drop(&transfer),
                Open::Text(text) => opener.open_text(&text),
                Open::Example(id) => opener.open_example(&id),
            }),
            on_adjust: Callback::from(move |what: Adjustment| {
                adjuster.adjust(json!(what).as_str().unwrap_or_default());
            }),
            on_move: Callback::from(move |fragment: String| mover.move_to(&fragment)),
            on_select: Callback::from(move |selected| {
                listener.select(&json!(selected).to_string());
            }),
            ..AppProps::default()
        };
        let app = Renderer::<App>::with_root_and_props(root, props.clone()).render();
        Self { app, props, incoming: Report::default() }
    }

    /// The stylesheet.
    pub fn styles() -> String {
        STYLES.to_owned()
    }

    /// Takes the element's attributes.
    pub fn configure(&mut self, theme: &str, standalone: bool, has_examples: bool) {
        self.props.theme = match theme {
            "light" => Theme::Light,
            "dark" => Theme::Dark,
            _ => Theme::Auto,
        };
        self.props.owns_page = standalone;
        self.props.examples = if has_examples { examples() } else { Vec::new() };
        self.redraw();
    }

    /// Turns to the plan, view and selection in a URL fragment; `afresh`, if the plans are others.
    #[wasm_bindgen(js_name = goTo)]
    pub fn go_to(&mut self, fragment: String, afresh: bool) {
        let place = &mut self.props.place;
        place.opening += u32::from(afresh);
        place.visit += 1;
        place.fragment = fragment;
        self.redraw();
    }

    /// Takes the terms of the request, as JSON.
    pub fn describe(&mut self, asked: &str) -> Result<(), JsError> {
        self.props.request.asked = serde_json::from_slice(asked.as_bytes())?;
        self.redraw();
        Ok(())
    }

    /// Drops the report, and says what is being opened in its place, if anything is.
    pub fn begin(&mut self, progress: Option<String>) {
        self.incoming = Report::default();
        self.props.request.outcome =
            progress.map_or(Outcome::Empty, |it| Outcome::Loading(it.into()));
        self.redraw();
    }

    /// Takes the next piece of a report.
    pub fn receive(&mut self, piece: &[u8]) -> Result<(), JsError> {
        transfer::join(&mut self.incoming, serde_json::from_slice(piece)?);
        Ok(())
    }

    /// Drops the pieces so far, because the analysis of `source` stopped.
    pub fn crashed(&mut self, source: String, cause: &str) {
        let message = format!(
            "the analysis stopped ({cause}), probably for lack of memory; try `planlens check`"
        );
        let error = InputError { source, error: Error::new(ErrorCode::Unreadable, message) };
        self.incoming = Report { errors: vec![error], ..Report::default() };
    }

    /// Ends the request with the received report. Returns the details for the element's events, as
    /// JSON.
    pub fn finish(&mut self) -> String {
        let outcome = Outcome::of(take(&mut self.incoming));
        let summary = outcome.report().map(|report| summary(report));
        let details = json!({"summary": summary, "errors": outcome.errors()});
        self.props.request.outcome = outcome;
        self.redraw();
        details.to_string()
    }

    /// The report on show.
    #[wasm_bindgen(js_name = reportJson)]
    pub fn report_json(&self) -> Option<String> {
        serde_json::to_string::<Report>(self.props.request.outcome.report()?).ok()
    }

    /// Unmounts the app, which takes its listeners off the page.
    pub fn destroy(self) {
        self.app.destroy();
    }
}

impl Viewer {
    fn redraw(&mut self) {
        self.app.update(self.props.clone());
    }
}

fn summary(report: &Report) -> serde_json::Value {
    let plans = report.plans.iter().map(|plan| {
        json!({
            "source": plan.source,
            "verdict": plan.verdict,
            "look": plan.look(),
            "headline": plan.headline,
            "counts": plan.counts,
        })
    });
    json!({"verdict": report.verdict, "look": report.look(), "plans": plans.collect::<Vec<_>>()})
}

fn examples() -> Vec<Example> {
    #[derive(Deserialize)]
    struct Entry {
        id: &'static str,
        title: &'static str,
        description: &'static str,
    }
    let entries: Vec<Entry> =
        serde_json::from_str(include_str!("../../examples.json")).unwrap_or_default();
    let example = |Entry { id, title, description }| Example {
        id: id.into(),
        title: title.into(),
        description: description.into(),
    };
    entries.into_iter().map(example).collect()
}
