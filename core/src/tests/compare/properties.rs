//! What holds for every recorded plan, in every form.

use std::path::{Path, PathBuf};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::Options;
use crate::compare::{Comparison, Depth, Outcome, Snapshot, compare};
use crate::tests::recorded::cases_with;

const MUTATED_VALUES: usize = 3;
/// Its values hold terminal codes, which text loses.
const COLOURED: &str = "awkward-text";
/// Text pairs its policy's statements by position, and a report by meaning. Both fold the rest.
const REARRANGED: &str = "shop-policy-reordered";

/// A plan in one form, or the report on that.
struct Form {
    name: String,
    snapshot: Snapshot,
    /// Whether it holds every value.
    is_full: bool,
    /// Whether a change in it has a value that is masked.
    masks: bool,
}

fn cases() -> Vec<PathBuf> {
    cases_with("cases", "plan.json")
}

/// An input, and the report on it.
fn read(name: &str, input: Vec<u8>, show_values: bool) -> [Form; 2] {
    let (plans, whole) =
        Snapshot::read(input, &Options { show_values, ..Options::default() }).unwrap();
    let shown = serde_json::to_string(&(&plans[0].changes, &plans[0].outputs)).unwrap();
    let masks = shown.contains(r#":"sensitive""#);
    let is_full = name != "plan.txt";
    [
        Form { name: name.into(), snapshot: whole, is_full, masks: masks && !is_full },
        Form {
            name: format!("{name}'s report"),
            snapshot: Snapshot::of_plan(&plans[0]),
            is_full: false,
            masks,
        },
    ]
}

/// The case's plan in each form that was recorded.
fn forms(case: &Path) -> Vec<Form> {
    let files = [("plan.json", false), ("plan.json", true), ("tfplan", false), ("plan.txt", false)];
    let form = |(file, shows)| Some(read(file, std::fs::read(case.join(file)).ok()?, shows));
    files.into_iter().filter_map(form).flatten().collect()
}

fn recorded(case: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(case.join("plan.json")).unwrap()).unwrap()
}

fn describe(case: &Path, what: &str, comparison: &Comparison) -> String {
    let plan = &comparison.plans[0];
    format!("{}: {what}: {:?} {:?}", case.display(), plan.doubts, plan.changes.first())
}

#[test]
fn a_plan_equals_itself_in_every_pair_of_forms_that_can_show_it() {
    let mut wrong = Vec::new();
    for case in cases() {
        let (forms, is_broken) = (forms(&case), recorded(&case)["errored"] == true);
        for (ours, theirs) in forms.iter().flat_map(|ours| forms.iter().map(move |it| (ours, it))) {
            let found = compare(&ours.snapshot, &theirs.snapshot, Depth::Values);
            let has = |word| ours.name.contains(word) || theirs.name.contains(word);
            let is_rearranged = case.ends_with(REARRANGED);
            let is_blurred =
                has("txt") && (case.ends_with(COLOURED) || is_rearranged && has("report"));
            let may_doubt = is_broken || ours.masks || theirs.masks || is_blurred;
            if found.outcome != Outcome::Same && !(may_doubt && found.outcome == Outcome::Unsure) {
                wrong.push(describe(&case, &format!("{}, {}", ours.name, theirs.name), &found));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// The JSON pointers of the planned scalars that are set.
fn scalars(value: &Value, at: String, found: &mut Vec<String>) {
    match value {
        Value::Object(members) => members.iter().for_each(|(name, member)| {
            scalars(member, format!("{at}/{}", name.replace('~', "~0").replace('/', "~1")), found);
        }),
        Value::Array(items) => {
            items
                .iter()
                .enumerate()
                .for_each(|(n, item)| scalars(item, format!("{at}/{n}"), found));
        }
        Value::Null => {}
        _ => found.push(at),
    }
}

/// Some edits of one action, address or planned value each: a place, and what is put there.
fn mutations(plan: &Value, rng: &mut Rng) -> Vec<(String, Value)> {
    let (mut actions, mut addresses, mut places) = (Vec::new(), Vec::new(), Vec::new());
    for (n, entry) in plan["resource_changes"].as_array().into_iter().flatten().enumerate() {
        let (at, own) = (format!("/resource_changes/{n}"), &entry["change"]["actions"]);
        if entry["mode"] == "data" {
            continue;
        }
        let others = [json!(["delete"]), json!(["forget"]), json!(["create", "delete"])];
        let others = others.into_iter().filter(|other| other != own);
        actions.extend(others.map(|other| (format!("{at}/change/actions"), other)));
        if own != &json!(["no-op"]) {
            let address = format!("module.other.{}", entry["address"].as_str().unwrap());
            addresses.push((format!("{at}/address"), address.into()));
            scalars(&entry["change"]["after"], format!("{at}/change/after"), &mut places);
        }
    }
    for (name, output) in plan["output_changes"].as_object().into_iter().flatten() {
        if output["actions"] != json!(["no-op"]) && output["after_unknown"] == false {
            scalars(&output["after"], format!("/output_changes/{name}/after"), &mut places);
        }
    }
    let other_value = |at: String| {
        let other = match plan.pointer(&at).unwrap() {
            Value::Bool(flag) => json!(!flag),
            Value::String(text) if text.starts_with('{') => {
                text.replacen(":\"", ":\"x", 1).replace("{}", "x").into()
            }
            Value::String(text) => format!("x{text}").into(),
            number => json!(number.as_f64().unwrap() + 1.0),
        };
        (at, other)
    };
    let values =
        places.into_iter().map(other_value).filter(|(at, it)| plan.pointer(at) != Some(it));
    let mut chosen = rng.choose_multiple(values, MUTATED_VALUES);
    chosen.extend(rng.choice(actions));
    chosen.extend(rng.choice(addresses));
    chosen
}

#[test]
fn any_one_mutation_of_an_action_an_address_or_a_planned_value_is_found() {
    let (mut wrong, mut rng) = (Vec::new(), Rng::with_seed(18));
    for case in cases() {
        let (plan, forms) = (recorded(&case), forms(&case));
        for (at, other) in mutations(&plan, &mut rng) {
            let mut mutant = plan.clone();
            *mutant.pointer_mut(&at).unwrap() = other;
            for current in read("the mutant", mutant.to_string().into(), false) {
                for reviewed in &forms {
                    let are_full = reviewed.is_full && current.is_full;
                    let least = if are_full { Outcome::Different } else { Outcome::Unsure };
                    let found = compare(&reviewed.snapshot, &current.snapshot, Depth::Values);
                    if found.outcome < least {
                        let what = format!("{at}: {}, {}", reviewed.name, current.name);
                        wrong.push(describe(&case, &what, &found));
                    }
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_order_of_the_changes_the_time_and_the_version_are_noise() {
    let mut rng = Rng::with_seed(18);
    for case in cases().into_iter().step_by(10) {
        let (plan, mut other) = (recorded(&case), recorded(&case));
        other["resource_changes"].as_array_mut().into_iter().for_each(|all| rng.shuffle(all));
        other["timestamp"] = "2031-01-01T00:00:00Z".into();
        other["terraform_version"] = "1.99.0".into();
        let found = super::between(plan.to_string(), other.to_string());
        assert_eq!(found.plans[0].changes, [], "{}", case.display());
    }
}
