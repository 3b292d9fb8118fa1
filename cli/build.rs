//! Embeds the viewer's page for `--format html`, when the environment names a built one.

use std::path::PathBuf;
use std::{env, fs, io};

const VARIABLE: &str = "PLANLENS_REPORT_TEMPLATE";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed={VARIABLE}");
    let mut page = Vec::new();
    if let Some(path) = env::var_os(VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from) {
        println!("cargo::rerun-if-changed={}", path.display());
        page = fs::read(&path).map_err(|error| {
            io::Error::other(format!("{VARIABLE} must be an absolute path to a file: {error}"))
        })?;
    }
    let out_dir = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(PathBuf::from(out_dir).join("page.html"), page)
}
