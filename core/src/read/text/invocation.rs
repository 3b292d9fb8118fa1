//! The provider actions that a plan lists, and that an apply starts.

use super::body::Body;
use super::token::{Line, Sign};
use crate::Error;
use crate::plan::{Address, Invocation, Value, unquote};
use crate::read::lines::Lines;
use crate::read::transcript::Found;

/// Reads the actions that start at the next line. Returns whether there were any.
pub fn read(lines: &mut Lines<'_>, found: &mut Found) -> Result<bool, Error> {
    let text = lines.peek().unwrap_or_default().trim();
    if text.starts_with("# Actions to be invoked ") {
        lines.next();
        let trigger = found.current().last_change();
        while let Some(invocation) = take_block(lines)? {
            found.current().invocations.push(Invocation { trigger: trigger.clone(), ..invocation });
        }
    } else if let Some((address, _)) = text.split_once(" will be invoked")
        && let Some(address) = action_address(address)
    {
        let invocation = take_block(lines)?.unwrap_or_else(|| {
            lines.next();
            Invocation::new(address, None, Value::Hidden)
        });
        found.current().invocations.push(invocation);
    } else if let Some(started) =
        text.strip_prefix("Action started: ").filter(|it| it.contains("action."))
    {
        lines.next();
        let trigger =
            started.split_once(" (triggered by ").and_then(|(_, it)| Address::parse_prefix(it));
        let trigger = trigger.map(|(address, _)| address);
        found.current().note_started_action(Invocation::new(started, trigger, Value::Hidden));
    } else {
        return Ok(false);
    }
    Ok(true)
}

/// The text of a comment that starts with an action's address.
fn action_address(comment: &str) -> Option<&str> {
    let text = comment.strip_prefix("# ")?;
    (text.starts_with("action.") || text.starts_with("module.") && text.contains(".action."))
        .then_some(text)
}

/// Takes `action "TYPE" "NAME" {` and its body. Newer versions put the whole address above it.
fn take_block(lines: &mut Lines<'_>) -> Result<Option<Invocation>, Error> {
    let mut ahead = lines.clone();
    let address = ahead.peek_filled().map(str::trim).and_then(action_address);
    if address.is_some() {
        ahead.next();
    }
    let labels = ahead.peek_filled().and_then(|line| {
        let (type_name, rest) = unquote(line.trim().strip_prefix("action ")?)?;
        Some(format!("action.{type_name}.{}", unquote(rest.trim_start())?.0))
    });
    let Some(own_address) = labels else { return Ok(None) };
    ahead.next();
    *lines = ahead;
    let body = Body::new(lines).change(Line { sign: Sign::Same, column: 0, text: "{" }, "{")?;
    let body = body.after.unwrap_or_default();
    let config = body.select("config").first().map_or(Value::Null, |config| (*config).clone());
    Ok(Some(Invocation::new(address.unwrap_or(&own_address), None, config)))
}
