//! Ids by which code hosts follow a finding from one run to the next.

use rustc_hash::FxHashMap;

use crate::finding::Finding;
use crate::query::Context;

/// FNV-1a, spelt out because the standard library's hashes may change between releases.
pub(crate) fn fingerprint(parts: &[&str]) -> String {
    let bytes = parts.iter().flat_map(|part| part.bytes().chain([0]));
    let hash = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    });
    format!("{hash:016x}")
}

/// Wording, causes, values and line numbers are left out, since they change while the hazard stays.
pub(super) fn assign(cx: &Context<'_>, findings: &mut [Finding<'_>], plan_path: &str) {
    let mut seen = FxHashMap::<String, usize>::default();
    for finding in findings {
        let first = fingerprint(&[plan_path, finding.rule, &finding.worst.about.address(cx)]);
        let earlier = seen.entry(first.clone()).or_default();
        finding.ruling.fingerprint =
            if *earlier == 0 { first } else { fingerprint(&[&first, &earlier.to_string()]) };
        *earlier += 1;
    }
}
