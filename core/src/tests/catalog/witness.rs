//! Finds values that make a condition true or false. It shares no code with the evaluator.

use serde_json::{Value, json};

use super::plan::{KEEP, Scene, at};

/// One scene for each way in which the condition can hold.
pub fn satisfying(scene: &Scene, condition: &str, block: Option<&str>) -> Vec<Scene> {
    let satisfy = |alternative: &str| {
        let mut scene = scene.clone();
        for test in alternative.split(" and ") {
            decide(&mut scene, test, true, block);
        }
        scene
    };
    condition.split(" or ").map(satisfy).collect()
}

/// The scene with one test of each alternative made false.
pub fn violating(mut scene: Scene, condition: &str, block: Option<&str>) -> Scene {
    for alternative in condition.split(" or ") {
        decide(&mut scene, alternative.split(" and ").next().unwrap(), false, block);
    }
    scene
}

fn decide(scene: &mut Scene, test: &str, holds: bool, block: Option<&str>) {
    if let Some(test) = test.strip_prefix("not ") {
        return decide(scene, test, !holds, block);
    }
    let (place, verb) = test.split_once(' ').unwrap();
    if let Some((old, new)) = change(verb) {
        let subject = &mut scene.subject;
        if holds {
            subject.change(place, old, new);
        } else {
            *at(&mut subject.before, place) = at(&mut subject.after, place).clone();
        }
        return;
    }
    let (operator, operand) = verb.split_once(' ').unwrap_or((verb, ""));
    let holds = holds != (operator == "!=" || operand == "unset");
    let value = match (operator, literal(operand)) {
        ("==" | "!=", None) => {
            let shared = if operand == "old.id" {
                scene.subject.before["id"].clone()
            } else {
                json!("shared")
            };
            assign(scene, operand, shared.clone(), block);
            if holds { shared } else { unlike(&shared) }
        }
        ("==" | "!=" | "starts_with" | "contains", Some(value)) if holds => value,
        ("==" | "!=" | "starts_with" | "contains", Some(value)) => unlike(&value),
        (">", Some(limit)) if holds => unlike(&limit),
        (">", Some(limit)) => limit,
        ("is" | "exists", None) => json!(holds.then_some("something")),
        _ => panic!("no values are known for `{test}`"),
    };
    assign(scene, place, value, block);
}

/// An old and a new value that differ as the verb says.
fn change(verb: &str) -> Option<(Value, Value)> {
    Some(match verb {
        "changes" => (json!("old"), json!("new")),
        "shrinks" => (json!(200), json!(100)),
        "grows" => (json!(100), json!(200)),
        "changes major version" => (json!("14.9"), json!("15.2")),
        "changes only case" => (json!("/groups/Shop"), json!("/groups/shop")),
        "changes only json layout" => (json!(r#"[{"a":1,"b":[]}]"#), json!(r#"[{"a":1}]"#)),
        "only loses elements" => (json!(["a", "b", "c"]), json!(["a", "b"])),
        "loses json names" => (json!(r#"[{"name":"a"},{"name":"b"}]"#), json!(r#"[{"name":"a"}]"#)),
        "is abbreviated" => (json!("arn:aws:kms:eu-west-1:1:key/abc"), json!("abc")),
        _ => return None,
    })
}

fn literal(word: &str) -> Option<Value> {
    serde_json::from_str(&word.replace('\'', "\"")).ok()
}

fn unlike(value: &Value) -> Value {
    match value {
        Value::Bool(flag) => json!(!flag),
        Value::Number(number) => json!(number.as_u64().unwrap() + 1),
        _ => json!("different"),
    }
}

fn assign(scene: &mut Scene, place: &str, value: Value, block: Option<&str>) {
    let constant = json!({ "constant_value": value });
    match place.split_once('.').unwrap() {
        ("old", path) => scene.subject.set(path, value),
        ("new", path) if scene.subject.actions == KEEP => scene.subject.set(path, value),
        ("new", path) => *at(&mut scene.subject.after, path) = value,
        ("other", path) => scene.other.as_mut().unwrap().set(path, value),
        ("item", path) => scene.subject.set(&format!("{}.{path}", block.unwrap()), value),
        ("config", path) => *at(&mut scene.subject.expressions, path) = constant,
        ("features", path) => *at(&mut scene.features, path) = constant,
        _ => panic!("`{place}` starts in no known place"),
    }
}
