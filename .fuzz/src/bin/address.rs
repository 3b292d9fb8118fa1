//! Addresses and references. What is parsed must print as text that parses to the same.

#![no_main]

use planlens_core::plan::{Address, Reference};

libfuzzer_sys::fuzz_target!(|text: &str| {
    Reference::parse(text);
    if let Some((address, _)) = Address::parse_prefix(text) {
        assert_eq!(Address::parse(&address.to_string()), Some(address));
    }
});
