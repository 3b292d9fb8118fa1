//! A prefix of no known kind, such as `> ` or `runner_1  | `, learnt from the lines themselves.

/// What comes before a landmark is no prefix if it is longer than this.
const MAX_PREFIX_BYTES: usize = 200;

/// Sentences that directly follow an address.
const AFTER_ADDRESS: [&str; 9] = [
    ": Refreshing state...",
    ": Destroying...",
    ": Still destroying...",
    ": Creating...",
    ": Modifying...",
    " must be replaced",
    " will be destroyed",
    " will be created",
    " will be updated in-place",
];

/// Sentences that start a line of Terraform's.
const AT_START: [&str; 7] = [
    "Terraform will perform the following actions:",
    "OpenTofu will perform the following actions:",
    "No changes. Your infrastructure",
    "No changes. Infrastructure is",
    "{\"format_version\"",
    "\"format_version\": ",
    "{\"@level\"",
];

/// If the line holds something that only Terraform writes, what comes before Terraform's part.
pub fn before_landmark(line: &str) -> Option<&str> {
    let before = |sentence: &&str| line.contains(sentence).then(|| line.split(sentence).next())?;
    AT_START.iter().find_map(before).or_else(|| {
        let with_address = AFTER_ADDRESS.iter().find_map(before)?;
        // A key or a deposed object's mark can hold spaces.
        let end = with_address.find("[\"").or(with_address.find(" (deposed"));
        let address_start = with_address[..end.unwrap_or(with_address.len())].rfind(' ');
        Some(line[..address_start.unwrap_or(0)].trim_end_matches([' ', '#']))
    })
}

/// Removes the prefix that the first of Terraform's lines shares with its neighbours.
pub fn strip(lines: &mut [&str]) {
    let landmark = |(at, line)| Some((at, before_landmark(line)?.trim_end()));
    let Some((at, prefix)) = lines.iter().copied().enumerate().find_map(landmark) else { return };
    if prefix.len() > MAX_PREFIX_BYTES || prefix.chars().all(|c| " +-~!#".contains(c)) {
        return;
    }
    let following = lines.iter().skip(at + 1).take(4);
    let sharing = following.clone().filter(|line| after(prefix, line).is_some()).count();
    let is_json = lines[at][prefix.len()..].trim_start().starts_with('{');
    if !is_json && (sharing == 0 || sharing * 2 < following.count()) {
        return;
    }
    for line in lines {
        if let Some(rest) = after(prefix, line) {
            *line = rest.strip_prefix(' ').unwrap_or(rest);
        }
    }
}

/// What follows the prefix, in which any number stands for any other.
fn after<'a>(prefix: &str, line: &'a str) -> Option<&'a str> {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut rest = line;
    for (index, fixed) in prefix.split(is_digit).enumerate() {
        if index > 0 {
            rest = rest.trim_start_matches(is_digit);
        }
        rest = rest.strip_prefix(fixed)?;
    }
    Some(rest).filter(|rest| rest.len() < line.len())
}
