//! Every file in a folder that could be a plan is judged, refused or named.

use std::fs::{self, File};
use std::io::{Cursor, Read, Write};
use std::time::{Duration, SystemTime};

use crate::support::{Folder, case};

fn harmful(form: &str) -> Vec<u8> {
    fs::read(case(&format!("volume-shrunk/{form}"))).unwrap()
}

fn clean() -> Folder {
    Folder::new().with_copy("plans/dev.json", "no-changes/plan.json")
}

/// What became of each file but the clean plan: `path verdict`, `path code` or `path reason`.
fn account(folder: &Folder) -> Vec<String> {
    let report = folder.run("check plans --format json").json();
    let lists = [("plans", "verdict"), ("errors", "code"), ("skipped", "reason")];
    let lines = lists.into_iter().flat_map(|(list, key)| {
        let entries = report[list].as_array().into_iter().flatten();
        entries.map(move |it| [&it["source"], &it[key]].map(|it| it.as_str().unwrap()).join(" "))
    });
    let lines = lines.map(|line| line.replace('\\', "/").replace("plans/", ""));
    lines.filter(|line| line != "dev.json pass").collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    flate2::read::GzEncoder::new(bytes, Default::default()).read_to_end(&mut packed).unwrap();
    packed
}

fn zip(name: &str, bytes: &[u8]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(bytes).unwrap();
    zip.finish().unwrap().into_inner()
}

fn tar(bytes: &[u8]) -> Vec<u8> {
    [&[0; 257][..], b"ustar", &[0; 250], bytes].concat()
}

#[test]
fn a_plan_is_found_under_any_name() {
    let text = String::from_utf8(harmful("plan.txt")).unwrap();
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, content) in [
        ("prod.out", harmful("tfplan")),
        ("tfplan.prod", harmful("tfplan")),
        ("logo.png", harmful("tfplan")),
        ("prod.zip", harmful("tfplan")),
        ("prod.gz", gzip(&harmful("tfplan"))),
        ("prod", harmful("plan.json")),
        ("prod.json.gz", gzip(&harmful("plan.json"))),
        ("all.json", [b"[", &*harmful("plan.json"), b"]"].concat()),
        (".hidden/prod", harmful("plan.json")),
        ("windows.txt", utf16),
        ("job.log", format!("{}{text}", "downloading\n".repeat(50_000)).into_bytes()),
        ("plan.md", format!("## Production\n```\n{text}```\n").into_bytes()),
        ("prod.txt", b"\nError: Error acquiring the state lock\n\nIt is held.\n".to_vec()),
    ] {
        let folder = clean().with(&format!("plans/{name}"), content);
        assert_eq!(account(&folder), [format!("{name} blocked")]);
    }
}

#[test]
fn what_stands_in_the_place_of_a_plan_is_an_error() {
    let json = harmful("plan.json");
    for (name, content, code) in [
        ("prod.out", harmful("tfplan")[..300].to_vec(), "malformed"),
        ("prod.json", b"{\"format_v".to_vec(), "malformed"),
        ("prod.json", b"sh: tofu: not found\n".to_vec(), "not-a-plan"),
        ("prod.txt", b"\nError: Too many arguments\n\nGive one.\n".to_vec(), "not-a-plan"),
        ("prod.json", [b"{\"prod\":", &*json, b"}"].concat(), "malformed"),
        ("prod.json", [b"[", &*json, b",{\"format_version\":\"1.0\"}]"].concat(), "malformed"),
        ("prod.json.xz", b"\xfd7zXZ\0\0".to_vec(), "not-a-plan"),
        ("tfplan.b64", b"UEsDBBQACAAI".to_vec(), "not-a-plan"),
        ("artefacts.zip", zip("a/prod", &json), "unsupported"),
        ("artefacts.zip", zip("a/prod", &harmful("tfplan")), "unsupported"),
        ("artefacts.tgz", gzip(&tar(&harmful("plan.txt"))), "unsupported"),
    ] {
        let folder = clean().with(&format!("plans/{name}"), content);
        assert_eq!(account(&folder), [format!("{name} {code}")]);
    }
}

