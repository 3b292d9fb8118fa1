//! Unpacks the zip archive that a saved plan is, within bounds.

use std::io::{Cursor, Read};

use zip::ZipArchive;
use zip::result::ZipError;

use super::refusal::{damaged, too_large, too_much_source, unsupported};
use crate::limits::{MAX_INPUT_BYTES, MAX_SOURCE_TOKENS};
use crate::source::{LOCK_FILE, Sources};
use crate::{Error, ErrorCode};

/// Real plans shrink about 10 to 100 times, and a bomb about 1,000 times.
const MAX_RATIO: u64 = 400;
/// What any archive may unpack to, however small it is.
const ALWAYS_ALLOWED: u64 = 32 << 20;
/// No more is unpacked to have its tokens counted.
const MAX_SOURCE_BYTES: u64 = 64 << 20;

pub struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Archive<'a> {
    /// Opens the archive. The sizes that it states are checked before anything is unpacked.
    pub fn open(input: &'a [u8]) -> Result<Self, Error> {
        let no_index = |_| damaged("its index cannot be read");
        let mut zip = ZipArchive::new(Cursor::new(input)).map_err(no_index)?;
        let (mut total, mut source) = (0_u64, 0_u64);
        for index in 0..zip.len() {
            let member = zip.by_index_raw(index).map_err(no_index)?;
            total = total.saturating_add(member.size());
            if member.name().starts_with("tfconfig/") || member.name() == LOCK_FILE {
                source = source.saturating_add(member.size());
            }
        }
        let limit = (input.len() as u64 * MAX_RATIO).clamp(ALWAYS_ALLOWED, MAX_INPUT_BYTES as u64);
        if total > limit {
            return Err(too_large("this archive", limit));
        }
        if source > MAX_SOURCE_BYTES {
            return Err(too_large("this plan's source", MAX_SOURCE_BYTES));
        }
        if zip.index_for_name("tfplan").is_none() {
            let message = "this is a zip archive, but not a saved plan. Make one with `terraform plan -out=tfplan`.";
            return Err(Error::new(ErrorCode::NotAPlan, message));
        }
        Ok(Self(zip))
    }

    /// A member's bytes. No more are unpacked than the index states.
    pub fn member(&mut self, name: &str) -> Result<Vec<u8>, Error> {
        let unreadable = || damaged(&format!("its member {name:?} cannot be unpacked"));
        let member = self.0.by_name(name).map_err(|error| match error {
            ZipError::FileNotFound => damaged(&format!("it has no member {name:?}")),
            ZipError::UnsupportedArchive(_) => unsupported("this archive is encrypted or repacked"),
            _ => unreadable(),
        })?;
        let (size, mut bytes) = (member.size(), Vec::new());
        // Asking for one more byte reaches the end, where the checksum is tested.
        match member.take(size + 1).read_to_end(&mut bytes) {
            Ok(length) if length as u64 == size => Ok(bytes),
            _ => Err(unreadable()),
        }
    }

    /// The source of every module.
    pub fn sources(&mut self) -> Result<Sources, Error> {
        let modules = serde_json::from_slice(&self.member("tfconfig/modules.json")?);
        let mut sources =
            Sources::of_modules(modules.map_err(|_| damaged("its list of modules is not valid"))?);
        for member in self.0.file_names().map(str::to_owned).collect::<Vec<_>>() {
            let place = member.strip_prefix("tfconfig/m-").and_then(|rest| rest.split_once('/'));
            if let Some((module, name)) = place.filter(|(_, name)| Sources::is_source_file(name)) {
                sources.add(
                    module,
                    name,
                    String::from_utf8_lossy(&self.member(&member)?).into_owned(),
                );
            }
        }
        if sources.tokens() > MAX_SOURCE_TOKENS {
            return Err(too_much_source());
        }
        Ok(sources.with_lock_file(&self.member(LOCK_FILE).unwrap_or_default()))
    }

    /// Whether OpenTofu wrote it. The lock file's heading names the command that maintains it.
    pub fn is_opentofu(&mut self) -> Option<bool> {
        let lock = self.member(LOCK_FILE).ok()?;
        let heading =
            String::from_utf8_lossy(lock.split(|byte| *byte == b'\n').next()?).into_owned();
        heading.contains(" init").then(|| heading.contains("tofu init"))
    }
}
