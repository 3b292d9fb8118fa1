//! One object that a plan knows of, and what the plan does to it.

use std::sync::Arc;

use super::{Address, Mode, Path, Reference, Text, Value};
use crate::terms::ChangeAction;

/// A position in [`Plan::resources`](super::Plan::resources).
pub type ResourceId = usize;

/// What the plan does to an object.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Action {
    /// Nothing, though it may be moved or imported.
    #[default]
    NoOp,
    /// Creates it.
    Create,
    /// Reads a data source during the apply.
    Read,
    /// Changes it in place.
    Update,
    /// Destroys it.
    Delete,
    /// Destroys it and creates another.
    Replace,
    /// Drops it from the state and leaves it alive.
    Forget,
    /// Creates another and leaves the old one alive.
    CreateAndForget,
    /// Something that this version of planlens does not know.
    Unrecognised,
}

/// Terraform's own reason for an action.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    /// An attribute cannot be changed in place.
    CannotUpdate,
    /// The object is tainted.
    Tainted,
    /// `-replace` names it.
    Requested,
    /// Its `replace_triggered_by` fired.
    Triggered,
    /// Its block is gone.
    NoResourceConfig,
    /// Its block gained, lost or swapped `count` and `for_each`.
    WrongRepetition,
    /// Its index is past `count`.
    CountIndex,
    /// Its key is not in `for_each`.
    EachKey,
    /// Its module instance is gone.
    NoModule,
    /// It was moved to an address that has no block.
    NoMoveTarget,
    /// OpenTofu's `enabled` is false.
    Disabled,
    /// A data source's arguments are not known yet.
    ConfigUnknown,
    /// A data source depends on something that changes.
    DependencyPending,
    /// A data source sits in a `check` block.
    CheckNested,
}

/// One resource instance, or one deposed object of it.
#[derive(Debug, Clone, Default)]
pub struct Resource {
    /// Where it is after any move.
    pub address: Address,
    /// Its provider's source address without the host, such as `hashicorp/aws`; `None` if the
    /// input does not show it.
    pub provider: Option<Text>,
    /// The key of an object left over from a failed create-first replacement.
    pub deposed: Option<Text>,
    /// Where it was before a move.
    pub previous_address: Option<Address>,
    /// The id that it is imported by, when this plan imports it.
    pub importing: Option<Value>,
    /// What happens to it.
    pub action: Action,
    /// Terraform's reason, if it gave one.
    pub reason: Option<Reason>,
    /// Whether its delete comes after the creates and updates around it; `None` if not shown.
    pub create_before_destroy: Option<bool>,
    /// Whether an error says that `prevent_destroy` keeps it from being destroyed.
    pub is_protected: bool,
    /// Its values after refresh; null if it does not exist yet.
    pub before: Value,
    /// Its planned values. Null if it goes away, and for a no-op: see [`Resource::planned`].
    pub after: Value,
    /// Its values before refresh, when something changed it outside Terraform.
    pub drifted_from: Option<Value>,
    /// The attributes that the input marks as forcing a replacement.
    pub replace_paths: Vec<Path>,
    /// The blocks that the state says it depends on: absolute, transitive and without keys.
    /// `None` if it has no state yet, or the input does not show it.
    pub stored_dependencies: Option<Arc<[Text]>>,
    /// References that plan text prints in place of a value, by top-level attribute.
    pub interpolations: Vec<(Text, Reference)>,
}

impl Resource {
    /// The `namespace/name` of a provider's source address. Registries and mirrors serve one provider
    /// under several hosts, and Terraform 0.12 has bare names, which are no addresses.
    pub fn source_in(address: &str) -> Option<Text> {
        let (host_and_namespace, _) = address.rsplit_once('/')?;
        Some(address[host_and_namespace.rfind('/').map_or(0, |at| at + 1)..].into())
    }

    /// The resource type, such as `aws_instance`.
    pub fn type_name(&self) -> &str {
        &self.address.type_name
    }

    /// Whether it is a `resource`, as opposed to a data source.
    pub fn is_managed(&self) -> bool {
        self.address.mode == Mode::Managed
    }

    /// Whether the apply destroys the object that exists now.
    pub fn is_destroyed(&self) -> bool {
        matches!(self.action, Action::Delete | Action::Replace) && self.is_managed()
    }

    /// Whether the apply makes a new object.
    pub fn is_created(&self) -> bool {
        matches!(self.action, Action::Create | Action::Replace | Action::CreateAndForget)
    }

    /// Whether the plan does anything to it, a move or an import included.
    pub fn is_change(&self) -> bool {
        self.action != Action::NoOp || self.previous_address.is_some() || self.importing.is_some()
    }

    /// What the report says that it does.
    pub fn change_action(&self) -> ChangeAction {
        match self.action {
            Action::Create | Action::CreateAndForget => ChangeAction::Create,
            Action::Read => ChangeAction::Read,
            Action::Update => ChangeAction::Update,
            Action::Delete => ChangeAction::Delete,
            Action::Replace => ChangeAction::Replace,
            Action::Forget => ChangeAction::Forget,
            Action::NoOp if self.importing.is_some() => ChangeAction::Import,
            Action::NoOp => ChangeAction::Move,
            Action::Unrecognised => ChangeAction::Unknown,
        }
    }

    /// Whether it is among the report's changes. Old versions list a data source as deleted when it
    /// leaves the state, which touches nothing.
    pub fn is_listed(&self) -> bool {
        self.is_change()
            && (self.is_managed() || matches!(self.action, Action::Read | Action::Unrecognised))
    }

    /// Whether the plan imports it and then changes or destroys it.
    pub fn is_altered_import(&self) -> bool {
        self.importing.is_some() && self.action != Action::NoOp
    }

    /// Its values once the apply is done.
    pub fn planned(&self) -> &Value {
        if self.action == Action::NoOp { &self.before } else { &self.after }
    }
}
