//! The models and the rules know nothing of the report's types, so no change to them can alter its
//! format.

use std::fs;
use std::path::Path;

fn assert_apart_from_report(path: &Path) {
    if path.is_dir() {
        fs::read_dir(path)
            .unwrap()
            .for_each(|entry| assert_apart_from_report(&entry.unwrap().path()));
    } else {
        let code = fs::read_to_string(path).unwrap();
        let code = code.replace("saved_report::", "");
        assert!(!code.contains("report::"), "{} uses the report's types", path.display());
    }
}

#[test]
fn the_models_and_the_rules_do_not_use_the_reports_types() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for module in
        "terms plan read mask catalog condition graph causes query access finding rules".split(' ')
    {
        assert_apart_from_report(&src.join(module));
    }
}
