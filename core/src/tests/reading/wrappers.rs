//! Encodings, colours and prefixes change nothing in what is read.

use super::*;

const JSON: &str = include_str!("recorded/nested.json");
const STREAM: &str = include_str!("recorded/nested-stream.jsonl");

#[track_caller]
fn assert_reads_as(wrapped: impl AsRef<[u8]>, bare: &str) {
    let [ours, expected] =
        [plan(&wrapped), plan(bare)].map(|p| format!("{:?}", (p.resources, p.caveats)));
    assert!(ours == expected, "{}\n{ours}", String::from_utf8_lossy(wrapped.as_ref()));
}

#[test]
fn encodings_and_line_endings() {
    for bare in [REPLACEMENT, flat::PLAN, JSON, STREAM] {
        let marked = format!("\u{feff}{}", bare.replace('\n', "\r\n"));
        let utf16 =
            |unit: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(unit).collect::<Vec<_>>();
        assert_reads_as(&marked, bare);
        assert_reads_as(utf16(u16::to_be_bytes), bare);
        assert_reads_as(gzip(&utf16(u16::to_le_bytes)), bare);
        assert_reads_as(bare.replace('\n', "\r"), bare);
        assert_reads_as([b"caf\xe9\n", bare.as_bytes()].concat(), bare);
    }
}

#[test]
fn a_cut_gzip_file_is_refused() {
    let packed = gzip(REPLACEMENT.as_bytes());
    assert!(read(&packed[..packed.len() - 3]).unwrap_err().message.contains("gzip"));
}

#[test]
fn colours_whose_escape_byte_was_lost() {
    let coloured = include_str!("recorded/nested-coloured.txt");
    for stand_in in ["", "^[", "←", "\u{fffd}", "\\u001b"] {
        assert_reads_as(coloured.replace('\x1b', stand_in), coloured);
    }
}

#[test]
fn line_prefixes() {
    let pretty =
        serde_json::to_string_pretty(&serde_json::from_str::<serde_json::Value>(JSON).unwrap())
            .unwrap();
    for prefix in [
        "2025-03-04T05:06:07.1234567Z ",
        "deploy\tTerraform plan\t2025-03-04T05:06:07.1234567Z ",
        "2025-03-04T05:06:07.123456Z 01O ",
        "[2025-03-04T05:06:07.123Z] ",
        "2025-03-04 05:06:07 ",
        "05:06:07  ",
        "05:06:07.123 STDOUT terraform: ",
        "05:06:07.123 STDOUT [live/app] tofu: ",
        "time=2025-03-04T05:06:07Z level=stdout prefix=app tf-path=tofu msg=",
        "[live/app] ",
        "[INFO] ",
        "> ",
        "infra-1  | ",
        "Tue, 04 Mar 2025 05:06:07 GMT ",
        "    ",
    ] {
        for bare in [REPLACEMENT, flat::PLAN, JSON, &pretty, STREAM, logs::OLD_LOG] {
            assert_reads_as(prefixed(bare, prefix), bare);
        }
    }
}

#[test]
fn lines_that_ci_systems_and_comments_add() {
    for bare in [REPLACEMENT, JSON] {
        let escaped = bare.replace('\n', "%0A");
        for wrapped in [
            format!(
                "[command]/opt/terraform-bin show\n{bare}\n::debug::stdout: {escaped}\n::debug::exitcode: 0"
            ),
            format!(
                "##[group]Run plan\n{bare}\n##[endgroup]\n##[error]Process completed with exit code 2."
            ),
            format!("section_start:17:plan\r\x1b[0K{bare}\nsection_end:18:plan\r\x1b[0K"),
            format!(
                "Here it is:\n<details><summary>Plan</summary>\n\n```\n{bare}\n```\n</details>"
            ),
            format!(
                "{{\n  \"terraform_version\": \"1.9.0\",\n  \"provider_selections\": {{}}\n}}\n{bare}"
            ),
        ] {
            assert_reads_as(wrapped, bare);
        }
    }
}

#[test]
fn characters_that_a_web_page_or_a_secret_mask_replaced() {
    for damaged in [
        REPLACEMENT.replace(' ', "\u{a0}"),
        REPLACEMENT.replace('"', "&quot;").replace('>', "&gt;").replace('<', "&lt;"),
        REPLACEMENT.replace(" \"", " “").replace('"', "”"),
        REPLACEMENT.replace('\n', "%0A"),
        prefixed(&REPLACEMENT.replace(['{', '}'], "***"), "2025-03-04T05:06:07.1234567Z "),
    ] {
        assert_reads_as(damaged, REPLACEMENT);
    }
}

#[test]
fn atlantis_moves_symbols_to_the_margin_and_splits_comments() {
    let moved = REPLACEMENT.replace("      ~ ", "!       ").replace("          + ", "+           ");
    let split = moved.replace(
        "!       tags",
        "```\n</details>\n\n<br>\n\n**Warning**: Output length greater than max comment size. \
         Continued in next comment.\nContinued plan output from previous comment.\n\
         <details><summary>Show Output</summary>\n\n```diff\n!       tags",
    );
    assert_reads_as(split, REPLACEMENT);
}

#[test]
fn json_that_a_terminal_wrapped() {
    let rows: Vec<_> = JSON.as_bytes().chunks(120).collect();
    assert_reads_as(rows.join(&b"\r\n"[..]), JSON);
}

#[test]
fn a_value_that_looks_like_damage_is_left_alone() {
    let note = "the resource “a” -&gt; &quot;b&quot;";
    let json = JSON.replacen("\"before\":{", &format!("\"before\":{{\"note\":\"{note}\","), 1);
    assert_ne!(json, JSON);
    assert_reads_as(format!("[command]tofu-bin show\n{json}"), &json);
    let text = plan(REPLACEMENT.replace("core", note));
    assert_eq!(*text.resources[0].after.get("tags").get("Team"), note.into());
}

#[test]
fn a_wrappers_echo_counts_only_when_it_is_the_only_copy() {
    let log = format!("{REPLACEMENT}aws_instance.app: Destroying... [id=i-0a1b2c3d]\n");
    for bare in [&log, STREAM, JSON] {
        let echo = format!("::debug::stdout: {}\n", bare.replace('%', "%25").replace('\n', "%0A"));
        assert_reads_as(format!("{bare}\n{echo}"), bare);
        assert_reads_as(echo, bare);
    }
}
