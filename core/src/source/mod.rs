//! The configuration's source text, and the [`Config`](crate::plan::Config) that it declares.

mod attach;
mod block;
pub(crate) mod expression;
mod files;
mod json;
mod module;
pub(crate) mod native;
mod overrides;
pub(crate) mod snippets;
pub(crate) mod syntax;

pub(crate) use attach::attach;
pub use files::Sources;
pub(crate) use files::is_local;
pub(crate) use module::declare;
pub(crate) use overrides::is_override;
