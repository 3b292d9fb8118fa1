//! Controls that know nothing of plans. Long lists and folds render only what is open.

use gloo::timers::callback::Timeout;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::browser;
use super::icon::Icon;
use crate::model::words;

/// How many more rows each "Show more" adds.
const PAGE: usize = 100;
const COPY_FEEDBACK_MILLISECONDS: u32 = 2_000;

/// The value of an ARIA state.
pub fn flag(on: bool) -> &'static str {
    if on { "true" } else { "false" }
}

/// A handler that passes on whatever `pick` makes of its input, if anything.
pub fn forward_some<I, T: 'static>(
    to: &Callback<T>,
    pick: impl Fn(I) -> Option<T> + 'static,
) -> Callback<I> {
    let to = to.clone();
    Callback::from(move |input| pick(input).into_iter().for_each(|value| to.emit(value)))
}

pub fn icon_button(icon: Icon, label: &'static str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button class="button quiet square" title={label} aria-label={label} {onclick}>{ icon }</button> }
}

/// A drop-down of labelled values. `chosen` is the position of the one on show.
pub fn menu<T: Clone + 'static>(
    label: &'static str,
    options: Vec<(String, T)>,
    chosen: usize,
    on_choose: Callback<T>,
) -> Html {
    let (labels, values): (Vec<String>, Vec<T>) = options.into_iter().unzip();
    let on_choose = forward_some(&on_choose, move |position: usize| values.get(position).cloned());
    html! { <Menu {label} {labels} {chosen} {on_choose} /> }
}

#[derive(PartialEq, Properties)]
struct MenuProps {
    label: &'static str,
    labels: Vec<String>,
    chosen: usize,
    on_choose: Callback<usize>,
}

#[component]
fn Menu(props: &MenuProps) -> Html {
    let (select, chosen) = (use_node_ref(), props.chosen);
    let node = select.clone();
    // The `selected` attribute stops counting once the user has chosen.
    use_effect(move || {
        node.cast::<HtmlSelectElement>().inspect(|select| select.set_selected_index(chosen as i32));
    });
    let onchange = forward_some(&props.on_choose, |event: Event| {
        usize::try_from(event.target_unchecked_into::<HtmlSelectElement>().selected_index()).ok()
    });
    html! {
        <select ref={select} aria-label={props.label} {onchange}>
            for label in &props.labels { <option>{ label }</option> }
        </select>
    }
}

/// The `first` few items, and a button for more.
pub fn paged<T: 'static>(
    items: Vec<T>,
    first: usize,
    render: impl Fn(&T) -> Html + 'static,
) -> Html {
    paged_to(items, first, None, render)
}

/// The same, but always as far as the item at `reach`.
pub fn paged_to<T: 'static>(
    items: Vec<T>,
    first: usize,
    reach: Option<usize>,
    render: impl Fn(&T) -> Html + 'static,
) -> Html {
    let total = items.len();
    paging(total, first, reach, Callback::from(move |position: usize| render(&items[position])))
}

/// Not generic, so that the download holds it once.
fn paging(total: usize, first: usize, reach: Option<usize>, render: Callback<usize, Html>) -> Html {
    html! { <Paged {total} {first} {reach} {render} /> }
}

#[derive(PartialEq, Properties)]
struct PagedProps {
    total: usize,
    first: usize,
    reach: Option<usize>,
    render: Callback<usize, Html>,
}

#[component]
fn Paged(props: &PagedProps) -> Html {
    let asked_for = use_state(|| 0);
    let mut shown = props.total.min(props.first.max(*asked_for));
    // One that lies far down comes alone, without all the rows before it.
    let far = props.reach.filter(|&reach| reach >= shown + PAGE);
    if let Some(reach) = props.reach.filter(|_| far.is_none()) {
        shown = shown.max(reach + 1);
    }
    let left = props.total - shown - usize::from(far.is_some());
    let onclick = move |_| asked_for.set(shown + PAGE);
    html! {
        <>
            { (0..shown).chain(far).map(|position| props.render.emit(position)).collect::<Html>() }
            if left > 0 {
                <button class="more" {onclick}>{ format!("Show more ({} left)", words::number(left)) }</button>
            }
        </>
    }
}

/// A summary that opens to show more.
pub fn disclosure(summary: Html, open: bool, body: impl Fn() -> Html + 'static) -> Html {
    let body = Callback::from(move |()| body());
    html! { <Disclosure {summary} {open} {body} /> }
}

#[derive(PartialEq, Properties)]
struct DisclosureProps {
    summary: Html,
    open: bool,
    body: Callback<(), Html>,
}

#[component]
fn Disclosure(props: &DisclosureProps) -> Html {
    let toggled = use_state(|| false);
    let open = props.open != *toggled;
    let onclick = move |_| toggled.set(!*toggled);
    html! {
        <div class="disclosure">
            <button class="summary" aria-expanded={flag(open)} {onclick}>{ Icon::Chevron }{ props.summary.clone() }</button>
            if open { <div class="disclosed">{ props.body.emit(()) }</div> }
        </div>
    }
}

/// Code with a copy button. In an edit, `+` and `-` lines are coloured.
pub fn code(text: &str) -> Html {
    let line = |line: &str| {
        let class = match line.get(..2) {
            Some("+ ") => "added",
            Some("- ") => "removed",
            _ => "same",
        };
        html! { <span {class}>{ format!("{line}\n") }</span> }
    };
    html! {
        <div class="code">
            <pre tabindex="0">{ text.lines().map(line).collect::<Html>() }</pre>
            { copy_button("Copy".into(), words::code_to_copy(text)) }
        </div>
    }
}

pub fn copy_button(label: String, text: String) -> Html {
    html! { <CopyButton {label} {text} /> }
}

#[derive(PartialEq, Properties)]
struct CopyProps {
    label: AttrValue,
    text: AttrValue,
}

#[component]
fn CopyButton(props: &CopyProps) -> Html {
    let copied = use_state(|| None);
    let setter = copied.setter();
    use_effect_with(*copied, move |copied| {
        let reset =
            copied.map(|_| Timeout::new(COPY_FEEDBACK_MILLISECONDS, move || setter.set(None)));
        move || drop(reset)
    });
    let (icon, label) = match *copied {
        None => (Icon::Copy, props.label.as_str()),
        Some(true) => (Icon::Check, "Copied"),
        Some(false) => (Icon::Blocked, "The browser refused"),
    };
    let text = props.text.clone();
    let onclick = move |_| {
        let (text, copied) = (text.to_string(), copied.clone());
        yew::platform::spawn_local(async move { copied.set(Some(browser::copy(text).await)) });
    };
    html! { <button class="button copy" aria-live="polite" {onclick}>{ icon }{ label }</button> }
}
