//! The fields that each mechanism adds to an [`Entry`](super::Entry).

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Condition;

/// A mechanism's own fields.
pub trait Section {
    /// The dotted paths that they name on the entry's own type.
    fn paths(&self) -> Vec<&String> {
        Vec::new()
    }

    /// The conditions among them.
    fn conditions(&self) -> Vec<&Condition> {
        Vec::new()
    }

    /// The dotted paths that they name on the other types.
    fn other_paths(&self) -> Vec<&String> {
        Vec::new()
    }

    /// The block that `item.` stands for.
    fn item(&self) -> Option<&str> {
        None
    }

    /// The attributes of the entry's own type that lead to the `other.` object.
    fn leads(&self) -> &[String] {
        &[]
    }
}

/// An attachment whose delete pulls a disk from a host. `other.` is the host.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Detach {
    /// The attribute that points at the host.
    pub host: String,
    /// The attribute that points at the disk.
    pub volume: String,
    /// The flag that makes the delete do nothing.
    pub skip_flag: Option<String>,
    /// The flag that makes the delete stop the host first.
    pub stop_flag: Option<String>,
    /// The flag that makes the delete pull the disk by force.
    pub force_flag: Option<String>,
}

impl Section for Detach {
    fn paths(&self) -> Vec<&String> {
        let flags = [&self.skip_flag, &self.stop_flag, &self.force_flag];
        [&self.host, &self.volume].into_iter().chain(flags.into_iter().flatten()).collect()
    }

    fn leads(&self) -> &[String] {
        std::slice::from_ref(&self.host)
    }
}

/// An object that cannot be deleted while one of the types in `with` holds it.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InUse {
    /// How to get a replacement through.
    #[serde(default)]
    pub remedy: Remedy,
}

impl Section for InUse {}

/// How to replace something that is in use.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Remedy {
    /// `create_before_destroy`, with a new name if names are unique.
    #[default]
    CreateFirst,
    /// `replace_triggered_by` on the holder.
    ReplaceHolder,
    /// Add a second object and move the holders to it, then remove the first.
    TwoApplies,
}

/// A name or slot that only one object can have.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unique {
    /// The attributes that must all be set and equal for a clash.
    pub key: Vec<String>,
    /// Attributes, or patterns such as `*_id`, in which a difference rules a clash out.
    #[serde(default)]
    pub scope: Vec<String>,
    /// Attributes of which one shared element, or overlapping CIDR range, is needed too.
    #[serde(default)]
    pub overlap: Vec<String>,
    /// The argument that generates a name in place of the first key.
    pub prefix: Option<String>,
    /// The longest prefix that the provider accepts.
    pub prefix_limit: Option<usize>,
    /// The create overwrites instead of failing, so the old object's delete removes the new one.
    #[serde(default)]
    pub overwrites: bool,
}

impl Section for Unique {
    fn paths(&self) -> Vec<&String> {
        self.key.iter().chain(&self.scope).chain(&self.overlap).chain(&self.prefix).collect()
    }
}

/// An inline attribute that claims what the types in `with` manage too.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Inline {
    /// The attribute or block.
    pub attribute: String,
    /// Each field of an element, with the separate resource's attribute that equals it. The
    /// field `.` is the element itself.
    #[serde(default)]
    pub pair: BTreeMap<String, String>,
    /// It claims them even when the configuration does not set it.
    #[serde(default)]
    pub even_unset: bool,
    /// `ignore_changes` on it is a sound fix.
    #[serde(default)]
    pub ignorable: bool,
}

impl Section for Inline {
    fn paths(&self) -> Vec<&String> {
        vec![&self.attribute]
    }

    fn other_paths(&self) -> Vec<&String> {
        self.pair.values().collect()
    }
}

/// A resource that takes sole charge of something, and undoes the work of any rival.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exclusive {
    /// The attributes that name the thing, on this type and on its rivals.
    pub key: Vec<String>,
    /// Attributes in which a difference rules a conflict out.
    #[serde(default)]
    pub scope: Vec<String>,
    /// The rival types, besides this one.
    #[serde(default)]
    pub rivals: Vec<String>,
}

impl Section for Exclusive {
    fn paths(&self) -> Vec<&String> {
        self.key.iter().chain(&self.scope).collect()
    }
}

/// A block that is set only when its host is created.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LaunchOnly {
    /// The block.
    pub block: String,
    /// Its elements are EBS disks, which the fix turns into volumes and attachments.
    #[serde(default)]
    pub ebs_disks: bool,
}

