//! The output of `terraform show -json PLAN`, in every format version.

mod changes;
mod checks;
mod config;
mod coverage;
mod invocations;
mod marks;
mod part;
pub(super) mod refusal;
mod state;
mod values;

pub(super) use changes::reason;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use self::changes::{Entry, RawChange};
use self::coverage::Stated;
use self::invocations::RawInvocation;
use self::part::Source;
use super::planned::note_drift;
use super::refusal::not_a_plan;
use crate::Error;
use crate::plan::{Action, Address, Plan, Resource, Text, Tool, Value};
use crate::terms::{Caveat, CaveatCode};

/// The top-level keys that matter. Terraform adds keys without a new format version, so others
/// are skipped.
#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
struct Document<'a> {
    #[serde(alias = "plan_format_version", default)]
    format_version: Value,
    #[serde(default)]
    terraform_version: Value,
    #[serde(default)]
    variables: Value,
    planned_values: Option<state::Values<'a>>,
    resource_changes: Option<Vec<Entry<'a>>>,
    resource_drift: Option<Vec<Entry<'a>>>,
    output_changes: Option<BTreeMap<Text, RawChange<'a>>>,
    prior_state: Option<state::State<'a>>,
    configuration: Option<config::RawConfig<'a>>,
    #[serde(default)]
    relevant_attributes: Value,
    errored: Option<bool>,
    complete: Option<bool>,
    deferred_changes: Option<Vec<IgnoredAny>>,
    deferred_action_invocations: Option<Vec<IgnoredAny>>,
    action_invocations: Option<Vec<RawInvocation<'a>>>,
    #[serde(default)]
    checks: Value,
    applyable: Option<bool>,
    // Keys that only other kinds of JSON have.
    values: Option<IgnoredAny>,
    lineage: Option<IgnoredAny>,
    serial: Option<IgnoredAny>,
    provider_schemas: Option<IgnoredAny>,
    resource: Option<IgnoredAny>,
    verdict: Option<IgnoredAny>,
    totals: Option<IgnoredAny>,
}

/// Reads one JSON plan.
pub fn read(text: &str) -> Result<Plan, Error> {
    let source = Source(text);
    if !text.trim_start().starts_with('{') {
        source.parse::<IgnoredAny>(text)?;
        return Err(not_a_plan("some other JSON"));
    }
    let document: Document<'_> = source.parse(text)?;
    match document.other_kind() {
        Some(what) if document.format_version == Value::Null => {
            refusal::refuse_nested_plan(text).and(Err(not_a_plan(what)))
        }
        Some(what) => Err(not_a_plan(what)),
        None => document.into_plan(source),
    }
}

