//! `outage`: gaps, groups and addresses, each beside the swap that is safe.

use serde_json::{Value, json};

use super::updates::{found, one};
use super::written::{Change, QUIET, code, create, delete, keep, replace, summary, update};
use crate::report::{Finding, Severity};

const ACME: &str = "
    [acme_vm]
    harmless = true
    serves = true
    idle_when = 'old.off == true'
    replicas = ['image']
    claims = ['name', 'fixed_ip']
    [[acme_vm.update]]
    attributes = ['size']
    interrupts = true
    [[acme_vm.address]]
    attribute = 'ip'
    what = 'IP address'
    [[acme_vm.address]]
    attribute = 'ip'
    what = 'IP address'
    on_update = true
    when = 'size changes'
    [acme_lb]
    harmless = true
    serves = true
    while_in_use = 'deletable'
    claims = ['name']
    [[acme_lb.address]]
    attribute = 'host'
    what = 'DNS name'
    published = true
    [[acme_lb.group]]
    members.vms = 'acme_vm'
    [acme_listener]
    harmless = true
    serves = true
    claims = []
    [acme_ip]
    harmless = true
    [[acme_ip.address]]
    attribute = 'ip'
    what = 'IP address'
    published = true
    [acme_target]
    harmless = true
    claims = []
    [[acme_target.group]]
    of.lb = 'acme_lb'
    members.vm = 'acme_vm'
    [acme_net]
    harmless = true";

fn outages(changes: &[Change]) -> Vec<Finding> {
    found(ACME, changes).into_iter().filter(|it| it.rule == "outage").collect()
}

fn said(changes: &[Change]) -> Vec<String> {
    outages(changes).into_iter().map(|it| it.message).collect()
}

fn advice(finding: &Finding) -> &str {
    &finding.fix.as_ref().unwrap().summary
}

fn vm(id: u8) -> Value {
    json!({"id": format!("vm-0000000{id}"), "image": "old", "size": "s"})
}

fn reimaged(address: &str, values: Value) -> Change {
    replace(address, values, json!({"image": "new"}))
}

#[test]
fn a_delete_first_replacement_is_a_gap_between_two_steps() {
    let change = reimaged("acme_vm.a", vm(1));
    let gap = one(ACME, std::slice::from_ref(&change));
    assert_eq!(
        gap.message,
        "acme_vm.a is down from step 1 to step 2: it is deleted before it is created again"
    );
    assert_eq!(code(&gap), "+ lifecycle {\n+   create_before_destroy = true\n+ }");
    let time = gap.downtime.unwrap();
    assert_eq!(
        (&*time.from, time.until.as_deref()),
        ("delete acme_vm.a", Some("create acme_vm.a"))
    );

    let tainted = change.clone().with("action_reason", "replace_because_tainted");
    assert_eq!(one(ACME, &[tainted]).severity, Severity::Note);
    for safe in [
        change.created_first(),
        delete("acme_vm.a", vm(1)),
        reimaged("acme_vm.a", json!({"off": true})),
        reimaged("acme_net.a", vm(1)),
    ] {
        assert_eq!(said(&[safe]), QUIET);
    }
}

#[test]
fn create_first_is_advised_only_where_two_can_exist() {
    let is_advised =
        |changes: &[Change]| code(&outages(changes)[0]).contains("create_before_destroy");
    assert!(!is_advised(&[reimaged("acme_vm.a", json!({"name": "web"}))]));
    assert!(!is_advised(&[reimaged("acme_vm.a", json!({"fixed_ip": "10.0.0.4"}))]));
    assert!(is_advised(&[replace("acme_vm.a", json!({"name": "web"}), json!({"name": "shop"}))]));
    // The flag spreads to the network, whose name would then be needed twice.
    let in_net = |edit| {
        let machine = replace("acme_vm.a", json!({"net": "net-00000001"}), json!({"net": "?"}));
        let net = replace("acme_net.n", json!({"id": "net-00000001", "name": "main"}), edit);
        [machine.referring("net", "acme_net.n.id"), net]
    };
    assert!(!is_advised(&in_net(json!({"range": "other"}))));
    assert!(is_advised(&in_net(json!({"name": "other"}))));
    let machine = reimaged("aws_instance.a", json!({"id": "i-00000001"}));
    let disk = json!({"instance_id": "i-00000001", "skip_destroy": true});
    let disk = replace("aws_volume_attachment.d", disk, json!({"instance_id": "?"}));
    assert!(is_advised(std::slice::from_ref(&machine)));
    assert!(!is_advised(&[machine, disk.referring("instance_id", "aws_instance.a.id")]));
    let unknown =
        found("[acme_app]\nharmless = true\nserves = true", &[reimaged("acme_app.a", json!({}))]);
    assert!(advice(&unknown[0]).starts_with("undo the change to image, or apply it when"));
}

