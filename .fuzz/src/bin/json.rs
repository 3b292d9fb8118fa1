//! Plan JSON.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| planlens_fuzz::analyse(input, &Default::default()));
