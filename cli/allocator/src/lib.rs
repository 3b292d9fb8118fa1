//! The command's allocator. Every allocation goes through the code that this generates, so it is
//! apart from the command's own crate, which a release build does not optimise.

/// It asks for huge pages, and a large plan otherwise spends a quarter of its time in page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The default is a second, which is longer than a large plan takes. At 0, that takes a quarter longer.
const MILLISECONDS_TO_KEEP_FREED_MEMORY: std::ffi::c_long = 10;

/// Has what one stage frees go back to the system before the next stage claims its own.
pub fn return_memory_soon() {
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, MILLISECONDS_TO_KEEP_FREED_MEMORY);
}
