//! Makes the edits of several fixes, stage by stage.

use super::choice::edits;
use super::context::Context;
use super::draft::Draft;
use super::{Outcome, Patch, Refusal, arguments, diff, disks, keys, lifecycle};
use crate::plan::Address;
use crate::report::{Edit, Finding, Stage};

/// The fixed findings and their patches. A fix that clashes with an earlier one joins `left`.
pub fn build(
    context: &Context<'_>,
    mut findings: Vec<&Finding>,
    left: &mut Vec<Outcome>,
) -> (Vec<Outcome>, Vec<Patch>) {
    let mut patches = loop {
        match patches(context, &findings) {
            Ok(patches) => break patches,
            Err((position, why)) => {
                let why = format!("after the other fixes, {why}");
                left.push(Outcome::of(findings.remove(position), why));
            }
        }
    };
    patches.iter_mut().for_each(|patch| diff::write(patch, context.secrecy));
    let fixed = findings.into_iter().map(|finding| Outcome::of(finding, finding.message.clone()));
    (fixed.collect(), patches)
}

/// A patch for each stage, still without its diff, or the position of a finding that is refused.
pub fn patches(
    context: &Context<'_>,
    findings: &[&Finding],
) -> Result<Vec<Patch>, (usize, Refusal)> {
    let count = findings.iter().map(|finding| stages_of(finding).len()).max().unwrap_or(0);
    let (mut lasting, mut patches) = (Draft::new(context), Vec::new());
    let mut previous = lasting.clone();
    for number in 0..count {
        let mut instructions = Vec::new();
        let mut held = Vec::new();
        for (position, finding) in findings.iter().enumerate() {
            let Some(stage) = stages_of(finding).get(number) else { continue };
            if !stage.description.is_empty() && stages_of(finding).len() > 1 {
                instructions.push(format!("{}: {}", finding.address, stage.description));
            }
            for edit in &stage.edits {
                match edit {
                    Edit::HoldBack { address, attribute } => held.push((address, attribute)),
                    _ => make(&mut lasting, edit, finding).map_err(|why| (position, why))?,
                }
            }
        }
        let mut current = lasting.clone();
        for (address, attribute) in held {
            if let Err(why) =
                parse(address).and_then(|it| lifecycle::ignore(&mut current, &it, attribute))
            {
                instructions.push(format!(
                    "first take back the change to {attribute} of {address}, until this stage is applied: {why}"
                ));
            }
        }
        patches.push(Patch {
            instructions,
            files: current.changes_since(&previous),
            ..Patch::default()
        });
        previous = current;
    }
    Ok(patches)
}

fn stages_of(finding: &Finding) -> &[Stage] {
    finding.fix.as_ref().map_or(&[], |fix| &fix.stages)
}

fn make(draft: &mut Draft<'_>, edit: &Edit, finding: &Finding) -> Result<(), Refusal> {
    match edit {
        Edit::SetArgument { address, name, value } => {
            arguments::set(draft, &parse(address)?, name, value)
        }
        Edit::RenameArgument { address, from, to } => {
            arguments::rename(draft, &parse(address)?, from, to)
        }
        Edit::UseNamePrefix { address, from, to, max_length } => {
            arguments::use_prefix(draft, &parse(address)?, from, to, *max_length)
        }
        Edit::CreateBeforeDestroy { address } => lifecycle::create_first(draft, &parse(address)?),
        Edit::IgnoreChanges { address, attribute } | Edit::HoldBack { address, attribute } => {
            lifecycle::ignore(draft, &parse(address)?, attribute)
        }
        Edit::ReplaceTriggeredBy { address, trigger } => {
            lifecycle::replace_with(draft, &parse(address)?, &parse(trigger)?)
        }
        Edit::KeyBy { address, attribute } => keys::key_by(draft, &parse(address)?, attribute),
        Edit::Moved { from, to } => keys::add_move(draft, from, to),
        Edit::MigrateInlineDisks { address, block, instance_id, zone, disks } => {
            let migrated = edits(finding).filter_map(|other| match other {
                Edit::MigrateInlineDisks { address, .. } => Address::parse(address),
                _ => None,
            });
            let host = disks::Host { address: parse(address)?, id: instance_id, zone };
            disks::remove_inline(draft, &host.address, block, migrated)?;
            disks::add_volumes(draft, &host, disks)
        }
    }
}

fn parse(address: &str) -> Result<Address, Refusal> {
    Address::parse(address).ok_or_else(|| format!("{address} is not the address of a resource"))
}
