//! `cargo xtask test`: every test, in every runtime.

use anyhow::Result;
use clap::ValueEnum;
use serde_json::json;
use xshell::{Cmd, Shell, cmd};

use crate::setup::{self, WASM_TARGET};
use crate::{dist, package_tests, workspace};

/// The crates that ship. Sharing features with xtask's dependencies would compile them all again.
const PRODUCT: [&str; 4] =
    ["--workspace", "--exclude=xtask", "--exclude=wasm-test-runner", "--exclude=planlens-fuzz"];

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
    /// The built viewer in Firefox
    Firefox,
    /// Each way to install the command, and the pipelines that run it
    Package,
}

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    let suites = if args.suites.is_empty() { Suite::value_variants() } else { &args.suites };
    // Whatever is missing shows up now, and not after minutes of compiling.
    setup::node_packages(sh)?;
    setup::chromium(sh)?;
    setup::chromedriver(sh)?;
    if suites.contains(&Suite::Firefox) {
        setup::firefox(sh)?;
    }
    if suites.contains(&Suite::Package) {
        package_tests::install_programs(sh)?;
    }
    if suites != [Suite::Wasm] {
        dist::run(sh, &dist::Args { dev: args.dev, viewer_only: false })?;
        let build = || cmd!(sh, "cargo build --all-targets {PRODUCT...}");
        if suites.contains(&Suite::Browser) || suites.contains(&Suite::Firefox) {
            build().envs([dist::viewer_variable()?]).run()?;
            let built = workspace::target_dir()?.join("debug/planlens");
            sh.copy_file(&built, built.with_file_name("planlens-with-viewer"))?;
        }
        build().run()?;
    }
    for suite in suites {
        match suite {
            Suite::Native => native_tests(sh)?,
            Suite::Wasm => wasm_tests(sh)?,
            Suite::Node => node_tests(sh, "tests/node", None)?.run()?,
            Suite::Browser => node_tests(sh, "tests/browser", None)?.run()?,
            // That one tests the analysis, which is the same in every browser, and takes minutes.
            Suite::Firefox => node_tests(sh, "tests/browser", Some("same-report.test.js"))?
                .env("PLANLENS_BROWSER", "firefox")
                .env("FIREFOX", setup::firefox(sh)?)
                .run()?,
            Suite::Package => package_tests::run(sh, node_tests(sh, "tests/package", None)?)?,
        }
    }
    Ok(())
}

fn native_tests(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo test --no-fail-fast {PRODUCT...}").run()?;
    Ok(cmd!(sh, "cargo test -p xtask --profile quick").run()?)
}

fn wasm_tests(sh: &Shell) -> Result<()> {
    setup::rust_target(sh, WASM_TARGET)?;
    let flags = [
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ];
    let capabilities =
        json!({"goog:chromeOptions": {"binary": setup::chromium(sh)?, "args": flags}});
    let capabilities_file = workspace::target_dir()?.join("webdriver.json");
    sh.write_file(&capabilities_file, capabilities.to_string())?;
    cmd!(sh, "cargo build -p wasm-test-runner --example wasm-test-runner --profile quick").run()?;
    let runner = json!([workspace::target_dir()?.join("quick/examples/wasm-test-runner")]);
    cmd!(sh, "cargo test -p planlens-web --target {WASM_TARGET} --config")
        .arg(format!("target.{WASM_TARGET}.runner={runner}"))
        .env("CHROMEDRIVER", setup::chromedriver(sh)?)
        .env("WASM_BINDGEN_TEST_WEBDRIVER_JSON", capabilities_file)
        .env("WASM_BINDGEN_TEST_TIMEOUT", "300")
        .run()?;
    Ok(())
}

fn node_tests<'a>(sh: &'a Shell, directory: &str, except: Option<&str>) -> Result<Cmd<'a>> {
    let mut files = sh.read_dir(directory)?;
    files.retain(|file| file.to_string_lossy().ends_with(".test.js"));
    files.retain(|file| except.is_none_or(|name| !file.ends_with(name)));
    Ok(cmd!(sh, "node --test --test-reporter=spec {files...}")
        .env("CHROMIUM", setup::chromium(sh)?)
        .env("PLANLENS", workspace::target_dir()?.join("debug/planlens")))
}
