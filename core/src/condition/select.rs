//! Finds the values that a dotted path leads to.

use crate::plan::Value;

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
