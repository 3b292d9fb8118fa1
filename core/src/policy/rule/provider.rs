//! The provider configuration that manages an object, and what it is set to.

use crate::condition::Truth;
use crate::plan::{Address, Argument, Config, Content, Formula, Provider, ResourceId, Value};
use crate::policy::pattern::Patterns;
use crate::query::Context;
use crate::terms::InputForm;

/// Whether it is called so: `aws` for the default one, and `aws.prod` for one with an alias.
pub(super) fn is_named(cx: &Context<'_>, id: ResourceId, patterns: &Patterns) -> Truth {
    for_its_key(cx, id, &|key| {
        let name = key.rsplit(':').next().unwrap_or(key);
        patterns.any(|glob| glob.matches(name) || glob.matches(key)).into()
    })
}

/// Whether an argument of it matches.
pub(super) fn sets(cx: &Context<'_>, id: ResourceId, path: &str, patterns: &Patterns) -> Truth {
    let matches = |text: Content<'_>| text.is(|text| patterns.any(|glob| glob.matches(text)));
    // The environment often gives the region, but the object shows where it really is.
    let is_region = cx.types.of(id).provider.place.default_region.as_deref() == Some(path);
    if let Some(region) = cx.place(id).region.filter(|_| is_region) {
        return matches(region).into();
    }
    for_its_key(cx, id, &|key| {
        let config = cx.plan.config.as_ref().filter(|_| !is_region || cx.block(id).is_none());
        let Some(config) = config else { return Truth::Unseen };
        let provider = config.providers.get(key);
        let arguments = provider.iter().flat_map(|it| it.arguments.iter().map(move |a| (*it, a)));
        let mut answer = None;
        for (provider, argument) in arguments.filter(|(_, it)| it.path == path) {
            let mut found = Truth::False;
            value(cx, provider, argument).for_each_leaf(&mut |leaf| {
                let fits = leaf.spelling().is_some_and(matches).into();
                found = found.max(if leaf.is_unseen() { Truth::Unseen } else { fits });
            });
            answer = answer.max(Some(found));
        }
        answer.unwrap_or(if is_region { Truth::Unseen } else { Truth::False })
    })
}

/// A literal, or a root variable that the source shows to be passed on as it is.
fn value<'a>(cx: &Context<'a>, provider: &Provider, argument: &'a Argument) -> &'a Value {
    let variable = || match argument.expression.formula()? {
        Formula::Variable(name) if provider.module.is_empty() => {
            // A saved plan leaves out the variables that have their default.
            let default = || {
                let config =
                    cx.plan.config.as_ref().filter(|_| cx.plan.input == InputForm::Saved)?;
                config.root.variables.get(name)?.default.as_ref()?.constant.as_ref()
            };
            cx.plan.variables.get(name).or_else(default)
        }
        _ => None,
    };
    argument.expression.constant.as_ref().or_else(variable).unwrap_or(&Value::Hidden)
}

/// The answer for its configuration's key. Where the plan leaves several possible, they must agree.
fn for_its_key(cx: &Context<'_>, id: ResourceId, ask: &dyn Fn(&str) -> Truth) -> Truth {
    let Some(config) = &cx.plan.config else { return Truth::Unseen };
    let resource = cx.resource(id);
    let written = cx.block(id).map(|block| &block.provider).filter(|key| is_resolved(config, key));
    if let Some(key) = written.or_else(|| cx.plan.providers_of_deletes.get(&resource.address)) {
        return ask(key);
    }
    let default = Address::implied_provider(resource.type_name());
    let is_its_kind =
        |key: &&str| key.rsplit(':').next().and_then(|it| it.split('.').next()) == Some(default);
    let mut others = config.providers.keys().map(|key| key.as_str()).filter(is_its_kind);
    let answer = ask(default);
    if others.all(|key| ask(key) == answer) { answer } else { Truth::Unseen }
}

/// Old versions give a key inside the module, whichever configuration the module was handed.
fn is_resolved(config: &Config, key: &str) -> bool {
    match key.contains(':') {
        true => config.providers.get(key).is_some_and(|it| !it.arguments.is_empty()),
        false => !key.is_empty(),
    }
}
