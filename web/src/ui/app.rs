//! The root component: the latest request's outcome, under the top bar.

use std::rc::Rc;

use yew::prelude::*;

use super::context::Store;
use super::hooks::{Source, use_focus_keeper};
use super::intake::use_intake;
use super::workspace::Workspace;
use super::{start, status, topbar};
use crate::model::fragment;
use crate::model::index::Index;
use crate::model::state::{Action, Bookmark, State};
use crate::{AppProps, Outcome, Place, Selected, Shared, Theme};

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
    use_place(&state, props);
    use_focus_keeper(&root);
    let on_select = use_selection_events(props);
    let source = if props.owns_page { Source::Window } else { Source::Node(root.clone()) };
    let dragging = use_intake(source.clone(), props.on_open.clone());
    let theme = match props.theme {
        Theme::Auto => None,
        Theme::Light => Some("light"),
        Theme::Dark => Some("dark"),
    };

    let report = props.request.outcome.report();
    let position = report.and_then(|report| state.bookmark.plan_in(report));
    let against = report.zip(position).and_then(|(report, shown)| {
        Some((state.bookmark.against_in(report, shown)?, state.bookmark.depth))
    });
    let index = use_memo((report.cloned(), position, against), |(report, position, against)| {
        Some(Shared::new(Index::new(report.clone()?, (*position)?, *against)))
    });
    let body = match ((*index).clone(), &props.request.outcome) {
        (Some(index), _) => {
            html! { <Workspace {index} state={state.clone()} {source} {on_select} /> }
        }
        (None, Outcome::Loading(progress)) => status::loading(progress),
        (None, _) => start::page(props),
    };
    html! {
        <div class={classes!("app", theme)} ref={root} role={props.owns_page.then_some("main")} tabindex="-1" data-planlens="">
            { topbar::bar(props, &state, position) }
            { status::problems(props) }
            { body }
            if dragging { <div class="drop-hint"><p>{ "Drop to open" }</p></div> }
        </div>
    }
}

/// Goes where the host says, and tells it where the user goes. Other plans start afresh.
#[hook]
fn use_place(state: &Store, props: &AppProps) {
    let agreed = use_mut_ref(<(Place, Bookmark)>::default);
    let (dispatcher, on_move) = (state.dispatcher(), props.on_move.clone());
    use_effect_with((props.place.clone(), state.bookmark.clone()), move |(place, bookmark)| {
        let (last_place, last_bookmark) = agreed.replace((place.clone(), bookmark.clone()));
        if *place != last_place {
            let bookmark = fragment::read(&place.fragment);
            agreed.borrow_mut().1 = bookmark.clone();
            let go =
                if place.opening == last_place.opening { Action::Return } else { Action::GoTo };
            dispatcher.dispatch(go(bookmark));
        } else if *bookmark != last_bookmark {
            on_move.emit(fragment::write(bookmark));
        }
    });
}

/// Tells the host of each change of selection, which also ends when its plan does.
#[hook]
fn use_selection_events(props: &AppProps) -> Callback<Option<Selected>> {
    let told = use_mut_ref(|| None);
    let tell = use_callback(props.on_select.clone(), move |selected: Option<Selected>, host| {
        if told.replace(selected.clone()) != selected {
            host.emit(selected);
        }
    });
    let has_ended = matches!(props.request.outcome, Outcome::Empty | Outcome::Failed(_));
    let (clear, is_shown) = (tell.clone(), props.request.outcome.report().is_some());
    use_effect_with((props.place.opening, has_ended), move |_| {
        if !is_shown {
            clear.emit(None);
        }
    });
    tell
}
