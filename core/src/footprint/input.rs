//! The memory that an input will take, judged from its bytes.

use std::io::Cursor;

use memchr::memmem::Finder;

use crate::limits::MAX_INPUT_BYTES;

/// The catalog, and the fixed cost of each stage.
const BASE: usize = 8 << 20;
/// A change's share of the model, the graphs and the written report.
const PER_CHANGE: usize = 4096;
const PER_RESOURCE: usize = 512;
const PER_JSON_VALUE: usize = 40;
/// An object whose names no other one shares.
const PER_JSON_OBJECT: usize = 128;
const PER_TEXT_LINE: usize = 150;
/// A value that is shown in a diff costs this much more. Only the plan itself tells whether more
/// than this many are, so `check_within` asks again.
const PER_DIFF_ROW: usize = 450;
const MOST_DIFF_ROWS: usize = 50_000;
const PER_UNPACKED_BYTE: usize = 6;
/// What a reader unpacks, at most, before it finds that an archive is past the limit.
const UNPACKED_BEFORE_REFUSAL: usize = 32 << 20;
/// Deflate cannot shrink data further than this.
const GREATEST_RATIO: u64 = 1032;

/// A large input is sampled in this many windows, since a full scan costs a tenth of the analysis.
const WINDOWS: usize = 1024;
const WINDOW_BYTES: usize = 1024;

/// An estimate, on the high side, of the bytes needed to analyse `input` and write its report.
pub fn footprint(input: &[u8]) -> usize {
    let costs = match unpacked_size(input) {
        Some(size) => vec![(size, PER_UNPACKED_BYTE), (size.min(MOST_DIFF_ROWS), PER_DIFF_ROW)],
        None => {
            let count = |mark: &str| estimate_count(input, mark);
            let filled = |open, empty| count(open).saturating_sub(count(empty));
            let (values, lines) = (count(","), count("\n"));
            vec![
                (input.len(), 2),
                (count("\"actions\"") + count("_change\"") + count("  # "), PER_CHANGE),
                (count("\"address\""), PER_RESOURCE),
                (values + filled("[", "[]"), PER_JSON_VALUE),
                (filled("{", "{}"), PER_JSON_OBJECT),
                (if input.starts_with(b"{\n") { 0 } else { lines }, PER_TEXT_LINE),
                ((values + lines).min(MOST_DIFF_ROWS), PER_DIFF_ROW),
            ]
        }
    };
    costs.iter().fold(BASE, |sum, (count, each)| sum.saturating_add(count.saturating_mul(*each)))
}

/// How often a mark occurs: exactly in a small input, and a little on the high side in a large one.
fn estimate_count(input: &[u8], mark: &str) -> usize {
    let finder = Finder::new(mark);
    let stride = input.len() / WINDOWS;
    if stride <= 2 * WINDOW_BYTES {
        return finder.find_iter(input).count();
    }
    let in_window = |number: usize| {
        // The windows are unevenly spaced, so as not to keep step with a repeating input.
        let rest = &input[number * stride + number.wrapping_mul(0x9e37_79b1) % stride..];
        finder.find_iter(&rest[..rest.len().min(WINDOW_BYTES + mark.len() - 1)]).count()
    };
    let seen: usize = (0..WINDOWS).map(in_window).sum();
    (seen + seen / 8).saturating_mul(stride.div_ceil(WINDOW_BYTES))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sampled_count_is_close_and_not_low() {
        for period in [16, 1000, 4096] {
            let input = format!("{:period$}", "\"actions\"").repeat((4 << 20) / period);
            let exact = input.len() / period;
            let estimate = estimate_count(input.as_bytes(), "\"actions\"");
            assert!((exact..exact * 3 / 2).contains(&estimate), "{estimate} for {exact}");
        }
    }
}
