//! Text for a terminal.

mod changes;
mod check;
mod comparison;
mod diff;
mod finding;
mod listing;
mod order;
mod page;
mod policy;
mod recover;
mod rule_list;
mod summary;
mod trail;
mod why;

pub(super) use check::check;
pub(super) use comparison::comparison;
pub use order::Order;
pub use policy::{policy_overview, rule_settings};
pub use recover::Recover;
pub use rule_list::rule_list;
pub(super) use summary::summary;
pub use why::Why;
