//! Policy documents and firewalls in which every old entry is edited, so that none has an equal.

use serde_json::{Value, json};

use super::plan::Plan;

const GROUP: &str = "sg-00000001";

pub fn statements(count: usize) -> String {
    let policy = |actions: &[&str]| {
        let statement = |n| json!({"Effect": "Allow", "Action": actions, "Resource": format!("arn:aws:s3:::bucket-{n}/*")});
        let statements: Value = (0..count).map(statement).collect();
        let document = json!({"Version": "2012-10-17", "Statement": statements});
        json!({"id": "app:all", "role": "app", "name": "all", "policy": document.to_string()})
    };
    let (before, after) = (policy(&["s3:GetObject"]), policy(&["s3:GetObject", "s3:PutObject"]));
    let mut plan = Plan::default();
    plan.change("aws_iam_role_policy.all", &["update"], before, after, "", &[]);
    plan.finish()
}

/// A rule for one public network, which is wider with a shorter prefix.
fn rule(n: usize, prefix: u8) -> Value {
    let network = format!("52.{}.{}.0/{prefix}", n / 256, n % 256);
    json!({"protocol": "tcp", "from_port": 22, "to_port": 22, "cidr_blocks": [network]})
}

pub fn inline_rules(count: usize) -> String {
    let group = |prefix| json!({"id": GROUP, "ingress": (0..count).map(|n| rule(n, prefix)).collect::<Value>()});
    let mut plan = Plan::default();
    plan.change("aws_security_group.all", &["update"], group(32), group(24), "", &[]);
    plan.finish()
}

pub fn separate_rules(count: usize) -> String {
    let mut plan = Plan::default();
    for n in 0..count {
        let [before, after] = [32, 24].map(|prefix| {
            let mut rule = rule(n, prefix);
            (rule["type"], rule["security_group_id"]) = ("ingress".into(), GROUP.into());
            rule
        });
        let address = format!("aws_security_group_rule.r{n}");
        plan.change(&address, &["delete", "create"], before, after, "cidr_blocks", &[]);
    }
    plan.finish()
}
