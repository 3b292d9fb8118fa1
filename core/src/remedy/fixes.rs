//! The fixes that several rules give.

use std::collections::BTreeMap;

use crate::catalog::sections::Unique;
use crate::plan::{Action, Key, ResourceId, quote};
use crate::query::Context;
use crate::report::{Edit, Fix, Stage};
use crate::source::snippets::{moved_block, name_prefix};
use crate::wording::{list, shell_word};

/// Arguments with their values in HCL.
pub type Settings = BTreeMap<String, String>;

/// A fix that has nothing to copy.
pub fn in_words(summary: impl Into<String>) -> Fix {
    Fix { summary: summary.into(), stages: Vec::new() }
}

/// A fix that takes one apply.
pub fn with_code(summary: impl Into<String>, code: String, edits: Vec<Edit>) -> Fix {
    let stage = Stage { description: String::new(), code: Some(code), edits };
    Fix { summary: summary.into(), stages: vec![stage] }
}

/// A stage that has nothing to copy.
pub fn stage(description: impl Into<String>) -> Stage {
    Stage { description: description.into(), ..Stage::default() }
}

/// The lines that add one setting to a block's `lifecycle`.
pub fn lifecycle(setting: &str) -> String {
    format!("+ lifecycle {{\n+   {setting}\n+ }}")
}

/// The lines that add settings to a block.
pub fn added_lines(settings: &Settings) -> String {
    let lines = settings.iter().map(|(name, value)| format!("+ {name} = {value}"));
    lines.collect::<Vec<_>>().join("\n")
}

/// A `moved` block, with its edit.
pub fn moved(from: String, to: String) -> (String, Edit) {
    (moved_block(&from, &to), Edit::Moved { from, to })
}

impl<'a> Context<'a> {
    /// The edits that set top-level arguments.
    pub fn set_arguments(&self, id: ResourceId, settings: &Settings) -> Vec<Edit> {
        let top_level = settings.iter().filter(|(name, _)| !name.contains('.'));
        let edits = top_level.map(|(name, value)| Edit::SetArgument {
            address: self.address(id),
            name: name.clone(),
            value: value.clone(),
        });
        edits.collect()
    }

    /// Adds a top-level attribute to `ignore_changes`.
    pub fn ignore_changes(&self, id: ResourceId, attribute: &str, summary: String) -> Fix {
        let edit = Edit::IgnoreChanges { address: self.address(id), attribute: attribute.into() };
        with_code(summary, lifecycle(&format!("ignore_changes = [{attribute}]")), vec![edit])
    }

    /// Makes `id` be replaced whenever `trigger` is.
    pub fn replace_together(&self, id: ResourceId, trigger: ResourceId) -> Fix {
        let (address, cause) = (&self.resource(id).address, &self.resource(trigger).address);
        if address.module != cause.module {
            let target = shell_word(&address.to_string());
            return in_words(format!(
                "plan again with -replace={target}, so that it is made anew too"
            ));
        }
        let key = match &cause.key {
            Some(Key::Index(_)) if cause.key == address.key => "[count.index]".into(),
            Some(Key::Name(_)) if cause.key == address.key => "[each.key]".into(),
            key => key.as_ref().map(Key::to_string).unwrap_or_default(),
        };
        let code = lifecycle(&format!(
            "replace_triggered_by = [{}.{}{key}.id]",
            cause.type_name, cause.name
        ));
        let edit =
            Edit::ReplaceTriggeredBy { address: address.to_string(), trigger: cause.to_string() };
        with_code(format!("have {address} replaced along with it"), code, vec![edit])
    }

    /// Two applies: one that only puts `settings` in the state, and then this plan. A delete reads
    /// nothing else.
    pub fn settings_first(&self, id: ResourceId, settings: &Settings) -> Fix {
        let address = self.address(id);
        let mut edits = self.set_arguments(id, settings);
        let (first, then) = if self.is_teardown() {
            (format!("add this to {address}, and run a normal apply"), "destroy")
        } else if self.resource(id).action == Action::Delete {
            edits.clear();
            (format!("keep {address} for now, add this to it, and apply"), "delete it")
        } else {
            let held = self.edits_behind(id);
            let holding = self
                .describe_edits(id, &held)
                .map_or("leave out the replacement".into(), |held| format!("hold back {held}"));
            edits.extend(held.into_iter().map(|(id, attribute)| Edit::HoldBack {
                address: self.address(id),
                attribute: attribute.into(),
            }));
            (
                format!("add this to {address}, {holding}, and apply"),
                "let the replacement through, and apply",
            )
        };
        Fix {
            summary: format!(
                "apply {} on its own first, as a delete reads the old state (two applies)",
                list(settings.keys())
            ),
            stages: vec![
                Stage { description: first, code: Some(added_lines(settings)), edits },
                stage(then),
            ],
        }
    }

    /// [`Context::settings_first`] for a guard on data, which only a person may lift.
    pub fn lift_first(&self, id: ResourceId, settings: &Settings) -> Fix {
        let mut fix = self.settings_first(id, settings);
        fix.stages.iter_mut().for_each(|stage| stage.edits.clear());
        fix
    }

    /// Each (resource, top-level attribute) whose change starts the replacement of `id`.
    pub fn edits_behind(&self, id: ResourceId) -> Vec<(ResourceId, &'a str)> {
        let roots = self.root_causes(id).filter(|&root| !self.is_replaced_on_request(root));
        roots
            .flat_map(|root| {
                self.forcing_attributes(root).into_iter().map(move |name| (root, name))
            })
            .collect()
    }

    /// Such edits in words, in a finding about `id`.
    pub fn describe_edits(&self, id: ResourceId, edits: &[(ResourceId, &str)]) -> Option<String> {
        let by_resource = edits.chunk_by(|a, b| a.0 == b.0).map(|edits| {
            let (root, names) = (edits[0].0, list(edits.iter().map(|(_, name)| name)));
            if root == id { names } else { format!("{names} on {}", self.address(root)) }
        });
        (!edits.is_empty()).then(|| format!("the change to {}", list(by_resource)))
    }

    /// The lines and the edit that turn a fixed name into a prefix, if the type takes one.
    pub fn use_prefix(&self, id: ResourceId, unique: &Unique) -> Option<(String, Edit)> {
        let (from, to) = (unique.key.first()?, unique.prefix.as_ref()?);
        let name = self.resource(id).planned().get(from).shown_text();
        let (old, new) = name.map_or((quote("NAME"), quote("NAME-")), |name| {
            (quote(name), name_prefix(name, unique.prefix_limit))
        });
        let edit = Edit::UseNamePrefix {
            address: self.address(id),
            from: from.clone(),
            to: to.clone(),
            max_length: unique.prefix_limit,
        };
        Some((format!("- {from:width$} = {old}\n+ {to} = {new}", width = to.len()), edit))
    }

    /// The fix for a delete that only a missing `moved` block causes.
    pub fn move_instead(&self, id: ResourceId) -> Option<Fix> {
        let shifted = self.shifts().givers.contains(&id).then_some("index-shift");
        let rule = shifted.or_else(|| self.renames().get(&id).map(|_| "missing-move"))?;
        Some(in_words(format!(
            "add the moved blocks from the {rule} finding, and it is not deleted"
        )))
    }
}
