//! Conceals what a saved plan may have left unmarked. `show -json` adds the marks from the
//! providers' schemas, and the file itself has them only in part.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{is_harmless, sides};
use crate::plan::{Fingerprint, Plan, Resource, Text, Value};
use crate::terms::{Caveat, CaveatCode};

/// From this version on, both tools put the schemas' marks on every value that they plan. Old
/// values get them only from a refresh, and the file does not say whether there was one.
const MARKS_PLANNED_VALUES: (u32, u32) = (1, 9);

/// What the plan proves to be no secret.
#[derive(Default)]
struct Proof {
    /// A text that one attribute shows is no secret in another.
    texts: FxHashSet<Fingerprint>,
    /// For each type, the dotted paths that hold an unmarked planned value.
    paths: FxHashMap<Text, FxHashSet<String>>,
}

/// Conceals every string that is not known to be harmless.
pub fn conceal_unproven(plan: &mut Plan) {
    let has_marks = plan.tool.version.is_some_and(|version| version >= MARKS_PLANNED_VALUES);
    let mut proof = Proof::default();
    plan.resources.iter_mut().for_each(|resource| proof.gather(resource, has_marks));
    let mut hides_a_cause = false;
    for invocation in &mut plan.invocations {
        for_each_string(&mut invocation.config, &mut |path, value| {
            if !value.text_is(|text| is_harmless(path, text)) {
                value.conceal();
            }
        });
    }
    for resource in plan.resources.iter_mut().chain(&mut plan.deleted_outside) {
        let forcing: Vec<_> = resource.replace_paths.iter().map(|path| path.dotted()).collect();
        let paths = proof.paths.get(resource.type_name());
        for side in sides(resource) {
            for_each_string(side, &mut |path, value| {
                let is_proven = paths.is_some_and(|paths| paths.contains(path))
                    || value.fingerprint().is_some_and(|text| proof.texts.contains(&text));
                if !is_proven {
                    hides_a_cause |= forcing.iter().any(|forced| forced == path);
                    value.conceal();
                }
            });
        }
    }
    if hides_a_cause {
        let message = "This saved plan may not mark every secret, so only values known to be harmless are shown. \
                       Check the JSON form, or pass --show-values, to see the rest.";
        plan.caveats.push(Caveat::new(CaveatCode::HiddenValues, message));
    }
}

impl Proof {
    fn gather(&mut self, resource: &mut Resource, has_marks: bool) {
        if has_marks && resource.is_managed() && !resource.after.is_blank() {
            let paths = self.paths.entry(resource.address.type_name.clone()).or_default();
            for_each_string(&mut resource.after, &mut |path, value| {
                self.texts.extend(value.fingerprint());
                if !paths.contains(path) {
                    paths.insert(path.to_owned());
                }
            });
            self.gather_replaced(resource);
        }
        if !is_generated_text(resource.type_name()) {
            for side in sides(resource) {
                for_each_string(side, &mut |path, value| {
                    if value.text_is(|text| is_harmless(path, text)) {
                        self.texts.extend(value.fingerprint());
                    }
                });
            }
        }
    }

    /// A top-level attribute has its mark even when its planned value is null or unknown, and the
    /// reader has put that mark on the old value too.
    fn gather_replaced(&mut self, resource: &Resource) {
        for (_, old) in resource.before.members() {
            let strings = std::iter::once(old).chain(old.items());
            let shown = strings.filter(|value| value.shown_text().is_some());
            self.texts.extend(shown.filter_map(Value::fingerprint));
        }
    }
}

/// The id of these types is the random text itself.
fn is_generated_text(type_name: &str) -> bool {
    matches!(type_name, "random_string" | "random_id" | "random_bytes" | "random_uuid")
}

/// Visits each string that is still shown, with its dotted path. A bare one is an import's id.
fn for_each_string(side: &mut Value, visit: &mut impl FnMut(&str, &mut Value)) {
    let mut path = String::from(if matches!(side, Value::Object(_)) { "" } else { "id" });
    walk(side, &mut path, visit);
}

fn walk(value: &mut Value, path: &mut String, visit: &mut impl FnMut(&str, &mut Value)) {
    match value {
        Value::String(text) if text.shown().is_some_and(|it| !it.is_empty()) => visit(path, value),
        Value::List(items) => items.iter_mut().for_each(|item| walk(item, path, visit)),
        Value::Object(object) => {
            let length = path.len();
            for (name, member) in object.iter_mut() {
                path.extend([if length == 0 { "" } else { "." }, name]);
                walk(member, path, visit);
                path.truncate(length);
            }
        }
        _ => {}
    }
}
