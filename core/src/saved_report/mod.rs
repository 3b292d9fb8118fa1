//! Reads back what `planlens check --format json` or the policy module wrote.

mod kind;
mod merge;
mod positions;

use serde::Deserialize;

use self::kind::Kind;
pub(crate) use self::merge::Namesakes;
use crate::policy::Policy;
use crate::report::{FORMAT_VERSION, InputError};
use crate::{Error, ErrorCode, Report, read};

/// What stands in for a report that could not be made.
#[derive(Deserialize)]
struct Refusal {
    error: Error,
}

/// Reads a JSON report in any format 1.x, or several that were joined. Any other input gives `None`,
/// and a plan is not parsed to learn that.
///
/// An `{"error": …}` that was written in a report's place gives a report with that one error, under
/// `name`. Every position in the report, such as a step's `change`, is checked to lead somewhere.
///
/// ```
/// use planlens_core::{Options, check, read_report};
///
/// let plan = br#"{"format_version": "1.2", "resource_changes": []}"#;
/// let report = check(plan, &Options::default())?;
/// assert_eq!(read_report("report.json", &serde_json::to_vec(&report)?), Some(Ok(report)));
/// assert_eq!(read_report("plan.json", plan), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read_report(name: &str, input: &[u8]) -> Option<Result<Report, Error>> {
    // The reader of plans says what is wrong with a file that does not unpack.
    let unpacked = read::gunzipped_report(input);
    read_plain(name, unpacked.as_deref().unwrap_or(input))
}

/// Whether the start of a file's text is that of a report, or of the error in its place.
pub(crate) fn starts_as_report(text: &str) -> bool {
    Kind::of(text.as_bytes()).is_some()
}

fn read_plain(name: &str, input: &[u8]) -> Option<Result<Report, Error>> {
    // No other kind of input is worth decoding. UTF-16 pads with zeros.
    let after_mark = encoding_rs::Encoding::for_bom(input).map_or(0, |(_, length)| length);
    let mut start = input[after_mark..].iter();
    start.find(|it| !it.is_ascii_whitespace() && **it != 0).filter(|first| **first == b'{')?;
    let text = encoding_rs::UTF_8.decode(input).0;
    Some(read_all(name, Kind::of(text.as_bytes())?, text.as_bytes()))
}

fn read_all(name: &str, first: Kind, json: &[u8]) -> Result<Report, Error> {
    let (mut whole, mut rest) = read_one(name, first, json)?;
    while !rest.trim_ascii_start().is_empty() {
        let kind = Kind::of(rest).ok_or_else(|| damaged("something else follows it"))?;
        let (report, after) = read_one(name, kind, rest)?;
        whole.absorb(report);
        rest = after;
    }
    Ok(whole)
}

/// The report that `json` starts with, and what follows it.
fn read_one<'a>(name: &str, kind: Kind, json: &'a [u8]) -> Result<(Report, &'a [u8]), Error> {
    let mut reader = serde_json::Deserializer::from_slice(json);
    let report = match kind {
        Kind::Refusal => {
            let Refusal { error } =
                Refusal::deserialize(&mut reader).map_err(|error| unparsable(&error, None))?;
            Policy::default().conclude(Vec::new(), vec![InputError { source: name.into(), error }])
        }
        Kind::Report { version } if version.0 != own_version().0 => return Err(newer(version)),
        Kind::Report { version } => {
            let later = Some(version).filter(|version| *version > own_version());
            let report = <Report as Deserialize>::deserialize(&mut reader);
            sound(report.map_err(|error| unparsable(&error, later))?)?
        }
    };
    let end = reader.into_iter::<serde::de::IgnoredAny>().byte_offset();
    Ok((report, json.get(end..).unwrap_or_default()))
}

fn sound(report: Report) -> Result<Report, Error> {
    // A plan's fields all have defaults, so `{}` would be one with nothing to report.
    if report.plans.iter().any(|plan| plan.headline.is_empty()) {
        return Err(damaged("one of its plans has no `headline`"));
    }
    match report.plans.iter().find_map(positions::stray) {
        Some(what) => Err(damaged(&format!("{what} leads nowhere"))),
        None => Ok(report),
    }
}

fn own_version() -> (u32, u32) {
    kind::version(FORMAT_VERSION).unwrap_or_default()
}

/// serde's own message can quote a value, so only its position is kept.
fn unparsable(error: &serde_json::Error, later_version: Option<(u32, u32)>) -> Error {
    let place = format!("line {}, column {}", error.line(), error.column());
    match later_version {
        _ if error.is_eof() => damaged(&format!("it is cut off at {place}")),
        _ if error.to_string().starts_with("recursion limit") => Error::new(
            ErrorCode::TooLarge,
            format!("this planlens report nests too deep to be read back, at {place}"),
        ),
        _ if !error.is_data() => damaged(&format!("its JSON is not valid at {place}")),
        Some(version) => newer(version),
        None => damaged(&format!("what stands at {place} does not belong there")),
    }
}

fn damaged(how: &str) -> Error {
    let advice = "Write it again with `planlens check --format json`.";
    Error::new(ErrorCode::Malformed, format!("this planlens report is damaged: {how}. {advice}"))
}

fn newer((major, minor): (u32, u32)) -> Error {
    let message = format!(
        "this report is in format {major}.{minor}, and has what this planlens, which writes \
         {FORMAT_VERSION}, cannot read. Use the version of planlens that made it."
    );
    Error::new(ErrorCode::Unsupported, message)
}
