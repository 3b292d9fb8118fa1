//! The protobuf messages of the `tfplan` member, cut down to the fields that planlens reads.
//! The backend, which may hold credentials, is never decoded.

use std::collections::BTreeMap;

use prost::Message;
use prost::bytes::Bytes;

/// The fields that every version agrees on. Others have changed their meaning over time.
#[derive(Message)]
pub struct Header {
    #[prost(uint64, tag = "1")]
    pub format: u64,
    #[prost(string, tag = "14")]
    pub tool_version: String,
}

#[derive(Message)]
pub struct Plan {
    #[prost(btree_map = "string, message", tag = "2")]
    pub variables: BTreeMap<String, Packed>,
    #[prost(message, repeated, tag = "3")]
    pub resource_changes: Vec<ResourceChange>,
    #[prost(message, repeated, tag = "4")]
    pub output_changes: Vec<OutputChange>,
    #[prost(bytes = "bytes", repeated, tag = "5")]
    pub targets: Vec<Bytes>,
    /// OpenTofu's `-exclude`.
    #[prost(bytes = "bytes", repeated, tag = "6")]
    pub excludes: Vec<Bytes>,
    /// [`RelevantAttribute`]s since Terraform 1.2, and provider hashes before.
    #[prost(bytes = "bytes", repeated, tag = "15")]
    pub relevant_attributes: Vec<Bytes>,
    #[prost(int32, tag = "17")]
    pub mode: i32,
    #[prost(message, repeated, tag = "18")]
    pub drift: Vec<ResourceChange>,
    /// [`CheckResults`] since Terraform 1.3, and an experiment's results before.
    #[prost(bytes = "bytes", repeated, tag = "19")]
    pub checks: Vec<Bytes>,
    #[prost(bool, tag = "20")]
    pub errored: bool,
    #[prost(bytes = "bytes", repeated, tag = "27")]
    pub deferred_changes: Vec<Bytes>,
    #[prost(message, repeated, tag = "30")]
    pub action_invocations: Vec<ActionInvocation>,
    #[prost(bytes = "bytes", repeated, tag = "31")]
    pub deferred_action_invocations: Vec<Bytes>,
}

pub const DESTROY_MODE: i32 = 1;
pub const REFRESH_ONLY_MODE: i32 = 2;

#[derive(Message)]
pub struct CheckResults {
    #[prost(int32, tag = "1")]
    pub kind: i32,
    #[prost(string, tag = "2")]
    pub address: String,
    #[prost(int32, tag = "3")]
    pub status: i32,
    #[prost(message, repeated, tag = "4")]
    pub instances: Vec<CheckResult>,
}

#[derive(Message)]
pub struct CheckResult {
    #[prost(string, tag = "1")]
    pub address: String,
    #[prost(int32, tag = "2")]
    pub status: i32,
    #[prost(string, repeated, tag = "3")]
    pub messages: Vec<String>,
}

#[derive(Message)]
pub struct ActionInvocation {
    #[prost(string, tag = "1")]
    pub address: String,
    #[prost(message, optional, tag = "4")]
    pub config: Option<Packed>,
    #[prost(message, repeated, tag = "5")]
    pub sensitive: Vec<Path>,
    #[prost(message, optional, tag = "6")]
    pub trigger: Option<Trigger>,
}

#[derive(Message)]
pub struct Trigger {
    #[prost(string, tag = "1")]
    pub resource: String,
}

#[derive(Message)]
pub struct ResourceChange {
    #[prost(string, tag = "7")]
    pub deposed: String,
    /// Such as `provider["registry.terraform.io/hashicorp/aws"].west`.
    #[prost(string, tag = "8")]
    pub provider: String,
    #[prost(message, required, tag = "9")]
    pub change: Change,
    #[prost(message, repeated, tag = "11")]
    pub replace_paths: Vec<Path>,
    #[prost(int32, tag = "12")]
    pub reason: i32,
    #[prost(string, tag = "13")]
    pub address: String,
    #[prost(string, tag = "14")]
    pub previous_address: String,
}

#[derive(Message)]
pub struct OutputChange {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(message, required, tag = "2")]
    pub change: Change,
    #[prost(bool, tag = "3")]
    pub sensitive: bool,
}

#[derive(Message)]
pub struct Change {
    #[prost(int32, tag = "1")]
    pub action: i32,
    #[prost(message, repeated, tag = "2")]
    pub values: Vec<Packed>,
    #[prost(message, repeated, tag = "3")]
    pub sensitive_before: Vec<Path>,
    #[prost(message, repeated, tag = "4")]
    pub sensitive_after: Vec<Path>,
    #[prost(message, optional, tag = "5")]
    pub importing: Option<Importing>,
}

#[derive(Message)]
pub struct Importing {
    #[prost(string, tag = "1")]
    pub id: String,
}

#[derive(Message)]
pub struct RelevantAttribute {
    #[prost(string, tag = "1")]
    pub address: String,
    #[prost(message, required, tag = "2")]
    pub path: Path,
}

#[derive(Message)]
pub struct Path {
    #[prost(message, repeated, tag = "1")]
    pub steps: Vec<Step>,
}

/// One of the two fields is set.
#[derive(Message)]
pub struct Step {
    #[prost(string, tag = "1")]
    pub attribute: String,
    #[prost(message, optional, tag = "2")]
    pub key: Option<Packed>,
}

/// A value in MessagePack.
#[derive(PartialEq, Message)]
pub struct Packed {
    #[prost(bytes = "bytes", tag = "1")]
    pub msgpack: Bytes,
}
