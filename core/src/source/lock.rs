//! The dependency lock file, which says what release of each provider was installed.

use super::{Sources, parse};
use crate::plan::Resource;

/// Its name, in the root module's folder and in a saved plan.
pub const LOCK_FILE: &str = ".terraform.lock.hcl";

impl Sources {
    /// The same, with the content of the root module's [`LOCK_FILE`].
    pub fn with_lock_file(mut self, content: &[u8]) -> Self {
        let body = parse(LOCK_FILE, &String::from_utf8_lossy(content));
        // A file that cannot be parsed gives no versions, and so rules nothing out.
        let locked = body.iter().flat_map(|body| body.blocks_of("provider")).filter_map(|block| {
            Some((Resource::source_in(block.labels.first()?)?, block.body.text("version")?.into()))
        });
        self.provider_versions = locked.collect();
        self
    }
}
