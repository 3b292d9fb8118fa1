//! Joins the modules in `web/js` into single scripts, so that building the viewer needs no Node.js.
//!
//! The modules share one scope afterwards. So an import is one line, `import { … } from "./….js";`,
//! renames nothing, and top-level names are unique.

use anyhow::{Context, Result, ensure};

/// Returns `entry` and all that it imports as one script with no imports or exports.
pub fn bundle(entry: &str, read: &impl Fn(&str) -> Result<String>) -> Result<String> {
    let mut script = String::new();
    append(entry, read, &mut Vec::new(), &mut script)?;
    Ok(script)
}

fn append(
    name: &str,
    read: &impl Fn(&str) -> Result<String>,
    seen: &mut Vec<String>,
    script: &mut String,
) -> Result<()> {
    if seen.iter().any(|module| module == name) {
        return Ok(());
    }
    seen.push(name.to_owned());
    for line in read(name)?.lines() {
        if line.starts_with("import ") {
            let module = imported_module(line).with_context(|| format!("in {name}: {line}"))?;
            append(module, read, seen, script)?;
        } else {
            script.push_str(line.strip_prefix("export ").unwrap_or(line));
            script.push('\n');
        }
    }
    Ok(())
}

fn imported_module(line: &str) -> Result<&str> {
    ensure!(!line.contains(" as "), "an import cannot rename");
    let module = line.split_once("} from \"./").and_then(|(_, rest)| rest.strip_suffix("\";"));
    module.context("an import must be one line that takes names from a file beside it")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bundle_with_entry(entry: &str) -> Result<String> {
        bundle("entry.js", &|name| {
            Ok(match name {
                "a.js" => "import { b } from \"./b.js\";\nexport const a = b;",
                "b.js" => "export const b = 1;",
                _ => entry,
            }
            .to_owned())
        })
    }

    #[test]
    fn each_module_comes_once_and_before_its_users() {
        let entry = "import { a } from \"./a.js\";\nimport { b } from \"./b.js\";\nuse(a, b);";
        assert_eq!(bundle_with_entry(entry).unwrap(), "const b = 1;\nconst a = b;\nuse(a, b);\n");
    }

    #[test]
    fn imports_that_one_scope_cannot_express_are_refused() {
        for import in ["import { a as c } from \"./a.js\";", "import a from \"a\";", "import {"] {
            let error = bundle_with_entry(import).unwrap_err();
            assert_eq!(error.to_string(), format!("in entry.js: {import}"));
        }
    }
}
