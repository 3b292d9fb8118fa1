//! Why a saved plan is not read, and what to give planlens instead.

use crate::{Error, ErrorCode};

const INSTEAD: &str = "Run `terraform show -json tfplan > plan.json` (or `tofu show -json`) where the plan was made, and check plan.json.";

/// Refuses a file that `plan -out` writes but that is not an archive.
pub fn refuse_other_forms(input: &[u8]) -> Result<(), Error> {
    of_other_form(input).map_or(Ok(()), Err)
}

fn of_other_form(input: &[u8]) -> Option<Error> {
    if input.strip_prefix(b"tfplan").and_then(<[u8]>::first).is_some_and(|format| *format < b'\t') {
        let message = "this is a saved plan of Terraform 0.11 or older, whose format planlens does not read. \
                       Run `terraform show -no-color tfplan > plan.txt` and check plan.txt.";
        return Some(Error::new(ErrorCode::Unsupported, message));
    }
    // Both are one flat JSON object, so the telling key is at one of the ends.
    let ends = [&input[..input.len().min(512)], &input[input.len().saturating_sub(512)..]];
    let has =
        |key: &str| ends.iter().any(|end| memchr::memmem::find(end, key.as_bytes()).is_some());
    match input.trim_ascii_start().first() {
        Some(b'{') if has("\"format_version\"") => None,
        Some(b'{') if has("\"remote_plan_format\"") => {
            Some(unsupported("this file only points at a plan that HCP Terraform holds"))
        }
        Some(b'{') if has("\"encrypted_data\"") || has("\"encryption_version\"") => {
            Some(unsupported("this plan or state was encrypted by OpenTofu"))
        }
        _ => None,
    }
}

pub fn unsupported(why: &str) -> Error {
    Error::new(ErrorCode::Unsupported, format!("{why}. {INSTEAD}"))
}

pub fn damaged(what: &str) -> Error {
    let message = format!(
        "the saved plan is cut off or damaged: {what}. It is a binary file, so copy it as one, or plan again."
    );
    Error::new(ErrorCode::Malformed, message)
}

pub fn too_much_source() -> Error {
    let message = format!("this plan's source {}. {INSTEAD}", crate::source::size::too_large());
    Error::new(ErrorCode::TooLarge, message)
}

pub fn too_large(what: &str, limit: u64) -> Error {
    let message = format!("{what} would unpack to more than {} MiB. {INSTEAD}", limit >> 20);
    Error::new(ErrorCode::TooLarge, message)
}
