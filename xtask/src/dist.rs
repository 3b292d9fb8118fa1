//! `cargo xtask dist`: the viewer, its example plans and the policy module.

use std::io::Write;
use std::panic::resume_unwind;
use std::path::{self, Path, PathBuf};
use std::thread;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use wasm_bindgen_cli_support::Bindgen;
use xshell::{Shell, cmd};

use crate::bundle::bundle;
use crate::setup::{self, WASM_TARGET};
use crate::workspace::{self, Profile};

/// Where everything goes.
pub const DIR: &str = "dist";

/// The viewer as one page, which the command puts a report in.
const REPORT_PAGE: &str = "planlens-report.html";

/// The most that opening the viewer may download, in gzipped bytes.
const DOWNLOAD_LIMIT: usize = 2_500_000;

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
pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    setup::rust_target(sh, WASM_TARGET)?;
    // Each build keeps only one core busy for most of its time.
    let viewer = thread::scope(|scope| {
        let own = sh.clone();
        let module =
            (!args.viewer_only).then(|| scope.spawn(move || policy_module(&own, args.dev)));
        let viewer = Viewer::build(sh, Profile::VIEWER.unless_dev(args.dev));
        if let Some(module) = module {
            module.join().unwrap_or_else(|panic| resume_unwind(panic))?;
        }
        viewer
    })?;
    viewer.publish_site(sh)?;
    publish(sh, REPORT_PAGE, viewer.report_template(sh)?)?;
    publish(sh, "planlens-viewer.d.ts", sh.read_binary_file("web/js/planlens-viewer.d.ts")?)?;
    if !args.dev {
        let sizes = viewer.page_files(sh)?.into_iter().map(|(_, file)| gzipped_size(&file));
        let download = sizes.sum::<Result<usize>>()?;
        eprintln!("The viewer downloads {download} of at most {DOWNLOAD_LIMIT} bytes, gzipped.");
        ensure!(download <= DOWNLOAD_LIMIT, "the viewer is too large");
    }
    Ok(())
}

/// Builds the policy module alone.
pub fn policy_module(sh: &Shell, dev: bool) -> Result<()> {
    let module = compile(sh, "planlens-policy", Profile::MODULE.unless_dev(dev))?;
    publish(sh, "planlens_policy.wasm", sh.read_binary_file(module)?)
}

/// What builds the viewer into the command, when it is in Cargo's environment.
pub fn viewer_variable() -> Result<(&'static str, PathBuf)> {
    Ok(("PLANLENS_REPORT_TEMPLATE", path::absolute(Path::new(DIR).join(REPORT_PAGE))?))
}

/// Compiles a package for WebAssembly and returns the module's path.
fn compile(sh: &Shell, package: &str, profile: Profile) -> Result<PathBuf> {
    setup::rust_target(sh, WASM_TARGET)?;
    cmd!(sh, "cargo build -p {package} --target {WASM_TARGET}").arg(profile.flag()).run()?;
    let module = format!("{}.wasm", package.replace('-', "_"));
    Ok(workspace::target_dir()?.join(WASM_TARGET).join(profile.folder()).join(module))
}

/// The viewer's module and the script that binds it to the browser.
pub struct Viewer {
    module: Vec<u8>,
    bindings: String,
}

impl Viewer {
    pub fn build(sh: &Shell, profile: Profile) -> Result<Self> {
        let compiled = compile(sh, "planlens-web", profile)?;
        let out = compiled.with_extension("bound");
        Bindgen::new()
            .input_path(compiled)
            .no_modules(true)?
            .remove_name_section(profile != Profile::DEV)
            .generate(&out)?;
        // The generated script holds one instance. In a function, it makes one for each element.
        let glue = sh.read_file(out.join("planlens_web.js"))?;
        Ok(Self {
            module: sh.read_binary_file(out.join("planlens_web_bg.wasm"))?,
            bindings: format!("function createBindings() {{\n{glue}\nreturn wasm_bindgen;\n}}"),
        })
    }

    /// Writes the page, all that it loads, and its example plans.
    pub fn publish_site(&self, sh: &Shell) -> Result<()> {
        for (name, contents) in self.page_files(sh)? {
            publish(sh, name, contents)?;
        }
        publish_examples(sh)
    }

    fn script(&self, sh: &Shell, entry: &str) -> Result<String> {
        bundle(entry, &|name| match name {
            "bindings.js" => Ok(self.bindings.clone()),
            _ => Ok(sh.read_file(Path::new("web/js").join(name))?),
        })
    }

    /// All that a browser fetches to open a plan on the viewer's page.
    fn page_files(&self, sh: &Shell) -> Result<Vec<(&'static str, Vec<u8>)>> {
        Ok(vec![
            ("index.html", sh.read_binary_file("index.html")?),
            ("planlens-icon.svg", sh.read_binary_file("web/page/icon.svg")?),
            ("planlens-page.css", sh.read_binary_file("web/page/page.css")?),
            ("planlens-page.js", self.script(sh, "page.js")?.into()),
            ("planlens-viewer.js", self.script(sh, "viewer.js")?.into()),
            ("planlens-worker.js", self.script(sh, "worker.js")?.into()),
            ("planlens-viewer.wasm", self.module.clone()),
        ])
    }

    /// The page that `planlens check --format html` puts a report in.
    fn report_template(&self, sh: &Shell) -> Result<String> {
        let script = self.script(sh, "report.js")?;
        ensure!(!script.contains("</script"), "the viewer's script would end its own element");
        Ok(sh
            .read_file("web/page/report.html")?
            .replace("/*STYLE*/", &sh.read_file("web/page/page.css")?)
            .replace("/*SCRIPT*/", &script)
            .replace("/*MODULE*/", &BASE64_STANDARD.encode(&self.module)))
    }
}

fn publish_examples(sh: &Shell) -> Result<()> {
    let examples: Vec<serde_json::Value> =
        serde_json::from_slice(&sh.read_binary_file("web/examples.json")?)?;
    for example in examples {
        let id = example["id"].as_str().context("an entry of web/examples.json has no id")?;
        let plan = sh.read_binary_file(format!("tests/cases/{id}/plan.json"))?;
        publish(sh, &format!("examples/{id}.json"), plan)?;
    }
    Ok(())
}

fn publish(sh: &Shell, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
    Ok(sh.write_file(Path::new(DIR).join(name), contents)?)
}

fn gzipped_size(bytes: &[u8]) -> Result<usize> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?.len())
}
