//! `cargo xtask test`: every test, in every runtime.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::Result;
use clap::ValueEnum;
use serde_json::json;

use crate::setup::{self, WASM_TARGET};
use crate::shell::{self, cargo, command};
use crate::{dist, package_tests};

/// The crates that ship. Sharing features with xtask's dependencies would compile them all again.
const PRODUCT: [&str; 5] = ["--workspace", "--exclude", "xtask", "--exclude", "planlens-fuzz"];

#[derive(clap::Args)]
pub struct Args {
    /// The suites to run [default: all]
    suites: Vec<Suite>,
    /// Test unoptimised modules, which build sooner
    #[arg(long)]
    dev: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Suite {
    /// Unit, integration and end-to-end tests in Rust
    Native,
    /// The viewer's wasm-bindgen tests, in Chromium
    Wasm,
    /// The policy module under Node.js
    Node,
    /// The built viewer in Chromium, and its reports against the other runtimes'
    Browser,
    /// Each way to install the command, and the pipelines that run it
    Package,
}

pub fn run(args: &Args) -> Result<()> {
    let suites = if args.suites.is_empty() { Suite::value_variants() } else { &args.suites };
    // Whatever is missing shows up now, and not after minutes of compiling.
    setup::node_packages()?;
    setup::chromium()?;
    setup::chromedriver()?;
    if suites.contains(&Suite::Package) {
        package_tests::install_programs()?;
    }
    if suites != [Suite::Wasm] {
        dist::run(&dist::Args { dev: args.dev, viewer_only: false })?;
        shell::run(cargo(&["build", "--all-targets"]).args(PRODUCT))?;
    }
    for suite in suites {
        match suite {
            Suite::Native => native_tests()?,
            Suite::Wasm => wasm_tests()?,
            Suite::Node => shell::run(&mut node_tests("tests/node")?)?,
            Suite::Browser => shell::run(&mut node_tests("tests/browser")?)?,
            Suite::Package => package_tests::run(node_tests("tests/package")?)?,
        }
    }
    Ok(())
}

fn native_tests() -> Result<()> {
    shell::run(cargo(&["test", "--no-fail-fast"]).args(PRODUCT))?;
    shell::run(&mut cargo(&["test", "-p", "xtask"]))
}

fn wasm_tests() -> Result<()> {
    setup::rust_target(WASM_TARGET)?;
    let flags = [
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ];
    let capabilities = json!({"goog:chromeOptions": {"binary": setup::chromium()?, "args": flags}});
    let capabilities_file = shell::target_dir()?.join("webdriver.json");
    shell::write(&capabilities_file, capabilities.to_string())?;
    let runner = json!([env::current_exe()?, "wasm-test-runner"]);
    shell::run(
        cargo(&["test", "-p", "planlens-web", "--target", WASM_TARGET, "--config"])
            .arg(format!("target.{WASM_TARGET}.runner={runner}"))
            .env("CHROMEDRIVER", setup::chromedriver()?)
            .env("WASM_BINDGEN_TEST_WEBDRIVER_JSON", capabilities_file)
            .env("WASM_BINDGEN_TEST_TIMEOUT", "300"),
    )
}

/// Runs one wasm32 test binary, given its path and the arguments for it.
pub fn run_wasm_binary(arguments: Vec<String>) -> Result<()> {
    let program = std::iter::once("wasm-bindgen-test-runner".to_owned());
    wasm_bindgen_cli::wasm_bindgen_test_runner::run_cli_with_args(program.chain(arguments))
}

fn node_tests(directory: &str) -> Result<Command> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory)? {
        let name = entry?.file_name();
        if name.to_string_lossy().ends_with(".test.js") {
            files.push(Path::new(directory).join(name));
        }
    }
    files.sort();
    let mut node = command("node", &["--test", "--test-reporter=spec"]);
    node.args(files)
        .env("CHROMIUM", setup::chromium()?)
        .env("PLANLENS", shell::target_dir()?.join("debug/planlens"));
    Ok(node)
}
