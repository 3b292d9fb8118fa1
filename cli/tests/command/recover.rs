//! `planlens recover`, and `check` on a plan beside its log.

use std::fs::{self, File};

use crate::support::{Folder, Run, assert_has, repository};

/// A folder with every file of a recorded apply.
fn applied(case: &str) -> Folder {
    let files = fs::read_dir(repository().join("tests/recover").join(case)).unwrap();
    let files = files.map(|file| file.unwrap().path()).filter(|it| !it.ends_with("outcome.json"));
    files.fold(Folder::new(), |folder, file| {
        folder.with(file.file_name().unwrap().to_str().unwrap(), fs::read(&file).unwrap())
    })
}

fn manual_block(language: &str) -> String {
    let page = fs::read_to_string(repository().join("docs/recover.md")).unwrap();
    let (_, rest) = page.split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```\n").unwrap().0.to_owned()
}

#[test]
fn the_manuals_example_is_what_it_prints() {
    let example = manual_block("console");
    let (command, shown) = example.strip_prefix("$ planlens ").unwrap().split_once('\n').unwrap();
    let run = applied("not-recreated").run(command);
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!((run.code, words(&run.stdout)), (1, words(shown)));
}

#[test]
fn the_exit_code_says_whether_anything_is_left_to_do() {
    let run = applied("update-not-needed").run("recover tfplan apply.jsonl");
    assert_eq!(run.code, 0);
    assert_has(&run.stdout, "tfplan: The apply is complete.");
    assert_eq!(applied("lock-not-released").run("recover tfplan apply.txt").code, 1);
    let folder = applied("killed");
    folder.run("recover apply.txt tfplan").assert_refused("The plan goes first");
    folder.run("recover tfplan").assert_refused("shows no apply");
    folder.run("recover tfplan gone.log").assert_refused("gone.log: it cannot be read");
}

#[test]
fn a_log_is_read_from_a_pipe_alone_and_as_windows_saves_it() {
    let folder = applied("not-recreated");
    let expected = folder.run("recover tfplan apply.txt").stdout;
    let mut piped = folder.command("recover tfplan -");
    piped.stdin(File::open(folder.path("apply.txt")).unwrap());
    assert_eq!(Run::of(&mut piped).stdout, expected);

    let saved = format!("\u{feff}{}", folder.read("apply.txt").replace('\n', "\r\n"));
    let folder =
        folder.with("wide.txt", Vec::from_iter(saved.encode_utf16().flat_map(u16::to_le_bytes)));
    assert_eq!(folder.run("recover tfplan wide.txt").stdout, expected);
    assert_has(&folder.run("recover apply.txt").stdout, "local-exec provisioner error");
}

#[test]
fn its_json_is_the_report_of_a_check_on_the_two() {
    let folder = applied("backend-lost-tofu");
    let report = folder.run("recover plan.json apply.txt --format json").json();
    assert_eq!(report["plans"][0]["recovery"]["log"], "apply.txt");
    for inputs in ["plan.json apply.txt", "apply.txt plan.json", "plan.json --log apply.txt"] {
        assert_eq!(folder.run(&format!("check {inputs} --format json")).json(), report);
    }
    crate::schemas::validator("report.schema.json")(&report).unwrap();
}

#[test]
fn in_a_folder_a_log_that_failed_joins_its_plan_and_one_that_completed_does_not() {
    for (case, plans) in [("not-recreated", 1), ("update-not-needed", 2)] {
        let folder = applied(case);
        fs::remove_file(folder.path("apply.jsonl")).unwrap();
        let report = folder.run("check . --format json").json();
        assert_eq!(report["plans"].as_array().unwrap().len(), plans, "{case}");
    }
}

#[test]
fn a_check_says_why_it_keeps_a_log_apart() {
    let folder = applied("not-recreated").with("other.txt", applied("targeted").read("apply.txt"));
    let report = folder.run("check plan.json other.txt --format json").json();
    assert_eq!(report["plans"].as_array().unwrap().len(), 2);
    assert_has(report["notices"][0].as_str().unwrap(), "it is not the log of this plan");
}

#[test]
fn the_order_and_the_comment_show_what_happened() {
    let folder = applied("not-recreated");
    let order = folder.run("order tfplan --log apply.txt").stdout;
    assert_has(&order, "terraform_data.server  · never started");
    let comment = folder.run("check tfplan apply.txt --format markdown").stdout;
    assert_has(comment.split("<details>").next().unwrap(), "`terraform_data.server` was deleted");
    assert_has(&comment, "    terraform plan -out=next.tfplan\n");
}

#[test]
fn two_logs_of_one_apply_count_once_and_one_that_differs_stays() {
    let folder = applied("not-recreated");
    let plans = |folder: &Folder| {
        let report = folder.run("check plan.json apply.txt apply.jsonl --format json").json();
        report["plans"].as_array().unwrap().len()
    };
    assert_eq!(plans(&folder), 1);
    let log = folder.read("apply.txt");
    let cut = log[..log.find("terraform_data.network: Destroying").unwrap()].to_owned();
    assert_eq!(plans(&folder.with("apply.txt", cut)), 2);
}

#[test]
fn no_service_refuses_to_delete_what_is_only_in_the_state() {
    let report = applied("not-recreated").run("check tfplan --format json").json();
    assert_eq!(report["plans"][0]["findings"], serde_json::json!([]));
}
