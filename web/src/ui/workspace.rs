//! An open plan: the verdict over the list, the graph and the details.

use gloo::timers::callback::Timeout;
use web_sys::Element;
use yew::prelude::*;

use super::context::{Context, Store};
use super::details::Details;
use super::graph::{Graph, use_picture};
use super::hooks::{Source, use_listener, use_shared};
use super::sidebar::Sidebar;
use super::widgets::flag;
use super::{banner, browser, comparing, keys};
use crate::model::focus::Focus;
use crate::model::index::Index;
use crate::model::review::Review;
use crate::model::state::{Action, Pane, View};
use crate::scene::Scope;
use crate::{Selected, Shared};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub index: Shared<Index>,
    pub state: Store,
    /// Where shortcuts are heard.
    pub source: Source,
    pub on_select: Callback<Option<Selected>>,
}

#[component]
pub fn Workspace(Props { index, state, source, on_select }: &Props) -> Html {
    let matches = use_shared((index.clone(), state.filter.clone()), || state.filter.apply(index));
    let pinned = state.pinned.as_ref().and_then(|pinned| pinned.resolve(index, &[]));
    let pinned = pinned.and_then(|target| target.resources(index).first().copied());
    let scope = Scope { index, matches: &matches.resources, folds: &state.folds, pinned };
    let scope_key = (matches.clone(), state.folds.clone(), pinned);
    let review =
        use_shared(scope_key, || Review::new(index, matches.clone(), &|shown| scope.fold(shown)));
    let picture = use_picture(index, state, &matches, pinned);

    let selection = state.bookmark.selection.as_ref();
    let choice = selection
        .and_then(|selection| selection.resolve(index, &[picture.groups(), &review.folding]));
    let focus = use_shared((index.clone(), choice.clone()), || Focus::new(index, choice.clone()));
    use_selection_events(choice.map(|target| target.for_host(index)), on_select.clone());

    let context = Context { index: index.clone(), state: state.clone(), focus, review };
    let search = use_node_ref();
    use_shortcuts(source.clone(), context.clone(), search.clone());
    let panes = [
        (Pane::List, "Findings", "on-list"),
        (Pane::Graph, "Graph", "on-graph"),
        (Pane::Details, "Details", "on-details"),
    ];
    let class = panes.iter().find(|(pane, ..)| *pane == state.pane).map(|&(.., class)| class);
    html! {
        <>
            { banner::verdict(&context) }
            { comparing::strip(&context) }
            <div class={classes!("panes", class)}>
                <Sidebar context={context.clone()} {search} />
                <Graph context={context.clone()} {picture} owns_page={*source == Source::Window} />
                <Details context={context.clone()} />
            </div>
            <div class="pane-switch" role="group" aria-label="Pane">
                for (pane, title, _) in panes {
                    <button aria-pressed={flag(pane == state.pane)} onclick={context.send(Action::ShowPane(pane))}>{ title }</button>
                }
            </div>
        </>
    }
}

#[hook]
fn use_selection_events(selected: Option<Selected>, on_select: Callback<Option<Selected>>) {
    use_effect_with(selected, move |selected| on_select.emit(selected.clone()));
}

#[hook]
fn use_shortcuts(source: Source, context: Context, search: NodeRef) {
    use_listener(source, "keydown", move |event: &KeyboardEvent| {
        let is_command = event.meta_key() || (event.ctrl_key() != event.alt_key());
        if is_command || browser::is_in_field(event) {
            return;
        }
        let action = match event.key().as_str() {
            "1" => Some(Action::Show(View::Why)),
            "2" => Some(Action::Show(View::Order)),
            "3" => Some(Action::Show(View::Dependencies)),
            "n" => context.step_action(true),
            "p" => context.step_action(false),
            key @ ("j" | "k") => {
                keys::keep_focus(event);
                context.review_action(key == "j")
            }
            "c" => {
                keys::copy(search.cast());
                None
            }
            "Escape" => Some(Action::Select(None)),
            "/" => {
                let field = search.cast::<Element>();
                let focus = move || field.iter().for_each(browser::focus);
                focus();
                // A narrow viewer shows the field only after the next render.
                Timeout::new(0, focus).forget();
                Some(Action::ShowPane(Pane::List))
            }
            _ => None,
        };
        if let Some(action) = action {
            event.prevent_default();
            context.state.dispatch(action);
        }
    });
}
