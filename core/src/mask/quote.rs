//! Quotes the errors of an apply. An apply has secrets that its plan never saw, so beside the known
//! ones every word is left out that could be one and that the plan does not show.

use rustc_hash::FxHashSet;

use super::{Copies, embeds_a_secret};
use crate::plan::{Plan, Secrets};

const SENSITIVE: &str = "(sensitive value)";
const HIDDEN: &str = "(hidden)";
/// Of a longer line, the start and the end are kept.
const MOST_WORDS: usize = 120;
const LONGEST_WORD: usize = 200;
/// No run of letters in prose or in an error's code is longer.
const LONGEST_RUN: usize = 48;
/// The signs that passwords have, and prose and ids do not.
const PASSWORD_SIGNS: [char; 10] = ['!', '@', '#', '$', '%', '^', '&', '*', '+', '~'];
/// What comes before the id that a cloud's support asks for.
const REQUEST_LABELS: [&[&str]; 3] = [&["RequestID:"], &["RequestId:"], &["request", "id:"]];
/// Terms that mix letters and digits as a password does.
const TERMS: [&str; 7] = ["base64", "http2", "k8s", "oauth2", "route53", "sha256", "sha512"];

pub struct Quoter<'a> {
    copies: Copies<'a>,
    /// Each two words that follow each other in a secret, which a message may wrap between.
    pairs: FxHashSet<(&'a str, &'a str)>,
    /// The runs of letters and digits in what the plan shows, in lower case.
    shown: FxHashSet<String>,
}

impl<'a> Quoter<'a> {
    /// For a plan that has been masked.
    pub fn new(plan: &Plan, secrets: &'a Secrets) -> Self {
        let pairs = secrets.texts().flat_map(|secret| {
            let words = secret.split_whitespace().map(bare);
            words.clone().zip(words.skip(1))
        });
        Self {
            copies: Copies::of(secrets),
            pairs: pairs.filter(|(a, b)| !a.is_empty() && !b.is_empty()).collect(),
            shown: shown_runs(plan),
        }
    }

    /// The message with its summary on one line, and any detail on a second.
    pub fn quote(&self, message: &str) -> String {
        let (summary, detail) = message.split_once('\n').unwrap_or((message, ""));
        [self.line(summary), self.line(detail)].join("\n").trim().to_owned()
    }

    fn line(&self, text: &str) -> String {
        let words: Vec<&str> = text.split_whitespace().collect();
        let left_out = MOST_WORDS / 2..words.len().saturating_sub(MOST_WORDS / 2);
        let mut quoted: Vec<String> = Vec::new();
        for (at, &word) in words.iter().enumerate() {
            if left_out.contains(&at) {
                quoted
                    .extend((at == left_out.start).then(|| format!("[{} words]", left_out.len())));
                continue;
            }
            let before = &words[at.saturating_sub(2)..at];
            let placeholder = if self.is_secret(before, word, words.get(at + 1).copied()) {
                SENSITIVE
            } else if self.is_harmless(before, word) {
                quoted.push(word.into());
                continue;
            } else {
                HIDDEN
            };
            let end = if word.ends_with([',', ':', '.']) { &word[word.len() - 1..] } else { "" };
            quoted.pop_if(|last| *last == placeholder);
            quoted.push([placeholder, end].concat());
        }
        quoted.join(" ")
    }

    fn is_secret(&self, before: &[&str], word: &str, next: Option<&str>) -> bool {
        let is_pair = |a: &str, b: &str| self.pairs.contains(&(bare(a), bare(b)));
        let context = before.join(" ");
        // `ExpiredToken: The security token…` gives no value to a name.
        let follows_code = before.last().is_some_and(|it| it.ends_with(':') && is_code(bare(it)));
        let is_assigned = || {
            !follows_code
                && embeds_a_secret(&format!("{context} {word}"))
                && !embeds_a_secret(&context)
        };
        [word, bare(word)].into_iter().chain(runs(word)).any(|it| self.copies.is_in(it))
            || before.last().is_some_and(|last| is_pair(last, word))
            || next.is_some_and(|next| is_pair(word, next))
            || embeds_a_secret(word)
            || is_assigned()
    }

    fn is_harmless(&self, before: &[&str], word: &str) -> bool {
        let word = bare(word);
        let is_plain = |run: &str| {
            is_ordinary(run)
                || is_term(run)
                || self.shown.contains(&run.to_lowercase())
                || word.contains("arn:") && run.len() == 12 && is_number(run)
        };
        word.len() <= LONGEST_WORD
            && !word.contains(PASSWORD_SIGNS)
            && (runs(word).all(is_plain)
                || is_cloud_id(word)
                || REQUEST_LABELS.iter().any(|label| before.ends_with(label)))
    }
}

