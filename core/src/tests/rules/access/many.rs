//! Thousands of statements or rules are compared in full, within the bound on effort.

use serde_json::{Value, json};

use super::super::written::{Change, report, update};
use super::{allow, messages, policy};
use crate::report::CaveatCode;

const MANY: usize = 3000;

fn said_in_full(changes: &[Change]) -> Vec<String> {
    let report = report(changes);
    assert!(report.caveats.iter().all(|it| it.code != CaveatCode::LimitReached));
    messages(report.findings)
}

#[test]
fn the_one_wide_statement_among_many_edited_ones_is_found() {
    let of = |actions: &[&str], last: &str| {
        let each = (0..MANY).map(|n| allow(actions, format!("arn:aws:s3:::bucket-{n}/*")));
        let all = Vec::from_iter(each.chain([allow("s3:GetObject", last)]));
        json!({"id": "app:all", "role": "app", "name": "all", "policy": policy(&all)})
    };
    let before = of(&["s3:GetObject"], "arn:aws:s3:::Vault/public/a");
    let after = of(&["s3:GetObject", "s3:PutObject"], "arn:aws:s3:::vault/*");
    let said = said_in_full(&[update("aws_iam_role_policy.all", before, after)]);
    assert!(matches!(&said[..], [only] if only.contains("vault/*")), "{said:?}");
}

#[test]
fn each_of_many_widened_ranges_is_found() {
    let group = |prefix: u8| {
        let rule = |n: usize| {
            let range = format!("52.{}.{}.0/{prefix}", n / 256, n % 256);
            json!({"protocol": "tcp", "from_port": 22, "to_port": 22, "cidr_blocks": [range]})
        };
        json!({"id": "sg-1", "ingress": (0..MANY).map(rule).collect::<Value>()})
    };
    let said = said_in_full(&[update("aws_security_group.all", group(32), group(24))]);
    assert!(matches!(&said[..], [only] if only.ends_with("and 2997 more")), "{said:?}");
}
