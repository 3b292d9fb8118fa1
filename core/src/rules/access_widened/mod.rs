//! A network, a store or a permission opens to more than before.

mod admitted;
mod allows;
mod documents;
mod grants;
mod networks;
mod switches;

use rustc_hash::FxHashSet;

use super::Rule;
use crate::access::Targets;
use crate::finding::Hazard;
use crate::query::Context;
use crate::terms::Severity;

pub const RULE: Rule = Rule {
    id: "access-widened",
    severity: Severity::Warning,
    summary: "A network, a store or a permission opens to more than before.",
    what: "A port opens to the internet, a setting makes something public, someone gets an \
        administrator's role, or a policy gains a wildcard or loses a condition or a `Deny`. Access \
        is compared by meaning, so statements that are reordered, split or moved to another \
        resource are no change. Ports 80 and 443, outgoing traffic, and a grant as narrow as those \
        beside it do not count. A policy that cannot be read before the apply is a note.",
    why: "The apply succeeds and nothing breaks, so nobody notices. In the plan it is often one \
        line of a long document.",
    example: r#"resource "aws_vpc_security_group_ingress_rule" "db" {
  security_group_id = aws_security_group.db.id
  ip_protocol       = "tcp"
  from_port         = 5432
  to_port           = 5432
  cidr_ipv4         = "0.0.0.0/0" # was "10.20.0.0/16"
}"#,
    fix: "Name the sources, members, actions and resources that are needed. If the wider access is \
        meant, waive the finding, which records who decided so.",
    covers: None,
    check,
};

fn check(cx: &Context<'_>) -> Vec<Hazard> {
    let targets = Targets::new(cx);
    let mut hazards = networks::check(&targets);
    // What a firewall comes to admit says more than the switch that puts it in force.
    let walled: FxHashSet<_> = hazards.iter().map(|it| it.about).collect();
    let mut said = FxHashSet::default();
    let switched = switches::check(&targets).into_iter().filter(|it| !walled.contains(&it.about));
    hazards.extend(switched.filter(|it| said.insert((it.about, it.message.clone()))));
    hazards.extend(grants::check(&targets));
    hazards.extend(documents::check(&targets));
    hazards
}
