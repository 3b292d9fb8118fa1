//! Tells cheaply whether a file is worth reading as a plan, for hosts that search folders.

use std::io::{self, BufReader, Read, Seek};

use flate2::bufread::MultiGzDecoder;
use memchr::memmem;

use super::pieces::{GZIP_START, ZIP_START};
use super::refusal::not_a_plan;
use crate::limits::MAX_INPUT_BYTES;
use crate::saved_report::starts_as_report;
use crate::{Error, ErrorCode};

/// What a file seems to be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Look {
    /// It starts as only a plan does, or as the error that Terraform printed in place of one.
    Plan,
    /// It starts as planlens's own JSON report does, or as the error written in place of one.
    Report,
    /// It has Terraform's words or keys somewhere. It may be a log, or only quote them.
    Traces,
    /// It holds nothing but white space.
    Blank,
    /// Other text, which starts as JSON does.
    Json,
    /// Other text.
    Text,
    /// A program that names its interpreter.
    Script,
    /// Other bytes.
    Binary,
    /// An archive of other files, among which there is a plan.
    ArchiveWithPlan,
    /// It is encrypted, packed in a way that planlens does not unpack, or too large to search.
    Sealed,
}

/// Every plan, log and error that the readers take has one of these.
const TRACES: [&str; 25] = [
    "\"format_version\"",
    "\"resource_changes\"",
    "\"root_module\"",
    "\"@module\"",
    "\"planned_change\"",
    "\"remote_plan_format\"",
    "\"working-dir\"",
    "the following actions",
    " to change, ",
    "No changes. ",
    "Changes to Outputs:",
    "Refreshing state...",
    " complete! Resources:",
    "forces replacement",
    "forces new resource",
    "Planning failed.",
    "Ran Plan for ",
    "tfconfig/modules.json",
    "Creating...",
    "Destroying...",
    "Modifying...",
    " resource \"",
    "Error: ",
    "ERROR  [",
    "rror(s) occurred",
];
/// In JSON, the last of them are other programs' messages.
const TRACES_IN_JSON: &[&str] = TRACES.split_at(18).0;

/// The traces that code and libraries in an archive do not have by chance.
const SURE_TRACES: [&str; 4] = [
    "\"resource_changes\":",
    "\"type\":\"planned_change\"",
    "perform the following actions:\n",
    "tfconfig/modules.json",
];

/// How the text of a plan, an Atlantis comment and an error can start.
const OPENINGS: [&str; 6] = [
    "Terraform used the selected",
    "OpenTofu used the selected",
    "Terraform will perform",
    "OpenTofu will perform",
    "Ran Plan for ",
    "╷\n│ Error: ",
];

/// xz, Zstandard, bzip2, 7z, RAR, LZ4, age, OpenSSL and armoured OpenPGP; then zip, gzip and plan
/// JSON in Base64.
const SEALED_STARTS: [&[u8]; 12] = [
    b"\xfd7zXZ\0",
    b"\x28\xb5\x2f\xfd",
    b"BZh",
    b"7z\xbc\xaf\x27\x1c",
    b"Rar!\x1a\x07",
    b"\x04\x22\x4d\x18",
    b"age-encryption.org/",
    b"Salted__",
    b"-----BEGIN PGP MESSAGE",
    b"UEsDB",
    b"H4sI",
    b"eyJmb3JtYXRfdmVyc2lvbiI",
];

const HEAD_BYTES: u64 = 4096;
const CHUNK_BYTES: u64 = 256 << 10;
/// How much of an archive's content is searched. A build's artefacts can be very large.
const ARCHIVE_BYTES: u64 = 32 << 20;

/// Looks at a file. Of a binary one it reads only the start, and of text no more than it must.
pub fn look(mut file: impl Read + Seek) -> io::Result<Look> {
    let head = head_of(&mut file)?;
    file.rewind()?;
    if head.starts_with(ZIP_START) {
        // A saved plan that is cut off has no index, but still starts with a member's name.
        let is_cut_plan = memmem::find(&head[..head.len().min(64)], b"tf").is_some();
        let damaged = if is_cut_plan { Look::Plan } else { Look::Sealed };
        return Ok(look_in_zip(file).unwrap_or(damaged));
    }
    if head.starts_with(GZIP_START) {
        let unpacked = MultiGzDecoder::new(BufReader::new(file));
        // The reader says what is wrong with a file that does not unpack.
        return Ok(look_in_stream(unpacked).unwrap_or(Look::Traces));
    }
    look_in_stream(file)
}

pub fn is_gzipped_report(input: &[u8]) -> bool {
    input.starts_with(GZIP_START)
        && head_of(&mut MultiGzDecoder::new(input))
            .is_ok_and(|head| starts_as_report(&encoding_rs::UTF_8.decode(&head).0))
}

fn head_of(file: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    file.take(HEAD_BYTES).read_to_end(&mut head)?;
    Ok(head)
}

