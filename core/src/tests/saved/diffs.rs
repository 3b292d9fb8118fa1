//! What a fix's diff may quote.

use crate::Options;
use crate::fix::{Selection, propose};

use super::{MAIN, Saved};

const NAME: &str = "  name          = \"agent\"\n";

fn with_lines(lines: &str) -> Saved {
    Saved::of("cases/launch-config-in-use").replacing(MAIN, NAME, lines)
}

#[test]
fn harmless_lines_are_context() {
    let stage =
        with_lines(&format!("{NAME}  # The image is built nightly.\n")).proposal().stages.remove(0);
    assert!(stage.diff.contains("\n   # The image is built nightly.\n"), "{}", stage.diff);
    assert!(stage.git_options.is_empty());
}

#[test]
fn lines_that_may_hold_a_secret_are_not() {
    for line in [
        "user_data = \"hunter\"",
        "anything = \"hunter\"",
        "anything = <<-EOT\n  hunter\n  EOT",
        "tags = { db_password = \"hunter\" }",
        "# The password is hunter.",
        "/* hunter2x */",
        "/*/ password hunter */",
    ] {
        let above = line.replacen(" =", "_too =", 1);
        let stage = with_lines(&format!("  {above}\n{NAME}  {line}\n")).proposal().stages.remove(0);
        assert!(
            stage.diff.contains("name_prefix") && !stage.diff.contains("hunter"),
            "{}",
            stage.diff
        );
        assert_eq!(stage.git_options, ["--unidiff-zero"]);
    }
}

#[test]
fn a_fix_to_such_a_line_is_written_but_never_printed() {
    let plan = with_lines("  name = \"agent\" # token hunter\n");
    assert!(plan.reason_left("in-use-delete").contains("--write"));

    let selection = Selection { include_unprintable: true, ..Selection::default() };
    let stage = propose(&plan.bytes(), &Options::default(), &selection).unwrap().stages.remove(0);
    assert!(stage.files[0].after.contains("name_prefix = \"agent-\" # token hunter"));
    assert_eq!(stage.diff, "");
}
