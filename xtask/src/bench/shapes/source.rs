//! Plans that come with their source: many edits, and many or deep modules.

use serde_json::{Value, json};

use super::Run;
use super::plan::Plan;

const DEPTH: usize = 20;
const REPLACE: [&str; 2] = ["delete", "create"];

/// Launch configurations in one file, each of which needs two edits.
pub fn fixes(count: usize) -> Run {
    let (mut plan, mut source) = (Plan::default(), String::new());
    for n in 0..count {
        let (address, name) = (format!("aws_launch_configuration.c{n}"), format!("agent-{n}"));
        let values = |image: &str| json!({"id": name, "name": name, "image_id": image});
        plan.change(&address, &REPLACE, values("ami-1"), values("ami-2"), "image_id", &[]);
        let (group, held) = (format!("aws_autoscaling_group.g{n}"), [address.as_str()]);
        let values = json!({"id": format!("group-{n}"), "launch_configuration": name});
        plan.change(&group, &["no-op"], values.clone(), values, "", &held);
        source += &format!(
            "resource \"aws_launch_configuration\" \"c{n}\" {{\n  name     = \"{name}\"\n  \
             image_id = \"ami-2\"\n}}\n\nresource \"aws_autoscaling_group\" \"g{n}\" {{\n  \
             launch_configuration = {address}.name\n}}\n\n"
        );
    }
    let files =
        vec![("plan".into(), plan.finish_without_configuration()), ("root/main.tf".into(), source)];
    Run { files, arguments: "fix {}/plan --source {}/root".into() }
}

/// Each call's argument is edited, and handed down through `DEPTH` modules to one resource.
pub fn deep_origins(count: usize) -> Run {
    let (mut plan, mut files) = (Plan::default(), Vec::new());
    for n in 0..count {
        let address = format!("module.m{n}.{}terraform_data.x", "module.inner.".repeat(DEPTH - 1));
        let values = |size: usize| json!({"id": format!("id-{n:08}"), "input": size});
        plan.change(&address, &["update"], values(1), values(2), "", &[]);
    }
    for (side, size) in [("base", 1), ("root", 2)] {
        let call = |n| format!("module \"m{n}\" {{\n  source = \"./l1\"\n  size   = {size}\n}}\n");
        files.push((format!("{side}/main.tf"), (0..count).map(call).collect()));
        for level in 1..=DEPTH {
            let body = match level {
                DEPTH => "resource \"terraform_data\" \"x\" {\n  input = var.size\n}".into(),
                _ => format!(
                    "module \"inner\" {{\n  source = \"../l{}\"\n  size   = var.size\n}}",
                    level + 1
                ),
            };
            files.push((
                format!("{side}/l{level}/main.tf"),
                format!("variable \"size\" {{}}\n{body}\n"),
            ));
        }
    }
    files.push(("plan".into(), plan.finish_without_configuration()));
    Run { files, arguments: "check --format json {}/plan --source {}/root --base {}/base".into() }
}

/// Each module waits for the one before it, and all that they hold is replaced.
pub fn waiting_modules(count: usize) -> String {
    let mut plan = Plan::default();
    for n in 0..count {
        let earlier = Vec::from_iter(n.checked_sub(1).map(|n| format!("module.m{n}")));
        let held = Vec::from_iter(earlier.iter().map(|it| format!("{it}.terraform_data.b")));
        let held = Vec::from_iter(held.iter().map(String::as_str));
        let blocks = ["a", "b"].map(|name| {
            let address = format!("terraform_data.{name}");
            let before = json!({"id": format!("{name}-{n:08}"), "input": 1});
            let full = format!("module.m{n}.{address}");
            plan.change(&full, &REPLACE, before, json!({"input": 2}), "input", &held);
            json!({"address": address, "expressions": {"input": {"constant_value": 2}}})
        });
        let module = json!({"resources": Value::from_iter(blocks)});
        plan.call(
            &format!("m{n}"),
            json!({"source": "./m", "depends_on": earlier, "module": module}),
        );
    }
    plan.finish()
}
