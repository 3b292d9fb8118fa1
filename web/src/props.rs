//! What the host gives the viewer, and what the viewer tells the host.

use std::ops::Deref;
use std::rc::Rc;

use serde::Serialize;
use yew::{AttrValue, Callback, Properties};

use crate::Request;

/// The properties of [`App`](crate::App).
#[derive(Clone, Default, PartialEq, Properties)]
pub struct AppProps {
    /// The latest request.
    #[prop_or_default]
    pub request: Request,
    /// Where the host last sent the viewer.
    #[prop_or_default]
    pub place: Place,
    /// The example plans on offer.
    #[prop_or_default]
    pub examples: Vec<Example>,
    /// The colours.
    #[prop_or_default]
    pub theme: Theme,
    /// Whether the viewer takes keys, drops and pastes on the whole page.
    #[prop_or_default]
    pub owns_page: bool,
    /// Called when the user asks to open something.
    #[prop_or_default]
    pub on_open: Callback<Open>,
    /// Called when the selection changes.
    #[prop_or_default]
    pub on_select: Callback<Option<Selected>>,
    /// Called when the user asks about the same plans in another way.
    #[prop_or_default]
    pub on_adjust: Callback<Adjustment>,
    /// Called with a URL fragment when the user turns to another plan, view or selection.
    #[prop_or_default]
    pub on_move: Callback<String>,
}

impl AppProps {
    /// A handler that asks the host for the adjustment.
    pub(crate) fn adjust(&self, what: Adjustment) -> Callback<yew::MouseEvent> {
        self.on_adjust.reform(move |_| what)
    }
}

/// A plan, view and selection to go to.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Place {
    /// Counts the times that other plans were opened. Each starts with nothing filtered.
    pub opening: u32,
    /// Counts the times that the viewer was sent somewhere, since it may be to the same place.
    pub visit: u32,
    /// A URL fragment.
    pub fragment: String,
}

/// A change to the request, or to how it is shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Adjustment {
    /// Shows the hidden values, or hides them again.
    SwitchValues,
    /// Goes back to the default policy.
    RemovePolicy,
    /// Takes the base for the source, and the source for the base.
    SwapFolders,
    /// Does without the base and the source.
    RemoveFolders,
    /// Asks the server again.
    DownloadAgain,
    /// Turns from light to dark, or back.
    SwitchTheme,
}

/// A shared value that is compared by identity, since a report is too large to compare on
/// every render.
#[derive(Debug)]
pub struct Shared<T>(Rc<T>);

impl<T> Shared<T> {
    /// Shares a value.
    pub fn new(value: T) -> Self {
        Self(Rc::new(value))
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// A plan that the start page offers.
#[derive(Debug, Clone, PartialEq)]
pub struct Example {
    /// What [`Open::Example`] calls it.
    pub id: AttrValue,
    /// The problem, in a few words.
    pub title: AttrValue,
    /// One sentence on what it shows.
    pub description: AttrValue,
}

/// The viewer's colours.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Theme {
    /// Follows the system.
    #[default]
    Auto,
    /// Dark on light.
    Light,
    /// Light on dark.
    Dark,
}

/// Something that the user asked to open.
#[derive(Debug, Clone, PartialEq)]
pub enum Open {
    /// Files that were picked or pasted: plans, saved reports, a policy, or all of a folder.
    Files(Vec<web_sys::File>),
    /// Plans or reports to open beside those on show.
    More(Vec<web_sys::File>),
    /// Files and folders that are being dropped. They can be had only during the event.
    Drop(web_sys::DataTransfer),
    /// Pasted text.
    Text(String),
    /// The example with this id.
    Example(AttrValue),
}

/// What the user selected.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Selected {
    /// The `source` of the plan that it is in.
    pub source: String,
    /// The address of the resource, or of the folded group or module.
    pub address: String,
    /// The finding's rule, if a finding is selected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// The step's id, if a step is selected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<String>,
    /// The origin's id, if an origin is selected. The address is then that of its first change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    /// The output's name, if an output is selected. The address is then `output.NAME`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// Whether the resource's drift is selected, and not its change.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub drift: bool,
    /// How many changes are selected, if they are a group of alike ones. The address is the first's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alike: Option<usize>,
}
