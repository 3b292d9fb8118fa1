//! Tags and labels, in each shape that providers give them.

use crate::catalog::Provider;
use crate::condition::Truth;
use crate::plan::{Content, Resource, Value};
use crate::policy::pattern::Patterns;

/// The fields of a block that is one tag.
const BLOCK_FIELDS: [(&str, &str); 3] = [("key", "value"), ("Key", "Value"), ("name", "value")];

/// One tag. A part is `None` where the plan does not show it.
struct Tag<'a> {
    key: Option<Content<'a>>,
    value: Option<Content<'a>>,
}

/// Whether these values of a resource have a tag that matches.
pub(super) fn has(resource: &Resource, values: &Value, key: &str, wanted: &Patterns) -> Truth {
    let (mut shown, mut otherwise) = (None, Truth::False);
    for_each(resource, values, &mut |tag| match (tag.key, tag.value) {
        (Some(other), _) if other != key => {}
        (Some(_), Some(value)) => {
            shown = shown.max(Some(value.is(|text| wanted.any(|glob| glob.matches(text)))));
        }
        _ => otherwise = Truth::Unseen,
    });
    shown.map_or(otherwise, Truth::from)
}

/// Whether these values of a resource have a tag whose key passes a test.
pub(super) fn has_key(resource: &Resource, values: &Value, test: impl Fn(&str) -> bool) -> bool {
    let mut found = false;
    for_each(resource, values, &mut |tag| found |= tag.key.is_some_and(|key| key.is(&test)));
    found
}

fn for_each<'a>(resource: &Resource, values: &'a Value, visit: &mut dyn FnMut(Tag<'a>)) {
    let provider = Provider::of(resource);
    let own = provider.tags.iter().flat_map(|path| values.select(path));
    let merged = provider.merged_tags.iter().flat_map(|path| values.select(path));
    // Default tags read as unknown whenever there are none to add.
    for holder in own.chain(merged.filter(|map| **map != Value::Unknown)) {
        match holder {
            Value::Object(object) => {
                let is_block = |(key, value): &(&str, &str)| {
                    object.member(key).is_some()
                        && (object.partial || object.member(value).is_some())
                };
                if let Some((key, value)) = BLOCK_FIELDS.into_iter().find(is_block) {
                    visit(Tag { key: text(holder.get(key)), value: text(holder.get(value)) });
                }
                for (key, value) in object.iter().filter(|(_, value)| **value != Value::Null) {
                    visit(Tag { key: Some(key.into()), value: text(value) });
                }
                if object.partial {
                    visit(Tag { key: None, value: None });
                }
            }
            // A word such as `env:prod`, `env=prod` or plain `prod`.
            word => {
                let part = |pick: fn((&'a str, &'a str)) -> &'a str| {
                    text(word)?.part(|it| Some(pick(it.split_once([':', '=']).unwrap_or((it, "")))))
                };
                visit(Tag { key: part(|pair| pair.0), value: part(|pair| pair.1) });
            }
        }
    }
}

fn text(value: &Value) -> Option<Content<'_>> {
    (!value.is_unseen()).then(|| value.spelling().unwrap_or("".into()))
}
