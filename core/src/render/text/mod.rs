//! Text for a terminal.

mod changes;
mod check;
mod diff;
mod finding;
mod listing;
mod order;
mod page;
mod rule_list;
mod summary;
mod trail;
mod why;

pub(super) use check::check;
pub use order::Order;
pub use rule_list::rule_list;
pub(super) use summary::summary;
pub use why::Why;
