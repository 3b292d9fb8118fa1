//! An LZMA decoder as a small WebAssembly module. `cargo xtask dist` puts the packed viewer in a
//! custom section of it, and `web/js/unpack.js` has it unpack that.

#![allow(unsafe_code, reason = "an export needs `no_mangle`")]

use std::cell::RefCell;
use std::io::Read;

use lzma_rust2::LzmaReader;

thread_local! {
    /// The packed bytes, and then the unpacked ones.
    static BYTES: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes room for the packed bytes, which the host then writes at [`address`].
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) {
    BYTES.set(vec![0; length]);
}

/// Where the bytes are.
#[unsafe(no_mangle)]
pub extern "C" fn address() -> *mut u8 {
    BYTES.with_borrow_mut(|bytes| bytes.as_mut_ptr())
}

/// Unpacks the bytes and returns their new length, which is 0 if they were damaged.
#[unsafe(no_mangle)]
pub extern "C" fn unpack() -> usize {
    let (packed, mut unpacked) = (BYTES.take(), Vec::new());
    let length = LzmaReader::new_mem_limit(packed.as_slice(), u32::MAX, None)
        .and_then(|mut reader| reader.read_to_end(&mut unpacked));
    BYTES.set(unpacked);
    length.unwrap_or(0)
}
