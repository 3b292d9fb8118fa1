//! Asking for memory in ways that can be refused. An ordinary allocation that fails is a trap.

use std::io;

use planlens_core::Request;
use planlens_core::read::footprint;

/// The analysis makes a million small allocations, and this is quicker than the default.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// The estimate reads an archive's index.
const FOR_ESTIMATING: usize = 2 << 20;
/// Room is claimed in pieces, so that what earlier calls freed is reused even if it has gaps.
const PIECES: usize = 16;
const SHORT_WRITE: usize = 12;

/// Whether the analysis can be expected to fit. The room is claimed and given back to the
/// allocator, which also spares the analysis from growing the memory in many slow steps.
pub fn has_room_for(plan: &[u8], options: &[u8]) -> bool {
    let for_options = Request::footprint(options);
    claim(FOR_ESTIMATING) && claim(footprint(plan).saturating_add(for_options))
}

/// Whether this many bytes can be had beside all that is in use.
pub fn claim(bytes: usize) -> bool {
    let mut pieces = [const { Vec::<u8>::new() }; PIECES];
    let is_granted = pieces.iter_mut().all(|piece| piece.try_reserve_exact(bytes / PIECES).is_ok());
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
        if self.0.capacity() - self.0.len() < bytes.len() {
            self.0.try_reserve(bytes.len())?;
        }
        // JSON is written in tiny pieces, and `memory.copy` is a slow call out of the module.
        if bytes.len() <= SHORT_WRITE {
            bytes.iter().for_each(|byte| self.0.push(*byte));
        } else {
            self.0.extend_from_slice(bytes);
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
