//! Checks the catalog's types and attribute paths against the real providers' schemas.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::{conda, workspace};

/// Each provider and version that the catalog is held to. A path may be in any version.
const PROVIDERS: &[(&str, &str)] = &[
    ("aws", "6.46.0"),
    ("aws", "5.64.0"),
    ("azurerm", "4.74.0"),
    ("google", "7.33.0"),
    ("local", "2.9.0"),
    ("null", "3.3.0"),
    ("random", "3.9.0"),
    ("time", "0.14.0"),
    ("tls", "4.3.0"),
];

pub fn run(sh: &Shell) -> Result<()> {
    let schemas = PROVIDERS.iter().map(|(name, version)| schema(sh, name, version));
    let schemas = schemas.collect::<Result<Vec<_>>>()?;
    Ok(cmd!(sh, "cargo run --quiet -p planlens-core --example check_catalog -- {schemas...}")
        .run()?)
}

/// The file that holds a provider's schema, which is made once.
fn schema(sh: &Shell, name: &str, version: &str) -> Result<PathBuf> {
    let dir = workspace::target_dir()?.join("schemas").join(format!("{name}-{version}"));
    let file = dir.with_file_name(format!("{name}-{version}.json"));
    if !file.is_file() {
        let plugins = conda::install(sh, &format!("terraform-provider-{name}={version}"))?;
        // The resource brings in the schema of Terraform's built-in provider.
        let config = format!("provider \"{name}\" {{}}\nresource \"terraform_data\" \"x\" {{}}\n");
        sh.write_file(dir.join("main.tf"), config)?;
        let plugin_dir = format!("-plugin-dir={}", plugins.join("plugins").display());
        offline_terraform(sh, &dir, &["init", "-input=false", &plugin_dir])?;
        sh.write_file(&file, offline_terraform(sh, &dir, &["providers", "schema", "-json"])?)?;
    }
    Ok(file)
}

/// Runs Terraform, and so its providers, in a network namespace that has no way out.
fn offline_terraform(sh: &Shell, dir: &Path, arguments: &[&str]) -> Result<String> {
    let unshare = which::which("unshare")
        .context("this task needs Linux's unshare, to keep the providers off the network")?;
    let terraform = conda::program(sh, "terraform")?;
    let _inside = sh.push_dir(dir);
    let isolated = cmd!(sh, "{unshare} --net --map-root-user {terraform} {arguments...}");
    Ok(isolated.env("CHECKPOINT_DISABLE", "1").read()?)
}
