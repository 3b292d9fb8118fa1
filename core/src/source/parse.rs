//! Parses a file in the syntax that its name calls for.

use super::syntax::{Body, Lines};
use super::{json, native, size};
use crate::terms::Location;

/// A file's tree, or the place at which parsing fails. The parser's message could quote a secret.
pub fn parse(path: &str, text: &str) -> Result<Body, Location> {
    if size::is_too_large(text) {
        return Err(Lines::new(path, "").line(1));
    }
    let lines = Lines::new(path, text);
    if path.ends_with(".json") {
        return json::parse(text, &lines);
    }
    let body = native::parse(text).map_err(|offset| lines.at(offset))?;
    Ok(Body::from_native(body, &lines))
}
