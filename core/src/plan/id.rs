//! The ids by which one object refers to another.

use super::{Fingerprint, Value};

/// One fingerprint for the spellings of an id: Azure varies the case, and Google takes URLs.
pub fn id_fingerprint(value: &Value) -> Option<Fingerprint> {
    let id = value.spelling().filter(|id| !id.is_empty())?;
    if id.is(|id| id.starts_with("/subscriptions/")) {
        return Some(id.fingerprint_ignoring_case());
    }
    let path = id.part(|url| {
        let at = url.starts_with("https://").then(|| url.find("/projects/"))??;
        url[at + 1..].split('?').next()
    });
    Some(path.unwrap_or(id).fingerprint())
}
