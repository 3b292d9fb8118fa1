//! One error message, and what its words tell.

use crate::plan::{Address, LoggedError, Trouble, unquote};
use crate::terms::Op;

/// Errors that stop the whole run, whatever step is running.
const INTERRUPTIONS: [&str; 4] =
    ["execution halted", "operation canceled", "operation was canceled", "exited with code"];

/// What the summaries of the errors about the state, its lock and the saved plan hold.
const TROUBLES: [(&str, Trouble); 11] = [
    ("failed to save state", Trouble::UnsavedState),
    ("failed to persist state to backend", Trouble::UnsavedState),
    ("failed to create local state file", Trouble::PrintedState),
    ("failed to serialize state", Trouble::LostState),
    ("error releasing the state lock", Trouble::LockKept),
    ("error acquiring the state lock", Trouble::LockRefused),
    ("saved plan is stale", Trouble::StalePlan),
    ("saved plan does not match the given state", Trouble::StalePlan),
    ("inconsistent dependency lock file", Trouble::StalePlan),
    ("execution halted", Trouble::Halted),
    // An attempt on the way down. The one that counts comes after it.
    ("error saving current state", Trouble::Halted),
];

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
    /// Whether it comes before the first line about a step.
    pub precedes_steps: bool,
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

    /// What it means for the run, if it is about no resource.
    pub fn trouble(&self) -> Option<Trouble> {
        let headline = self.address.is_none().then(|| self.headline())?;
        TROUBLES.iter().find(|(words, _)| headline.contains(words)).map(|(_, trouble)| *trouble)
    }

    /// Whether a CI job or a wrapper only says with it that the program has stopped.
    pub fn is_exit_notice(&self) -> bool {
        self.is_interruption() && self.address.is_none() && self.trouble().is_none()
    }

    /// Whether an apply gave up with it before its first step.
    pub fn is_refusal(&self) -> bool {
        self.trouble().is_some_and(Trouble::is_refusal)
    }

    /// Whether it is from an earlier part of the job: another program, or an attempt that was
    /// refused. The apply's own errors come first too, where its two outputs were kept apart.
    pub fn is_bygone(&self) -> bool {
        self.precedes_steps && (self.is_refusal() || !self.is_from_terraform())
    }

    /// It as the error of no step.
    pub fn apart(&self) -> LoggedError {
        let (address, message) = (self.address.clone(), self.message.clone());
        LoggedError { address, message, trouble: self.trouble() }
    }

    /// Whether Terraform wrote it, and not some other program in the same log.
    pub fn is_from_terraform(&self) -> bool {
        let headline = self.headline();
        let opening = headline.trim_start_matches("error ");
        self.is_framed
            || self.address.is_some()
            || self.trouble().is_some_and(|trouble| trouble != Trouble::Halted)
            || PROVIDER_OPENINGS.iter().any(|words| opening.starts_with(words))
            || OWN_SUBJECTS.iter().any(|words| self.message.to_lowercase().contains(words))
            || PROVIDER_MARKS.iter().any(|mark| self.message.contains(mark))
    }
}