#[test]
fn a_repositorys_own_files_raise_no_alarm() {
    let text = String::from_utf8(harmful("plan.txt")).unwrap();
    let folder = clean()
        .with("plans/migration-plan.md", format!("# Runbook\n\nYou will see:\n\n```\n{text}```\n"))
        .with("plans/main.tf", "# Error: see the runbook\nresource \"a_b\" \"c\" {}\n")
        .with("plans/plan", format!("#!/bin/sh\ncat <<EOF\n{text}EOF\n"))
        .with("plans/terraform.tfstate", r#"{"version": 4, "serial": 1, "resources": []}"#)
        .with("plans/tsconfig.json", "{\n  // Error: on unused names\n}")
        .with("plans/crash.log", "Error: Cannot find module\n    at main.js:1\n")
        .with("plans/lambda.zip", zip("index.js", b"throw 'Error: no'"))
        .with("plans/logo.png", b"\x89PNG\0\0")
        .with("plans/backup.7z", b"7z\xbc\xaf\x27\x1c\0")
        .with("plans/tfplan.sha256", "e3b0c442  tfplan\n")
        .with("plans/.git/x", harmful("tfplan"))
        .with("plans/node_modules/x/plan.json", harmful("plan.json"))
        .with("plans/env/pyvenv.cfg", "");
    assert_eq!(
        account(&folder),
        [
            "backup.7z not-opened",
            "crash.log not-a-plan",
            "env not-entered",
            "migration-plan.md quotation",
            "node_modules not-entered",
            "tfplan.sha256 not-a-plan",
            "tsconfig.json not-a-plan"
        ]
    );
    assert_eq!(folder.run("check plans").code, 0);
    assert_eq!(folder.run("check plans/node_modules").code, 1);
}

#[test]
fn the_forms_of_one_plan_count_once() {
    let mut folder = Folder::new();
    for form in ["plan.json", "plan.txt", "tfplan"] {
        folder = folder.with(&format!("plans/{form}"), harmful(form));
    }
    assert_eq!(account(&folder), ["plan.json blocked", "plan.txt copy", "tfplan copy"]);
    assert_eq!(folder.run("check plans --name prod -f json").json()["plans"][0]["source"], "prod");
}

#[test]
fn copies_are_told_although_each_form_masks_and_suspects_other_things() {
    for name in ["cascade", "count-shift", "mixed-ebs", "role-policy-follows"] {
        let copy = |folder: Folder, form| {
            folder.with_copy(&format!("plans/{form}"), &format!("{name}/{form}"))
        };
        let folder = ["plan.json", "plan.txt", "tfplan"].into_iter().fold(Folder::new(), copy);
        assert_eq!(account(&folder)[1..], ["plan.txt copy", "tfplan copy"], "{name}");
    }
}

#[test]
fn a_different_plan_or_another_units_is_no_copy() {
    let stale = clean().with("plans/dev", harmful("tfplan"));
    assert_eq!(account(&stale), ["dev blocked"]);
    let alike = clean().with_copy("plans/prod", "no-changes/tfplan");
    assert_eq!(account(&alike), ["prod pass"]);
    let text = String::from_utf8(harmful("plan.txt")).unwrap();
    let edited = text.replace(" -> 100\n", " -> 90\n");
    assert_ne!(edited, text);
    let other_value =
        clean().with("plans/a.json", harmful("plan.json")).with("plans/a.txt", edited);
    assert_eq!(account(&other_value), ["a.json blocked", "a.txt blocked"]);
}

#[test]
fn json_stands_for_an_encrypted_plan_unless_that_is_newer() {
    let folder = clean().with("plans/dev.tfplan", r#"{"meta":{},"encrypted_data":"AAAA"}"#);
    let set_time = |time| {
        let file = File::options().write(true).open(folder.path("plans/dev.tfplan")).unwrap();
        file.set_modified(time).unwrap();
    };
    set_time(SystemTime::now() - Duration::from_secs(3600));
    assert_eq!(account(&folder), ["dev.tfplan not-opened"]);
    set_time(SystemTime::now() + Duration::from_secs(3600));
    assert_eq!(account(&folder), ["dev.tfplan unsupported"]);
}

#[cfg(unix)]
#[test]
fn links_are_followed_once_and_never_upwards() {
    let folder = clean().with("store/plan.json", harmful("plan.json"));
    for (link, target) in [
        ("a.json", "dev.json"),
        ("gone.json", "nowhere"),
        ("prod", "../store"),
        ("result", "nowhere"),
        ("self", "."),
        ("twin", "../store"),
        ("up", ".."),
    ] {
        std::os::unix::fs::symlink(target, folder.path("plans").join(link)).unwrap();
    }
    assert_eq!(
        account(&folder),
        [
            "prod/plan.json blocked",
            "gone.json unreadable",
            "a.json copy",
            "result not-opened",
            "self copy",
            "twin copy",
            "up not-entered"
        ]
    );
}