fn look_in_zip(file: impl Read + Seek) -> zip::result::ZipResult<Look> {
    let mut zip = zip::ZipArchive::new(BufReader::new(file))?;
    if zip.index_for_name("tfplan").is_some() && zip.index_for_name("tfstate").is_some() {
        return Ok(Look::Plan);
    }
    let mut room = ARCHIVE_BYTES;
    for index in 0..zip.len() {
        let mut member = zip.by_index(index)?;
        let head = head_of(&mut member)?;
        let content = head.chain(member);
        let found = match head.starts_with(GZIP_START) {
            true => search(MultiGzDecoder::new(BufReader::new(content)), &SURE_TRACES, &mut room)?,
            false => search(content, &SURE_TRACES, &mut room)?,
        };
        match found {
            Some(true) => return Ok(Look::ArchiveWithPlan),
            Some(false) => {}
            None => return Ok(Look::Sealed),
        }
    }
    Ok(Look::Binary)
}

fn look_in_stream(mut file: impl Read) -> io::Result<Look> {
    let head = head_of(&mut file)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&head);
    let whole = head.chain(file);
    let (traces, mut room, found, otherwise) = if is_tar(&head) {
        (&SURE_TRACES[..], ARCHIVE_BYTES, Look::ArchiveWithPlan, Look::Binary)
    } else if head.starts_with(ZIP_START) {
        (&SURE_TRACES[..], ARCHIVE_BYTES, Look::Traces, Look::Sealed)
    } else if is_sealed(&head) || text.contains("\"encrypted_data\"") {
        return Ok(Look::Sealed);
    } else if head.starts_with(GZIP_START) {
        return Ok(Look::Traces);
    } else if starts_as_plan(&text) || head.starts_with(b"tfplan") && text.contains('\0') {
        return Ok(Look::Plan);
    } else if starts_as_report(&text) {
        return Ok(Look::Report);
    } else if text.contains('\0') && text.contains(char::REPLACEMENT_CHARACTER) {
        return Ok(Look::Binary);
    } else if text.starts_with("#!/") {
        return Ok(Look::Script);
    } else if text.trim_start().starts_with('{') {
        (TRACES_IN_JSON, MAX_INPUT_BYTES as u64, Look::Traces, Look::Json)
    } else {
        (&TRACES[..], MAX_INPUT_BYTES as u64, Look::Traces, other_text(&text))
    };
    let has_traces = search(whole, traces, &mut room)?;
    Ok(has_traces.map_or(Look::Sealed, |has_traces| if has_traces { found } else { otherwise }))
}

fn other_text(text: &str) -> Look {
    match text.trim_start().chars().next() {
        None => Look::Blank,
        // The last three start a comment or a template's directive.
        Some('[' | '"' | '0'..='9' | '/' | '$' | '%') => Look::Json,
        Some(_) => Look::Text,
    }
}

fn starts_as_plan(text: &str) -> bool {
    let text = super::unwrap::strip_colour(text);
    let mut lines = text.trim_start().lines();
    let first = lines.next().unwrap_or("");
    // Terraform leaves a line empty under an error's summary, where other programs have a trace.
    let is_error = first.starts_with("Error: ") && lines.next().is_none_or(str::is_empty);
    let is_cut_json = first.len() > 1 && "{\"format_version\"".starts_with(first);
    is_error
        || is_cut_json
        || first.contains(": Refreshing state... [id=")
        || OPENINGS.iter().any(|opening| text.trim_start().starts_with(opening))
}

/// Whether the file has one of the traces; `None` if `room` ran out first.
fn search(mut file: impl Read, traces: &[&str], room: &mut u64) -> io::Result<Option<bool>> {
    let overlap = traces.iter().map(|trace| trace.len()).max().unwrap_or(0);
    let mut window = Vec::new();
    loop {
        window.drain(..window.len().saturating_sub(overlap));
        let length = file.by_ref().take(CHUNK_BYTES).read_to_end(&mut window)?;
        // The traces are ASCII, which UTF-16 pads with zeros.
        if memchr::memchr2(0, b'\r', &window).is_some() {
            window.retain(|byte| !matches!(byte, 0 | b'\r'));
        }
        if has_any(&window, traces) {
            return Ok(Some(true));
        }
        let Some(left) = room.checked_sub(length as u64) else { return Ok(None) };
        *room = left;
        if (length as u64) < CHUNK_BYTES {
            return Ok(Some(false));
        }
    }
}

fn has_any(bytes: &[u8], traces: &[&str]) -> bool {
    traces.iter().any(|trace| memmem::find(bytes, trace.as_bytes()).is_some())
}

fn is_tar(bytes: &[u8]) -> bool {
    bytes.get(257..).is_some_and(|rest| rest.starts_with(b"ustar")) && bytes[..257].contains(&0)
}

fn is_sealed(bytes: &[u8]) -> bool {
    SEALED_STARTS.iter().any(|start| bytes.starts_with(start))
}

/// Refuses bytes of which only a part would be read as text.
pub fn refuse_unreadable(bytes: &[u8]) -> Result<(), Error> {
    let is_utf16 = encoding_rs::Encoding::for_bom(bytes).is_some_and(|(_, length)| length == 2);
    if is_utf16 && has_any(bytes, &TRACES) {
        let message = "the input starts in UTF-16 and goes on in UTF-8. Give each file by itself.";
        return Err(Error::new(ErrorCode::Malformed, message));
    }
    match is_tar(bytes) || is_sealed(bytes) {
        true => Err(not_a_plan("a packed, encoded or encrypted file")),
        false => Ok(()),
    }
}
