//! Plan text of every version, apply logs, and their wrappers.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| planlens_fuzz::analyse(input, &Default::default()));
