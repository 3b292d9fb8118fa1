//! Inputs whose shape makes careless work grow faster than they do.

mod access;
mod graph;
mod jobs;
mod plan;
mod policy;
mod secrets;
mod source;

pub struct Shape {
    pub name: &'static str,
    /// How many of its resources, entries or files to time. Ten times as many are timed too.
    pub count: usize,
    pub make: fn(usize) -> Run,
}

/// Files, and a command that reads them.
pub struct Run {
    /// Each file's path and content.
    pub files: Vec<(String, String)>,
    /// The arguments, split at spaces. `{}` stands for the files' folder.
    pub arguments: String,
}

pub const SHAPES: &[Shape] = &[
    shape("a chain of replacements", 5_000, |n| Run::check(graph::chain(n))),
    shape("half depending on the other half", 5_000, |n| Run::check(graph::all_to_all(n))),
    shape("renames", 5_000, |n| Run::check(graph::renames(n))),
    shape("one set", 5_000, |n| Run::check(graph::one_set(n))),
    shape("a finding on each of a chain", 5_000, |n| Run::check(graph::chain_of_findings(n))),
    shape("plan text", 2_000, |n| Run::check(graph::text(n))),
    shape("waivers by address", 2_000, policy::waivers_by_address),
    shape("waivers by pattern", 2_000, policy::waivers_by_pattern),
    shape("waivers of a whole rule", 2_000, policy::blanket_waivers),
    shape("baseline entries", 2_000, policy::baseline_entries),
    shape("distinct secrets", 2_000, |n| Run::check(secrets::distinct(n))),
    shape("policy statements", 1_000, |n| Run::check(access::statements(n))),
    shape("firewall rules in one group", 1_000, |n| Run::check(access::inline_rules(n))),
    shape("firewall rules as resources", 1_000, |n| Run::check(access::separate_rules(n))),
    shape("ids inside long strings", 1_000, |n| Run::check(graph::ids_in_strings(n))),
    shape("origins through 20 modules", 100, source::deep_origins),
    shape("modules with depends_on", 1_000, |n| Run::check(source::waiting_modules(n))),
    shape("fixes in one file", 200, source::fixes),
    shape("plans in a folder", 1_000, jobs::plans),
    shape("reports in a summary, for two nights", 1_000, jobs::reports),
];

const fn shape(name: &'static str, count: usize, make: fn(usize) -> Run) -> Shape {
    Shape { name, count, make }
}

impl Run {
    /// Checks one plan.
    pub fn check(plan: String) -> Self {
        let arguments = "check --format json {}/plan --name plan".into();
        Self { files: vec![("plan".into(), plan)], arguments }
    }

    /// The same run, with one more file behind a flag.
    pub fn with(mut self, flag: &str, file: &str, content: String) -> Self {
        self.arguments += &format!(" {flag} {{}}/{file}");
        self.files.push((file.into(), content));
        self
    }
}
