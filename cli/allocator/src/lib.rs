//! The command's allocator. Every allocation goes through the code that this generates, so it is
//! apart from the command's own crate, which a release build does not optimise.

/// It asks for huge pages, and a large plan otherwise spends a quarter of its time in page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
