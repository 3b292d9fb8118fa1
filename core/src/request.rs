//! The options in the JSON form that embedders pass.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use crate::compare::Depth;
use crate::policy::FailOn;
use crate::render::{Format, Style};
use crate::source::{Base, Sources};
use crate::suggest::improve_serde_message;
use crate::{Error, ErrorCode, Log, Options, RepositoryName, Settings, SettingsFile};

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
    policy: Value,
    repository: Option<String>,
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
    shape: Option<bool>,
    files: Option<BTreeMap<String, String>>,
    base: Option<BTreeMap<String, String>>,
    log: Option<String>,
    log_source: Option<String>,
}

impl RequestJson {
    fn parse(bytes: &[u8]) -> Result<Self, Error> {
        match bytes.trim_ascii() {
            [] => Ok(Self::default()),
            bytes => serde_json::from_slice(bytes)
                .map_err(|error| bad_options(&improve_serde_message(&error.to_string()))),
        }
    }
}

impl Request {
    /// An estimate, on the high side, of the bytes that [`Request::from_json`] needs for this text.
    pub fn footprint(json: &[u8]) -> usize {
        crate::footprint::of_options(json)
    }

    /// Reads options written as JSON. No bytes at all mean the defaults.
    pub fn from_json(bytes: &[u8]) -> Result<Self, Error> {
        match RequestJson::parse(bytes)? {
            RequestJson { shape: Some(_), .. } => Err(bad_options("`shape` is for a comparison")),
            json => Self::new(json),
        }
    }

    /// The same for a comparison, which also takes `shape`.
    pub fn to_compare(bytes: &[u8]) -> Result<(Self, Depth), Error> {
        let json = RequestJson::parse(bytes)?;
        if json.source.is_some() || json.files.is_some() || json.base.is_some() {
            return Err(bad_options("`source`, `files` and `base` are for one plan, not for two"));
        }
        let depth = if json.shape == Some(true) { Depth::Shape } else { Depth::Values };
        let request = Self::new(json)?;
        match Format::OF_COMPARISON.contains(&request.format) {
            true => Ok((request, depth)),
            false => Err(bad_options("a comparison's `format` is text, json or markdown")),
        }
    }

    fn new(json: RequestJson) -> Result<Self, Error> {
        let file = |text: String| SettingsFile { name: None, bytes: text.into() };
        let today = json.today.map(|day| day.parse()).transpose();
        let named = |name| RepositoryName { name, according_to: "the options".into() };
        let mut central = layers(json.policy)?;
        let settings = Settings {
            policy: central.pop(),
            central,
            repository: json.repository.map(named).into_iter().collect(),
            baseline: json.baseline.map(file),
            allow: json.allow.unwrap_or_default(),
            fail_on: json.fail_on,
            today: today.map_err(|problem: String| bad_options(&problem))?,
            show_values: json.show_values,
            ..Settings::default()
        };
        let source = json.source.unwrap_or_else(|| "plan".into());
        let sources =
            json.files.map(|files| root_module("files", files)).transpose()?.map(Arc::new);
        let before = json.base.map(|files| root_module("base", files)).transpose()?;
        let base = before.map(|before| Arc::new(Base { before, after: None }));
        let name = json.log_source.unwrap_or_else(|| "log".into());
        let log = json.log.map(|text| Arc::new(Log { name, bytes: text.into() }));
        let options = Options { source, sources, base, log, ..settings.resolve()? };
        let format = json.format.map_or(Ok(Format::Json), |name| name.parse());
        let format = format.map_err(|message| bad_options(&message))?;
        Ok(Self {
            format,
            style: Style {
                root: json.root,
                anchor: json.anchor,
                max_bytes: json.max_bytes,
                earlier_baseline: Some(options.policy.baseline()),
                ..Style::default()
            },
            options,
        })
    }
}

/// One text, or a list of layers. Each of those is a text, or an object that names one.
fn layers(policy: Value) -> Result<Vec<SettingsFile>, Error> {
    let wrong = || bad_options("`policy` is a text, or a list of texts or of {name, text} objects");
    let layer = |(position, layer): (usize, Value)| {
        let (name, text) = match &layer {
            Value::String(text) => (format!("layer {}", position + 1), text.as_str()),
            Value::Object(fields) if fields.len() == 2 => {
                (layer["name"].as_str()?.to_owned(), layer["text"].as_str()?)
            }
            _ => return None,
        };
        Some(SettingsFile { name: Some(name), bytes: text.into() })
    };
    match policy {
        Value::Null => Ok(Vec::new()),
        Value::String(text) => Ok(vec![SettingsFile { name: None, bytes: text.into() }]),
        Value::Array(all) => {
            all.into_iter().enumerate().map(|it| layer(it).ok_or_else(wrong)).collect()
        }
        _ => Err(wrong()),
    }
}

/// No files at all are the base of a root module that is new.
fn root_module(option: &str, files: BTreeMap<String, String>) -> Result<Sources, Error> {
    let is_new = files.is_empty() && option == "base";
    let sources = Sources::of_files(files).map_err(|why| bad_options(&why))?;
    if !is_new && !sources.paths().any(|path| !path.contains('/')) {
        let hint = "each path starts at the root module's folder, as `main.tf` does";
        return Err(bad_options(&format!("`{option}` has no .tf file at its top; {hint}")));
    }
    Ok(sources)
}

fn bad_options(message: &str) -> Error {
    Error::new(ErrorCode::BadPolicy, format!("options: {message}"))
}
