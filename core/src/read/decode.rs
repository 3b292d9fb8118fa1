//! Bytes to text: gzip and character encodings.

use std::borrow::Cow;
use std::io::{self, Read};

use flate2::bufread::MultiGzDecoder;

use crate::limits::MAX_INPUT_BYTES;
use crate::{Error, ErrorCode};

/// How much is unpacked before the rest is measured. No more than this of a bomb is ever held, and
/// a buffer that doubles holds it in 32 MiB.
const UNPACKED_ON_TRUST: usize = 31 << 20;

/// The bytes themselves, or what they unpack to if they are gzip.
pub fn unpack(bytes: &[u8]) -> Result<Cow<'_, [u8]>, Error> {
    if bytes.len() > MAX_INPUT_BYTES {
        return Err(too_large());
    }
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return Ok(Cow::Borrowed(bytes));
    }
    gunzip(bytes, UNPACKED_ON_TRUST, MAX_INPUT_BYTES).map(Cow::Owned)
}

fn gunzip(bytes: &[u8], on_trust: usize, limit: usize) -> Result<Vec<u8>, Error> {
    let mut decoder = MultiGzDecoder::new(bytes);
    let mut unpacked = Vec::new();
    decoder.by_ref().take(on_trust as u64).read_to_end(&mut unpacked).map_err(not_unpacked)?;
    if unpacked.len() < on_trust {
        return Ok(unpacked);
    }
    let mut measured = MultiGzDecoder::new(bytes).take(limit as u64 + 1);
    let size = io::copy(&mut measured, &mut io::sink()).map_err(not_unpacked)? as usize;
    if size > limit {
        return Err(too_large());
    }
    unpacked
        .try_reserve_exact(size - unpacked.len())
        .map_err(|error| not_unpacked(error.into()))?;
    decoder.read_to_end(&mut unpacked).map_err(not_unpacked)?;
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

/// The bytes as text: UTF-16 if a byte-order mark says so, otherwise UTF-8.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        // The strict check is several times faster than the lossy one, and nearly always passes.
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => {
            str::from_utf8(rest).map_or_else(|_| String::from_utf8_lossy(rest), Cow::Borrowed)
        }
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Cow<'static, str> {
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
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
            assert_eq!(gunzip(&zeros(size), 100, 1000).unwrap().len() as u64, size);
        }
        assert_eq!(gunzip(&zeros(1001), 100, 1000).unwrap_err().code, ErrorCode::TooLarge);
    }
}
