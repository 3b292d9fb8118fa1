//! What a caller can choose about one run, and the JSON form that embedders pass.

use std::sync::Arc;

use serde::Deserialize;

use crate::policy::{FailOn, Policy};
use crate::render::{Format, Style};
use crate::source::Sources;
use crate::suggest::improve_serde_message;
use crate::{Error, ErrorCode};

/// How to analyse one input.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The input's name in the report. Waivers match their `plan` pattern against it.
    pub source: String,
    /// What blocks a plan and what is waived.
    pub policy: Policy,
    /// The configuration's source, for a plan in a form that does not hold it.
    pub sources: Option<Arc<Sources>>,
    /// Show a saved plan's values even where they are not known to be harmless.
    pub show_values: bool,
}

/// One call of the policy module or the viewer: how to analyse, and how to write the report.
#[derive(Debug, Clone)]
pub struct Request {
    /// How to analyse.
    pub options: Options,
    /// The report's format.
    pub format: Format,
    /// The format's details.
    pub style: Style,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
struct RequestJson {
    policy: Option<String>,
    baseline: Option<String>,
    format: Option<String>,
    source: Option<String>,
    today: Option<String>,
    fail_on: Option<FailOn>,
    allow: Option<Vec<String>>,
    root: Option<String>,
    anchor: Option<String>,
    max_bytes: Option<usize>,
    show_values: bool,
}

impl Request {
    /// Reads options written as JSON. No bytes at all mean the defaults.
    pub fn from_json(bytes: &[u8]) -> Result<Self, Error> {
        let json = match bytes.trim_ascii() {
            [] => RequestJson::default(),
            bytes => serde_json::from_slice(bytes)
                .map_err(|error| bad_options(&improve_serde_message(&error.to_string())))?,
        };
        let mut policy = json.policy.as_deref().map(Policy::parse).transpose()?.unwrap_or_default();
        if let Some(baseline) = &json.baseline {
            policy.set_baseline(baseline)?;
        }
        for allowance in json.allow.iter().flatten() {
            policy.allow(allowance)?;
        }
        policy.today =
            json.today.map(|day| day.parse()).transpose().map_err(|e: String| bad_options(&e))?;
        policy.fail_on = json.fail_on.unwrap_or(policy.fail_on);
        let format = json.format.map_or(Ok(Format::Json), |name| name.parse());
        let format = format.map_err(|message| bad_options(&message))?;
        if format == Format::Html {
            return Err(bad_options("only the command writes html, since it needs the viewer"));
        }
        Ok(Self {
            options: Options {
                source: json.source.unwrap_or_else(|| "plan".into()),
                policy,
                sources: None,
                show_values: json.show_values,
            },
            format,
            style: Style {
                root: json.root,
                anchor: json.anchor,
                max_bytes: json.max_bytes,
                ..Style::default()
            },
        })
    }
}

fn bad_options(message: &str) -> Error {
    Error::new(ErrorCode::BadPolicy, format!("options: {message}"))
}
