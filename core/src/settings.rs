//! A run's choices as plain values. Every shell gathers them in its own way and resolves them here.

use crate::policy::{Baseline, Date, FailOn, Policy};
use crate::{Error, ErrorCode, Options};

/// What the user chose, before any of it is parsed or combined.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// A `planlens.toml`.
    pub policy: Option<SettingsFile>,
    /// A baseline.
    pub baseline: Option<SettingsFile>,
    /// What to waive for this run, each as `RULE[:PATTERN]`.
    pub allow: Vec<String>,
    /// The lowest severity that blocks, in place of the policy's.
    pub fail_on: Option<FailOn>,
    /// The day against which waivers expire.
    pub today: Option<Date>,
    /// See [`Options::show_values`].
    pub show_values: bool,
}

/// A policy or a baseline as it was saved.
#[derive(Debug, Clone)]
pub struct SettingsFile {
    /// What to call it, such as its path in the repository.
    pub name: Option<String>,
    /// UTF-8, or UTF-16 with a byte-order mark.
    pub bytes: Vec<u8>,
}

impl Settings {
    /// The options that these come to. The caller then names each input in them.
    pub fn resolve(self) -> Result<Options, Error> {
        let mut policy = match &self.policy {
            Some(file) => file.parse(Policy::parse)?,
            None => Policy::default(),
        };
        if let Some(file) = &self.baseline {
            file.parse(|text| policy.set_baseline(text))?;
        }
        for allowance in &self.allow {
            policy.allow(allowance)?;
        }
        policy.fail_on = self.fail_on.unwrap_or(policy.fail_on);
        policy.today = self.today;
        policy.name = self.policy.map(|file| file.name.unwrap_or_else(|| "planlens.toml".into()));
        policy.baseline_name =
            self.baseline.map(|file| file.name.unwrap_or_else(|| "baseline".into()));
        Ok(Options { policy, show_values: self.show_values, ..Options::default() })
    }
}

impl SettingsFile {
    /// Reads it as a baseline.
    pub fn to_baseline(&self) -> Result<Baseline, Error> {
        self.parse(Baseline::parse)
    }

    fn parse<T>(&self, parse: impl FnOnce(&str) -> Result<T, Error>) -> Result<T, Error> {
        // A pattern with a mangled letter would match nothing.
        let (text, _, is_mangled) = encoding_rs::UTF_8.decode(&self.bytes);
        let parsed = match is_mangled {
            true => Err(Error::new(ErrorCode::BadPolicy, "it is not UTF-8 or UTF-16 text")),
            false => parse(&text),
        };
        parsed.map_err(|error| match &self.name {
            Some(name) => Error::new(error.code, format!("{name}: {error}")),
            None => error,
        })
    }
}
