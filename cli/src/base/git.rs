//! Runs the local `git`, which fetches nothing.

use std::ffi::OsStr;
use std::path::Path;

/// What `git` prints in the repository at `root`, or why it failed.
///
/// It runs at the root, since a change could make one of its own folders look like a repository.
pub fn run(root: &Path, arguments: &[&dyn AsRef<OsStr>]) -> Result<Vec<u8>, String> {
    let common: [&dyn AsRef<OsStr>; 3] = [&"-C", &root, &"--literal-pathspecs"];
    let all: Vec<_> = common.iter().chain(arguments).map(|argument| argument.as_ref()).collect();
    // A partial clone would otherwise download a file's content on demand.
    let no_lazy_fetch = std::env::var(NO_LAZY_FETCH).unwrap_or_else(|_| "1".into());
    spawn(&all, (NO_LAZY_FETCH, &no_lazy_fetch))
        .map_err(|complaint| format!("git: {}", complaint.lines().next().unwrap_or("it failed")))
}

/// The same, for a command that prints one line.
pub fn line(root: &Path, arguments: &[&dyn AsRef<OsStr>]) -> Result<String, String> {
    Ok(String::from_utf8_lossy(&run(root, arguments)?).trim().to_owned())
}

pub const NO_LAZY_FETCH: &str = "GIT_NO_LAZY_FETCH";

#[cfg(not(target_os = "wasi"))]
fn spawn(arguments: &[&OsStr], (name, value): (&str, &str)) -> Result<Vec<u8>, String> {
    let output = std::process::Command::new("git").args(arguments).env(name, value).output();
    match output.map_err(|error| format!("it cannot be run: {error}"))? {
        output if output.status.success() => Ok(output.stdout),
        output => Err(String::from_utf8_lossy(&output.stderr).into_owned()),
    }
}

/// WASI starts no programs, so the npm package's launcher does it (`lib/git.js`).
#[cfg(target_os = "wasi")]
#[allow(unsafe_code)]
fn spawn(arguments: &[&OsStr], (name, value): (&str, &str)) -> Result<Vec<u8>, String> {
    #[link(wasm_import_module = "planlens")]
    unsafe extern "C" {
        fn git_run(request: *const u8, length: usize) -> usize;
        fn git_reply(buffer: *mut u8) -> bool;
    }
    let arguments: Vec<_> = arguments.iter().map(|argument| argument.to_string_lossy()).collect();
    let request = serde_json::json!({"args": arguments, "env": {name: value}}).to_string();
    // SAFETY: the host reads the request's bytes, and then writes as many as it said it would.
    let mut reply = vec![0; unsafe { git_run(request.as_ptr(), request.len()) }];
    match unsafe { git_reply(reply.as_mut_ptr()) } {
        true => Ok(reply),
        false => Err(String::from_utf8_lossy(&reply).into_owned()),
    }
}
