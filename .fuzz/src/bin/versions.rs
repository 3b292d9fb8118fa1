//! Version ranges. The first line is a catalog entry's `versions`, and the rest a lock file.

#![no_main]

use std::sync::Arc;

use planlens_core::Options;
use planlens_core::policy::Policy;
use planlens_core::source::Sources;
use serde_json::json;

const PLAN: &[u8] = br#"{"format_version": "1.2", "resource_changes": [{
    "address": "acme_box.a", "provider_name": "registry.terraform.io/acme/acme",
    "change": {"actions": ["delete"], "before": {"id": "1"}}
}]}"#;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (range, lock) = text.split_once('\n').unwrap_or((text, ""));
    let fields = "what = 'its contents'\nsource = 'https://example.com'\nconfirmed = true";
    let entry = format!("[[catalog.acme_box.data]]\n{fields}\nversions = {}", json!(range));
    let Ok(policy) = Policy::parse(&entry) else { return };
    let files = [("main.tf", ""), (".terraform.lock.hcl", lock)];
    let sources = Sources::of_files(files.map(|(path, text)| (path.into(), text.into())));
    let sources = sources.ok().map(Arc::new);
    planlens_fuzz::analyse(PLAN, &Options { policy, sources, ..Options::default() });
});