/// The word without the punctuation around it.
fn bare(word: &str) -> &str {
    word.trim_matches(|c: char| !c.is_alphanumeric())
}

fn runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty())
}

fn is_number(run: &str) -> bool {
    run.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether it is several capitalised words in one, as the code of an error is.
fn is_code(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
        && word.chars().all(char::is_alphabetic)
        && word.contains(char::is_lowercase)
        && word.matches(char::is_uppercase).count() > 1
}

/// A name such as `ELBv2` or `Route53`.
fn is_term(run: &str) -> bool {
    let is_versioned = |(name, version): (&str, &str)| {
        name.len() <= 4 && name.bytes().all(|it| it.is_ascii_uppercase()) && version.len() == 1
    };
    run.split_once('v').is_some_and(is_versioned)
        || TERMS.iter().any(|term| term.eq_ignore_ascii_case(run))
}

/// A word, a small number, a short name such as `EC2`, or a time such as `20m0s`.
fn is_ordinary(run: &str) -> bool {
    let letters = run.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_time = || run.chars().all(|c| c.is_ascii_digit() || matches!(c, 'h' | 'm' | 's'));
    match letters.chars().all(char::is_alphabetic) {
        // Random letters change case far more often than words that are run together do.
        true if letters == run => {
            let rises = run.chars().zip(run.chars().skip(1));
            let rises = rises.filter(|(a, b)| a.is_lowercase() && b.is_uppercase()).count();
            run.len() <= LONGEST_RUN && rises * 5 <= run.len() + 4
        }
        true => run.len() <= 4,
        false => run.len() <= 7 && run.ends_with('s') && is_time(),
    }
}

/// Whether it is shaped like `sg-0123456789abcdef0`.
fn is_cloud_id(word: &str) -> bool {
    word.rsplit_once('-').is_some_and(|(kind, number)| {
        kind.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
            && matches!(number.len(), 8 | 17)
            && number.bytes().all(|byte| byte.is_ascii_hexdigit())
    })
}

fn shown_runs(plan: &Plan) -> FxHashSet<String> {
    let mut shown = FxHashSet::default();
    let mut learn =
        |text: &str| shown.extend(runs(text).filter(|it| !is_ordinary(it)).map(str::to_lowercase));
    for resource in plan.resources.iter().filter(|resource| resource.is_change()) {
        learn(&resource.address.to_string());
        for side in [&resource.before, &resource.after] {
            side.for_each_leaf(&mut |leaf| leaf.shown_text().into_iter().for_each(&mut learn));
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quoted(message: &str, secret: &str) -> String {
        let mut secrets = Secrets::default();
        secrets.learn(&secret.into());
        Quoter::new(&Plan::default(), &secrets).quote(message)
    }

    #[test]
    fn what_a_cloud_says_stays() {
        for message in [
            "deleting EC2 Security Group (sg-0123456789abcdef0): DependencyViolation: in use",
            "StatusCode: 403, RequestID: 7fnR0u2m1CGy, api error ExpiredToken: The token expired",
            "deleting ELBv2 Target Group for Route53: status code: 400, request id: 7fnR0u2m1CGy",
            "waiting for S3 Bucket (logs) create: timeout while waiting (timeout: 20m0s)",
            "attaching arn:aws:iam::123456789012:policy/missing\nInvalidDBInstanceState: busy",
        ] {
            assert_eq!(quoted(message, "swordfish"), message);
        }
    }

    #[test]
    fn known_secrets_and_what_could_be_one_go() {
        for (message, secret, expected) in [
            ("'swordfish' is weak", "swordfish", "(sensitive value) is weak"),
            ("pin=open, sorry", "open", "(sensitive value), sorry"),
            ("x\n\"open the\npod bay\" failed", "open the pod bay", "x\n(sensitive value) failed"),
            ("tool --password swordfish failed", "", "tool --password (sensitive value) failed"),
            ("dial postgres://app:swordfish@db: no", "", "dial (sensitive value): no"),
            ("unknown client id: Zq81xkP4w", "", "unknown client id: (hidden)"),
            ("bad: hunter2 or p@ssword or qZxWvKjYbT", "", "bad: (hidden) or (hidden) or (hidden)"),
        ] {
            assert_eq!(quoted(message, secret), expected);
        }
    }

    #[test]
    fn a_long_message_keeps_both_ends_and_counts_the_rest() {
        let text = quoted(&format!("first {}last", "word ".repeat(1000)), "");
        assert!(text.starts_with("first ") && text.ends_with(" last"));
        assert!(text.contains(" [882 words] "), "{text}");
    }
}
