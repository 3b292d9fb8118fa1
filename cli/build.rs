//! Embeds the viewer's page for `--format html`, when the environment names a built one, and sets
//! the size of the stack on Windows.

use std::path::PathBuf;
use std::{env, fs, io};

const VARIABLE: &str = "PLANLENS_REPORT_TEMPLATE";
const STACK_BYTES: usize = 8 << 20;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed={VARIABLE}");
    // The limits on nesting count on the 8 MiB that Linux and macOS give, and Windows gives 1.
    match env::var("TARGET").unwrap_or_default() {
        target if target.ends_with("-windows-msvc") => {
            println!("cargo::rustc-link-arg-bins=/STACK:{STACK_BYTES}")
        }
        target if target.contains("-windows-") => {
            println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK_BYTES}")
        }
        _ => {}
    }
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
