//! Splits prose into the pieces that must stay whole: words, addresses, quoted text and commands.

/// Each word with the spaces after it. A space between quotes or backticks ends no word.
pub(super) fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = find_unquoted(text, b' ').unwrap_or(text.len());
        let (word, rest) = text.split_at(text.len() - text[end..].trim_start_matches(' ').len());
        text = rest;
        (!word.is_empty()).then_some(word)
    })
}

/// The text before the first span of backticks, inside it, and after it.
pub(super) fn first_code(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_at(find_unquoted(text, b'`')?);
    let (inside, rest) = rest[1..].split_at(find_unquoted(&rest[1..], b'`')?);
    Some((before, inside, &rest[1..]))
}

/// The first `wanted` outside quotes. A quote that is never closed is an ordinary character.
fn find_unquoted(text: &str, wanted: u8) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let closer = match byte {
            _ if byte == wanted => return Some(at),
            b'\\' => matches!(bytes.get(at + 1), Some(b'"' | b'\'' | b'\\')).then_some(0),
            b'"' => closing_double_quote(&bytes[at + 1..]),
            b'`' => find_unquoted(&text[at + 1..], b'`'),
            // Anywhere else it is an apostrophe.
            b'\'' if at == 0 || b" (='".contains(&bytes[at - 1]) => text[at + 1..].find('\''),
            _ => None,
        };
        at += closer.map_or(1, |inside| inside + 2);
    }
    None
}

fn closing_double_quote(inside: &[u8]) -> Option<usize> {
    let mut is_escaped = false;
    inside.iter().position(|&byte| {
        let closes = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_closed_quote_holds_words_together() {
        for expected in [
            &["the ", "plan's  ", "a.b[\"x y\"]'s ", "disk's ", "size"][..],
            &["run ", "`a 'b ` c' d`, ", "then ", "-replace='a b'"],
            &["a ", "3.5\" ", "disk ", "` ", "'n ", "é\\"],
            &[" ", "\"a\\\\\" ", "\"b \\\" c\""],
        ] {
            let text = expected.concat();
            assert_eq!(super::words(&text).collect::<Vec<_>>(), expected);
        }
    }
}
