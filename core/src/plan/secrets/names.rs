//! Names that suggest a secret.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, Match, MatchKind};

/// Parts of a name that suggest a secret.
const SECRET_WORDS: &str = "password passwd passphrase secret token credential private_key privatekey private-key \
    api_key apikey api-key access_key accesskey account_key shared_key sharedkey primary_key secondary_key master_key \
    client_key auth_key license_key encryption_key_raw raw_key key_material instrumentation_key session_key \
    connection_string connectionstring user_data userdata custom_data startup_script startup-script kube_config \
    kubeconfig kube_admin_config plaintext sensitive_content authorization_header sas_url webhook_url passcode \
    accountkey signing_key routing_key integration_key subscription_key app_key admin_key";

/// These are parts of many innocent words, so they count only as a name's last word.
const SHORT_WORDS: [&str; 4] = ["pass", "pwd", "pw", "psk"];

/// A number is a secret only under a name that ends so. Others are settings, such as `password_age`.
const NUMERIC_ENDINGS: [&str; 8] =
    ["password", "passwd", "passcode", "pass", "pwd", "secret", "token", "key"];

/// Endings of names that describe a secret without holding it.
const HARMLESS_ENDINGS: &str = "_id _ids _arn _arns name names _version _type _length _policy _enabled _required _mode \
    _days _validity _units _status _algorithm _file _path _ref _source _endpoint _ttl _action _method _specification \
    _on_change _passthrough _permissions http_tokens creation_token valuefrom value_from description";

static WORDS: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
    let words = SHORT_WORDS.into_iter().chain(SECRET_WORDS.split_whitespace());
    let mut builder = AhoCorasick::builder();
    // The default kind takes as long to build as a small plan does to check.
    builder.kind(Some(AhoCorasickKind::ContiguousNFA));
    builder.ascii_case_insensitive(true).match_kind(MatchKind::LeftmostLongest).build(words).ok()
});

/// Whether an attribute, key or variable with this name probably holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    let counts = |word: Match| {
        let (before, rest) = name.split_at(word.start());
        let starts_a_word = !before.ends_with(char::is_alphabetic)
            || (before.ends_with(char::is_lowercase) && rest.starts_with(char::is_uppercase));
        word.pattern().as_usize() >= SHORT_WORDS.len()
            || (starts_a_word && word.end() == name.len())
    };
    WORDS.as_ref().is_none_or(|words| words.find_iter(name).any(counts))
        && !describes_a_secret(name)
}

/// Whether a number under a name that suggests a secret may be that secret.
pub fn may_be_numeric_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    NUMERIC_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// Whether the name is that of a secret's id, name or settings.
pub fn describes_a_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase().replace('-', "_");
    matches!(name.as_str(), "id" | "arn" | "type" | "version")
        || HARMLESS_ENDINGS.split_whitespace().any(|ending| name.ends_with(ending))
}

/// Where each part of a name that suggests a secret starts in a text.
pub fn secret_words_in(text: &str) -> impl Iterator<Item = usize> {
    WORDS.iter().flat_map(move |words| words.find_iter(text)).map(|found| found.start())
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
            "pwd",
            "DB_PASS",
            "adminPw",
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
            "bypass",
            "PassRole",
            "pass_through",
            "name",
        ] {
            assert!(!is_secret_name(name), "{name}");
        }
    }
}
