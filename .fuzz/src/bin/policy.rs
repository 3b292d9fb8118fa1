//! The policy file, applied to a recorded plan.

#![no_main]

use planlens_core::Options;
use planlens_core::policy::Policy;

const PLAN: &[u8] = include_bytes!("../../../tests/cases/launch-config-in-use/plan.json");

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(policy) = Policy::parse(text) {
        planlens_fuzz::analyse(PLAN, &Options { policy, ..Options::default() });
    }
});
