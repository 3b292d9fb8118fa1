//! Input that holds no plan is refused with its kind and the command to run, and is never quoted.

use crate::ErrorCode::{Empty, Malformed, NotAPlan};

use super::*;

#[test]
fn each_refusal_names_the_file_and_the_command() {
    for (input, code, words) in [
        ("", Empty, "empty"),
        ("\u{feff} \r\n", Empty, "empty"),
        (
            "{\"format_version\":\"1.2\",\n\"variables\":{\"private",
            Malformed,
            "cut off at line 2, column 21",
        ),
        (r#"{"version":4,"serial":1,"lineage":"private"}"#, NotAPlan, "a state file"),
        (
            r#"{"body":"private Plan: 0 to add, 0 to change, 0 to destroy."}"#,
            NotAPlan,
            "other JSON",
        ),
        ("[1, 2]", NotAPlan, "other JSON"),
        ("resource \"a_b\" \"private\" {\n  x = 1\n}", NotAPlan, "a .tf file"),
        ("+resource \"a_b\" \"private\" {\n+}", NotAPlan, "other text"),
        ("# a_b.private:\nresource \"a_b\" \"private\" {\n}", NotAPlan, "a state"),
        ("Terraform has been successfully initialized!", NotAPlan, "terraform init"),
        (
            "private: 1 to replace\n\n  -/+ a_b.c\n\npassed: no findings\n",
            NotAPlan,
            "a planlens report",
        ),
        ("No changes.", NotAPlan, "other text"),
        ("<html>private</html>", NotAPlan, "HTML"),
        ("\u{1}\0private", NotAPlan, "binary"),
        ("Error: private is not a command", NotAPlan, "an error message"),
        ("I hoped for Plan: 0 to add, 0 to change, 0 to destroy.", NotAPlan, "other text"),
    ] {
        let error = read(input.as_bytes()).unwrap_err();
        let message = &error.message;
        assert_eq!(error.code, code, "{message}");
        assert!(message.contains(words) && message.contains("terraform show -json"), "{message}");
        assert!(!message.contains("private"), "{message}");
    }
}

#[test]
fn attributes_without_their_resource_ask_for_the_header() {
    let error = read(b"  ~ ami = \"a\" -> \"b\" # forces replacement").unwrap_err();
    assert!(error.message.contains("the line that names its resource"));
}
