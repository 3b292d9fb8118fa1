//! The bounds past which an input is refused.

/// The largest input in bytes, after unpacking: the JSON of about 130,000 resources.
pub const MAX_INPUT_BYTES: usize = 512 << 20;

/// The most resource instances in one plan. Each takes up to 10 kB, however little it holds.
pub const MAX_RESOURCES: usize = 250_000;

/// The most words and signs in the source of a root module and the modules that it calls: about
/// 20 MB of ordinary source. Each takes up to 400 bytes while it is parsed.
pub const MAX_SOURCE_TOKENS: usize = 5_000_000;

/// The largest list of a run's units, in bytes. A unit takes about 200 in Terragrunt's report.
pub const MAX_UNIT_LIST_BYTES: usize = 16 << 20;

/// How deep values, blocks and modules may nest. It keeps recursion within the stack.
pub const MAX_DEPTH: usize = 120;

/// A plan with more changes than this gets brief diffs, which keeps its report quick to load.
pub(crate) const MOST_FULL_DIFFS: usize = 1000;
