//! The one model that every input form is read into.

mod address;
mod apply_log;
mod check;
mod config;
mod formula;
mod inputs;
mod invocation;
mod names;
mod object;
mod output;
mod path;
mod redact;
mod reference;
mod resource;
mod scalar;
mod secrets;
mod syntax;
mod value;

use std::collections::BTreeMap;

pub use address::{Address, Key, Mode, ModuleStep};
pub use apply_log::{ApplyLog, Ending, LoggedError, LoggedStep, Outcome, Trouble};
pub use check::{Check, CheckKind, CheckStatus};
pub use config::{
    Argument, Config, Directive, DirectiveKind, Expression, Lifecycle, Locked, Module, ModuleCall,
    Output, Provider, ResourceBlock, Variable, block_name,
};
pub use formula::{Formula, Loop, Written};
pub use invocation::Invocation;
pub(crate) use names::Names;
pub use object::Object;
pub(crate) use object::{PerNames, paired_members};
pub use output::OutputChange;
pub use path::{Path, PathStep};
pub(crate) use path::{first_name, overlaps};
pub use reference::Reference;
pub use resource::{Action, Reason, Resource, ResourceId};
pub use scalar::{Content, Fingerprint, Scalar, Text};
pub use secrets::{
    Secrets, describes_a_secret, is_secret_name, may_be_numeric_secret, secret_words_in,
};
pub use syntax::{is_identifier, quote, unquote};
pub use value::Value;

use crate::sorting::Sorting;
use crate::terms::{Caveat, CaveatCode, InputForm};

/// One plan, as far as its input shows it.
#[derive(Debug, Clone, Default)]
pub struct Plan {
    /// The form it was read from.
    pub input: InputForm,
    /// Which unit or project this is, when one input holds several plans.
    pub unit: Option<String>,
    /// The program that made it.
    pub tool: Tool,
    /// Every object that the input mentions, unchanged ones and data sources included.
    pub resources: Vec<Resource>,
    /// The configuration; `None` for text, which has none.
    pub config: Option<Config>,
    /// The key of the provider configuration of each object that is deleted, whose block may be
    /// gone. Only a saved plan shows it.
    pub providers_of_deletes: BTreeMap<Address, Text>,
    /// The values of the root module's variables, concealed, where the input has them.
    pub variables: BTreeMap<Text, Value>,
    /// Each provider's `namespace/name` and version, if the lock file is at hand.
    pub provider_versions: Vec<(Text, Text)>,
    /// Whether it was made with `-destroy`; `None` when the input does not say.
    pub destroy_mode: Option<bool>,
    /// Whether it is known to be made with `-refresh-only`, and to have drift.
    pub refresh_only: bool,
    /// Upstream attributes that feed some change, even through locals.
    pub relevant_attributes: Vec<(Address, Path)>,
    /// Objects that were deleted outside Terraform and that the plan does not make again. Their last
    /// values are in `drifted_from`.
    pub deleted_outside: Vec<Resource>,
    /// For each data source that the last run read too, the attributes that it now returns other
    /// values for. Only a saved plan shows that.
    pub rereads: BTreeMap<Address, Vec<Text>>,
    /// The root outputs, by name. Text has only those that change.
    pub outputs: Vec<OutputChange>,
    /// The results of conditions and `check` blocks.
    pub checks: Vec<Check>,
    /// The provider actions that the apply runs.
    pub invocations: Vec<Invocation>,
    /// The resources at which planning stopped with an error, as far as the input names them.
    pub stopped_at: Vec<Address>,
    /// What happened when it was applied, if the input includes that.
    pub apply_log: Option<ApplyLog>,
    /// What the reader could not see or did not understand.
    pub caveats: Vec<Caveat>,
    /// The sensitive values that the reader met. Emptied when the plan is masked.
    pub secrets: Secrets,
    /// For each address in which a key was masked, how it is really spelt.
    pub true_addresses: BTreeMap<Address, Scalar>,
}

impl Plan {
    /// Notes the value of a root variable.
    pub fn set_variable(&mut self, name: &str, mut value: Value) {
        value.conceal();
        self.variables.insert(name.into(), value);
    }

    /// Whether every instance is listed with what becomes of it, unchanged ones included.
    pub fn lists_every_instance(&self) -> bool {
        matches!(self.input, InputForm::Json | InputForm::Saved) && self.lists_every_change()
    }

    fn lists_every_change(&self) -> bool {
        let cuts = [CaveatCode::Incomplete, CaveatCode::Errored, CaveatCode::Partial];
        self.caveats.iter().all(|caveat| !cuts.contains(&caveat.code))
    }

    /// Whether these keys and actions, in order, are a whole `count` list: they start at 0, leave
    /// no gap, and end where the list grows or shrinks.
    pub fn ends_list<'a>(
        &self,
        instances: impl Iterator<Item = (&'a Option<Key>, Action)>,
    ) -> bool {
        let mut instances = instances.zip(0..);
        let last = instances.try_fold(Action::NoOp, |_, ((key, action), index)| {
            (*key == Some(Key::Index(index))).then_some(action)
        });
        matches!(last, Some(Action::Create | Action::Delete)) && self.lists_every_change()
    }

    /// The root outputs that change.
    pub fn changed_outputs(&self) -> impl Iterator<Item = &OutputChange> {
        self.outputs.iter().filter(|output| output.action != Action::NoOp)
    }

    /// Sorts the resources by address, so that no result depends on the input's order.
    pub fn sort_resources(&mut self) {
        let order =
            |a: &Resource, b: &Resource| (&a.address, &a.deposed).cmp(&(&b.address, &b.deposed));
        if self.resources.is_sorted_by(|a, b| order(a, b).is_le()) {
            return;
        }
        // Resources are large, so their positions are sorted and each is then moved once.
        let mut sorted: Vec<ResourceId> = (0..self.resources.len()).collect();
        sorted.order_by(|a, b| order(&self.resources[*a], &self.resources[*b]));
        let mut moved_to = vec![0; sorted.len()];
        sorted.iter().enumerate().for_each(|(new, old)| moved_to[*old] = new);
        for step in self.apply_log.iter_mut().flat_map(|log| &mut log.steps) {
            step.resource = moved_to[step.resource];
        }
        for position in 0..moved_to.len() {
            while moved_to[position] != position {
                let target = moved_to[position];
                self.resources.swap(position, target);
                moved_to.swap(position, target);
            }
        }
    }
}

/// Terraform or OpenTofu, and its version.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tool {
    /// Whether it is OpenTofu; `None` when nothing tells.
    pub is_opentofu: Option<bool>,
    /// The major and minor version.
    pub version: Option<(u32, u32)>,
}

impl Tool {
    /// The name of its command.
    pub fn program(self) -> &'static str {
        if self.is_opentofu == Some(true) { "tofu" } else { "terraform" }
    }

    /// Whether it is known to be older than a version.
    pub fn is_before(self, version: (u32, u32)) -> bool {
        self.version.is_some_and(|own| own < version)
    }

    /// The major and minor numbers of a version such as `1.15.5`.
    pub fn parse_version(text: &str) -> Option<(u32, u32)> {
        let mut numbers = text.trim_start_matches('v').split(['.', '-']).map(str::parse);
        Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
    }
}
