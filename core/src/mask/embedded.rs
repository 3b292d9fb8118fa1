//! Recognises a secret that is written into a longer text, such as a script, a URL or a document.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use crate::plan::{Value, is_secret_name, secret_words_in};

/// What comes right before a token: an HTTP scheme, an issuer's own prefix, or a signed URL's part.
const BEFORE_A_TOKEN: [&str; 19] = [
    "Bearer ",
    "bearer ",
    "Basic ",
    ": token ",
    "ghp_",
    "gho_",
    "ghs_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "sk_live_",
    "hvs.",
    "eyJhbGci",
    "hooks.slack.com/services/",
    "/api/webhooks/",
    "&sig=",
    "?sig=",
    "Signature=",
];
const SHORTEST_TOKEN: usize = 8;
/// A URL's user name that is this long is itself a token.
const LONGEST_USER: usize = 24;

/// Each program with a flag whose value is, or ends in, a password.
const PASSWORD_FLAGS: [(&str, &str); 5] =
    [("curl", "-u"), ("curl", "--user"), ("mysql", "-p"), ("sshpass", "-p"), ("login", "-p")];

static TOKEN_STARTS: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
    AhoCorasick::builder().kind(Some(AhoCorasickKind::ContiguousNFA)).build(BEFORE_A_TOKEN).ok()
});

/// Whether a text has a secret written into it.
pub fn embeds_a_secret(text: &str) -> bool {
    let bytes = text.as_bytes();
    // Most values are ids and names, which have none of these.
    let is_one_word = memchr::memchr3(b'=', b' ', b'"', bytes).is_none()
        && memchr::memchr3(b'@', b'<', b'\n', bytes).is_none();
    if is_one_word {
        let may_be_token = matches!(bytes, [b'e' | b'g' | b'h' | b's' | b'x', ..]);
        return may_be_token && has_token(text);
    }
    text.contains("PRIVATE KEY-----")
        || has_url_password(text)
        || has_token(text)
        || has_password_flag(text)
        || names_a_secret(text)
        || is_secret_manifest(text)
}

/// A Kubernetes Secret in YAML or JSON, whose keys may have any name.
fn is_secret_manifest(text: &str) -> bool {
    let has = |key: &str, is_meant: fn(&str) -> bool| {
        text.match_indices(key).any(|(at, _)| {
            let value = text[at + key.len()..].trim_start_matches(is_gap).strip_prefix(':');
            !text[..at].ends_with(char::is_alphanumeric) && value.is_some_and(is_meant)
        })
    };
    let is_secret = |value: &str| {
        let rest = value.trim_start_matches(is_gap).strip_prefix("Secret");
        rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
    };
    text.contains("Secret")
        && has("kind", is_secret)
        && (has("data", |_| true) || has("stringData", |_| true))
}

fn has_token(text: &str) -> bool {
    TOKEN_STARTS.iter().flat_map(|starts| starts.find_iter(text)).any(|start| {
        let is_token_byte = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.+/=%".contains(byte);
        let token = text[start.end()..].bytes().take_while(is_token_byte).take(4 * SHORTEST_TOKEN);
        // `Basic authentication` is prose.
        let is_word =
            |(at, byte): (usize, u8)| at == 0 || byte.is_ascii_lowercase() || byte == b'.';
        token.clone().count() >= SHORTEST_TOKEN && !token.enumerate().all(is_word)
    })
}

fn has_url_password(text: &str) -> bool {
    text.split("://").skip(1).any(|rest| {
        let url = rest.split([' ', '"', '\n']).next().unwrap_or_default();
        let Some((login, _)) = url.rsplit_once('@') else { return false };
        let Some((user, password)) = login.split_once(':') else {
            return login.len() > LONGEST_USER && !login.contains(['/', '.']);
        };
        // `host:8443/a@b` has a port and a path where a password could be.
        let is_port = password.split_once('/').is_some_and(|(port, _)| port.parse::<u16>().is_ok());
        let is_host = user.contains('.') || user == "localhost" || url.contains("@sha256:");
        let is_path = user.contains('/') || (is_port && is_host);
        !is_path && is_literal(password)
    })
}

