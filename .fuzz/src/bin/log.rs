//! An apply's log, joined to a recorded plan.

#![no_main]

use std::sync::Arc;

use planlens_core::{Log, Options};

const PLAN: &[u8] = include_bytes!("../../../tests/recover/not-recreated/plan.json");

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let log = Some(Arc::new(Log { name: "log".into(), bytes: input.into() }));
    planlens_fuzz::analyse(PLAN, &Options { log, ..Options::default() });
});
