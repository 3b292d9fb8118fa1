//! Compares a resource's old and new values, down to the element and field.

mod difference;
mod documents;
mod echoes;
mod folding;
mod pairing;
mod rows;
mod statements;
mod yaml;

pub use difference::Difference;
pub use documents::Documents;
pub use folding::{fold, share_a_text};
pub use pairing::{pair_elements, pair_statements, pair_texts};
pub use rows::{Detail, differing, row_of, rows, shown};
pub use statements::as_list;

use crate::plan::{Value, is_identifier, quote};

/// Whether two values differ in a way that matters, or the new one is unknown. Providers store
/// `false` and `0` for what was never set, so those equal null.
pub fn may_differ(before: &Value, after: &Value) -> bool {
    let is_unset = |value: &Value| {
        value.is_blank() || value.as_bool() == Some(false) || value.text_is(|text| text == "0")
    };
    match before.same_as(after) {
        Some(true) => false,
        Some(false) => !(is_unset(before) && is_unset(after)),
        None => {
            after.has_unknown()
                || (*before != Value::Hidden && *after != Value::Hidden && before != after)
        }
    }
}

/// The path of a member, given that of its object.
pub fn member_path(parent: &str, name: &str) -> String {
    match (is_identifier(name), parent.is_empty()) {
        (true, true) => name.to_owned(),
        (true, false) => format!("{parent}.{name}"),
        (false, _) => format!("{parent}[{}]", quote(name)),
    }
}