impl Section for LaunchOnly {
    fn paths(&self) -> Vec<&String> {
        vec![&self.block]
    }
}

/// An attribute that forces a replacement which nobody asked for.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Perpetual {
    /// The forcing attribute, or a pattern such as `*_id`.
    pub attribute: String,
    /// Data source types, one of which must feed the attribute.
    #[serde(default)]
    pub looked_up: Vec<String>,
    /// The argument to use instead.
    pub rename_to: Option<String>,
    /// `ignore_changes` on it is a sound fix.
    #[serde(default)]
    pub ignorable: bool,
    /// It comes back only when its input changes again, not on every plan.
    #[serde(default)]
    pub settles: bool,
}

impl Section for Perpetual {
    fn paths(&self) -> Vec<&String> {
        [&self.attribute].into_iter().chain(&self.rename_to).collect()
    }
}

/// Data that goes with an object.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Data {
    /// What is lost, as a noun phrase.
    pub what: String,
    /// A block of which each element holds data. `item.`, `size` and `label` then refer to it.
    pub each: Option<String>,
    /// The attribute that says how much.
    pub size: Option<String>,
    /// The unit of `size`.
    pub unit: Option<String>,
    /// The attributes that name the store, such as its id.
    #[serde(default)]
    pub label: Vec<String>,
    /// When a copy outlives the delete.
    pub copy_when: Option<Condition>,
    /// What that copy is, as a noun phrase.
    pub copy: Option<String>,
    /// It is an in-place update that loses the data, not a delete.
    #[serde(default)]
    pub on_update: bool,
}

impl Section for Data {
    fn paths(&self) -> Vec<&String> {
        match &self.each {
            Some(block) => vec![block],
            None => self.size.iter().chain(&self.label).collect(),
        }
    }

    fn conditions(&self) -> Vec<&Condition> {
        self.copy_when.iter().collect()
    }

    fn item(&self) -> Option<&str> {
        self.each.as_deref()
    }
}

/// Something about an object that makes its delete fail.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Guard {
    /// What kind of obstacle it is.
    pub kind: GuardKind,
}

impl Section for Guard {}

/// The kinds of [`Guard`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GuardKind {
    /// Deletion protection is on.
    Protection,
    /// The plan shows that it is not empty.
    Contents,
    /// The delete fails unless it is empty, which the plan does not show.
    UnlessEmpty,
    /// Its final snapshot cannot be taken.
    Snapshot,
}

/// A lock that stops the delete of everything whose id lies under its scope.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lock {
    /// The attribute that holds the scope's id.
    pub scope: String,
}

impl Section for Lock {
    fn paths(&self) -> Vec<&String> {
        vec![&self.scope]
    }
}

/// A name that stays taken after the delete.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reserved {
    /// The attributes that make up the name.
    pub key: Vec<String>,
    /// Attributes in which a difference rules a clash out.
    #[serde(default)]
    pub scope: Vec<String>,
    /// For how long, such as `for up to 30 days` or `for ever`.
    pub hold: String,
    /// An attribute that points at the `other.` object.
    pub parent: Option<String>,
}

impl Section for Reserved {
    fn paths(&self) -> Vec<&String> {
        self.key.iter().chain(&self.scope).chain(&self.parent).collect()
    }

    fn leads(&self) -> &[String] {
        self.parent.as_slice()
    }
}

/// A step that comes in the right order, but before the cloud has caught up. A type in `with`
/// that has no paths counts whenever the plan destroys one.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Race {
    /// If given, the step is the create, and these attributes point at something just as new.
    #[serde(default)]
    pub needs_new: Vec<String>,
}

impl Section for Race {
    fn paths(&self) -> Vec<&String> {
        self.needs_new.iter().collect()
    }

    fn leads(&self) -> &[String] {
        &self.needs_new
    }
}

/// An in-place update that the cloud refuses.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Update {
    /// The attributes, of which one must change.
    pub attributes: Vec<String>,
    /// It goes through, but interrupts the service.
    #[serde(default)]
    pub interrupts: bool,
}

impl Section for Update {
    fn paths(&self) -> Vec<&String> {
        self.attributes.iter().collect()
    }
}

/// A mechanism that the common fields describe in full.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plain {}

impl Section for Plain {}

/// A template whose change does not reach what the types in `with` already run.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rollout {
    /// The attributes whose in-place change counts as a new template, as a replacement does.
    #[serde(default)]
    pub revisions: Vec<String>,
}

impl Section for Rollout {
    fn paths(&self) -> Vec<&String> {
        self.revisions.iter().collect()
    }
}
