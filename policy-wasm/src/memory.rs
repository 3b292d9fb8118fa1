//! Asking for memory in ways that can be refused. An ordinary allocation that fails is a trap.

use std::io;

const MIB: usize = 1 << 20;
/// Room for the catalog and for any small plan.
const BASE_BYTES: usize = 8 * MIB;
/// Room is claimed in pieces, so that what earlier calls freed is reused even if it has gaps.
const PIECES: usize = 16;

/// Whether the analysis can be expected to fit. The room is claimed and given back to the
/// allocator, which also spares the analysis from growing the memory in many slow steps.
pub fn has_room_for(plan: &[u8], options: &[u8]) -> bool {
    // JSON repeats most values, while text and archives are denser than the model made of them.
    let growth = match plan.trim_ascii_start() {
        [b'{', ..] => 4,
        [b'P', b'K', ..] => 100,
        _ => 16,
    };
    let wanted = BASE_BYTES
        .saturating_add(plan.len().saturating_mul(growth))
        .saturating_add(options.len().saturating_mul(40));
    let mut pieces = [const { Vec::<u8>::new() }; PIECES];
    let is_granted = pieces.iter_mut().all(|piece| piece.try_reserve_exact(wanted / PIECES).is_ok());
    // The optimiser may otherwise drop allocations that nothing uses.
    std::hint::black_box(&pieces);
    is_granted
}

/// An output buffer whose writes fail when it cannot grow.
#[derive(Default)]
pub struct Buffer(Vec<u8>);

impl Buffer {
    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }
}

impl io::Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.try_reserve(bytes.len())?;
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
