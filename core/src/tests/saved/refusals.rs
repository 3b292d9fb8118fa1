//! Saved plans that are not read, and what is said instead.

use crate::report::CaveatCode;
use crate::{Error, ErrorCode, Options, check};

use super::{Saved, field};

fn refusal(input: &[u8]) -> Error {
    check(input, &Options::default()).unwrap_err()
}

fn plan() -> Saved {
    Saved::of("cases/tainted")
}

#[test]
fn unknown_forms_are_refused_with_the_command_to_run() {
    let encrypted = br#"{"meta":{"key_provider.pbkdf2.k":"e30="},"encrypted_data":"AAAA","encryption_version":"v0"}"#;
    for (input, cause) in [
        (plan().with_fields(&[0x08, 4]).bytes(), "format 4"),
        (plan().with_fields(&field(14, b"1.0.11")).bytes(), "oldest known is 1.1"),
        (encrypted.to_vec(), "encrypted"),
        (br#"{"remote_plan_format":1,"run_id":"run-1"}"#.to_vec(), "HCP Terraform"),
        (b"tfplan\x02\x7f\xff".to_vec(), "0.11"),
    ] {
        let Error { code, message } = refusal(&input);
        assert_eq!(code, ErrorCode::Unsupported, "{message}");
        assert!(message.contains(cause) && message.contains("terraform show"), "{message}");
    }
}

#[test]
fn a_newer_release_is_read_and_blocks_only_with_what_is_new_to_planlens() {
    let known = plan().report();
    for version in ["1.16.0", "1.99.0-beta1", "2.0.0", "nightly"] {
        let report = plan().with_fields(&field(14, version.as_bytes())).report();
        assert_eq!((&report.changes, &report.caveats), (&known.changes, &known.caveats));
    }
    // In Terraform 1.2, the checks' field held an address and its result.
    let old_result = field(19, &[&field(1, b"a_b.c")[..], &[0x18, 1], &field(6, b"no")].concat());
    assert_eq!(plan().with_fields(&old_result).report().caveats, known.caveats);
    let entry = |more: &[u8], change: &[u8]| {
        let change = [change, &field(2, &field(1, &[0x80]))].concat();
        field(3, &[&field(13, b"a_b.c")[..], &field(9, &change), more].concat())
    };
    for (fields, named, blocks) in [
        (field(40, b"x"), "plan field 40", false),
        (field(19, &[0x18, 4]), "check status 4", true),
        (vec![0x88, 0x01, 7], "mode 7", true),
        (entry(&[0x60, 17], &[]), "reason 17", false),
        (entry(&field(15, b"x"), &[]), "resource field 15", false),
        (entry(&[], &field(9, b"x")), "change field 9", false),
        (entry(&[], &[0x08, 11]), "a_b.c", true),
    ] {
        let caveats = plan().with_fields(&fields).report().caveats;
        let caveat = caveats.iter().find(|it| it.code == CaveatCode::UnknownAction).expect(named);
        assert!(caveat.blocks == blocks && caveat.message.contains(named), "{caveat:?}");
    }
}

#[test]
fn damage_is_named() {
    let whole = plan().bytes();
    for input in [
        whole[..whole.len() / 2].to_vec(),
        plan().with("tfplan", [0xff; 9]).bytes(),
        plan().with("tfstate", "{").bytes(),
        plan().with("tfconfig/modules.json", "7").bytes(),
    ] {
        assert_eq!(refusal(&input).code, ErrorCode::Malformed);
    }
    assert_eq!(refusal(&Saved(Vec::new()).with("a.txt", "a").bytes()).code, ErrorCode::NotAPlan);
}

#[test]
fn the_stated_size_bounds_unpacking() {
    let whole = Saved(Vec::new()).with("tfplan", vec![0; 1 << 16]).bytes();
    let stating = |size: u32| {
        let size_in_index = memchr::memmem::rfind(&whole, b"PK\x01\x02").unwrap() + 24;
        let mut bytes = whole.clone();
        bytes[size_in_index..][..4].copy_from_slice(&size.to_le_bytes());
        refusal(&bytes)
    };
    assert_eq!(stating(500 << 20).code, ErrorCode::TooLarge);
    assert!(stating(100).message.contains("cannot be unpacked"));
}

#[test]
fn a_deeply_nested_value_is_refused() {
    let variable = [field(1, b"v"), field(2, &field(1, &[0x91; 100_000]))].concat();
    assert_eq!(
        refusal(&plan().with_fields(&field(2, &variable)).bytes()).code,
        ErrorCode::TooLarge
    );
}

#[test]
fn no_changed_byte_causes_a_panic() {
    let (mut random, plan) = (fastrand::Rng::with_seed(7), Saved::of("cases/renamed-without-move"));
    let refused = (0..200).filter(|round| {
        let name = ["tfplan", "tfstate", super::MAIN][round % 3];
        let mut bytes = plan.member(name);
        let position = random.usize(..bytes.len());
        bytes[position] = random.u8(..);
        check(&plan.clone().with(name, bytes).bytes(), &Options::default()).is_err()
    });
    assert!((1..200).contains(&refused.count()));
}
