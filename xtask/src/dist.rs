//! `cargo xtask dist`: the viewer, its example plans and the policy module.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::bundle::bundle;
use crate::pack::pack;
use crate::setup::{self, WASM_TARGET};
use crate::shell;

/// Where everything goes.
pub const DIR: &str = "dist";

/// The most that opening the viewer may download, in gzipped bytes.
const DOWNLOAD_LIMIT: usize = 1_000_000;

#[derive(clap::Args, Default)]
pub struct Args {
    /// Build quickly, without optimising or checking the size
    #[arg(long)]
    pub dev: bool,
    /// Leave the policy module out
    #[arg(long)]
    pub viewer_only: bool,
}

/// Builds everything, and holds the viewer to its download limit.
pub fn run(args: &Args) -> Result<()> {
    let download = build(args)?;
    if !args.dev {
        eprintln!("The viewer downloads {download} of at most {DOWNLOAD_LIMIT} bytes, gzipped.");
        ensure!(download <= DOWNLOAD_LIMIT, "the viewer is too large");
    }
    Ok(())
}

/// Builds everything, and returns the size of the viewer's download.
pub fn build(args: &Args) -> Result<usize> {
    if !args.viewer_only {
        policy_module(args.dev)?;
    }
    let mut viewer = Viewer::bind(&compile("planlens-web", "wasm", args.dev)?, args.dev)?;
    if !args.dev {
        let unpacker = shell::read(compile("planlens-unpack", "release", args.dev)?)?;
        viewer.module = pack(&viewer.module, unpacker)?;
    }
    publish("planlens-report.html", viewer.report_template()?)?;
    publish("planlens-viewer.d.ts", shell::read("web/js/planlens-viewer.d.ts")?)?;
    publish_examples()?;
    let page = viewer.page_files()?;
    page.iter().try_for_each(|(name, contents)| publish(name, contents))?;
    page.iter().map(|(_, contents)| gzipped_size(contents)).sum()
}

/// Builds the policy module alone.
pub fn policy_module(dev: bool) -> Result<()> {
    publish("planlens_policy.wasm", shell::read(compile("planlens-policy", "module", dev)?)?)
}

/// Compiles a package for WebAssembly and returns the module's path.
fn compile(package: &str, profile: &str, dev: bool) -> Result<PathBuf> {
    let (profile, directory) = shell::profile(profile, dev);
    setup::rust_target(WASM_TARGET)?;
    let build = ["build", "-p", package, "--target", WASM_TARGET, "--profile", profile];
    shell::run(&mut shell::cargo(&build))?;
    let module = format!("{}.wasm", package.replace('-', "_"));
    Ok(shell::target_dir()?.join(WASM_TARGET).join(directory).join(module))
}

/// The viewer's module and the script that binds it to the browser.
struct Viewer {
    module: Vec<u8>,
    bindings: String,
}

impl Viewer {
    fn bind(compiled: &Path, dev: bool) -> Result<Self> {
        let out = compiled.with_extension("bound");
        let mut flags = vec!["wasm-bindgen", "--target", "no-modules", "--no-typescript"];
        if !dev {
            flags.push("--remove-name-section");
        }
        let paths = ["--out-dir".as_ref(), out.as_os_str(), compiled.as_os_str()];
        let arguments = flags.iter().map(AsRef::as_ref).chain(paths);
        wasm_bindgen_cli::wasm_bindgen::run_cli_with_args(arguments)?;
        // The generated script holds one instance. In a function, it makes one for each element.
        let glue = shell::read_text(out.join("planlens_web.js"))?;
        Ok(Self {
            module: shell::read(out.join("planlens_web_bg.wasm"))?,
            bindings: format!("function createBindings() {{\n{glue}\nreturn wasm_bindgen;\n}}"),
        })
    }

    fn script(&self, entry: &str) -> Result<String> {
        bundle(entry, &|name| match name {
            "bindings.js" => Ok(self.bindings.clone()),
            _ => shell::read_text(Path::new("web/js").join(name)),
        })
    }

    /// All that a browser fetches to open a plan on the viewer's page.
    fn page_files(&self) -> Result<Vec<(&'static str, Vec<u8>)>> {
        Ok(vec![
            ("index.html", shell::read("index.html")?),
            ("planlens-icon.svg", shell::read("web/page/icon.svg")?),
            ("planlens-page.css", shell::read("web/page/page.css")?),
            ("planlens-page.js", self.script("page.js")?.into()),
            ("planlens-viewer.js", self.script("viewer.js")?.into()),
            ("planlens-worker.js", self.script("worker.js")?.into()),
            ("planlens-viewer.wasm", self.module.clone()),
        ])
    }

    /// The page that `planlens check --format html` puts a report in.
    fn report_template(&self) -> Result<String> {
        let script = self.script("report.js")?;
        ensure!(!script.contains("</script"), "the viewer's script would end its own element");
        Ok(shell::read_text("web/page/report.html")?
            .replace("/*STYLE*/", &shell::read_text("web/page/page.css")?)
            .replace("/*SCRIPT*/", &script)
            .replace("/*MODULE*/", &BASE64_STANDARD.encode(&self.module)))
    }
}

fn publish_examples() -> Result<()> {
    let examples: Vec<serde_json::Value> =
        serde_json::from_slice(&shell::read("web/examples.json")?)?;
    for example in examples {
        let id = example["id"].as_str().context("an entry of web/examples.json has no id")?;
        let plan = shell::read(format!("tests/cases/{id}/plan.json"))?;
        publish(&format!("examples/{id}.json"), plan)?;
    }
    Ok(())
}

fn publish(name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
    shell::write(Path::new(DIR).join(name), contents)
}

fn gzipped_size(bytes: &[u8]) -> Result<usize> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?.len())
}
