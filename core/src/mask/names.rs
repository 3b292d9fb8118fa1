//! Recognises secrets that carry no mark, by the attribute's name or by the text around them.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

/// Parts of a name that suggest a secret.
const SECRET_WORDS: &str = "password passwd passphrase secret token credential private_key privatekey private-key \
    api_key apikey api-key access_key accesskey account_key shared_key sharedkey primary_key secondary_key master_key \
    client_key auth_key license_key encryption_key_raw raw_key key_material instrumentation_key session_key \
    connection_string connectionstring user_data userdata custom_data startup_script startup-script kube_config \
    kubeconfig kube_admin_config plaintext sensitive_content authorization_header sas_url webhook_url _pwd _pass";

/// Endings of names that describe a secret without holding it.
const HARMLESS_ENDINGS: &str = "_id _ids _arn _arns name names _version _type _length _policy _enabled _required _mode \
    _days _validity _units _status _algorithm _file _path _ref _source _endpoint _ttl _action _method _specification \
    _on_change _passthrough http_tokens creation_token valuefrom value_from description";

/// Resource types, by a part of their name, whose plainly named attributes hold the secret.
const SECRET_HOLDERS: [&str; 6] =
    ["secret", "ssm_parameter", "password", "_token", "vault_generic", "sensitive"];
const PAYLOADS: [&str; 8] =
    ["value", "values", "data", "data_json", "binary_data", "result", "bcrypt_hash", "content"];

static WORDS: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
    AhoCorasick::builder().ascii_case_insensitive(true).build(SECRET_WORDS.split_whitespace()).ok()
});

/// Whether an attribute, key or variable with this name probably holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    WORDS.as_ref().is_none_or(|words| words.is_match(name)) && !describes_a_secret(name)
}

/// Whether the name is that of a secret's id, name or settings.
pub fn describes_a_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    matches!(name.as_str(), "id" | "arn" | "type" | "version")
        || HARMLESS_ENDINGS.split_whitespace().any(|ending| name.ends_with(ending))
}

/// Whether a resource type is made to hold secrets.
pub fn is_secret_holder(type_name: &str) -> bool {
    SECRET_HOLDERS.iter().any(|part| type_name.contains(part))
}

/// Whether this top-level attribute of such a type holds the secret.
pub fn is_payload(attribute: &str) -> bool {
    PAYLOADS.contains(&attribute)
}

/// Whether a text, such as a script, a URL or a JSON document, has a secret written into it.
pub fn embeds_a_secret(text: &str) -> bool {
    let bytes = text.as_bytes();
    if memchr::memchr3(b'=', b' ', b'"', bytes).or_else(|| memchr::memchr(b'@', bytes)).is_none() {
        return false;
    }
    text.contains("PRIVATE KEY-----") || has_url_password(text) || assigns_a_secret(text)
}

fn has_url_password(text: &str) -> bool {
    text.split("://").skip(1).any(|rest| {
        let authority = rest.split(['/', ' ', '"', '\n']).next().unwrap_or_default();
        authority.rsplit_once('@').is_some_and(|(user, _)| user.contains(':'))
    })
}

/// Finds `PASSWORD=x`, `token: x`, `"secret":"x"` and `"name":"API_KEY","value":"x"`.
fn assigns_a_secret(text: &str) -> bool {
    let is_name_char = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
    let mut checked_to = 0;
    WORDS.iter().flat_map(|words| words.find_iter(text)).any(|found| {
        if found.start() < checked_to {
            return false;
        }
        let rest = text[found.start()..].trim_start_matches(is_name_char);
        checked_to = text.len() - rest.len();
        let gap = |c: char| c == '"' || c == '\\' || c == '\'' || c.is_whitespace();
        let after_name = rest.trim_start_matches(gap);
        let assigned = match after_name.split_at_checked(1) {
            Some(("=", value)) => Some(value),
            // A colon with nothing around it is part of an ARN or an IAM action.
            Some((":", value)) if value.starts_with(gap) => Some(value),
            Some((",", next)) => next
                .trim_start_matches(gap)
                .strip_prefix("value")
                .filter(|rest| rest.starts_with(gap)),
            _ => None,
        };
        let is_literal = |value: &str| {
            let value = value.trim_start_matches(|c| gap(c) || c == ':');
            !value.is_empty()
                && !["[", "{", "}", ",", "$", "true", "false", "null", "arn:"]
                    .iter()
                    .any(|start| value.starts_with(start))
        };
        assigned.is_some_and(is_literal) && !describes_a_secret(&text[found.start()..checked_to])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_of_secrets_are_told_from_names_about_them() {
        for name in [
            "password",
            "master_password",
            "user_data_base64",
            "DB_PASSWORD",
            "auth_token",
            "secret_string",
        ] {
            assert!(is_secret_name(name), "{name}");
        }
        for name in [
            "key_name",
            "kms_key_id",
            "secret_arn",
            "http_tokens",
            "password_policy",
            "hash_key",
            "name",
        ] {
            assert!(!is_secret_name(name), "{name}");
        }
    }

    #[test]
    fn secrets_inside_text_are_found() {
        for text in [
            "postgres://app:hunter2@db/app",
            "export DB_PASSWORD=hunter2",
            "auth:\n  token: abc",
            r#"{"apiKey": "abc"}"#,
            r#"[{"name":"DB_PASSWORD","value":"abc"}]"#,
        ] {
            assert!(embeds_a_secret(text), "{text}");
        }
        for text in [
            r#"{"Action": ["secretsmanager:GetSecretValue"], "Resource": "arn:aws:secretsmanager:r:1:secret:a"}"#,
            r#"{"secrets":[{"name":"DB_PASSWORD","valueFrom":"arn:aws:ssm:x"}]}"#,
            "https://example.com:8443/a@b",
            "Rotates the password weekly",
        ] {
            assert!(!embeds_a_secret(text), "{text}");
        }
    }
}
