//! The configuration's source text, and the [`Config`](crate::plan::Config) that it declares.

mod agreement;
mod base;
mod block;
pub(crate) mod expression;
mod files;
mod formula;
mod json;
mod lock;
mod module;
pub(crate) mod native;
mod overrides;
mod parse;
pub(crate) mod size;
pub(crate) mod snippets;
pub(crate) mod syntax;
mod tree;
mod values;

pub(crate) use agreement::first_difference;
pub use base::Base;
pub use files::Sources;
pub(crate) use files::called_folders;
pub use lock::LOCK_FILE;
pub(crate) use module::{Declared, declare};
pub(crate) use overrides::is_override;
pub(crate) use parse::parse;
pub use tree::{MODULE_MANIFEST, Tree};
pub(crate) use values::VariableFile;
