//! Lists of units: plain ones, and Terragrunt's run reports and dependencies.

#![no_main]

use planlens_core::units::UnitList;

libfuzzer_sys::fuzz_target!(|input: &[u8]| drop(UnitList::parse(input)));