fn balancer() -> Change {
    let values = json!({"id": "lb-00000001", "name": "a", "host": "a-1.lb.example.com"});
    replace("acme_lb.web", values, json!({"name": "b"})).planning(json!({"host": "?"}))
}

fn record(planned: &str) -> Change {
    let old = json!({"to": "https://dualstack.A-1.lb.example.com./shop"});
    update("acme_record.www", old, json!({"to": planned})).referring("to", "acme_lb.web.host")
}

#[test]
fn a_balancer_with_its_listeners_is_one_outage_until_its_record_follows() {
    let listener = |name: &str| {
        replace(&format!("acme_listener.{name}"), json!({"lb": "lb-00000001"}), json!({"lb": "?"}))
            .referring("lb", "acme_lb.web.id")
    };
    let outage = one(ACME, &[balancer(), listener("http"), listener("https"), record("?")]);
    assert!(
        outage.message.starts_with("acme_lb.web is down from step 1 to step 4"),
        "{}",
        outage.message
    );
    assert_eq!(outage.instances, ["acme_listener.http", "acme_listener.https"]);
    assert!(advice(&outage).contains("acme_lb.web, acme_listener.http and acme_listener.https"));
    let time = outage.downtime.unwrap();
    assert_eq!(time.until.unwrap(), "update acme_record.www");
    assert_eq!(time.dependents, ["acme_record.www"]);
}

#[test]
fn a_create_first_swap_is_clean_only_if_its_address_is_passed_on() {
    let swap = balancer().created_first();
    assert_eq!(said(&[swap.clone(), record("?")]), QUIET);
    assert_eq!(
        said(std::slice::from_ref(&swap)),
        ["acme_lb.web gets a new DNS name, and nothing in the plan passes it on"]
    );
    let literal = json!({"constant_value": "a-1.lb.example.com"});
    let pinned =
        keep("acme_record.www", json!({"to": "a-1.lb.example.com"})).writing("to", literal);
    assert_eq!(
        said(&[swap, pinned]),
        ["acme_lb.web gets a new DNS name, but acme_record.www keeps the old one"]
    );
}

#[test]
fn a_restart_loses_an_address_unless_that_is_reserved() {
    let ip = json!({"ip": "203.0.113.7"});
    let resized = update("acme_vm.a", ip.clone(), json!({"size": "l"}));
    let rule =
        keep("acme_rule.r", json!({"from": ["203.0.113.7/32"]})).referring("from", "acme_vm.a.ip");
    let lost = outages(&[resized.clone(), rule.clone()]);
    assert_eq!(
        lost[1].message,
        "acme_vm.a gets a new IP address, but acme_rule.r keeps the old one"
    );
    assert!(advice(&lost[1]).contains("apply again"));
    let mirror = keep("acme_net.n", ip.clone());
    for others in [vec![rule, keep("acme_ip.i", ip.clone())], vec![mirror]] {
        let changes = [others, vec![resized.clone()]].concat();
        assert_eq!(said(&changes), ["changing size interrupts acme_vm.a"]);
    }
    let released = replace("acme_ip.i", ip, json!({"pool": "b"})).planning(json!({"ip": "?"}));
    assert_eq!(
        said(&[released]),
        ["acme_ip.i gets a new IP address, and nothing in the plan passes it on"]
    );
}

#[test]
fn an_address_that_two_networks_use_is_followed_by_reference() {
    let stack = |name: &str| {
        let (vm, ip) = (format!("acme_vm.{name}"), "10.0.1.4");
        let record = update(&format!("acme_record.{name}"), json!({"to": ip}), json!({"to": "?"}));
        [
            reimaged(&vm, json!({"ip": ip, "image": "old"})).planning(json!({"ip": "?"})),
            record.referring("to", &format!("{vm}.ip")),
        ]
    };
    let found = outages(&[stack("a"), stack("b")].concat());
    let dependents = found.into_iter().map(|it| it.downtime.unwrap().dependents);
    assert_eq!(Vec::from_iter(dependents), [["acme_record.a"], ["acme_record.b"]]);
}

