//! The order of `--central` and `--config` on the command line.

use clap::ArgMatches;

use crate::Failure;

/// The first layer has the say over the built-in rules. So a flag that is added to the end of an
/// organisation's command must not bring a layer that goes before the organisation's.
pub fn check(mut matches: &ArgMatches) -> Result<(), Failure> {
    while let Some((_, inner)) = matches.subcommand() {
        matches = inner;
    }
    let positions = |id| matches.try_contains_id(id).ok().and_then(|_| matches.indices_of(id));
    let last_central = positions("central").and_then(Iterator::max);
    match last_central.zip(positions("config").and_then(Iterator::min)) {
        Some((central, config)) if central > config => {
            Err("give --central before --config, as layers go from the organisation's on".into())
        }
        _ => Ok(()),
    }
}
