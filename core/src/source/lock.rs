//! The dependency lock file, which says what release of each provider was installed.

use super::{Sources, parse};
use crate::plan::{Locked, Resource, Text};

/// Its name, in the root module's folder and in a saved plan.
pub const LOCK_FILE: &str = ".terraform.lock.hcl";

impl Sources {
    /// The same, with the content of the root module's [`LOCK_FILE`].
    pub fn with_lock_file(mut self, content: &[u8]) -> Self {
        let body = parse(LOCK_FILE, &String::from_utf8_lossy(content));
        // A file that cannot be parsed gives no versions, and so rules nothing out.
        let locked = body.iter().flat_map(|body| body.blocks_of("provider")).filter_map(|block| {
            let version = block.body.attribute("version")?;
            let (version, location) = (version.value.as_str()?.into(), version.location.clone());
            Some((Resource::source_in(block.labels.first()?)?, Locked { version, location }))
        });
        self.locked = locked.collect();
        self.declared.take();
        self
    }

    /// Each provider's `namespace/name` and version.
    pub(crate) fn provider_versions(&self) -> Vec<(Text, Text)> {
        self.locked.iter().map(|(name, locked)| (name.clone(), locked.version.clone())).collect()
    }
}
