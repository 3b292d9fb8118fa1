//! The ids by which one object refers to another.

use super::{Fingerprint, Value};

/// One fingerprint for the spellings of an id: Azure varies the case, and Google takes URLs.
pub fn id_fingerprint(value: &Value) -> Option<Fingerprint> {
    let Some(text) = value.as_str() else {
        return value.fingerprint();
    };
    if text.starts_with("/subscriptions/") {
        return Some(Fingerprint::of_text(&text.to_lowercase()));
    }
    let path = text.starts_with("https://").then(|| text.find("/projects/")).flatten();
    let text = path.and_then(|at| text[at + 1..].split('?').next()).unwrap_or(text);
    (!text.is_empty()).then(|| Fingerprint::of_text(text))
}
