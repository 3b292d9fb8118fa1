//! planlens as a WebAssembly module with no imports. `docs/module.md` describes its interface.

#[cfg(target_arch = "wasm32")]
mod exports;
mod memory;

use std::io::Write;

use planlens_core::{Error, ErrorCode, Request, limits, render};

use memory::Buffer;

/// What one call gives back.
#[derive(Debug, PartialEq)]
pub struct Reply {
    /// The report in the requested format, or `{"error": …}`.
    pub bytes: Vec<u8>,
    /// The exit code that the command would have.
    pub status: u8,
}

/// Analyses `plan` under JSON `options`. `None` means that memory ran out.
pub fn respond(plan: &[u8], options: &[u8]) -> Option<Reply> {
    let mut out = Buffer::default();
    let status = match analyse(plan, options, &mut out) {
        Ok(status) => status?,
        Err(error) => {
            render::write_error(&error, &mut out).ok()?;
            2
        }
    };
    Some(Reply { bytes: out.into_bytes(), status })
}

fn analyse(plan: &[u8], options: &[u8], out: &mut impl Write) -> Result<Option<u8>, Error> {
    if plan.len() > limits::MAX_INPUT_BYTES {
        let message =
            format!("it is larger than the limit of {} MiB", limits::MAX_INPUT_BYTES >> 20);
        return Err(Error::new(ErrorCode::TooLarge, message));
    }
    if !memory::has_room_for(plan, options) {
        return Ok(None);
    }
    let request = Request::from_json(options)?;
    let report = planlens_core::check_within(plan, &request.options, memory::claim)?;
    let written = render::write(&report, request.format, &request.style, out);
    Ok(written.ok().map(|()| report.exit_code()))
}
