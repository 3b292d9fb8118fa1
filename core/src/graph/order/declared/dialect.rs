//! Differences between the tools and their versions.

use crate::plan::Tool;

/// Where Terraform's and OpenTofu's versions build the graph differently.
#[derive(Clone, Copy)]
pub struct Dialect {
    /// A block's own node follows all its references, not just `count` and `for_each`.
    pub blocks_pass_order: bool,
    /// Instances in a keyed module follow their block's node, which ties the module's instances together.
    pub ties_keyed_modules: bool,
    /// Variables, locals, outputs and blocks that nothing needs are removed.
    pub prunes: bool,
}

impl Dialect {
    pub fn of(tool: Tool) -> Self {
        let since = |version| tool.version.is_none_or(|actual| actual >= version);
        let is_opentofu = tool.is_opentofu == Some(true);
        Self {
            blocks_pass_order: since((1, 6)),
            ties_keyed_modules: !is_opentofu && since((1, 7)),
            prunes: is_opentofu || !since((1, 10)),
        }
    }
}
