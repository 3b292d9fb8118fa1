//! Finds the built viewer, which `--format html` fills in.

use std::path::PathBuf;

use planlens_core::render::REPORT_PLACEHOLDER;

use crate::{Failure, terminal};

const VARIABLE: &str = "PLANLENS_REPORT_TEMPLATE";
const FILE_NAME: &str = "planlens-report.html";
/// Empty unless the build was given a page.
const EMBEDDED: &str = include_str!(concat!(env!("OUT_DIR"), "/page.html"));

pub fn find() -> Result<String, Failure> {
    let path = match terminal::variable(VARIABLE) {
        Some(path) => PathBuf::from(path),
        None if EMBEDDED.contains(REPORT_PLACEHOLDER) => return Ok(EMBEDDED.into()),
        None => beside_executable().ok_or_else(|| {
            format!(
                "the html format needs the built viewer, which this installation lacks. Use a \
                 release binary or the npm package; or run `cargo xtask dist` in a checkout, then \
                 copy dist/{FILE_NAME} beside this executable or name it in {VARIABLE}"
            )
        })?,
    };
    match std::fs::read_to_string(&path) {
        Ok(page) if page.contains(REPORT_PLACEHOLDER) => Ok(page),
        Ok(_) => Err(format!("{} is not the viewer's {FILE_NAME}", path.display()).into()),
        Err(error) => Err(format!("cannot read the viewer at {}: {error}", path.display()).into()),
    }
}

fn beside_executable() -> Option<PathBuf> {
    Some(std::env::current_exe().ok()?.with_file_name(FILE_NAME)).filter(|path| path.is_file())
}
