//! The event stream of `plan -json` and `apply -json`.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| planlens_fuzz::analyse(input, &Default::default()));
