//! Text from a plan stays text in every format, and a secret reaches none.

use planlens_core::render::Format;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::{Value, json};

use crate::support::{Folder, NO_DESTROYS, Run, assert_has, delete};

fn render(folder: &Folder, input: &str, format: &str) -> Run {
    let run = folder.run(&format!("check {input} --all --format {format}"));
    assert!(run.code < 2, "{format}: {}", run.stderr);
    run
}

/// The recorded awkward plan, and more awkward keys that each have a finding of their own.
fn awkward(format: &str) -> String {
    let keys =
        ["##[error]forged", "``` @team", "a\u{202e}b\u{9b}", "<b> [d](e)", "x\n::error::forged"];
    let deletes = keys
        .iter()
        .enumerate()
        .map(|(n, key)| delete(&format!("acme_box.b{n}[{}]", json!(key)), json!({})));
    let folder = Folder::with_plan(deletes)
        .with_copy("recorded.json", "awkward-text/plan.json")
        .with_policy(NO_DESTROYS);
    ["plan.json", "recorded.json"].map(|input| render(&folder, input, format).stdout).join("\n")
}

#[test]
fn no_log_format_holds_an_escape_or_a_forged_command() {
    let folder = Folder::with_case("awkward-text");
    let answers = ["order plan.json", "why plan.json terraform_data.note"]
        .map(|command| folder.run(command).stdout);
    for text in ["text", "markdown", "github", "atlantis", "junit", "html"]
        .map(awkward)
        .iter()
        .chain(&answers)
    {
        assert_has(text, "forged");
        assert!(
            !text.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}'),
            "{text}"
        );
        assert!(!text.contains("##["), "{text}");
        for line in text.lines().filter(|line| line.trim_start().starts_with("::")) {
            assert!(line.split(' ').nth(1) == Some("title=planlens"), "{line}");
        }
    }
}

#[test]
fn markdown_holds_no_forged_markup_link_or_mention() {
    let text = awkward("markdown");
    assert_has(&text, "@team");
    let mut in_block = false;
    for event in Parser::new_ext(&text, Options::all()) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_block = true,
            Event::End(TagEnd::CodeBlock) => in_block = false,
            Event::Text(words) if !in_block => {
                assert!(!words.contains(['@', '#', '<', '[', '|', '`']), "{words}")
            }
            Event::Html(html) => assert_eq!(html.trim(), "<!-- planlens -->"),
            Event::InlineHtml(_)
            | Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::Table(_)) => {
                panic!("{event:?}")
            }
            _ => {}
        }
    }
}

#[test]
fn html_and_junit_keep_their_structure() {
    let page = awkward("html");
    assert_has(&page, "&lt;b&gt; [d](e)");
    assert_has(&page, "&lt;/script&gt;&lt;b&gt;bold");
    assert!(!["<script", "<img", "<b>bold", "<b> [d]"].iter().any(|tag| page.contains(tag)));
    for xml in awkward("junit").split("\n\n") {
        let document = roxmltree::Document::parse(xml).unwrap();
        assert!(
            !document.descendants().any(|node| node.has_tag_name("b") || node.has_tag_name("img"))
        );
    }
}

#[test]
fn sarif_holds_no_forged_link() {
    for log in awkward("sarif").lines().filter(|line| !line.is_empty()) {
        let log: Value = serde_json::from_str(log).unwrap();
        for result in log["runs"][0]["results"].as_array().unwrap() {
            assert!(!result["message"]["text"].as_str().unwrap().contains("]("), "{result}");
        }
    }
}

#[test]
fn the_canary_secret_is_in_no_output() {
    for name in ["secret-forces-replace", "database-encrypted"] {
        let folder = Folder::with_case(name)
            .with_copy("tfplan", &format!("{name}/tfplan"))
            .with_policy(NO_DESTROYS);
        assert_has(&folder.read("plan.json"), "CANARY");
        let address = folder.findings("")[0]["address"].as_str().unwrap().to_owned();
        for input in ["plan.json", "tfplan"] {
            let formats = Format::ALL.iter().map(|(_, format, _)| render(&folder, input, format));
            let answers = ["text", "json"]
                .map(|format| folder.run(&format!("why {input} {address} --all -f {format}")));
            for run in formats.chain(answers) {
                assert!(
                    !run.stdout.is_empty()
                        && !(run.stdout.clone() + &run.stderr).contains("CANARY"),
                    "{}",
                    run.stdout
                );
            }
        }
    }
}