impl<'a> Document<'a> {
    fn other_kind(&self) -> Option<&'static str> {
        let has_plan_keys = self.resource_changes.is_some()
            || self.planned_values.is_some()
            || self.errored.is_some();
        Some(match (self.format_version.shown_text().is_some(), has_plan_keys) {
            (true, true) => return None,
            _ if self.lineage.is_some() || self.serial.is_some() => "a state file",
            _ if self.provider_schemas.is_some() => "a list of provider schemas",
            (true, false) if self.totals.is_some() => "a planlens summary",
            (true, false) if self.verdict.is_some() => "a planlens report",
            (true, false) if self.values.is_some() => {
                "a state, as `terraform show -json` prints it without a plan file"
            }
            (true, false) => "an empty state, or some other JSON",
            (false, true) => "JSON with no `format_version`",
            (false, false) if self.resource.is_some() => {
                "a configuration in JSON syntax (.tf.json)"
            }
            (false, false) => "some other JSON",
        })
    }

    fn tool(&self) -> Tool {
        let version = self.terraform_version.shown_text().and_then(Tool::parse_version);
        let is_opentofu = match version {
            _ if self.complete.is_some() => Some(false),
            _ if self.resource_changes.iter().flatten().any(|entry| entry.from_opentofu) => {
                Some(true)
            }
            // OpenTofu starts at 1.6, and Terraform has written `complete` since 1.8.
            Some(version) if version < (1, 6) => Some(false),
            Some(version) if version >= (1, 8) && self.errored.is_some() => Some(true),
            _ => None,
        };
        Tool { is_opentofu, version }
    }

    fn format_caveat(&self) -> Option<Caveat> {
        let version = self.format_version.shown_text().and_then(Tool::parse_version);
        let message =
            "The plan's format version is one that planlens does not know, so it may be misread.";
        version
            .is_none_or(|(major, _)| major > 1)
            .then(|| Caveat::new(CaveatCode::UnknownAction, message))
    }

    fn into_plan(self, source: Source<'a>) -> Result<Plan, Error> {
        let caveats = self.format_caveat().into_iter().collect();
        let mut plan = Plan { tool: self.tool(), caveats, ..Plan::default() };
        let deferred = [&self.deferred_changes, &self.deferred_action_invocations];
        let stated = Stated {
            errored: self.errored,
            complete: self.complete,
            applyable: self.applyable,
            deferred: deferred.into_iter().flatten().map(Vec::len).sum(),
            has_list: self.resource_changes.is_some(),
            has_drift: self.resource_drift.is_some(),
        };
        for (name, variable) in self.variables.members() {
            plan.set_variable(name, variable.get("value").clone());
            plan.secrets.learn_variable(name, false, variable.get("value"));
        }
        if let Some(config) = self.configuration {
            plan.config = Some(config.into_config(source, &self.variables, &mut plan.secrets)?);
        }
        let entries = self.resource_changes.unwrap_or_default().into_iter();
        plan.resources = entries.map(|entry| entry.into_resource(&mut plan.secrets)).collect();
        plan.sort_resources();
        plan.destroy_mode = Some(looks_like_destroy(&plan));
        plan.refresh_only = stated.has_drift && !stated.has_list;
        let listed = plan.resources.len();
        let state = self.prior_state.unwrap_or_default();
        let sensitive = state.sensitive_outputs(self.planned_values.as_ref());
        state.merge_into(&mut plan, source)?;
        let unlisted = coverage::unlisted(&plan, listed, self.planned_values, source)?;
        let drift = self.resource_drift.unwrap_or_default().into_iter();
        let drift = drift.map(|entry| entry.into_resource(&mut plan.secrets)).collect();
        note_drift(&mut plan, drift);
        for (name, change) in self.output_changes.unwrap_or_default() {
            let mut output = change.into_output(name, &mut plan.secrets);
            if sensitive.contains(&output.name) {
                plan.secrets.conceal(&mut output.before);
                plan.secrets.conceal(&mut output.after);
            }
            plan.outputs.push(output);
        }
        for raw in self.action_invocations.unwrap_or_default() {
            plan.invocations.push(raw.into_invocation(&mut plan.secrets));
        }
        checks::add(&self.checks, &mut plan);
        let mut left_out = stated.caveats(&unlisted, &plan);
        plan.caveats.append(&mut left_out);
        let relevant = self.relevant_attributes.items().iter().filter_map(|entry| {
            Some((
                Address::parse(entry.get("resource").shown_text()?)?,
                values::path(entry.get("attribute")),
            ))
        });
        plan.relevant_attributes = relevant.collect();
        Ok(plan)
    }
}

/// No key states the mode. A destroy plan deletes, with no reason, blocks that are still configured.
fn looks_like_destroy(plan: &Plan) -> bool {
    let mut changes = plan
        .resources
        .iter()
        .filter(|resource| resource.is_managed() && resource.deposed.is_none());
    let is_configured = |resource: &Resource| {
        plan.config.as_ref().is_some_and(|c| c.block(&resource.address).is_some())
    };
    changes.clone().all(|resource| resource.action == Action::Delete && resource.reason.is_none())
        && changes.any(is_configured)
}
