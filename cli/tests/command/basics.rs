//! Exit codes, bad input, pipes and colour.

use std::fs::File;
use std::process::Stdio;

use planlens_core::limits::MAX_INPUT_BYTES;

use crate::support::{Folder, NO_DESTROYS, Run, assert_has, block_deletes, case};

#[test]
fn the_exit_code_is_the_verdict() {
    let safe = Folder::with_case("launch-config-fixed").run("check plan.json --fail-on error");
    let failing = Folder::with_case("launch-config-in-use").run("check plan.json");
    assert_eq!((safe.code, failing.code), (0, 1));
    assert!(safe.stdout.lines().last().unwrap().starts_with("passed"));
    assert!(failing.stdout.lines().last().unwrap().starts_with("blocked: 1 error"));
}

#[test]
fn standard_input_gives_the_same_report_as_a_file() {
    let folder = Folder::with_case("mixed-ebs");
    let stdin = File::open(case("mixed-ebs/plan.json")).unwrap();
    let piped = Run::of(folder.command("check --format json --name plan.json").stdin(stdin));
    assert_eq!(piped.json(), folder.report(""));
}

#[test]
fn input_that_is_no_plan_never_passes() {
    let folder = Folder::new().with("empty.json", "").with("other.json", r#"{"name": "x"}"#);
    for (file, code) in
        [("empty.json", "empty"), ("other.json", "not-a-plan"), ("gone", "unreadable")]
    {
        let run = folder.run(&format!("check {file} --fail-on never --format json"));
        run.assert_refused(file);
        assert_eq!(run.json()["error"]["code"], code);
    }
}

#[test]
fn an_oversized_file_is_refused_by_its_size() {
    let folder = Folder::new();
    File::create(folder.path("big")).unwrap().set_len(MAX_INPUT_BYTES as u64 + 1).unwrap();
    folder.run("check big").assert_refused("larger than the limit");
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_verdict() {
    let folder = Folder::with_plan(block_deletes(2000)).with_policy(NO_DESTROYS);
    let mut command = folder.command("check plan.json --format json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(1), &b""[..]));
}

#[test]
fn colour_follows_the_flag_and_then_the_environment() {
    let folder = Folder::with_case("tainted");
    let forced = ("CLICOLOR_FORCE", "1");
    for (flag, variables, expected) in [
        ("auto", vec![], false),
        ("auto", vec![forced], true),
        ("auto", vec![forced, ("NO_COLOR", "1")], false),
        ("always", vec![("NO_COLOR", "1")], true),
        ("never", vec![forced], false),
    ] {
        let mut command = folder.command(&format!("check plan.json --color {flag} -o text=log"));
        let run = Run::of(command.envs(variables.clone()));
        assert_eq!(run.stdout.contains('\x1b'), expected, "{flag} {variables:?}");
        assert!(!folder.read("log").contains('\x1b'));
    }
}

#[test]
fn completions_name_the_flags() {
    assert_has(&Folder::new().run("completions bash").stdout, "--fail-on");
}
