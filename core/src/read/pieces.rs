//! Takes an input apart into the files that were joined to make it, and unpacks gzip.

use std::io::{self, Read};

use flate2::bufread::GzDecoder;
use memchr::memmem;

use crate::limits::MAX_INPUT_BYTES;
use crate::{Error, ErrorCode};

/// Both hold control characters, so no text has them.
pub const ZIP_START: &[u8] = b"PK\x03\x04";
pub const GZIP_START: &[u8] = b"\x1f\x8b\x08";

/// How much is unpacked before the rest is measured. No more than this of a bomb is ever held, and
/// a buffer that doubles holds it in 32 MiB.
const UNPACKED_ON_TRUST: usize = 31 << 20;
const MAX_GZIP_LAYERS: usize = 3;

/// One file of an input.
pub enum Piece<'a> {
    Zip(&'a [u8]),
    /// Whatever lies between archives: text, as a rule.
    Other(&'a [u8]),
}

type Visit<'v> = dyn FnMut(Piece<'_>) -> Result<(), Error> + 'v;

/// Visits the pieces in order. Every byte of the input is in one of them.
pub fn for_each(input: &[u8], visit: &mut Visit<'_>) -> Result<(), Error> {
    if input.len() > MAX_INPUT_BYTES {
        return Err(too_large());
    }
    let mut room = MAX_INPUT_BYTES;
    split(input, MAX_GZIP_LAYERS, &mut room, visit)
}

fn split(
    mut rest: &[u8],
    layers: usize,
    room: &mut usize,
    visit: &mut Visit<'_>,
) -> Result<(), Error> {
    while !rest.is_empty() {
        if rest.starts_with(GZIP_START) {
            let layers = layers.checked_sub(1).ok_or_else(too_many_layers)?;
            let unpacked = gunzip(&mut rest, UNPACKED_ON_TRUST, *room)?;
            *room -= unpacked.len();
            split(&unpacked, layers, room, visit)?;
            continue;
        }
        let is_zip = rest.starts_with(ZIP_START);
        let (piece, after) =
            rest.split_at(if is_zip { zip_end(rest)? } else { next_archive(rest) });
        visit(if is_zip { Piece::Zip(piece) } else { Piece::Other(piece) })?;
        rest = after;
    }
    Ok(())
}

/// Where the first archive starts, or else the end.
fn next_archive(bytes: &[u8]) -> usize {
    // The bytes sought are the first control character of each start.
    let start = |at: usize| {
        let zip = at.checked_sub(2).filter(|start| bytes[*start..].starts_with(ZIP_START));
        zip.or(bytes[at..].starts_with(GZIP_START).then_some(at))
    };
    memchr::memchr2_iter(ZIP_START[2], GZIP_START[0], bytes).find_map(start).unwrap_or(bytes.len())
}

/// The length of the zip archive that `bytes` start with. Zip readers start from the end, and so
/// would see only the last of several.
fn zip_end(bytes: &[u8]) -> Result<usize, Error> {
    const RECORD_BYTES: usize = 22;
    let number = |at: usize, width: usize| {
        let digits = bytes.get(at..at + width)?;
        Some(digits.iter().rev().fold(0_u64, |number, byte| number << 8 | u64::from(*byte)))
    };
    let end = memmem::find_iter(bytes, b"PK\x05\x06").find_map(|at| {
        // The closing record says where the index lies, or follows a pointer to a longer record.
        let follows_index = number(at + 12, 4)? + number(at + 16, 4)? == at as u64;
        let follows_pointer = at.checked_sub(20).is_some_and(|pointer| {
            let record = number(pointer + 8, 8).and_then(|at| bytes.get(at.try_into().ok()?..));
            bytes[pointer..].starts_with(b"PK\x06\x07")
                && record.is_some_and(|record| record.starts_with(b"PK\x06\x06"))
        });
        let end = at + RECORD_BYTES + number(at + 20, 2)? as usize;
        (follows_index || follows_pointer).then_some(end.min(bytes.len()))
    });
    end.ok_or_else(|| super::saved::damaged("its index cannot be read"))
}

/// Unpacks the gzip members that `rest` starts with, and moves past them.
fn gunzip(rest: &mut &[u8], on_trust: usize, limit: usize) -> Result<Vec<u8>, Error> {
    let mut unpacked = Vec::new();
    while rest.starts_with(GZIP_START) {
        let member = *rest;
        let (mut decoder, earlier) = (GzDecoder::new(&mut *rest), unpacked.len());
        let trusted = on_trust.min(limit).saturating_sub(earlier);
        let mut start = decoder.by_ref().take(trusted as u64);
        if start.read_to_end(&mut unpacked).map_err(not_unpacked)? < trusted {
            continue;
        }
        let mut measured = GzDecoder::new(member).take((limit - earlier) as u64 + 1);
        let size =
            earlier + io::copy(&mut measured, &mut io::sink()).map_err(not_unpacked)? as usize;
        if size > limit {
            return Err(too_large());
        }
        unpacked.try_reserve(size - unpacked.len()).map_err(|error| not_unpacked(error.into()))?;
        decoder.read_to_end(&mut unpacked).map_err(not_unpacked)?;
    }
    Ok(unpacked)
}

fn not_unpacked(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::OutOfMemory => {
            Error::new(ErrorCode::TooLarge, "there is not enough memory to unpack it")
        }
        _ => Error::new(
            ErrorCode::Malformed,
            "this gzip file is cut off or damaged; compress it again",
        ),
    }
}

fn too_large() -> Error {
    let limit = MAX_INPUT_BYTES >> 20;
    Error::new(ErrorCode::TooLarge, format!("the input is over the limit of {limit} MiB, unpacked"))
}

fn too_many_layers() -> Error {
    let message = format!("the input is gzipped more than {MAX_GZIP_LAYERS} times over");
    Error::new(ErrorCode::TooLarge, message)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn zeros(count: u64) -> Vec<u8> {
        let mut packed = Vec::new();
        flate2::read::GzEncoder::new(io::repeat(0).take(count), flate2::Compression::fast())
            .read_to_end(&mut packed)
            .unwrap();
        packed
    }

    #[test]
    fn gzip_is_unpacked_up_to_the_limit_and_no_further() {
        for size in [99, 100, 101, 1000] {
            assert_eq!(gunzip(&mut &*zeros(size), 100, 1000).unwrap().len() as u64, size);
        }
        let refusal = gunzip(&mut &*zeros(1001), 100, 1000).unwrap_err();
        assert_eq!(refusal.code, ErrorCode::TooLarge);
    }
}
