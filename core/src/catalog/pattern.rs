//! The wildcards that type names and attribute paths may hold.

use crate::plan::Value;

/// Whether a name fits a pattern in which one `*` stands for any text.
pub fn matches_name(pattern: &str, name: &str) -> bool {
    match pattern.bytes().position(|byte| byte == b'*') {
        Some(at) => {
            name.strip_prefix(&pattern[..at]).is_some_and(|rest| rest.ends_with(&pattern[at + 1..]))
        }
        None => pattern == name,
    }
}

/// [`Value::select`], where one `**` in the path stands for any depth of blocks.
pub fn select<'a>(value: &'a Value, path: &str) -> Vec<&'a Value> {
    let Some((start, end)) = path.contains('*').then(|| path.split_once(".**.")).flatten() else {
        return value.select(path);
    };
    let mut found = Vec::new();
    let mut blocks = value.select(start);
    while let Some(block) = blocks.pop() {
        found.extend(block.select(end));
        let nested = block.members().flat_map(|(_, member)| member.select(""));
        blocks.extend(nested.filter(|nested| matches!(nested, Value::Object(_))));
    }
    found
}
