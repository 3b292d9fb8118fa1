//! The size of source in tokens, which is what its syntax tree grows with.

use crate::limits::MAX_SOURCE_TOKENS;

/// A long string or comment takes room too.
const BYTES_PER_TOKEN: usize = 64;

/// Its words and signs, those in strings and comments included.
pub fn tokens(text: &str) -> usize {
    let (mut count, mut is_in_word) = (text.len() / BYTES_PER_TOKEN, false);
    for byte in text.bytes() {
        let was_in_word = is_in_word;
        is_in_word = byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
        count += usize::from(if is_in_word { !was_in_word } else { byte.is_ascii_punctuation() });
    }
    count
}

/// Whether a text by itself is past the limit. Most are too short to need counting.
pub fn is_too_large(text: &str) -> bool {
    text.len() > MAX_SOURCE_TOKENS / 2 && tokens(text) > MAX_SOURCE_TOKENS
}

/// What to say of source that is past the limit.
pub fn too_large() -> String {
    format!("has more than {} million words and signs", MAX_SOURCE_TOKENS / 1_000_000)
}

#[cfg(test)]
mod tests {
    use super::tokens;

    #[test]
    fn words_signs_and_length_all_count() {
        assert_eq!(tokens("  input = var.größe_1\n"), 5);
        assert_eq!(tokens("[1,1]"), 5);
        assert_eq!(tokens(&"x".repeat(640)), 11);
    }
}