#[test]
fn one_instance_of_a_block_is_no_outage_and_all_of_them_are_one() {
    let (first, second) = (reimaged("acme_vm.a[0]", vm(1)), reimaged("acme_vm.a[1]", vm(2)));
    assert_eq!(said(&[first.clone(), keep("acme_vm.a[1]", vm(2))]), QUIET);
    assert_eq!(said(std::slice::from_ref(&second)), QUIET);
    assert_eq!(said(&[first.clone().created_first(), second.clone().created_first()]), QUIET);
    assert_eq!(said(&[first.clone(), keep("acme_vm.a[1]", json!({"off": true}))]).len(), 1);
    assert_eq!(
        said(&[first, second]),
        ["both instances of acme_vm.a are down at once, from step 1 to step 2"]
    );

    let resized = |address, id| update(address, vm(id), json!({"size": "l"}));
    let restart = one(ACME, &[resized("acme_vm.a[0]", 1), resized("acme_vm.a[1]", 2)]);
    assert_eq!(restart.message, "changing size interrupts both instances of acme_vm.a at once");
    assert!(advice(&restart).contains("apply -target='acme_vm.a[0]'"), "{}", advice(&restart));

    let beside =
        |other| said(&[reimaged("acme_vm.a[\"x\"]", vm(1)), keep("acme_vm.a[\"y\"]", other)]);
    assert_eq!([vm(2), json!({"image": "database"})].map(|other| beside(other).len()), [0, 1]);
}

fn target(name: &str, id: u8, change: fn(&str, Value) -> Change) -> Change {
    let values = json!({"lb": "lb-00000001", "vm": vm(id)["id"], "port": 80});
    change(&format!("acme_target.{name}"), values)
        .referring("lb", "acme_lb.web.id")
        .referring("vm", &format!("acme_vm.{name}.id"))
}

#[test]
fn a_balancer_is_down_only_when_all_its_targets_are() {
    let behind = |changes: &[Change]| {
        said(&[changes, &[keep("acme_lb.web", json!({"id": "lb-00000001"}))]].concat())
    };
    let follows = |address: &str, values| replace(address, values, json!({"vm": "?"}));
    let a = [reimaged("acme_vm.a", vm(1)), target("a", 1, follows)];
    let b = [reimaged("acme_vm.b", vm(2)), target("b", 2, follows)];
    assert_eq!(
        behind(&[&a[..], &[keep("acme_vm.b", vm(2)), target("b", 2, keep)]].concat()),
        QUIET
    );
    assert_eq!(
        behind(&[a, b].concat()),
        ["both members of acme_lb.web are down at once, from step 1 to step 4"]
    );

    let only = |change| behind(&[keep("acme_vm.a", vm(1)), target("a", 1, change)]);
    assert_eq!(
        only(|at, it| replace(at, it, json!({"port": 81}))),
        ["acme_lb.web has no members from step 1 to step 2"]
    );
    assert_eq!(only(|at, it| replace(at, it, json!({"port": 81})).created_first()), QUIET);
    assert_eq!(only(delete), ["acme_lb.web has no members from step 1 on"]);
    assert_eq!(
        said(&[target("a", 1, delete), delete("acme_lb.web", json!({"id": "lb-00000001"}))]),
        QUIET
    );
}

#[test]
fn members_that_restart_in_turn_cover_for_each_other() {
    let listing = |edits| update("acme_lb.web", json!({"vms": [vm(1)["id"], vm(2)["id"]]}), edits);
    let lb = listing(json!({"note": "x"}))
        .referring("vms", "acme_vm.a.id")
        .referring("more", "acme_vm.b.id");
    let [a, b] = [("acme_vm.a", 1), ("acme_vm.b", 2)]
        .map(|(at, id)| update(at, vm(id), json!({"size": "l"})));
    assert_eq!(
        said(&[lb.clone(), a.clone(), b.clone()]),
        ["changing size interrupts both members of acme_lb.web at once"]
    );
    assert_eq!(said(&[lb, a, b.referring("after", "acme_vm.a.id")]), QUIET);
    let machines = [keep("acme_vm.a", vm(1)), keep("acme_vm.b", vm(2))];
    let left = |vms| said(&[&machines[..], &[listing(json!({"vms": vms}))]].concat());
    assert_eq!(left(json!([vm(1)["id"]])), QUIET);
    assert_eq!(left(json!([])), ["acme_lb.web has no members from step 1 on"]);
}

