//! planlens as a WebAssembly module with no imports. `docs/module.md` describes its interface.

#[cfg(target_arch = "wasm32")]
mod exports;
mod memory;

use planlens_core::compare::Snapshot;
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
    reply(&|out| {
        if !fits(plan, options)? {
            return Ok(None);
        }
        let request = Request::from_json(options)?;
        let report = planlens_core::check_within(plan, &request.options, memory::claim)?;
        let written = render::write(&report, request.format, &request.style, out);
        Ok(written.ok().map(|()| report.exit_code()))
    })
}

/// Compares two plans or reports under JSON `options`. `None` means that memory ran out.
pub fn compare(reviewed: &[u8], current: &[u8], options: &[u8]) -> Option<Reply> {
    reply(&|out| {
        if !fits(&[], options)? {
            return Ok(None);
        }
        let (mut request, depth) = Request::to_compare(options)?;
        let mut read = |role: &str, input: &[u8]| {
            request.options.source = role.into();
            let read =
                || Snapshot::read_within(input.into(), &request.options, Some(&memory::claim));
            let snapshot = fits(input, &[]).and_then(|fits| fits.then(read).transpose());
            let named = |error: Error| Error::new(error.code, format!("{role}: {error}"));
            snapshot.map(|read| read.map(|(_, snapshot)| snapshot)).map_err(named)
        };
        let Some(reviewed) = read("reviewed", reviewed)? else { return Ok(None) };
        let Some(current) = read("current", current)? else { return Ok(None) };
        let comparison = planlens_core::compare::compare(&reviewed, &current, depth);
        let written = render::write_comparison(&comparison, request.format, &request.style, out);
        Ok(written.ok().map(|()| comparison.exit_code()))
    })
}

/// Writes its answer and gives the exit code, or `None` if memory ran out.
type Work<'a> = &'a dyn Fn(&mut Buffer) -> Result<Option<u8>, Error>;

fn reply(work: Work<'_>) -> Option<Reply> {
    let mut out = Buffer::default();
    let status = match work(&mut out) {
        Ok(status) => status?,
        Err(error) => {
            render::write_error(&error, &mut out).ok()?;
            2
        }
    };
    Some(Reply { bytes: out.into_bytes(), status })
}

/// Whether there is the memory for an input. One that is past the limit is an error.
fn fits(plan: &[u8], options: &[u8]) -> Result<bool, Error> {
    if plan.len() > limits::MAX_INPUT_BYTES {
        let message =
            format!("it is larger than the limit of {} MiB", limits::MAX_INPUT_BYTES >> 20);
        return Err(Error::new(ErrorCode::TooLarge, message));
    }
    Ok(memory::has_room_for(plan, options))
}
