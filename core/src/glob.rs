//! Wildcards in names.

/// Whether a name fits a pattern in which one `*` stands for any text.
pub fn matches_name(pattern: &str, name: &str) -> bool {
    match pattern.bytes().position(|byte| byte == b'*') {
        Some(at) => {
            name.strip_prefix(&pattern[..at]).is_some_and(|rest| rest.ends_with(&pattern[at + 1..]))
        }
        None => pattern == name,
    }
}