fn has_password_flag(text: &str) -> bool {
    let commands = text.contains(" -").then(|| text.split(['\n', ';', '|'])).into_iter().flatten();
    commands.into_iter().any(|command| {
        PASSWORD_FLAGS.iter().any(|(program, flag)| {
            let Some((_, arguments)) = command.split_once(program) else { return false };
            let mut values = arguments.split(" -").filter_map(|it| it.strip_prefix(&flag[1..]));
            values.any(|value| match *program {
                "curl" => {
                    value.starts_with(' ')
                        && first_word(value).split_once(':').is_some_and(|(_, it)| is_literal(it))
                }
                // With a space, mysql asks for the password.
                "mysql" => !value.starts_with(' ') && is_literal(value),
                _ => is_literal(value),
            })
        })
    })
}

fn first_word(text: &str) -> &str {
    text.split_whitespace().next().unwrap_or_default()
}

/// Whether a name that suggests a secret is given a value, in any of the usual notations.
fn names_a_secret(text: &str) -> bool {
    let is_name_char = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
    let (mut checked_to, mut is_mentioned) = (0, false);
    for word in secret_words_in(text) {
        if word < checked_to {
            continue;
        }
        let before = text[..word].trim_end_matches(is_name_char);
        let after = text[word..].trim_start_matches(is_name_char);
        checked_to = text.len() - after.len();
        let name = &text[before.len()..checked_to];
        if is_secret_name(name) {
            if assigned(before, name, after).is_some_and(is_literal) {
                return true;
            }
            is_mentioned = true;
        }
    }
    let is_in_document = || Value::from(text).document().is_some_and(|it| labels_a_secret(&it));
    (is_mentioned && (is_in_document() || labels_a_secret_in_yaml(text)))
        || ["IDENTIFIED BY '", "identified by '"].iter().any(|start| text.contains(start))
}

fn is_gap(c: char) -> bool {
    matches!(c, '"' | '\\' | '\'') || c.is_whitespace()
}

/// The text from a name's value on, in `A=x`, `a: x`, `--a x`, `["--a", "x"]`, `<a>x` or `A 'x'`.
fn assigned<'t>(before: &str, name: &str, after: &'t str) -> Option<&'t str> {
    let is_flag = name.starts_with('-') && !name.ends_with("-stdin");
    match after.trim_start_matches(is_gap).split_at_checked(1)? {
        ("=", value) => Some(value.trim_start_matches('>')),
        // A colon with nothing around it is part of an ARN or an IAM action.
        (":", value) if value.starts_with(is_gap) || after.starts_with(is_gap) => {
            // In YAML, an anchor may come before the value.
            Some(value.trim_start_matches(' ').strip_prefix('&').unwrap_or(value))
        }
        (">", value) if before.ends_with('<') => Some(value),
        (",", value) if is_flag => Some(value),
        ("-", _) => None,
        _ if after.starts_with(' ') && (is_flag || after.starts_with(" '")) => Some(after),
        _ => None,
    }
}

/// Whether a text starts with a value that is written out, and not with a flag or a reference.
fn is_literal(text: &str) -> bool {
    let value = text.trim_start_matches(is_gap);
    let is_quoted =
        value.len() < text.len() && text[..text.len() - value.len()].ends_with(['"', '\'']);
    let mut words = value.split(|c: char| is_gap(c) || matches!(c, ',' | '}' | ';' | '&' | '@'));
    let word = words.next().unwrap_or_default();
    let is_variable = word.strip_prefix('$').is_some_and(|name| {
        let is_upper = name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
        let is_lower = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        name.starts_with(['{', '(']) || is_upper || is_lower
    });
    let is_structure = word.starts_with("{{") || (!is_quoted && word.starts_with(['[', '{', '<']));
    !(matches!(word, "" | "true" | "false" | "null")
        || word.starts_with("arn:")
        || is_variable
        || is_structure)
}

/// Finds `{"name": "API_KEY", "value": "x"}`, with its members in any order.
fn labels_a_secret(document: &Value) -> bool {
    let is_labelled = ["name", "Name", "key", "Key"]
        .iter()
        .any(|label| document.get(label).text_is(is_secret_name));
    (is_labelled && ["value", "Value"].iter().any(|name| document.get(name).text_is(is_literal)))
        || document.children().iter().any(labels_a_secret)
}

