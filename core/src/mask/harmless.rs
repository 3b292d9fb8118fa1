//! Strings that are no secret, to judge by their attribute's name or their own shape.

use std::net::IpAddr;

use crate::plan::Value;

/// The last words of names whose values identify, place or size something.
const HARMLESS_WORDS: &str = "id arn name prefix identifier zone region location type class size tier sku \
    version engine family runtime architecture ami bucket cidr protocol port mode state status tenancy \
    behavior strategy group role profile subnet network device ip address dns fqdn domain link namespace \
    project cluster mutability format level action direction unit timeout window description member method";

/// Words that make an id or a name part of a login.
const LOGIN_WORDS: [&str; 6] = ["secret", "external", "session", "access", "auth", "license"];

/// Attributes whose members the user names, so that those names say nothing.
const FREE_FORM: &str = "data binary_data variables environment environment_variables env app_settings \
    metadata parameters headers triggers triggers_replace keepers input output outputs result query values set";

const SWITCHES: [&str; 10] = [
    "true",
    "false",
    "enabled",
    "disabled",
    "optional",
    "required",
    "default",
    "none",
    "standard",
    "unlimited",
];

const LABELS: [&str; 3] = ["tags", "tags_all", "labels"];

/// Whether a string at a dotted path is safe to show, by the path or by its own shape.
pub fn is_harmless(path: &str, text: &str) -> bool {
    has_harmless_shape(text) || has_harmless_name(path) || is_policy(path, text)
}

/// An access policy, or a constant such as `deletion_policy = "ABANDON"`.
fn is_policy(path: &str, text: &str) -> bool {
    let has_statements = |document: Value| {
        ["Statement", "bindings"].iter().any(|name| !document.get(name).is_blank())
    };
    path.contains("policy")
        && !path.split('.').any(|step| is_one_of(FREE_FORM, step))
        && (text.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
            || Value::from(text).document().is_some_and(has_statements))
}

fn has_harmless_name(path: &str) -> bool {
    let (parents, name) = path.rsplit_once('.').unwrap_or(("", path));
    let word = name.rsplit('_').next().unwrap_or(name);
    let is_known = [Some(word), word.strip_suffix('s'), word.strip_suffix("es")]
        .into_iter()
        .flatten()
        .any(|word| is_one_of(HARMLESS_WORDS, word));
    matches!(path, "metadata.name" | "metadata.namespace")
        || path.split('.').any(|step| LABELS.contains(&step))
        || (is_known
            && !LOGIN_WORDS.iter().any(|login| name.contains(login))
            && !parents.split('.').any(|parent| is_one_of(FREE_FORM, parent)))
}

/// Switches, times, ARNs, devices, network addresses, and ids such as `vol-0a1b2c3d`.
fn has_harmless_shape(text: &str) -> bool {
    let is_id = text.split_once('-').is_some_and(|(kind, number)| {
        (1..=8).contains(&kind.len())
            && kind.bytes().all(|byte| byte.is_ascii_lowercase())
            && matches!(number.len(), 8 | 17)
            && number.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
    });
    let host = text.split_once('/').filter(|(_, bits)| bits.parse::<u8>().is_ok());
    let is_time = matches!(text.as_bytes(), [_, _, _, _, b'-', _, _, b'-', _, _, b'T', ..])
        && text.bytes().all(|byte| byte.is_ascii_digit() || b"-:.+TZ".contains(&byte));
    text.is_empty()
        || SWITCHES.iter().any(|switch| text.eq_ignore_ascii_case(switch))
        || is_time
        || is_id
        || text.strip_prefix("/dev/").is_some_and(|device| device.len() <= 12)
        || (text.starts_with("arn:") && !text.contains(char::is_whitespace))
        || host.map_or(text, |(host, _)| host).parse::<IpAddr>().is_ok()
}

fn is_one_of(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}

#[cfg(test)]
mod tests {
    use super::is_harmless;

    #[test]
    fn identifiers_and_sizes_are_harmless() {
        for (path, text) in [
            ("instance_type", "t3.small"),
            ("ebs_block_device.device_name", "/dev/sdf"),
            ("availability_zones", "eu-central-1a"),
            ("tags.Team", "search"),
            ("metadata.name", "web"),
            ("disks.data.device_name", "/dev/sdf"),
            ("inline_policy.policy", r#"{"Statement": [{"Action": "s3:*"}]}"#),
            ("anything", "Disabled"),
            ("anything", "2026-12-25T11:33:35.455Z"),
            ("anything", "10.0.0.0/16"),
            ("anything", "sg-0a1b2c3d"),
        ] {
            assert!(is_harmless(path, text), "{path}");
        }
    }

    #[test]
    fn everything_else_is_not() {
        for path in
            ["value", "policy", "content", "secret_id", "external_id", "environment.variables.name"]
        {
            assert!(!is_harmless(path, "hunter2"), "{path}");
        }
    }
}
