//! Parts of the document that are parsed later, and only if they are needed.

use serde::Deserialize;

use super::refusal;
use crate::Error;

/// The whole document.
#[derive(Clone, Copy)]
pub struct Source<'a>(pub &'a str);

impl<'a> Source<'a> {
    /// Parses a slice of the document. An error gives its place in the whole.
    pub fn parse<T: Deserialize<'a>>(self, part: &'a str) -> Result<T, Error> {
        serde_json::from_str(part).map_err(|error| {
            let offset = part.as_ptr().addr().wrapping_sub(self.0.as_ptr().addr());
            refusal::unparsable(self.0.get(..offset).unwrap_or_default(), &error)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_in_a_part_is_placed_in_the_whole() {
        let message = |text: &str| {
            let part = &text[text.find('[').unwrap()..];
            Source(text).parse::<Vec<String>>(part).unwrap_err().message
        };
        assert!(message("{\n \"a\": [1]").contains("line 2, column 8"));
        assert!(message("{\n \"a\": [\n  1]").contains("line 3, column 3"));
    }
}
