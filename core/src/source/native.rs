//! Parses HCL's native syntax. The parser bounds nesting itself.

use std::ops::Range;

use hcl_edit::Span;
use hcl_edit::structure::Body;

/// Each repair parses the file again.
const MAX_REPAIRS: usize = 64;

/// The file's tree, whose spans are offsets into `text`, or the offset at which parsing fails.
pub fn parse(text: &str) -> Result<Body, usize> {
    // Three spaces are as long as a byte order mark.
    let mut text =
        text.strip_prefix('\u{feff}').map_or(text.to_owned(), |rest| format!("   {rest}"));
    let mut repairs = 0;
    loop {
        let offset = match text.parse::<Body>() {
            Ok(body) => return Ok(body),
            Err(error) => error.location().offset(),
        };
        repairs += 1;
        if repairs > MAX_REPAIRS || join_lines(&mut text, offset).is_none() {
            return Err(offset);
        }
    }
}

/// Where a parsed node is.
pub fn span(node: &impl Span) -> Range<usize> {
    node.span().unwrap_or_default()
}

/// Terraform allows a line break beside an operator in `{ for … }`, and the parser does not.
/// This turns such a break into spaces, so that no offset moves.
fn join_lines(text: &mut String, offset: usize) -> Option<()> {
    let is_operator = |c| "?:&|+-*/%=<>!.".contains(c);
    let (before, after) = text.split_at_checked(offset)?;
    let (before, after) = (before.trim_end(), after.trim_start());
    let gap = before.len()..text.len() - after.len();
    let last_line = before.rsplit('\n').next()?;
    let may_end_in_comment = last_line.contains('#') || last_line.contains("//");
    let continues = before.ends_with(is_operator) || after.starts_with(is_operator);
    (continues && !may_end_in_comment && text[gap.clone()].contains('\n'))
        .then(|| text.replace_range(gap.clone(), &" ".repeat(gap.len())))
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn an_object_comprehension_may_break_beside_an_operator() {
        let text =
            "a = {\n  for k, v in x : k =>\n  v.on\n  ? 1\n  : 2 if v.a &&\n  v.b\n}\nb = 1\n";
        assert!(parse(text).is_ok_and(|body| body.has_attribute("b")));
    }

    #[test]
    fn deep_nesting_is_an_error_and_not_a_crash() {
        for open in ["[", "(", "{a=", "f(", "\"${", "!", "a?b:", "a[", "1+"] {
            assert!(parse(&format!("a = {}1", open.repeat(100_000))).is_err(), "{open}");
        }
        assert!(parse(&"a {\n".repeat(100_000)).is_err());
    }
}
