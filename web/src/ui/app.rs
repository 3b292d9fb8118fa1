//! The root component: the start page or an open plan, under the top bar.

use std::rc::Rc;

use yew::prelude::*;

use super::context::Store;
use super::hooks::{Source, use_focus_keeper, use_listener};
use super::intake::use_intake;
use super::workspace::Workspace;
use super::{banner, browser, start, topbar};
use crate::model::fragment;
use crate::model::index::Index;
use crate::model::state::{Action, Bookmark, State};
use crate::{AppProps, Shared, Theme};

impl Reducible for State {
    type Action = Action;

    fn reduce(mut self: Rc<Self>, action: Action) -> Rc<Self> {
        Rc::make_mut(&mut self).apply(action);
        self
    }
}

/// The viewer.
#[component]
pub fn App(props: &AppProps) -> Html {
    let root = use_node_ref();
    let state = use_reducer_eq(State::default);
    use_fragment(&state, props.owns_page);
    use_fresh_start(&state, props);
    use_focus_keeper(&root);
    let source = if props.owns_page { Source::Window } else { Source::Node(root.clone()) };
    let dragging = use_intake(source.clone(), props.on_open.clone());

    // The user's choice holds until the host changes its own.
    let choice = use_state(|| None);
    let theme = choice.filter(|&(host, _)| host == props.theme).map_or(props.theme, |(_, own)| own);
    let switch_theme = {
        let host = props.theme;
        Callback::from(move |_| {
            let is_dark = theme == Theme::Dark || (theme == Theme::Auto && browser::prefers_dark());
            choice.set(Some((host, if is_dark { Theme::Light } else { Theme::Dark })));
        })
    };
    let theme_class = match theme {
        Theme::Auto => None,
        Theme::Light => Some("light"),
        Theme::Dark => Some("dark"),
    };

    let position = props.report.as_ref().and_then(|report| state.bookmark.plan_in(report));
    let index = use_memo((props.report.clone(), position), |(report, position)| {
        Some(Shared::new(Index::new(report.clone()?, (*position)?)))
    });
    let body = match (*index).clone() {
        Some(index) => {
            let on_select = &props.on_select;
            html! { <Workspace {index} state={state.clone()} {source} {on_select} /> }
        }
        None => start::page(props),
    };
    html! {
        <div class={classes!("app", theme_class)} ref={root} role={props.owns_page.then_some("main")} tabindex="-1">
            { topbar::bar(props, &state, position, switch_theme) }
            { banner::progress(props.progress.as_ref()) }
            { banner::errors(props) }
            { body }
            if dragging { <div class="drop-hint"><p>{ "Drop to open" }</p></div> }
        </div>
    }
}

/// Keeps the URL fragment and the bookmark alike, if the page is the viewer's own.
#[hook]
fn use_fragment(state: &Store, owns_page: bool) {
    let dispatcher = state.dispatcher();
    let follow = move || {
        if owns_page {
            dispatcher.dispatch(Action::GoTo(fragment::read(&browser::fragment())));
        }
    };
    let on_change = follow.clone();
    use_listener(Source::Window, "hashchange", move |_: &Event| on_change());
    use_effect_with(owns_page, move |_| follow());
    use_effect_with((owns_page, state.bookmark.clone()), |(owns_page, bookmark)| {
        if *owns_page {
            browser::set_fragment(&fragment::write(bookmark));
        }
    });
}

/// Other plans start with nothing selected or filtered. The first keep the link's bookmark.
#[hook]
fn use_fresh_start(state: &Store, props: &AppProps) {
    let plans = props.report.iter().flat_map(|report| &report.plans);
    let sources: Vec<String> = plans.map(|plan| plan.source.clone()).collect();
    let (had_plans, dispatcher) = (use_mut_ref(|| false), state.dispatcher());
    use_effect_with(sources, move |sources| {
        if had_plans.replace(!sources.is_empty()) {
            dispatcher.dispatch(Action::GoTo(Bookmark::default()));
        }
    });
}
