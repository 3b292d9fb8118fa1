//! Reads `planlens.toml`. Anything that it does not understand is an error with a line.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::FailOn;
use super::layers::{Open, Requirements};
use super::rule::{Levels, TeamRule};
use super::waiver::Waiver;
use crate::catalog::Entries;
use crate::suggest::improve_serde_message;
use crate::{Error, ErrorCode};

const VERSION: i64 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct PolicyFile {
    #[serde(rename = "version")]
    _version: i64,
    pub fail_on: Option<Spanned<FailOn>>,
    pub block_on: Vec<Spanned<String>>,
    pub severity: BTreeMap<Spanned<String>, Levels>,
    pub waiver: Vec<Waiver>,
    pub rule: Vec<TeamRule>,
    pub catalog: Entries,
    pub require: Requirements,
    pub open: Option<Open>,
}

/// Read on its own first, since another version may have other keys.
#[derive(Deserialize)]
struct Header {
    version: Option<Spanned<i64>>,
}

/// A TOML file's text, for turning offsets into lines.
pub(super) struct Source<'a> {
    pub text: &'a str,
    /// What errors call it.
    kind: &'static str,
    line_ends: Vec<usize>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str, kind: &'static str) -> Self {
        Self { text, kind, line_ends: memchr::memchr_iter(b'\n', text.as_bytes()).collect() }
    }

    pub fn policy(&self) -> Result<PolicyFile, Error> {
        if let Some(version) = self.read::<Header>()?.version.filter(|v| *v.get_ref() != VERSION) {
            let problem = format!("this planlens reads version {VERSION}, not {version}");
            return Err(self.error(version.span().start, &problem));
        }
        self.read()
    }

    pub fn read<T: Deserialize<'a>>(&self) -> Result<T, Error> {
        toml::from_str(self.text).map_err(|error| {
            let at = error.span().map_or(0, |span| span.start);
            self.error(at, &improve_serde_message(error.message().trim_end()))
        })
    }

    pub fn line(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset) + 1
    }

    pub fn error(&self, offset: usize, problem: &str) -> Error {
        let message = format!("{} line {}: {problem}", self.kind, self.line(offset));
        Error::new(ErrorCode::BadPolicy, message)
    }
}
