//! A run's choices as plain values. Every shell gathers them in its own way and resolves them here.

use crate::policy::{Baseline, Date, FailOn, Policy, Role};
use crate::{Error, ErrorCode, Options};

/// What the user chose, before any of it is parsed or combined.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// The layers under `policy`, the organisation's first. What comes after one of them, the
    /// choices below included, may loosen only what it declares open.
    pub central: Vec<SettingsFile>,
    /// A `planlens.toml`.
    pub policy: Option<SettingsFile>,
    /// A baseline.
    pub baseline: Option<SettingsFile>,
    /// What to waive for this run, each as `RULE[:PATTERN]`.
    pub allow: Vec<String>,
    /// The lowest severity that blocks, in place of the policy's.
    pub fail_on: Option<FailOn>,
    /// The day by the host's clock, against which waivers expire.
    pub today: Option<Date>,
    /// The day that the user wants in its place.
    pub as_of: Option<Date>,
    /// Every name that the host has for the repository. The first one counts.
    pub repository: Vec<RepositoryName>,
    /// Whether the user gives the plan a name in place of its path.
    pub is_renamed: bool,
    /// See [`Options::show_values`].
    pub show_values: bool,
}

/// What the repository under check is called.
#[derive(Debug, Clone)]
pub struct RepositoryName {
    /// Such as `acme/shop`.
    pub name: String,
    /// Who says so: a flag, a variable or a remote.
    pub according_to: String,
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
    /// Whether a policy may go by the repository's name, so that it is worth finding out.
    pub fn may_need_repository(&self) -> bool {
        let mentions = |file: &SettingsFile| file.parse(|text| Ok(text.contains("repository")));
        self.central.iter().chain(&self.policy).any(|file| mentions(file) == Ok(true))
    }

    /// The options that these come to. The caller then names each input in them.
    pub fn resolve(self) -> Result<Options, Error> {
        let mut policy = Policy::default();
        policy.repository = self.repository.first().map(|it| it.name.clone());
        let own = if self.central.is_empty() { Role::Alone } else { Role::Own };
        let central = self.central.iter().map(|file| (file, Role::Central));
        let mut names = Vec::new();
        for (file, role) in central.chain(self.policy.iter().map(|file| (file, own))) {
            let name = file.name.as_deref().unwrap_or("planlens.toml");
            file.parse(|text| policy.add_layer(name, text, role))?;
            names.push(name);
        }
        policy.name = (!names.is_empty()).then(|| names.join(" + "));
        policy.permit_names(&self.repository)?;
        policy.set_date(self.today, self.as_of)?;
        if self.is_renamed {
            policy.permit_renaming()?;
        }
        if let Some(file) = &self.baseline {
            file.parse(|text| policy.set_baseline(text))?;
        }
        for allowance in &self.allow {
            policy.allow(allowance)?;
        }
        if let Some(level) = self.fail_on {
            policy.override_fail_on(level)?;
        }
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

    pub(crate) fn parse<T>(
        &self,
        parse: impl FnOnce(&str) -> Result<T, Error>,
    ) -> Result<T, Error> {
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
