//! What a team's rule can ask about one change.

use rustc_hash::FxHashSet;

use super::{provider, tags};
use crate::condition::{Test, Truth};
use crate::diff::Difference;
use crate::plan::{Action, Address, Path, Resource, ResourceId, Value, overlaps, paired_members};
use crate::policy::address_pattern::{AddressPattern, Spelt};
use crate::policy::pattern::Patterns;
use crate::query::Context;
use crate::terms::{CauseKind, ChangeAction};

pub(super) enum Question<'a> {
    /// The change does this, among other things.
    Includes(ChangeAction),
    /// The change comes down to this. Nothing is a move that does more than move.
    Is(ChangeAction),
    IsAlteredImport,
    Type(Side, FxHashSet<&'a str>),
    Address(Side, Vec<&'a AddressPattern>),
    Tag(Side, &'a str, &'a Patterns),
    Provider(&'a Patterns),
    /// An argument of its provider's configuration matches.
    ProviderSets(&'a str, &'a Patterns),
    /// Anything that the catalog can ask about a value.
    Value(Test),
    /// Nothing changes outside these dotted paths.
    ChangesOnly(Vec<&'a str>),
    ForcedBySome(&'a Patterns),
    ForcedOnlyBy(&'a Patterns),
}

/// The object before or after the change. A new object was as it will be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Was,
    Will,
}

impl Side {
    pub fn address(self, resource: &Resource) -> &Address {
        resource
            .previous_address
            .as_ref()
            .filter(|_| self == Self::Was)
            .unwrap_or(&resource.address)
    }

    fn values(self, resource: &Resource) -> &Value {
        match self {
            Self::Was if resource.before != Value::Null => &resource.before,
            _ => resource.planned(),
        }
    }
}

/// One change, with its addresses spelt out.
pub(super) struct Change {
    pub id: ResourceId,
    pub address: Spelt,
    pub previous_address: Option<Spelt>,
}

impl Change {
    pub fn new(cx: &Context<'_>, id: ResourceId) -> Self {
        let (resource, spelt) = (cx.resource(id), |address| Spelt::new(cx.plan, address));
        let previous_address = resource.previous_address.as_ref().map(spelt);
        Self { id, address: spelt(&resource.address), previous_address }
    }
}

impl Question<'_> {
    pub fn answer(&self, cx: &Context<'_>, change: &Change) -> Truth {
        let resource = cx.resource(change.id);
        let is_imported = resource.importing.is_some();
        let is = |action| resource.change_action() == action;
        match self {
            Self::Includes(ChangeAction::Move) => resource.previous_address.is_some().into(),
            Self::Includes(ChangeAction::Import) => is_imported.into(),
            Self::Includes(ChangeAction::Create | ChangeAction::Forget)
                if resource.action == Action::CreateAndForget =>
            {
                Truth::True
            }
            Self::Is(ChangeAction::Import) => (is_imported && !resource.is_destroyed()).into(),
            Self::Includes(action) | Self::Is(action) => is(*action).into(),
            Self::IsAlteredImport => resource.is_altered_import().into(),
            Self::Type(side, types) => types.contains(&*side.address(resource).type_name).into(),
            Self::Address(side, patterns) => {
                let previous = change.previous_address.as_ref().filter(|_| *side == Side::Was);
                patterns.iter().any(|it| it.matches(previous.unwrap_or(&change.address))).into()
            }
            Self::Tag(side, key, patterns) => {
                tags::has(resource, side.values(resource), key, patterns)
            }
            Self::Provider(patterns) => provider::is_named(cx, change.id, patterns),
            Self::ProviderSets(path, patterns) => provider::sets(cx, change.id, path, patterns),
            Self::Value(test) => test.evaluate(&cx.subject(change.id)),
            Self::ChangesOnly(paths) => changes_only(cx, change.id, paths).into(),
            Self::ForcedBySome(patterns) => Truth::any(forcing(cx, change.id, patterns)),
            Self::ForcedOnlyBy(patterns) => {
                let mut answers = forcing(cx, change.id, patterns).peekable();
                // A taint or a request would replace it whatever its attributes did.
                let is_forced = answers.peek().is_some() && !cx.is_replaced_on_request(change.id);
                Truth::all(answers).min(is_forced.into())
            }
        }
    }

    /// Whether it asks about a value that is known only after the apply.
    pub fn is_unknown(&self, resource: &Resource) -> bool {
        matches!(self, Self::Value(test) if resource.planned().is_unknown_at(test.path()))
    }

    /// What the plan does not show, when that leaves it unanswered.
    pub fn hidden_part(&self) -> String {
        match self {
            Self::Tag(_, key, _) => format!("the tag {key}"),
            Self::Provider(_) => "its provider configuration".into(),
            Self::ProviderSets(path, _) => format!("its provider's {path}"),
            Self::Value(test) => test.path().into(),
            _ => "what forces the replacement".into(),
        }
    }
}

fn changes_only(cx: &Context<'_>, id: ResourceId, paths: &[&str]) -> bool {
    let (resource, of_type) = (cx.resource(id), cx.types.of(id));
    let names = paired_members(&resource.before, resource.planned()).map(|(name, ..)| name);
    // The provider's merged tags only echo the others.
    let is_about_tags = paths.iter().any(|path| of_type.provider.tags.iter().any(|it| it == path));
    let names = names.filter(|name| {
        !(is_about_tags && of_type.provider.merged_tags.iter().any(|it| it == name))
    });
    let mut parts =
        names.flat_map(|name| Difference::at(resource, &Path::attribute(name)).parts(of_type));
    parts.all(|part| part.is_at(|dotted| paths.iter().any(|path| overlaps(path, dotted))))
}

/// For each thing that forces a replacement, whether it matches or is inside what does.
fn forcing(cx: &Context<'_>, id: ResourceId, patterns: &Patterns) -> impl Iterator<Item = Truth> {
    let matches = |path: &str| {
        let mut ends = path.match_indices(['.', '[']).map(|(at, _)| at).chain([path.len()]);
        ends.any(|end| patterns.any(|glob| glob.matches(&path[..end])))
    };
    let why = cx.causes.of(id);
    let is_unseen = cx.resource(id).action == Action::Replace
        && why.direct.iter().any(|cause| cause.kind == CauseKind::Unseen);
    let seen = why.forcing.iter().map(move |it| (matches(&it.path) || matches(&it.dotted)).into());
    seen.chain(is_unseen.then_some(Truth::Unseen))
}
