//! Reads `planlens.toml`. Anything that it does not understand is an error with a line.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;
use toml::Spanned;

use super::custom::CustomRule;
use super::waiver::Waiver;
use super::{FailOn, Policy};
use crate::catalog::{Catalog, Entries};
use crate::report::Severity;
use crate::suggest::{hint, improve_serde_message};
use crate::{Error, ErrorCode};

const VERSION: i64 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PolicyFile {
    #[serde(default, rename = "version")]
    _version: i64,
    #[serde(default)]
    fail_on: FailOn,
    #[serde(default)]
    severity: BTreeMap<Spanned<String>, Level>,
    #[serde(default)]
    waiver: Vec<Spanned<Waiver>>,
    #[serde(default)]
    rule: Vec<Spanned<CustomRule>>,
    #[serde(default)]
    catalog: Entries,
}

/// Read on its own first, since another version may have other keys.
#[derive(Deserialize)]
struct Header {
    version: Option<Spanned<i64>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Error,
    Warning,
    Note,
    Off,
}

impl Level {
    fn severity(self) -> Option<Severity> {
        match self {
            Self::Error => Some(Severity::Error),
            Self::Warning => Some(Severity::Warning),
            Self::Note => Some(Severity::Note),
            Self::Off => None,
        }
    }
}

pub(super) fn parse(text: &str) -> Result<Policy, Error> {
    let source = Source::new(text);
    if let Some(version) = source.read::<Header>()?.version.filter(|v| *v.get_ref() != VERSION) {
        let problem = format!("this planlens reads version {VERSION}, not {version}");
        return Err(source.error(version.span().start, &problem));
    }
    let file: PolicyFile = source.read()?;
    let mut policy = Policy { fail_on: file.fail_on, ..Policy::default() };

    for rule in file.rule {
        let at = source.find_value(rule.span(), rule.get_ref().id());
        rule.get_ref()
            .validate(&policy.rule_ids())
            .map_err(|problem| source.error(at, &problem))?;
        policy.rules.push(rule.into_inner());
    }
    for (rule, level) in file.severity {
        let (id, known) = (rule.get_ref().as_str(), policy.rule_ids());
        if !known.contains(&id) {
            let problem = format!("unknown rule `{id}`; {}", hint(id, &known));
            return Err(source.error(rule.span().start, &problem));
        }
        policy.severities.insert(rule.into_inner(), level.severity());
    }
    for waiver in file.waiver {
        let at = source.find_value(waiver.span(), &waiver.get_ref().rule);
        let mut waiver = waiver.into_inner();
        waiver.validate(&policy.rule_ids()).map_err(|problem| source.error(at, &problem))?;
        waiver.line = Some(source.line(at));
        policy.waivers.push(waiver);
    }
    policy.catalog = Catalog::with_entries(file.catalog);
    Ok(policy)
}

/// The policy's text, for turning offsets into lines.
struct Source<'a> {
    text: &'a str,
    line_ends: Vec<usize>,
}

impl<'a> Source<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, line_ends: memchr::memchr_iter(b'\n', text.as_bytes()).collect() }
    }

    fn read<T: Deserialize<'a>>(&self) -> Result<T, Error> {
        toml::from_str(self.text).map_err(|error| {
            let at = error.span().map_or(0, |span| span.start);
            self.error(at, &improve_serde_message(error.message().trim_end()))
        })
    }

    /// Where a table first spells out `value`; its header if it does so in no plain way.
    fn find_value(&self, table: Range<usize>, value: &str) -> usize {
        let rest = self.text.get(table.start..).unwrap_or_default();
        let body = rest.split("\n[[").next().unwrap_or(rest);
        let quoted = ['"', '\''].iter().filter_map(|q| body.find(&format!("{q}{value}{q}"))).min();
        table.start + quoted.unwrap_or(0)
    }

    fn line(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset) + 1
    }

    fn error(&self, offset: usize, problem: &str) -> Error {
        Error::new(ErrorCode::BadPolicy, format!("policy line {}: {problem}", self.line(offset)))
    }
}
