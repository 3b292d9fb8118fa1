//! The old and the new value of one row of a diff.

use planlens_core::render::visible;
use planlens_core::report::{DiffRow, Shown, TextLine};
use yew::prelude::*;

use crate::model::diff::shared_ends;
use crate::model::words;
use crate::ui::widgets::paged;

const FIRST_LINES: usize = 60;
/// Two texts that are longer than this together get a line each, with what differs marked.
const LONGEST_PAIR: usize = 36;

pub fn values(row: &DiffRow) -> Html {
    if let Some(lines) = TextLine::compare(row.before.as_ref(), row.after.as_ref()) {
        return html! { <div class="lines">{ paged(lines, FIRST_LINES, line) }</div> };
    }
    match (&row.before, &row.after) {
        (Some(Shown::Text(old)), Some(Shown::Text(new)))
            if old.len() + new.len() > LONGEST_PAIR =>
        {
            let ends = shared_ends(old, new);
            html! { <div class="lines">{ marked(old, ends, "removed", "- ") }{ marked(new, ends, "added", "+ ") }</div> }
        }
        (before, after) => html! {
            <span class="values">
                if let Some(before) = before { { value(before, "old") } }
                if before.is_some() && after.is_some() { <span class="muted">{ " → " }</span> }
                if let Some(after) = after { { value(after, "new") } }
            </span>
        },
    }
}

fn marked(text: &str, (head, tail): (usize, usize), class: &'static str, sign: &str) -> Html {
    let end = text.len() - tail;
    html! {
        <div {class}>
            { format!("{sign}\"{}", visible(&text[..head])) }
            if head < end { <mark>{ visible(&text[head..end]) }</mark> }
            { format!("{}\"", visible(&text[end..])) }
        </div>
    }
}

fn value(shown: &Shown, side: &'static str) -> Html {
    let (text, class) = match shown {
        Shown::Text(text) => (format!("\"{}\"", visible(text)), side),
        Shown::Literal(text) => (text.clone(), side),
        _ => (words::placeholder(shown).to_owned(), "placeholder"),
    };
    html! { <span {class}>{ text }</span> }
}

fn line(line: &TextLine) -> Html {
    let (class, sign, text) = match line {
        TextLine::Same(text) => ("same", ' ', text.as_str()),
        TextLine::Removed(text) => ("removed", '-', text.as_str()),
        TextLine::Added(text) => ("added", '+', text.as_str()),
        TextLine::Gap => ("muted", ' ', "⋯"),
    };
    html! { <div {class}>{ format!("{sign} {}", visible(&text.replace('\t', "    "))) }</div> }
}
