//! The module's exports: all the raw pointers in the project.

#![allow(unsafe_code)]

use std::alloc::Layout;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicU8, Ordering};

/// Static, since there may be no memory left to build it in.
static OUT_OF_MEMORY: &str = concat!(
    r#"{"error":{"code":"too-large","message":"there is not enough memory to analyse it; "#,
    r#"raise the runtime's limit, or use the native command"},"planlens_version":""#,
    env!("CARGO_PKG_VERSION"),
    "\"}\n"
);
static VERSION: &str = planlens_core::VERSION;

static LAST_STATUS: AtomicU8 = AtomicU8::new(2);

/// Reserves `len` bytes for the host to fill. Returns null when they cannot be had.
#[unsafe(no_mangle)]
pub extern "C" fn alloc(len: usize) -> *mut u8 {
    match Layout::array::<u8>(len) {
        Ok(_) if len == 0 => NonNull::dangling().as_ptr(),
        // SAFETY: the layout's size is not zero.
        Ok(layout) => unsafe { std::alloc::alloc(layout) },
        Err(_) => ptr::null_mut(),
    }
}

/// Frees a buffer.
///
/// # Safety
/// `ptr` and `len` must be those of a live buffer from [`alloc`], [`check`] or [`version`], or `ptr`
/// null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dealloc(ptr: *mut u8, len: usize) {
    let is_static = [OUT_OF_MEMORY, VERSION].iter().any(|text| ptr::eq(ptr, text.as_ptr()));
    if !ptr.is_null() && len > 0 && !is_static {
        // SAFETY: both functions allocate exactly `len` bytes from the global allocator.
        drop(unsafe { Box::from_raw(ptr::slice_from_raw_parts_mut(ptr, len)) });
    }
}

/// Analyses a plan, and returns `ptr << 32 | len` of the reply. The host frees all three buffers.
///
/// # Safety
/// Each pointer must be null, or the start of as many readable bytes as its length says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn check(
    plan_ptr: *const u8,
    plan_len: usize,
    options_ptr: *const u8,
    options_len: usize,
) -> u64 {
    // SAFETY: this is the caller's promise.
    let inputs = unsafe { borrow(plan_ptr, plan_len).zip(borrow(options_ptr, options_len)) };
    let (bytes, status) = match inputs.and_then(|(plan, options)| crate::respond(plan, options)) {
        Some(reply) => (&*Box::leak(reply.bytes.into_boxed_slice()), reply.status),
        None => (OUT_OF_MEMORY.as_bytes(), 2),
    };
    LAST_STATUS.store(status, Ordering::Relaxed);
    pack(bytes)
}

/// Returns `ptr << 32 | len` of planlens's version, such as `1.2.3`. It need not be freed.
#[unsafe(no_mangle)]
pub extern "C" fn version() -> u64 {
    pack(VERSION.as_bytes())
}

/// The outcome of the last [`check`], in any format: 0 passed, 1 blocked, 2 could not analyse.
#[unsafe(no_mangle)]
pub extern "C" fn status() -> u32 {
    LAST_STATUS.load(Ordering::Relaxed).into()
}

fn pack(bytes: &[u8]) -> u64 {
    (bytes.as_ptr() as u64) << 32 | bytes.len() as u64
}

/// `None` for the null pointer of an [`alloc`] that failed.
unsafe fn borrow<'a>(ptr: *const u8, len: usize) -> Option<&'a [u8]> {
    if len == 0 {
        return Some(&[]);
    }
    // SAFETY: the caller promises `len` readable bytes at a pointer that is not null.
    (!ptr.is_null()).then(|| unsafe { std::slice::from_raw_parts(ptr, len) })
}
