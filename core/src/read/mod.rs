//! A reader for each input form.

pub mod json;

use crate::plan::Plan;
use crate::{Error, ErrorCode};

/// Reads the plans in an input, whose form is detected from its bytes.
pub fn read(input: &[u8]) -> Result<Vec<Plan>, Error> {
    let text = std::str::from_utf8(input)
        .map_err(|_| Error::new(ErrorCode::NotAPlan, "this is not UTF-8 text"))?;
    Ok(vec![json::read(text)?])
}
