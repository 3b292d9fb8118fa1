//! The file that `terraform plan -out` writes: a zip archive of the changes, the state and the
//! configuration's source.

mod archive;
mod changes;
mod checks;
mod novelty;
mod numbers;
mod refusal;
mod state;
mod values;
mod wire;

use std::collections::BTreeMap;

use prost::Message;
use prost::bytes::Bytes;

use self::archive::Archive;
use self::refusal::unsupported;
pub use self::refusal::{damaged, refuse_other_forms};
use super::extent::Extent;
use super::planned::{attach_drift, note_drift};
use crate::Error;
use crate::plan::{Action, Address, Plan, Resource, Text, Tool};
use crate::sorting::Sorting;
use crate::source::{Declared, Sources, declare};
use crate::terms::InputForm;

/// The format's own version. Both tools have only added to it since 1.1, when addresses moved.
const FORMAT: u64 = 3;
const OLDEST: (u32, u32) = (1, 1);

/// Reads a saved plan.
pub fn read(input: &[u8]) -> Result<Plan, Error> {
    let mut archive = Archive::open(input)?;
    let message = Bytes::from(archive.member("tfplan")?);
    let tool = known_tool(&decode(message.clone())?, archive.is_opentofu())?;
    let mut plan = Plan { input: InputForm::Saved, tool, ..Plan::default() };
    let drift = add_changes(decode(message.clone())?, &archive.sources()?, &mut plan)?;
    state::merge(&archive.member("tfstate")?, &mut plan)
        .ok_or_else(|| damaged("its state is not valid"))?;
    if plan.resources.iter().any(|it| !it.is_managed()) {
        // Without the earlier state, origins only say less.
        let earlier = archive.member("tfstate-prev").ok();
        plan.rereads = earlier.and_then(|it| state::rereads(&it, &plan)).unwrap_or_default();
    }
    note_drift(&mut plan, drift);
    plan.caveats.extend(novelty::caveat(&message));
    for resource in &mut plan.resources {
        resource.create_before_destroy.get_or_insert(false);
    }
    Ok(plan)
}

/// The source files inside a saved plan.
pub fn sources(input: &[u8]) -> Result<Sources, Error> {
    Archive::open(input)?.sources()
}

fn decode<M: Message + Default>(message: Bytes) -> Result<M, Error> {
    M::decode(message).map_err(|_| damaged("its list of changes is not valid"))
}

fn known_tool(header: &wire::Header, is_opentofu: Option<bool>) -> Result<Tool, Error> {
    let why = match Tool::parse_version(&header.tool_version) {
        _ if header.format != FORMAT => format!("it is in format {}, not {FORMAT}", header.format),
        Some(version @ (major, minor)) if version < OLDEST => {
            format!(
                "it is from Terraform {major}.{minor}, and the oldest known is {}.{}",
                OLDEST.0, OLDEST.1
            )
        }
        version => return Ok(Tool { is_opentofu, version }),
    };
    Err(unsupported(&format!("planlens cannot read this saved plan: {why}")))
}

/// Returns the drift of the objects that have no change entry.
fn add_changes(
    message: wire::Plan,
    sources: &Sources,
    plan: &mut Plan,
) -> Result<Vec<Resource>, Error> {
    plan.destroy_mode = Some(message.mode == wire::DESTROY_MODE);
    plan.refresh_only = message.mode == wire::REFRESH_ONLY_MODE && !message.drift.is_empty();
    message.checks.iter().for_each(|results| checks::add(results, plan));
    for entry in &message.action_invocations {
        plan.invocations.push(changes::invocation(entry, &mut plan.secrets)?);
    }
    let extent = Extent {
        errored: message.errored,
        targeted: !message.targets.is_empty() || !message.excludes.is_empty(),
        deferred: message.deferred_changes.len() + message.deferred_action_invocations.len(),
        ..Extent::default()
    };
    plan.caveats = extent.caveats(plan);

    let inputs = message
        .variables
        .iter()
        .map(|(name, value)| Ok((Text::from(name), values::unpack(value)?)));
    let inputs = inputs.collect::<Result<BTreeMap<_, _>, Error>>()?;
    let Declared { config, secrets, caveat: unread_source, .. } = declare(sources, &inputs);
    plan.secrets.extend(&secrets);
    plan.config = Some(config);
    plan.provider_versions = sources.provider_versions();
    inputs.into_iter().for_each(|(name, value)| plan.set_variable(&name, value));
    plan.caveats.extend(unread_source);

    for entry in message.resource_changes {
        let resource = changes::resource(&entry, &mut plan.secrets)?;
        if resource.action == Action::Delete {
            let key = changes::provider_key(&entry.provider);
            plan.providers_of_deletes.extend(key.map(|key| (resource.address.clone(), key)));
        }
        plan.resources.push(resource);
    }
    plan.sort_resources();
    let drift = message.drift.iter().map(|entry| changes::resource(entry, &mut plan.secrets));
    let drift = attach_drift(&mut plan.resources, drift.collect::<Result<_, _>>()?);
    for entry in &message.output_changes {
        // Only the root module's outputs have a bare name. The others' secrets may have copies.
        let is_root = !entry.name.contains('.');
        if is_root || entry.sensitive {
            let output = changes::output(entry, &mut plan.secrets)?;
            plan.outputs.extend(is_root.then_some(output));
        }
    }
    plan.outputs.order_by(|a, b| a.name.cmp(&b.name));
    let relevant = message.relevant_attributes.into_iter().filter_map(|bytes| {
        let entry = wire::RelevantAttribute::decode(bytes).ok()?;
        Some((Address::parse(&entry.address)?, values::path(&entry.path)))
    });
    plan.relevant_attributes = relevant.collect();
    Ok(drift)
}
