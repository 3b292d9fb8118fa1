//! Writing loses nothing.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::process::{Command, Stdio};

use crate::support::{Folder, Run, assert_has, isolate};

fn names(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.path("")).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Runs a script in which `$0` is the command.
fn shell(folder: &Folder, script: &str) -> Run {
    let mut command = Command::new("sh");
    isolate(&mut command);
    command.args(["-c", script, env!("CARGO_BIN_EXE_planlens")]).current_dir(folder.path(""));
    Run::of(&mut command)
}

/// A plan whose fix changes `main.tf` and each of the other files.
fn with_uses(count: usize) -> Folder {
    let folder = Folder::with_case("count-shift").with_copy("main.tf", "count-shift/after.tf");
    (0..count).fold(folder, |folder, n| {
        let text = format!("locals {{\n  first{n} = aws_ecr_repository.service[0].name\n}}\n");
        folder.with(&format!("use{n}.tf"), text)
    })
}

#[test]
fn an_output_never_replaces_what_the_run_reads() {
    let folder = with_uses(0).with_policy("fail_on = 'never'");
    folder.run("check plan.json -o baseline=accepted");
    symlink("plan.json", folder.path("link")).unwrap();
    fs::hard_link(folder.path("plan.json"), folder.path("twin")).unwrap();
    for (file, role) in [
        ("./plan.json", "plan"),
        ("link", "plan"),
        ("twin", "plan"),
        ("planlens.toml", "policy"),
        ("accepted", "baseline"),
        ("main.tf", "source file"),
    ] {
        let before = folder.read(file);
        folder
            .run(&format!("check plan.json --source . --baseline accepted -o json={file}"))
            .assert_refused(&format!("would overwrite the {role} {file}"));
        assert_eq!(folder.read(file), before);
    }
    shell(&folder, "$0 check - -o json=plan.json <plan.json").assert_refused("the plan");
    assert_eq!(folder.run("check plan.json --baseline accepted -o baseline=accepted").code, 0);
}

#[test]
fn an_output_in_a_searched_folder_replaces_a_report_but_no_plan() {
    let folder = Folder::with_case("tainted").with_copy("prod.json", "cascade/plan.json");
    folder.run("check . -o json=prod.json").assert_refused("would overwrite the plan");
    let [first, second] = [(); 2].map(|()| folder.run("check . -o json=report.json"));
    assert_eq!((first.code, first.stdout), (second.code, second.stdout));
}

#[test]
fn two_outputs_never_share_a_file() {
    let folder = Folder::with_case("tainted");
    folder.run("check plan.json -o json=a -o sarif=./a").assert_refused("the other output");
    shell(&folder, "$0 check plan.json -o json=b >b").assert_refused("standard output");
    assert_eq!(folder.run("check plan.json -o json=/dev/null -o sarif=/dev/null").code, 0);
}

#[test]
fn an_output_that_cannot_be_written_does_not_stop_the_others() {
    let folder = Folder::with_case("tainted");
    folder
        .run("check plan.json -o json=missing/a -o markdown=b")
        .assert_refused("cannot write missing/a");
    assert_has(&folder.read("b"), "planlens");
}

#[test]
fn a_failed_write_leaves_the_old_file_and_no_other() {
    let folder = Folder::with_case("cascade").with("alone", "old").with("linked", "old");
    fs::hard_link(folder.path("linked"), folder.path("twin")).unwrap();
    let before = names(&folder);
    for file in ["alone", "linked", "new"] {
        let script = format!("trap '' XFSZ; ulimit -f 1; $0 check plan.json -o json={file}");
        shell(&folder, &script).assert_refused(&format!("cannot write {file}"));
    }
    assert_eq!([folder.read("alone"), folder.read("linked")], ["old", "old"]);
    assert_eq!(names(&folder), before);
}

#[test]
fn links_mode_and_owner_are_kept() {
    let folder = Folder::with_case("tainted").with("real/report", "old").with("linked", "old");
    let real = folder.path("real/report");
    symlink("real/report", folder.path("link")).unwrap();
    symlink("real/new", folder.path("dangling")).unwrap();
    fs::hard_link(folder.path("linked"), folder.path("twin")).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    if real.metadata().unwrap().uid() == 0 {
        chown(&real, Some(12345), Some(54321)).unwrap();
    }
    let traits = || real.metadata().map(|it| (it.mode(), it.uid(), it.gid())).unwrap();
    let before = traits();
    let script = "umask 022; $0 check plan.json -o text=link -o text=dangling -o text=linked";
    let printed = shell(&folder, script).stdout;
    for file in ["real/report", "real/new", "twin"] {
        assert_eq!(folder.read(file), printed, "{file}");
    }
    assert_eq!(traits(), before);
    assert_eq!(folder.path("real/new").metadata().unwrap().mode() & 0o777, 0o644);
    assert!(folder.path("link").is_symlink() && folder.path("dangling").is_symlink());
}

#[test]
fn descriptors_and_pipes_are_added_to() {
    let folder = Folder::with_case("tainted").with("log", "old\n").with("other", "old\n");
    let text = folder.run("check plan.json").stdout;
    shell(&folder, "$0 check plan.json -o text=/dev/stdout -o text=/dev/fd/3 >>log 3>>other");
    assert_eq!(folder.read("log"), format!("old\n{text}{text}"));
    assert_eq!(folder.read("other"), format!("old\n{text}"));
    assert_eq!(folder.run("check plan.json -o text=/dev/stderr").stderr, text);
    shell(&folder, "mkfifo pipe; cat pipe >piped & $0 check plan.json -o text=pipe; wait");
    assert_eq!(folder.read("piped"), text);
}

#[test]
fn a_fix_that_cannot_write_one_file_writes_none() {
    let uses = "locals {\n  z = aws_ecr_repository.service[0].name\n}\n";
    // The limit below is 4,096 bytes, which the fix takes this file past.
    let folder = with_uses(2).with("z.tf", format!("{uses:4090}"));
    // These two are written in place, and so the first has to be taken back.
    for name in ["use0", "z"] {
        fs::hard_link(folder.path(&format!("{name}.tf")), folder.path(name)).unwrap();
    }
    let contents = || Vec::from_iter(names(&folder).iter().map(|name| folder.read(name)));
    let before = contents();
    let script = "trap '' XFSZ; ulimit -f 8; $0 fix plan.json --source . --write";
    shell(&folder, script).assert_refused("cannot write ./z.tf");
    assert_eq!(contents(), before);
}

#[test]
fn a_fix_that_is_told_to_stop_changes_every_file_or_none() {
    let folder = with_uses(100);
    let before = names(&folder);
    let mut command = folder.command("fix plan.json --source . --write");
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        if names(&folder) != before {
            let id = nix::unistd::Pid::from_raw(child.id().try_into().unwrap());
            nix::sys::signal::kill(id, nix::sys::signal::SIGTERM).unwrap();
        }
    }
    assert_eq!(names(&folder), before);
    let uses = before.iter().filter(|name| name.starts_with("use"));
    assert_eq!(uses.filter(|name| folder.read(name).contains("var.services")).count(), 100);
}

#[test]
fn a_source_file_that_is_a_broken_link_is_named() {
    for target in ["../gone.tf", "shared_override.tf"] {
        let folder = with_uses(0);
        symlink(target, folder.path("shared_override.tf")).unwrap();
        folder.run("check plan.json --source .").assert_refused("shared_override.tf");
    }
}
