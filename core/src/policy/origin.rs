//! Where a part of a policy is written.

use std::fmt;
use std::sync::Arc;

#[derive(Debug, Clone, Default)]
pub(super) struct Origin {
    /// Its layer's position.
    pub layer: usize,
    /// Its layer's name, if there are several.
    pub file: Option<Arc<str>>,
    pub line: usize,
    /// Its layer serves many repositories, none of which may bend it.
    pub is_central: bool,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} line {}", self.file.as_deref().unwrap_or("policy"), self.line)
    }
}
