//! Commands in advice. Each stands between backticks, which no renderer breaks a line inside.

use crate::plan::Address;
use crate::query::Context;
use crate::source::snippets::placeholders_in;

/// A command of the plan's own tool.
pub fn command(cx: &Context<'_>, words: &str) -> String {
    format!("`{} {words}`", cx.plan.tool.program())
}

/// A command that ends in addresses. `words` ends in a space or `=`. An address that cannot be
/// written out is left for the reader to add.
pub fn command_on(cx: &Context<'_>, words: &str, addresses: &[&Address]) -> String {
    let quoted = addresses.iter().map(|address| {
        let text =
            Some(address.to_string()).filter(|it| placeholders_in(it) == 0 && !it.contains('`'))?;
        shlex::try_quote(&text).ok().map(String::from)
    });
    match quoted.collect::<Option<Vec<_>>>() {
        Some(quoted) => command(cx, &format!("{words}{}", quoted.join(" "))),
        None => format!(
            "{} with the address that {} prints",
            command(cx, words.trim_end_matches([' ', '='])),
            command(cx, "state list")
        ),
    }
}