/// The same in an item of a YAML list.
fn labels_a_secret_in_yaml(text: &str) -> bool {
    let (mut is_labelled, mut has_value) = (false, false);
    text.lines().map(str::trim_start).any(|line| {
        if line.starts_with("- ") {
            (is_labelled, has_value) = (false, false);
        }
        let (field, value) = line.split_once(':').unwrap_or_default();
        match field.trim_start_matches("- ").trim_matches(is_gap) {
            "name" | "key" => is_labelled = is_secret_name(value.trim_matches(is_gap)),
            "value" => has_value = is_literal(value),
            _ => {}
        }
        is_labelled && has_value
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_inside_text_are_found() {
        for text in [
            "postgres://app:hunter2@db/app",
            "postgres://app:hun/ter2@db.example.com/app",
            "amqp://app:123/456@broker",
            "redis://:hunter2@cache:6379",
            "https://0123456789abcdef0123456789abcdef@errors.example.com/1",
            "https://store.example.com/a?sv=1&sig=aB3dE5gH7jK9",
            "https://hooks.slack.com/services/T000/B000/XXXX",
            "ghp_0123456789abcdefABCDEF",
            "Server=db;Uid=app;Pwd=hunter2;",
            "Endpoint=x;AccountKey=aB3dE5==",
            "export DB_PASSWORD=hunter2",
            "export HASH_SECRET='$2b$10$abc'",
            r#"{"password": "$ecret1!"}"#,
            r#"{"password": "{hunter2}"}"#,
            "auth:\n  token: abc",
            "db:\n  password: &shared abc",
            "kind: Secret\ndata:\n  login: YWJj",
            r#"{"stringData":{"login":"abc"},"kind":"Secret"}"#,
            r#"{"apiKey": "abc"}"#,
            r#"{"password":4242}"#,
            r#"[{"name":"DB_PASSWORD","value":"abc"}]"#,
            r#"[{"value":"a}c","type":"x","name":"DB_PASSWORD"}]"#,
            "env:\n- name: DB_PASSWORD\n  value: abc",
            "env:\n  - value: abc\n    name: API_TOKEN",
            "curl -H 'Authorization: Bearer abc123-def456' https://example.com",
            "Basic YWRtaW46aHVudGVyMg==",
            "curl -s -u admin:hunter2 https://example.com",
            "tool login --user app --password hunter2",
            "tool --api-key=abc",
            r#"["tool", "--auth-token", "abc"]"#,
            "mysql -h db -phunter2 app",
            "<db><password>hunter2</password></db>",
            "'password' => 'hunter2'",
            "CREATE ROLE app PASSWORD 'hunter2'",
            "CREATE USER app IDENTIFIED BY 'hunter2'",
        ] {
            assert!(embeds_a_secret(text), "{text}");
        }
    }

    #[test]
    fn text_that_only_speaks_of_a_secret_is_left() {
        for text in [
            r#"{"Action": ["secretsmanager:GetSecretValue"], "Resource": "arn:aws:secretsmanager:r:1:secret:a"}"#,
            r#"{"Action": "iam:PassRole", "Condition": {"StringEquals": {"iam:PassedToService": "a"}}}"#,
            r#"{"StringEquals": {"token.actions.githubusercontent.com:aud": "sts.amazonaws.com"}}"#,
            r#"{"secrets":[{"name":"DB_PASSWORD","valueFrom":"arn:aws:ssm:x"}]}"#,
            r#"{"password": "", "user": "app"}"#,
            "env:\n- name: MODE\n  value: fast\n- name: DB_PASSWORD\n  valueFrom: x",
            "https://example.com:8443/a@b",
            "docker://registry:5000/app@sha256:0a1b",
            "git::ssh://git@example.com/app.git",
            "postgres://app:${password}@db/app",
            "Rotates the password weekly",
            "kind: Gateway\nmetadata:\n  name: a\nrefs:\n- kind: Secret\n  name: tls",
            "Uses Basic authentication.",
            "export DB_PASSWORD=$FROM_VAULT",
            r#"export TOKEN="$(fetch)""#,
            "curl -H \"Authorization: Bearer $TOKEN\" https://example.com",
            "docker login --password-stdin example.com",
            "tool --token-file /run/token --password --verbose",
            "mysql -h db -p app",
            "mkdir -p /srv/app",
        ] {
            assert!(!embeds_a_secret(text), "{text}");
        }
    }
}
