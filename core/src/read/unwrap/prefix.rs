//! The line prefixes of CI systems. Each is removed with one space, so indentation survives.

/// The line without its CI prefixes.
pub fn strip(line: &str) -> &str {
    if line.starts_with(' ') {
        return line;
    }
    let mut line = after_job_and_step(line).unwrap_or(line).trim_start_matches('\u{feff}');
    while let Some(rest) = after_timestamp(line) {
        line = after_gitlab_stream(rest).unwrap_or(rest);
    }
    let line = after_gitlab_section(line).unwrap_or(line);
    ["[INFO]", "[WARN]", "[WARNING]", "[ERROR]"]
        .iter()
        .find_map(|level| after_space(line.strip_prefix(level)?))
        .or_else(|| line.strip_prefix("##[error]"))
        .unwrap_or(line)
}

/// What follows the space that ends a prefix. A blank line may have lost that space.
pub fn after_space(text: &str) -> Option<&str> {
    text.strip_prefix([' ', '\t']).or(text.is_empty().then_some(text))
}

/// `gh run view --log` puts the job and the step, each with a tab, before the timestamp.
fn after_job_and_step(line: &str) -> Option<&str> {
    let rest = line.splitn(3, '\t').nth(2)?.trim_start_matches('\u{feff}');
    after_timestamp(rest).map(|_| rest)
}

/// A time of day, perhaps with a date and a zone, perhaps in brackets.
fn after_timestamp(line: &str) -> Option<&str> {
    let (inside, close) = line.strip_prefix('[').map_or((line, ""), |inside| (inside, "]"));
    let word = |text| split_while(text, |c| c.is_ascii_digit() || "-/:.,+TZ".contains(c));
    let (mut time, mut rest) = word(inside);
    if !time.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    if !time.contains(':') {
        (time, rest) = word(rest.strip_prefix(' ')?);
    }
    (time.matches(':').count() >= 2).then(|| after_space(rest.strip_prefix(close)?))?
}

fn split_while(text: &str, test: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !test(c)).unwrap_or(text.len()))
}

/// GitLab follows its timestamp with a stream's number and kind, such as `01O`.
fn after_gitlab_stream(line: &str) -> Option<&str> {
    match line.as_bytes() {
        [b'0'..=b'9', b'0'..=b'9', b'O' | b'E', b' ' | b'+', ..] => line.get(4..),
        [b'0'..=b'9', b'0'..=b'9', b'O' | b'E'] => Some(""),
        _ => None,
    }
}

/// GitLab hides a section marker by returning the cursor and writing over it.
fn after_gitlab_section(line: &str) -> Option<&str> {
    line.strip_prefix("section_")?.rsplit_once('\r').map(|(_, shown)| shown)
}
