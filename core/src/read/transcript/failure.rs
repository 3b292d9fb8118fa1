//! One error message, and what its words tell.

use crate::plan::{Address, unquote};
use crate::terms::Op;

/// Errors that stop the whole run, whatever step is running.
const INTERRUPTIONS: [&str; 4] =
    ["execution halted", "operation canceled", "operation was canceled", "exited with code"];

/// The words by which a message tells what was being done. The earliest in the message counts.
const VERBS: [(&str, Op); 9] = [
    ("delet", Op::Delete),
    ("destroying", Op::Delete),
    ("detach", Op::Delete),
    ("terminat", Op::Delete),
    ("creat", Op::Create),
    ("launching", Op::Create),
    ("attaching", Op::Create),
    ("updat", Op::Update),
    ("modif", Op::Update),
];

/// How the messages of providers start, or what they hold.
const PROVIDER_OPENINGS: [&str; 5] =
    ["deleting ", "creating ", "updating ", "modifying ", "waiting for "];
const PROVIDER_MARKS: [&str; 4] = ["status code: ", "StatusCode: ", "StatusCode=", "googleapi: "];
/// What Terraform's own messages speak of when they point at no source.
const OWN_SUBJECTS: [&str; 5] = ["terraform", "tofu", "state lock", "plan file", "plugin schemas"];

/// One error message.
#[derive(Clone, Default)]
pub struct Failure {
    /// The resource that it names.
    pub address: Option<Address>,
    /// The block that it points at, which has no module or key.
    pub block: Option<Address>,
    /// Whether it names the destroy step.
    pub is_destroy: bool,
    /// Whether it is laid out as only Terraform's errors are.
    pub is_framed: bool,
    /// The summary, and any detail on a second line.
    pub message: String,
}

impl Failure {
    /// The block whose heading is `resource "TYPE" "NAME"`.
    pub fn block_of(heading: &str) -> Option<Address> {
        let (type_name, rest) = unquote(heading.strip_prefix("resource ")?)?;
        let (name, _) = unquote(rest.trim_start())?;
        Some(Address { type_name, name, ..Address::default() })
    }

    /// The summary in lower case. The detail is general advice, whose words would mislead.
    pub fn headline(&self) -> String {
        self.message.lines().next().unwrap_or_default().to_lowercase()
    }

    /// What was being done, if the message tells.
    pub fn op(&self) -> Option<Op> {
        let headline = self.headline();
        let verbs = VERBS.iter().filter_map(|(verb, op)| Some((headline.find(verb)?, *op)));
        self.is_destroy.then_some(Op::Delete).or(verbs.min().map(|(_, op)| op))
    }

    /// The resource whose `prevent_destroy` the error is about. It is named in the detail, and in
    /// front of the message in 0.11.
    pub fn protected(&self) -> Option<Address> {
        let (before, _) = self
            .message
            .split_once(" has ")
            .filter(|(_, end)| end.contains("prevent_destroy set"))?;
        let named =
            ["\nResource instance ", "\nResource "].iter().find_map(|it| before.split_once(it));
        named.and_then(|(_, address)| Address::parse(address)).or_else(|| self.address.clone())
    }

    pub fn is_interruption(&self) -> bool {
        let headline = self.headline();
        INTERRUPTIONS.iter().any(|words| headline.contains(words))
    }

    /// Whether Terraform wrote it, and not some other program in the same log.
    pub fn is_from_terraform(&self) -> bool {
        let headline = self.headline();
        let opening = headline.trim_start_matches("error ");
        self.is_framed
            || self.address.is_some()
            || PROVIDER_OPENINGS.iter().any(|words| opening.starts_with(words))
            || OWN_SUBJECTS.iter().any(|words| self.message.to_lowercase().contains(words))
            || PROVIDER_MARKS.iter().any(|mark| self.message.contains(mark))
    }
}
