//! Text for a terminal.

mod changes;
mod check;
mod diff;
mod finding;
mod listing;
mod order;
mod page;
mod policy;
mod rule_list;
mod trail;
mod why;

pub(super) use check::check;
pub use order::Order;
pub use policy::{policy_overview, rule_settings};
pub use rule_list::rule_list;
pub use why::Why;
