//! The centre pane: the three views, and the canvas that they are drawn on.

mod canvas;
mod gestures;
mod minimap;
mod picture;
mod rig;
mod stage;
mod stepper;

use yew::prelude::*;

pub use picture::use_picture;

use super::browser;
use super::context::Context;
use super::icon::Icon;
use super::widgets::flag;
use crate::model::fold::{Fold, Folds};
use crate::model::state::{Action, View};
use crate::scene::Scene;
use canvas::Canvas;
use picture::Picture;

#[derive(Clone, PartialEq, Properties)]
pub struct Props {
    pub context: Context,
    pub picture: Picture,
    /// Whether the wheel is the canvas's even before it has the focus.
    pub owns_page: bool,
}

#[component]
pub fn Graph(props: &Props) -> Html {
    let Props { context, picture, .. } = props;
    let (view, scene) = (context.state.bookmark.view, &picture.drawn.scene);
    let is_folded = scene.cards().any(|(_, card)| card.count.is_some());
    html! {
        <section class="centre" ref={picture.pane.clone()} aria-label="Graph" tabindex="-1">
            <div class="toolbar">{ tabs(context) }</div>
            <div class="legend">
                <span class="caption">if !scene.edges.is_empty() { { caption(scene) } }</span>
                if is_folded {
                    <button class="more" onclick={context.send(Action::Unfold(Fold::All))}>{ "Unfold all" }</button>
                }
                if context.state.folds != Folds::default() {
                    <button class="more" onclick={context.send(Action::ResetFolds)}>{ "Reset folds" }</button>
                }
            </div>
            <div class="stage" role="tabpanel" aria-label={view.title()}>
                if !scene.nodes.is_empty() {
                    <Canvas ..props.clone() />
                } else if picture.is_measured {
                    { nothing_to_draw(context) }
                }
            </div>
            if view == View::Order && !context.index.operations.is_empty() { { stepper::strip(context) } }
        </section>
    }
}

fn caption(scene: &Scene) -> &'static str {
    match scene.view {
        View::Why => "Each arrow leads to a change that it causes",
        View::Order => "Each step waits for those that point to it",
        View::Dependencies if scene.cards().any(|(_, card)| card.unit.is_bundle()) => {
            "Each arrow leads to a user; implied ones are left out"
        }
        View::Dependencies => "Each arrow leads to a user; dashed ones are inferred",
    }
}

fn tabs(context: &Context) -> Html {
    let (current, dispatcher) = (context.state.bookmark.view, context.state.dispatcher());
    let onkeydown = move |event: KeyboardEvent| {
        let count = View::ALL.len();
        let next = match event.key().as_str() {
            "ArrowRight" => (current as usize + 1) % count,
            "ArrowLeft" => (current as usize + count - 1) % count,
            _ => return,
        };
        let tabs =
            browser::closest(&event, ".tabs").map(|tabs| browser::select_all(&tabs, "button"));
        tabs.unwrap_or_default().get(next).inspect(|tab| browser::focus(tab));
        dispatcher.dispatch(Action::Show(View::ALL[next]));
    };
    html! {
        <div class="tabs" role="tablist" aria-label="View" {onkeydown}>
            for view in View::ALL {
                <button role="tab" aria-selected={flag(view == current)} tabindex={if view == current { "0" } else { "-1" }}
                    onclick={context.send(Action::Show(view))}>{ view.title() }</button>
            }
        </div>
    }
}

fn nothing_to_draw(context: &Context) -> Html {
    let plan = context.index.plan();
    let (icon, text) = if plan.changes.is_empty() && plan.caveats.iter().any(|caveat| caveat.blocks)
    {
        (Icon::Hidden, "No change could be read from this plan.")
    } else if plan.changes.is_empty() {
        (Icon::Check, "This plan changes no resource.")
    } else if context.state.filter.is_active() {
        (Icon::Search, "Nothing in this view matches the filter.")
    } else {
        (Icon::Check, "The apply has no step that touches a real object.")
    };
    html! { <p class="nothing">{ icon }{ text }</p> }
}
