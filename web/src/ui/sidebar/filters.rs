//! The search field and the filter menus.

use planlens_core::report::Severity;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::model::filter::module_choices;
use crate::model::state::Action;
use crate::ui::context::Context;
use crate::ui::icon::Icon;
use crate::ui::widgets::menu;

pub fn filters(context: &Context, search: &NodeRef) -> Html {
    let (filter, dispatcher) = (&context.state.filter, context.state.dispatcher());
    let dispatch = Callback::from(move |action| dispatcher.dispatch(action));
    let oninput = dispatch.reform(|event: InputEvent| {
        Action::Search(event.target_unchecked_into::<HtmlInputElement>().value())
    });

    let named = |module: &str| {
        (if module.is_empty() { "Root module" } else { module }.to_owned(), Some(module.to_owned()))
    };
    let mut modules = vec![("All modules".to_owned(), None)];
    modules.extend(module_choices(&context.index).into_iter().map(named));
    let module = modules.iter().position(|(_, module)| *module == filter.module).unwrap_or(0);
    let severities = [
        ("Any severity", None),
        ("Errors", Some(Severity::Error)),
        ("Warnings", Some(Severity::Warning)),
        ("Notes", Some(Severity::Note)),
    ];
    let severity =
        severities.iter().position(|&(_, severity)| severity == filter.severity).unwrap_or(0);
    let severities = severities.map(|(label, severity)| (label.to_owned(), severity)).into();
    html! {
        <div class="filters" role="search">
            <label class="search">
                { Icon::Search }
                <input ref={search} type="search" placeholder="Search" aria-label="Search addresses, attributes, values and findings"
                    spellcheck="false" value={filter.search.clone()} {oninput} />
                <kbd aria-hidden="true">{ "/" }</kbd>
            </label>
            { menu("Filter by module", modules, module, dispatch.reform(Action::FilterModule)) }
            { menu("Filter by severity", severities, severity, dispatch.reform(Action::FilterSeverity)) }
            if filter.is_active() {
                <button class="more" onclick={context.send(Action::ClearFilter)}>{ "Clear search and filters" }</button>
            }
        </div>
    }
}
