//! One central policy over many repositories: where each part applies, and which give notice.

use serde_json::{Value, json};

use crate::support::{Folder, Run, assert_has, rule};

const PLAN: &str = "database-encrypted/plan.json";

fn waiver(keys: &str) -> String {
    format!("[[waiver]]\nrule = 'data-loss'\nreason = 'r'\n{keys}\n")
}

fn under(org: &str) -> Folder {
    Folder::new().with_copy("plan.json", PLAN).with("org.toml", org)
}

fn notices(report: &Value) -> Value {
    report.get("notices").cloned().unwrap_or(json!([]))
}

#[test]
fn waivers_for_other_repositories_do_nothing_and_say_nothing() {
    let each = (0..61)
        .map(|n| waiver(&format!("repository = 'acme/r{n}'\naddress = 'aws_db_instance.main'")));
    let unused = ["address = 'a.b'", "address = 'a.b'\nexpires = 2001-01-01", "plan = 'envs/dev'"];
    let folder = under(&each.chain(unused.map(waiver)).collect::<String>());
    for (name, verdict) in [("acme/r7", "pass"), ("Acme/R7", "pass"), ("acme/r70", "blocked")] {
        let report = folder.report(&format!("--central org.toml --repository {name}"));
        assert_eq!((&report["verdict"], notices(&report)), (&json!(verdict), json!([])), "{name}");
    }
}

#[test]
fn waivers_for_plans_that_are_not_in_the_run_share_a_notice() {
    let folder = under(&(0..61).map(|n| waiver(&format!("plan = 'r{n}/*'"))).collect::<String>());
    let notice =
        "61 waivers are for plans that are not in this run; `planlens policy show` lists them";
    assert_eq!(notices(&folder.report("--config org.toml")), json!([notice]));
}

#[test]
fn a_waiver_in_use_gives_two_weeks_of_notice() {
    let folder =
        under(&waiver("address = 'aws_db_instance.main'\nowner = 'shop'\nexpires = 9000-03-10"));
    let on = |day| notices(&folder.report(&format!("--central org.toml --today 9000-{day}")));
    let it = "the waiver of data-loss on aws_db_instance.main (org.toml line 2)";
    assert_eq!(on("02-23"), json!([]));
    assert_eq!(
        on("02-24"),
        json!([format!("{it} expires soon, on 9000-03-10; its owner is shop")])
    );
    assert_eq!(on("03-11"), json!([format!("{it} expired on 9000-03-10")]));
}

#[test]
fn an_unknown_repository_gets_every_rule_and_no_exemption() {
    let calm = "severity.data-loss = 'warning'\n";
    for (org, [inside, outside]) in [
        (format!("{calm}{}", rule("when.repository = 'acme/pay*'")), [1, 0]),
        (format!("{calm}{}", rule("when = {}\nunless.repository = 'acme/pay*'")), [0, 1]),
        ("severity.data-loss = { level = 'note', when.repository = 'acme/pay*' }".into(), [0, 1]),
        (waiver("repository = 'acme/pay*'"), [0, 1]),
    ] {
        let run = |flags| under(&org).run(&format!("check plan.json --central org.toml {flags}"));
        assert_eq!(run("--repository acme/payments").code, inside, "{org}");
        assert_eq!(run("--repository acme/shop").code, outside, "{org}");
        assert_eq!(run("").code, 1, "{org}");
        assert_has(&run("").stdout, "the repository's name is not known");
    }
}

#[test]
fn a_repository_cannot_take_the_name_of_another() {
    let check = |org: &str, flags: &str, more: &[(&str, &str)]| {
        let folder = under(&format!("{org}\n{}", waiver("repository = 'acme/sandbox'")));
        let mut command = folder.command(&format!("check plan.json --central org.toml {flags}"));
        Run::of(command.env("CI_PROJECT_PATH", "acme/shop").envs(more.iter().copied()))
    };
    assert_eq!(check("", "--repository acme/shop", &[]).code, 1);
    check("", "--repository acme/sandbox", &[]).assert_refused("org.toml goes by repository");
    check("", "", &[("GITHUB_REPOSITORY", "acme/sandbox")])
        .assert_refused("acme/shop by CI_PROJECT_PATH");
    assert_eq!(check("open.repository = true", "--repository acme/sandbox", &[]).code, 0);
}

#[test]
fn a_plan_cannot_take_the_path_of_another() {
    let clone = |org: &str| {
        let folder = under(org).with("clone/.git/HEAD", "").with_copy("clone/dev/plan.json", PLAN);
        folder.with_copy("clone/prod/dev/plan.json", PLAN)
    };
    let check = |folder: &Folder, from: &str, arguments: &str| {
        let mut command = folder.command(&format!("check {arguments} --central"));
        Run::of(command.arg(folder.path("org.toml")).current_dir(folder.path(from)))
    };
    let waived = clone(&waiver("plan = 'dev'"));
    assert_eq!(check(&waived, "clone/dev", "plan.json").code, 0);
    assert_eq!(check(&waived, "clone/prod", "dev/plan.json").code, 1);
    let renaming = "prod/dev/plan.json --name dev/plan.json";
    check(&waived, "clone", renaming).assert_refused("org.toml goes by the paths of plans");
    let opened = clone(&format!("open.name = true\n{}", waiver("plan = 'dev'")));
    assert_eq!(check(&opened, "clone", renaming).code, 0);

    let ruled = clone(&format!("severity.data-loss = 'warning'\n{}", rule("when.plan = 'prod'")));
    assert_eq!(check(&ruled, "clone", "dev/plan.json").code, 0);
    assert_eq!(check(&ruled, "clone", "../plan.json").code, 1);
}
