//! What every part of an open plan's screen needs.

use yew::prelude::*;

use crate::Shared;
use crate::model::focus::Focus;
use crate::model::index::Index;
use crate::model::review::Review;
use crate::model::selection::Selection;
use crate::model::state::{Action, State};

pub type Store = UseReducerHandle<State>;

#[derive(Clone, PartialEq)]
pub struct Context {
    pub index: Shared<Index>,
    pub state: Store,
    pub focus: Shared<Focus>,
    pub review: Shared<Review>,
}

/// A handler that dispatches the action.
pub fn send<E>(state: &Store, action: Action) -> Callback<E> {
    let dispatcher = state.dispatcher();
    Callback::from(move |_| dispatcher.dispatch(action.clone()))
}

impl Context {
    pub fn send<E>(&self, action: Action) -> Callback<E> {
        send(&self.state, action)
    }

    /// Selects the next or the previous row of the list.
    pub fn review_action(&self, forwards: bool) -> Option<Action> {
        self.review.next(&self.index, &self.focus, forwards).map(Action::Inspect)
    }

    /// Selects the next or the previous operation of the apply, in the Order view.
    pub fn step_action(&self, forwards: bool) -> Option<Action> {
        let step = self.review.next_step(&self.index, &self.focus, forwards)?;
        Some(Action::ShowInOrder(Selection::step(&self.index, step)))
    }
}
