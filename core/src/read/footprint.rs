//! How much memory an input will take, for hosts that must ask before they allocate.

use std::io::Cursor;

use memchr::{memchr_iter, memmem};

use crate::limits::MAX_INPUT_BYTES;

/// The catalog, and the fixed cost of each stage.
const BASE: usize = 8 << 20;
/// A change's share of the model, the graphs and the written report.
const PER_CHANGE: usize = 4096;
const PER_JSON_VALUE: usize = 40;
const PER_TEXT_LINE: usize = 150;
/// A value that is shown in a diff costs this much more, but a large plan shows few of them.
const PER_DIFF_ROW: usize = 450;
const MOST_DIFF_ROWS: usize = 50_000;
const PER_UNPACKED_BYTE: usize = 6;
/// What a reader unpacks, at most, before it finds that an archive is past the limit.
const UNPACKED_BEFORE_REFUSAL: usize = 32 << 20;
/// Deflate cannot shrink data further than this.
const GREATEST_RATIO: u64 = 1032;

/// An estimate, on the high side, of the bytes needed to analyse `input` and write its report.
pub fn footprint(input: &[u8]) -> usize {
    let costs = match unpacked_size(input) {
        Some(size) => vec![(size, PER_UNPACKED_BYTE), (size.min(MOST_DIFF_ROWS), PER_DIFF_ROW)],
        None => {
            let count = |mark: &str| memmem::find_iter(input, mark).count();
            let (values, lines) =
                (memchr_iter(b',', input).count(), memchr_iter(b'\n', input).count());
            vec![
                (input.len(), 2),
                (count("\"actions\"") + count("_change\"") + count("  # "), PER_CHANGE),
                (values, PER_JSON_VALUE),
                (if input.starts_with(b"{\n") { 0 } else { lines }, PER_TEXT_LINE),
                ((values + lines).min(MOST_DIFF_ROWS), PER_DIFF_ROW),
            ]
        }
    };
    costs.iter().fold(BASE, |sum, (count, each)| sum.saturating_add(count.saturating_mul(*each)))
}

/// The size that an archive states for its content.
fn unpacked_size(input: &[u8]) -> Option<usize> {
    let stated = match *input {
        [0x1f, 0x8b, .., a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        [b'P', b'K', ..] => {
            let mut zip = zip::ZipArchive::new(Cursor::new(input)).ok()?;
            let sizes = (0..zip.len()).filter_map(|at| Some(zip.by_index_raw(at).ok()?.size()));
            sizes.fold(0, u64::saturating_add)
        }
        _ => return None,
    };
    let size = usize::try_from(stated.min(input.len() as u64 * GREATEST_RATIO)).ok();
    Some(size.filter(|&size| size <= MAX_INPUT_BYTES).unwrap_or(UNPACKED_BEFORE_REFUSAL))
}
