//! Addresses. What is parsed must print as text that parses to the same.

#![no_main]

use planlens_core::report::Address;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some((address, _)) = Address::parse_prefix(text) {
        assert_eq!(Address::parse(&address.to_string()), Some(address));
    }
});
