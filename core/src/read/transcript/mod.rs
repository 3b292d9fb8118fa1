//! A plan as text or an event stream tells it, piece by piece, and its way into the model.

mod blame;
mod caveats;
mod conditions;
mod counts;
mod echoes;
mod failure;
mod finish;
mod fit;
mod found;
mod log;
mod progress;
mod record;
mod roster;

pub use caveats::{ENDS_EARLY, apply_failure};
pub use conditions::failed_condition;
pub use counts::Counts;
pub use echoes::Echoes;
pub use failure::Failure;
pub use fit::{Misfit, has_id_of, misfit, takes};
pub use found::Found;
pub use progress::{Progress, Subject};
