//! Icons, and the bridge from the scene's SVG to Yew's.

use planlens_core::report::{ChangeAction, Look, Severity};
use yew::html::IntoPropValue;
use yew::prelude::*;
use yew::virtual_dom::VTag;

use crate::scene::glyph;
use crate::scene::svg::Element;

#[derive(Clone, Copy)]
pub enum Icon {
    Blocked,
    Check,
    Chevron,
    Close,
    Copy,
    Down,
    Download,
    Edit,
    Fit,
    Hidden,
    Lock,
    Logo,
    Minus,
    Next,
    Open,
    Plus,
    Previous,
    Search,
    Swap,
    Theme,
    Turn,
    Undo,
    Up,
    Warning,
    Widen,
}

impl Icon {
    pub fn of(look: Look) -> Self {
        match look {
            Look::Clean => Self::Check,
            Look::Warnings => Self::Warning,
            Look::Blocked => Self::Blocked,
        }
    }

    fn outline(self) -> &'static str {
        match self {
            Self::Blocked => "M9 2a7 7 0 1 0 0 14A7 7 0 0 0 9 2zM4 4l10 10",
            Self::Check => "M3.5 9.5l3.7 3.7 7.3-8",
            Self::Chevron | Self::Next => "M7 4.5L11.5 9 7 13.5",
            Self::Close => "M4.5 4.5l9 9M13.5 4.5l-9 9",
            Self::Copy => "M6.5 6.5h9v9h-9zM11.5 3.5v-1h-9v9h1",
            Self::Down => "M4.5 7L9 11.5 13.5 7",
            Self::Download => "M9 2.5v9M5.5 8.5L9 12l3.5-3.5M3 15.5h12",
            Self::Edit => "M3 15l.8-3.6 8.7-8.7 2.8 2.8-8.7 8.7zM10.5 4.7l2.8 2.8",
            Self::Fit => "M2.5 6.5v-4h4M11.5 2.5h4v4M15.5 11.5v4h-4M6.5 15.5h-4v-4",
            Self::Hidden => "M1.5 9q7.5-9 15 0-7.5 9-15 0zM3 15L15 3",
            Self::Lock => "M4 8h10v7.5H4zM6 8V5.5a3 3 0 0 1 6 0V8",
            Self::Logo => {
                "M8 1.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM12.8 12.8l3.7 3.7M8 4.7v4M6 6.7h4M6 11h4"
            }
            Self::Minus => "M4 9h10",
            Self::Open => "M2 14.5v-11h5l1.5 2H16v9z",
            Self::Plus => "M4 9h10M9 4v10",
            Self::Previous => "M11 4.5L6.5 9l4.5 4.5",
            Self::Search => "M8 3a5 5 0 1 0 0 10A5 5 0 0 0 8 3zM11.8 11.8l3.7 3.7",
            Self::Swap => "M3 6h12M12 3l3 3-3 3M15 12H3M6 9l-3 3 3 3",
            Self::Theme => "M15.5 10.5a6.7 6.7 0 1 1-8-8 5.8 5.8 0 0 0 8 8z",
            Self::Turn => "M3 5h11M11.5 2.5L14 5l-2.5 2.5M5 8v7M2.5 12.5L5 15l2.5-2.5",
            Self::Undo => "M3 3.5v4h4M3.3 7.5A6 6 0 1 1 3.5 11.5",
            Self::Up => "M4.5 11L9 6.5l4.5 4.5",
            Self::Warning => "M9 2.5l7.5 13h-15zM9 7.5v3.5M9 13.2v.1",
            Self::Widen => "M2 9h14M5 6L2 9l3 3M13 6l3 3-3 3",
        }
    }
}

impl From<Icon> for Html {
    fn from(icon: Icon) -> Self {
        let class = if matches!(icon, Icon::Chevron) { "icon chevron" } else { "icon" };
        square(class, Element::path("stroke", icon.outline()))
    }
}

impl IntoPropValue<Html> for Icon {
    fn into_prop_value(self) -> Html {
        self.into()
    }
}

pub fn action(action: Option<ChangeAction>) -> Html {
    square("icon", glyph::action(action))
}

pub fn severity(severity: Severity) -> Html {
    square("icon", glyph::severity(severity))
}

fn square(class: &str, content: Element) -> Html {
    let svg = Element::new("svg").set("class", class).set("viewBox", "-1 -1 20 20");
    to_html(svg.set("aria-hidden", true).with([content]))
}

pub fn to_html(element: Element) -> Html {
    let mut tag = VTag::new(element.tag);
    for (name, value) in element.attributes {
        tag.add_attribute(name, value);
    }
    if !element.text.is_empty() {
        tag.add_child(element.text.into());
    }
    if !element.children.is_empty() {
        tag.add_children(element.children.into_iter().map(to_html));
    }
    tag.into()
}
