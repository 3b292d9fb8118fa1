//! Recognises a secret that is written into a longer text.

use crate::plan::{describes_a_secret, secret_words_in};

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
    secret_words_in(text).any(|start| {
        if start < checked_to {
            return false;
        }
        let rest = text[start..].trim_start_matches(is_name_char);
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
        assigned.is_some_and(is_literal) && !describes_a_secret(&text[start..checked_to])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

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
