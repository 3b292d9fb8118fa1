//! Plans whose shape makes a careless analysis quadratic, or deep enough to overflow the stack.

use std::fmt::Write;

use serde_json::{Value, json};

use super::plan::Plan;

const REPLACE: [&str; 2] = ["delete", "create"];

fn chain_of(type_name: &str, attribute: &str, length: usize) -> String {
    let mut plan = Plan::default();
    for n in 0..length {
        let (address, previous) =
            (format!("{type_name}.n{n}"), n.checked_sub(1).map(|n| format!("{type_name}.n{n}")));
        let previous = Vec::from_iter(previous.as_deref());
        let before = json!({"id": format!("id-{:08}", n + 1), attribute: format!("id-{n:08}")});
        let after = if n == 0 { json!({attribute: "edited"}) } else { json!({}) };
        plan.change(&address, &REPLACE, before, after, attribute, &previous);
        plan.block(&address, attribute, &previous);
    }
    plan.finish()
}

pub fn chain(size: usize) -> String {
    chain_of("terraform_data", "triggers_replace", size)
}

pub fn chain_of_findings(size: usize) -> String {
    chain_of("aws_ebs_volume", "snapshot_id", size)
}

pub fn all_to_all(size: usize) -> String {
    let mut plan = Plan::default();
    for n in 0..size / 2 {
        let host = json!({"id": format!("i-{n:08}"), "ami": "ami-1", "instance_state": "running"});
        plan.change(
            &format!("aws_instance.a[{n}]"),
            &REPLACE,
            host,
            json!({"ami": "ami-2"}),
            "ami",
            &[],
        );
        let attachment = json!({"id": format!("vai-{n:08}"), "instance_id": format!("i-{n:08}")});
        plan.change(
            &format!("aws_volume_attachment.b[{n}]"),
            &REPLACE,
            attachment,
            json!({}),
            "instance_id",
            &["aws_instance.a"],
        );
    }
    plan.block("aws_instance.a", "ami", &[]);
    plan.block("aws_volume_attachment.b", "instance_id", &["aws_instance.a"]);
    plan.finish()
}

pub fn renames(size: usize) -> String {
    let mut plan = Plan::default();
    for n in 0..size / 2 {
        let (name, new) = (format!("bucket-{n}"), format!("aws_s3_bucket.new{n}"));
        let before = json!({"id": name, "bucket": name, "force_destroy": true});
        plan.change(&format!("aws_s3_bucket.old{n}"), &["delete"], before, Value::Null, "", &[]);
        plan.change(
            &new,
            &["create"],
            Value::Null,
            json!({"bucket": name, "force_destroy": true}),
            "",
            &[],
        );
        plan.block(&new, "bucket", &[]);
    }
    plan.finish()
}

pub fn one_set(size: usize) -> String {
    let disks = |gib: usize| -> Value {
        let disk = |n| json!({"device_name": format!("/dev/d{n}"), "volume_size": gib, "delete_on_termination": true});
        json!({"id": "i-00000001", "ebs_block_device": (0..size).map(disk).collect::<Value>()})
    };
    let mut plan = Plan::default();
    plan.change("aws_instance.a", &REPLACE, disks(10), disks(20), "ebs_block_device", &[]);
    plan.block("aws_instance.a", "ami", &[]);
    plan.finish()
}

/// Queues that go, and as many documents of 4 kB that each still name one.
pub fn ids_in_strings(size: usize) -> String {
    let mut plan = Plan::default();
    for n in 0..size {
        let arn = format!("arn:aws:sqs:eu-west-1:123456789012:jobs-{n:06}");
        let queue = json!({"id": format!("jobs-{n:06}"), "arn": arn});
        plan.change(&format!("aws_sqs_queue.q{n}"), &["delete"], queue, Value::Null, "", &[]);
        let step = |step| format!("echo step-{n:06}-{step:03} >> /var/log/start-up.log\n");
        let script = (0..90).map(step).collect::<String>() + "export QUEUE=" + &arn;
        let worker = json!({"id": format!("worker-{n:06}"), "script": script});
        plan.change(&format!("acme_worker.w{n}"), &["no-op"], worker.clone(), worker, "", &[]);
    }
    plan.finish()
}

/// About 4 kB a resource, as real plan text has.
pub fn text(size: usize) -> String {
    let mut text = "Terraform will perform the following actions:\n\n".to_owned();
    for n in 0..size {
        let _ = writeln!(
            text,
            "  # aws_instance.n{n} must be replaced\n-/+ resource \"aws_instance\" \"n{n}\" {{"
        );
        let _ =
            writeln!(text, "      ~ {:36} = \"ami-1\" -> \"ami-2\" # forces replacement", "ami");
        for attribute in 0..44 {
            let _ = writeln!(
                text,
                "      ~ computed_{attribute:<27} = \"value-{n:06}-{attribute:05}\" -> (known after apply)"
            );
        }
        text.push_str("    }\n\n");
    }
    text + &format!("Plan: {size} to add, 0 to change, {size} to destroy.\n")
}
