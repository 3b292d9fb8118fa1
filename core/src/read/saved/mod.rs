//! The file that `terraform plan -out` writes: a zip archive of the changes, the state and the
//! configuration's source.

mod archive;
mod changes;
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
use super::planned::{Extent, note_drift};
use crate::Error;
use crate::plan::{Address, Plan, Text, Tool};
use crate::report::InputForm;
use crate::source::{self, Sources};

/// The format is private, so it is read only for the versions in which it is known to be the same.
const FORMAT: u64 = 3;
const OLDEST: (u32, u32) = (1, 1);
const NEWEST_TERRAFORM: (u32, u32) = (1, 15);
const NEWEST_OPENTOFU: (u32, u32) = (1, 12);

/// Reads a saved plan.
pub fn read(input: &[u8]) -> Result<Plan, Error> {
    let mut archive = Archive::open(input)?;
    let message = Bytes::from(archive.member("tfplan")?);
    let tool = known_tool(&decode(message.clone())?, archive.is_opentofu())?;
    let mut plan = Plan { input: InputForm::Saved, tool, ..Plan::default() };
    add_changes(decode(message)?, &archive.sources()?, &mut plan)?;
    state::merge(&archive.member("tfstate")?, &mut plan)
        .ok_or_else(|| damaged("its state is not valid"))?;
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
    let (name, newest) = match is_opentofu {
        Some(true) => ("OpenTofu", NEWEST_OPENTOFU),
        _ => ("Terraform", NEWEST_TERRAFORM),
    };
    let dotted = |(major, minor): (u32, u32)| format!("{major}.{minor}");
    let why = match Tool::parse_version(&header.tool_version) {
        _ if header.format != FORMAT => format!("it is in format {}, not {FORMAT}", header.format),
        Some(version) if (OLDEST..=newest).contains(&version) => {
            return Ok(Tool { is_opentofu, version: Some(version) });
        }
        Some(version) if version < OLDEST => {
            format!(
                "it is from {name} {}, and the oldest known is {}",
                dotted(version),
                dotted(OLDEST)
            )
        }
        Some(version) => {
            format!(
                "it is from {name} {}, and the newest known is {}",
                dotted(version),
                dotted(newest)
            )
        }
        None => "it does not say which version made it".to_owned(),
    };
    Err(unsupported(&format!("planlens cannot read this saved plan: {why}")))
}

fn add_changes(message: wire::Plan, sources: &Sources, plan: &mut Plan) -> Result<(), Error> {
    plan.destroy_mode = Some(message.mode == wire::DESTROY_MODE);
    plan.caveats = Extent {
        errored: message.errored,
        targeted: !message.targets.is_empty() || !message.excludes.is_empty(),
        deferred: message.deferred_changes.len(),
        invokes_actions: !message.action_invocations.is_empty(),
    }
    .caveats();

    let inputs = message
        .variables
        .iter()
        .map(|(name, value)| Ok((Text::from(name), values::unpack(value)?)));
    let inputs = inputs.collect::<Result<BTreeMap<_, _>, Error>>()?;
    let (config, unread_source) = source::declare(sources, &inputs, &mut plan.secrets);
    plan.config = Some(config);
    inputs.into_iter().for_each(|(name, value)| plan.set_variable(&name, value));
    plan.caveats.extend(unread_source);

    for entry in message.resource_changes {
        plan.resources.push(changes::resource(&entry, &mut plan.secrets)?);
    }
    plan.sort_resources();
    for entry in message.drift {
        let drift = changes::resource(&entry, &mut plan.secrets)?;
        note_drift(&mut plan.resources, drift);
    }
    for output in message.output_changes {
        for value in output.change.values.iter().filter(|_| output.sensitive) {
            plan.secrets.learn(&values::unpack(value)?);
        }
        // Only the root module's outputs have a bare name.
        if output.change.action != 0 && !output.name.contains('.') {
            plan.changed_outputs.push(output.name);
        }
    }
    plan.changed_outputs.sort();
    let relevant = message.relevant_attributes.into_iter().filter_map(|bytes| {
        let entry = wire::RelevantAttribute::decode(bytes).ok()?;
        Some((Address::parse(&entry.address)?, values::path(&entry.path)))
    });
    plan.relevant_attributes = relevant.collect();
    Ok(())
}
