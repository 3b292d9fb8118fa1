//! `docs/rules` is made from the registry. `UPDATE_DOCS=1` rewrites it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::catalog::Catalog;
use crate::rules::{RULES, index_markdown};

#[test]
fn the_rule_pages_are_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/rules");
    let pages = RULES.iter().map(|rule| (format!("{}.md", rule.id), rule.to_markdown()));
    let wanted: BTreeMap<_, _> = pages.chain([("README.md".into(), index_markdown())]).collect();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::create_dir_all(&folder).unwrap();
        wanted.iter().for_each(|(name, page)| fs::write(folder.join(name), page).unwrap());
    }
    let stale = wanted
        .iter()
        .filter(|(name, page)| fs::read_to_string(folder.join(name)).ok().as_ref() != Some(page));
    let stale: Vec<_> = stale.map(|(name, _)| name).collect();
    assert!(
        stale.is_empty(),
        "{stale:?}: run `UPDATE_DOCS=1 cargo test -p planlens-core rule_pages`"
    );
    assert_eq!(fs::read_dir(&folder).unwrap().count(), wanted.len(), "a page has no rule");
}

#[test]
fn every_example_is_hcl_and_every_rule_covers_something() {
    for rule in RULES {
        assert!(hcl_edit::parser::parse_body(rule.example).is_ok(), "{}", rule.id);
        assert_ne!(rule.types(&Catalog::builtin()), Some(Vec::new()), "{}", rule.id);
    }
}