#[test]
fn a_successor_that_comes_in_no_fixed_order_leaves_a_gap() {
    let settings = json!({"image": "old", "size": "s"});
    let twin = outages(&[delete("acme_vm.old", vm(1)), create("acme_vm.new", settings)]);
    assert_eq!(
        twin[0].message,
        "acme_vm.old is down at step 1: its delete does not wait for acme_vm.new"
    );
    assert!(advice(&twin[0]).contains("moved blocks"));

    let route = update("acme_route.r", json!({"via": vm(1)["id"]}), json!({"via": "?"}));
    let other = create("acme_vm.new", json!({"image": "new"}));
    let switched = outages(&[
        delete("acme_vm.old", vm(1)),
        other.clone(),
        route.referring("via", "acme_vm.new.id").once_using("acme_vm.old"),
    ]);
    assert_eq!(
        switched[0].downtime.as_ref().unwrap().until.as_deref(),
        Some("update acme_route.r")
    );
    assert!(advice(&switched[0]).starts_with("keep acme_vm.old for now, and add acme_vm.new."));
    assert_eq!(said(&[delete("acme_vm.old", vm(1)), other]), QUIET);
}

#[test]
fn downtime_is_no_news_beside_lost_data_unless_that_is_mild() {
    let rules = |holds| {
        let tables = format!("[acme_db]\nserves = true\nholds = '{holds}'");
        summary(&found(&tables, &[reimaged("acme_db.a", json!({}))]))
    };
    assert_eq!(rules("data"), ["error data-loss acme_db.a"]);
    assert_eq!(rules("in-transit"), ["warning data-loss acme_db.a", "warning outage acme_db.a"]);
}

#[test]
fn an_update_that_moves_an_address_names_the_edit_behind_it() {
    let tables = "
        [[acme_db.address]]
        attribute = 'host'
        what = 'endpoint'
        published = true
        on_update = true
        when = 'label changes'";
    let old = json!({"host": "a.db.example.com", "label": "a", "cores": 1});
    let renamed =
        one(tables, &[update("acme_db.x", old.clone(), json!({"label": "b", "cores": 2}))]);
    assert_eq!(renamed.why, r#"label changes ("a" → "b")"#);
    assert_eq!(advice(&renamed), "undo the change to label");
    assert_eq!(found(tables, &[update("acme_db.x", old, json!({"cores": 2}))]), []);
}

#[test]
fn one_at_a_time_is_no_advice_where_a_target_would_take_others_along() {
    let is_advised = |other: Change| {
        let machines = [0, 1].map(|at| {
            reimaged(&format!("acme_vm.a[{at}]"), json!({"name": format!("web-{at}")}))
                .referring("net", "acme_net.n.id")
        });
        advice(&outages(&[&machines[..], &[other]].concat())[0]).contains("-target")
    };
    assert!(is_advised(keep("acme_net.n", json!({}))));
    assert!(!is_advised(replace("acme_net.n", json!({}), json!({"range": "b"}))));
}

#[test]
fn an_address_that_the_configuration_chooses_is_not_lost() {
    let ip = json!({"ip": "203.0.113.7"});
    let rule = keep("acme_rule.r", ip.clone()).referring("ip", "acme_vm.a.ip");
    let swap = |asked: &str| {
        let machine = reimaged("acme_vm.a", ip.clone()).planning(json!({"ip": "?", "ask": asked}));
        said(&[machine.created_first(), rule.clone()]).len()
    };
    assert_eq!(["203.0.113.7", "203.0.113.8"].map(swap), [0, 1]);
    let resized = update("acme_vm.a", ip.clone(), json!({"size": "l"}));
    let pinned = resized.writing("ip", json!({"constant_value": "203.0.113.7"}));
    assert_eq!(said(&[pinned, rule]), ["changing size interrupts acme_vm.a"]);
}
