//! Writing the configuration so that the plan leaves an object alone, or gets its change through.

use super::spelling::{
    Safety, Settings, added_lines, in_words, lifecycle, set_arguments, with_code,
};
use crate::plan::{ResourceId, Value};
use crate::query::Context;
use crate::report::{Edit, Fix};

#[derive(Debug, Clone)]
pub enum Settle {
    /// Add a top-level attribute to `ignore_changes`.
    Ignore { id: ResourceId, attribute: String, because: Ignoring },
    /// Give the value to the argument that is meant for it.
    RenameArgument { id: ResourceId, from: String, to: String },
    /// Write an attribute as the cloud reports it.
    AsReported { id: ResourceId, attribute: String },
    /// Make the block match the object that it imports.
    MatchImported { id: ResourceId },
    /// Take a path from something that is known. `present` is its value now, in HCL.
    Pin { id: ResourceId, path: String, present: Option<String> },
    /// Have a data source read while planning.
    ReadEarlier { read: ResourceId },
    /// Move an inline attribute's elements to resources like `owner`.
    Separate { id: ResourceId, attribute: String, owner: ResourceId },
    /// Leave one resource in charge.
    MergeInto { id: ResourceId },
    /// Set what allows an update, and so accept its downtime or upgrade.
    AllowUpdate { id: ResourceId, settings: Settings, advice: Option<String> },
}

/// Why an attribute is ignored.
#[derive(Debug, Clone)]
pub enum Ignoring {
    /// Separate resources add to it.
    OthersAdd,
    /// Its elements read back with settings that are not written.
    ElementsReadBack,
    /// The catalog knows that it does not settle, and may have words of its own.
    Known(Option<String>),
}

impl Settle {
    pub(super) fn safety(&self) -> Safety {
        match self {
            Self::Ignore { .. } | Self::RenameArgument { .. } | Self::MatchImported { .. } => {
                Safety::Safe
            }
            Self::Pin { .. } | Self::AllowUpdate { .. } => Safety::NeedsDecision,
            _ => Safety::Words,
        }
    }

    pub(super) fn spell(&self, cx: &Context<'_>) -> Fix {
        match self {
            Self::Ignore { id, attribute, because } => ignore(cx.address(*id), attribute, because),
            Self::RenameArgument { id, from, to } => {
                let address = cx.address(*id);
                with_code(
                    format!("use {to} on {address}, with the same value"),
                    format!("- {from} = …\n+ {to} = …"),
                    vec![Edit::RenameArgument { address, from: from.clone(), to: to.clone() }],
                )
            }
            Self::AsReported { id, attribute } => in_words(format!(
                "set {attribute} on {} to the value that it has now",
                cx.address(*id)
            )),
            Self::MatchImported { id } => match_imported(cx, *id),
            Self::Pin { id, path, present } => pin(&cx.address(*id), path, present.as_deref()),
            Self::ReadEarlier { read } => read_earlier(cx, *read),
            Self::Separate { id, attribute, owner } => in_words(format!(
                "keep one owner: move every {attribute} of {} to its own {}, and import those \
                 that exist",
                cx.address(*id),
                cx.resource(*owner).type_name()
            )),
            Self::MergeInto { id } => in_words(format!("merge them into {}", cx.address(*id))),
            Self::AllowUpdate { id, settings, advice } => {
                let usual = || format!("add this to {}; one apply is enough", cx.address(*id));
                with_code(advice.clone().unwrap_or_else(usual), added_lines(settings), Vec::new())
            }
        }
    }
}

fn ignore(address: String, attribute: &str, because: &Ignoring) -> Fix {
    let summary = match because {
        Ignoring::OthersAdd => format!("add this to {address}, so that it leaves the others alone"),
        Ignoring::ElementsReadBack => {
            format!("add this to {address}, or write out every setting that the element has")
        }
        Ignoring::Known(Some(advice)) => advice.clone(),
        Ignoring::Known(None) => format!("add this to {address}"),
    };
    let edit = Edit::IgnoreChanges { address, attribute: attribute.into() };
    with_code(summary, lifecycle(&format!("ignore_changes = [{attribute}]")), vec![edit])
}

/// Plain values can be written as the object has them; anything else is ignored.
fn match_imported(cx: &Context<'_>, id: ResourceId) -> Fix {
    let (resource, address) = (cx.resource(id), cx.address(id));
    let forcing = cx.forcing_attributes(id);
    if forcing.is_empty() {
        return in_words(format!("import {address} in an apply that does not replace it"));
    }
    // Instances share their block, so one of them cannot be given its own literal.
    let is_single = resource.address.key.is_none()
        && resource.address.module.iter().all(|step| step.key.is_none());
    let (mut settings, mut ignored) = (Settings::new(), Vec::new());
    for name in forcing {
        let old = resource.before.get(name);
        let is_plain = matches!(old, Value::String(_) | Value::Number(_) | Value::Bool(_));
        match old.literal().filter(|_| is_single && is_plain && !old.is_blank()) {
            Some(value) => _ = settings.insert(name.into(), value),
            None => ignored.push(name),
        }
    }
    let mut edits = set_arguments(cx, id, &settings);
    let ignore =
        |name: &&str| Edit::IgnoreChanges { address: address.clone(), attribute: (*name).into() };
    edits.extend(ignored.iter().map(ignore));
    let setting = (!settings.is_empty()).then(|| added_lines(&settings));
    let ignoring = (!ignored.is_empty())
        .then(|| lifecycle(&format!("ignore_changes = [{}]", ignored.join(", "))));
    let code: Vec<_> = setting.into_iter().chain(ignoring).collect();
    with_code(format!("make {address} match the object that exists"), code.join("\n"), edits)
}

fn pin(address: &str, path: &str, present: Option<&str>) -> Fix {
    let summary = format!("take {path} on {address} from something that is known when planning");
    let Some(present) = present else { return in_words(summary) };
    let settings = Settings::from([(path.into(), present.into())]);
    with_code(summary + ", such as its present value", added_lines(&settings), Vec::new())
}

fn read_earlier(cx: &Context<'_>, read: ResourceId) -> Fix {
    let address = &cx.resource(read).address;
    let calls = cx.plan.config.iter().flat_map(|config| config.calls_to(address));
    let call = calls.zip(&address.module).find(|(call, _)| !call.depends_on.is_empty());
    let remedy = match call {
        Some((_, step)) => format!("remove depends_on from module.{}", step.name),
        None if cx.block(read).is_some_and(|block| !block.depends_on.is_empty()) => {
            format!("remove depends_on from {address}")
        }
        None => format!("pass the value in directly instead of reading {address}"),
    };
    let pending: Vec<_> = cx.root_causes(read).filter(|&root| root != read).collect();
    in_words(match pending.as_slice() {
        [] => remedy,
        roots => format!("{remedy}; or first apply {} alone, with -target", cx.addresses(roots)),
    })
}
