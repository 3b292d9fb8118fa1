//! Whether the new value of a setting guards less than the old one.

use rustc_hash::FxHashSet;

use crate::catalog::sections::{Safeguard, SafeguardKind};
use crate::condition::select;
use crate::plan::{Resource, Value};
use crate::sorting::Sorting;

const DAY: f64 = 86_400.0;

/// How a setting is lowered.
pub enum Fall<'a> {
    /// From one value to another. A null stands for none.
    From(&'a Value, &'a Value),
    /// A list loses these elements or, if it lists exceptions, gains them.
    Elements(Vec<&'a Value>),
}

/// How the plan lowers the setting at a path, if it shows that it does.
pub fn fall<'a>(resource: &'a Resource, path: &str, guard: &Safeguard) -> Option<Fall<'a>> {
    let [old, new] = [&resource.before, &resource.after].map(|values| select(values, path));
    // Text hides only what stays the same, but that may be all that was set.
    let may_have_been_set = old.contains(&&Value::Hidden);
    let [old, new] = [old, new].map(|mut values| {
        values.retain(|value| **value != Value::Hidden && !value.is_blank());
        values
    });
    if old == new || old.iter().chain(&new).any(|value| value.is_unseen()) {
        return None;
    }
    if guard.levels.is_empty()
        && [&resource.before, &resource.after].iter().any(|it| is_list(it, path))
    {
        return lost_elements(old, new, guard);
    }
    if old.is_empty() && may_have_been_set {
        return None;
    }
    // Blocks have no fixed order, so the strongest old value meets the strongest new one.
    let (old, new) = (ranked(&old, guard)?, ranked(&new, guard)?);
    let is_lower = |(old, new): &(&Ranked<'a>, &Ranked<'a>)| {
        // Unset stands for the provider's default, which may be any number.
        let is_default = guard.inverted && old.1.is_blank() && amount(new.1).is_some();
        new.0 < old.0 && !is_default
    };
    old.iter().zip(&new).find(is_lower).map(|(old, new)| Fall::From(old.1, new.1))
}

fn is_list(values: &Value, path: &str) -> bool {
    let (blocks, name) = path
        .rsplit_once('.')
        .map_or((vec![values], path), |(outer, name)| (select(values, outer), name));
    blocks.iter().any(|block| matches!(block.get(name), Value::List(_)))
}

fn lost_elements<'a>(
    old: Vec<&'a Value>,
    new: Vec<&'a Value>,
    guard: &Safeguard,
) -> Option<Fall<'a>> {
    let (strong, weak) = if guard.inverted { (new, old) } else { (old, new) };
    // One zone does as well as another, and an edited block is still there.
    let only_counts = guard.kind == SafeguardKind::Redundancy
        || strong.iter().any(|element| matches!(element, Value::Object(_)));
    if only_counts && weak.len() >= strong.len() {
        return None;
    }
    let kept: FxHashSet<_> = weak.into_iter().collect();
    let lost: Vec<_> = strong.into_iter().filter(|element| !kept.contains(element)).collect();
    (!lost.is_empty()).then_some(Fall::Elements(lost))
}

type Ranked<'a> = (f64, &'a Value);

/// The strongest first; a null if there are none. `None` if one is no known level.
fn ranked<'a>(values: &[&'a Value], guard: &Safeguard) -> Option<Vec<Ranked<'a>>> {
    let values = if values.is_empty() { &[&Value::Null] } else { values };
    let mut ranked: Vec<_> =
        values.iter().map(|&value| Some((rank(value, guard)?, value))).collect::<Option<_>>()?;
    ranked.order_by(|a, b| b.0.total_cmp(&a.0));
    Some(ranked)
}

fn rank(value: &Value, guard: &Safeguard) -> Option<f64> {
    if is_unlimited(value, guard) {
        return Some(f64::INFINITY);
    }
    let rank = if guard.levels.is_empty() {
        let is_set = value.as_bool().unwrap_or(!value.is_blank());
        amount(value).unwrap_or(f64::from(u8::from(is_set)))
    } else {
        let spelling = value.spelling().unwrap_or("".into());
        let is_it = |name: &String| spelling.is(|text| text.eq_ignore_ascii_case(name));
        let level = guard.levels.iter().position(|level| level.0.iter().any(is_it));
        level.or(value.is_blank().then_some(0))? as f64
    };
    Some(if guard.inverted { -rank } else { rank })
}

pub fn is_unlimited(value: &Value, guard: &Safeguard) -> bool {
    guard.unlimited.is_some() && (value.is_blank() || amount(value) == guard.unlimited)
}

/// A number, or a duration in seconds.
pub fn amount(value: &Value) -> Option<f64> {
    value.as_number().or_else(|| value.content()?.find(seconds))
}

/// Reads `604800s`, `168h` and ISO 8601's `P7D` or `PT12H`.
fn seconds(text: &str) -> Option<f64> {
    let (count, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    let (count, unit) = match (count.strip_prefix("PT").or(count.strip_prefix('P')), unit) {
        (Some(_), "M") if !text.starts_with("PT") => (&count[1..], 30.0 * DAY),
        (iso, _) => {
            let unit = match unit {
                "s" | "S" => 1.0,
                "m" | "M" => 60.0,
                "h" | "H" => 3600.0,
                "d" | "D" => DAY,
                "w" | "W" => 7.0 * DAY,
                "y" | "Y" => 365.0 * DAY,
                _ => return None,
            };
            (iso.unwrap_or(count), unit)
        }
    };
    Some(count.parse::<f64>().ok()? * unit)
}

/// A value as a reader would say it: `14 days`, `Suspended`, `unlimited`.
pub fn in_words(value: &Value, guard: &Safeguard, with_unit: bool) -> String {
    let Some(text) = value.shown_text().filter(|text| !text.is_empty()) else {
        return match value {
            _ if value.is_concealed() => value.redacted().to_string(),
            _ if is_unlimited(value, guard) => "unlimited".into(),
            _ if value.is_blank() => "unset".into(),
            _ => value.redacted().to_string(),
        };
    };
    let days = seconds(text).map(|seconds| seconds / DAY).filter(|days| days.fract() == 0.0);
    let counted = |count: f64, unit: &str| match count == 1.0 {
        true => format!("1 {}", unit.strip_suffix('s').unwrap_or(unit)),
        false => format!("{count} {unit}"),
    };
    match (days, value.as_number().zip(guard.unit.as_ref())) {
        _ if is_unlimited(value, guard) => "unlimited".into(),
        (Some(days), _) => counted(days, "days"),
        (_, Some((count, unit))) if with_unit => counted(count, unit),
        _ => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_read_in_each_clouds_spelling() {
        for week in ["604800s", "168h", "7d", "P7D", "P1W", "PT168H", "PT10080M"] {
            assert_eq!(seconds(week), Some(7.0 * DAY), "{week}");
        }
        assert_eq!(seconds("P1M"), Some(30.0 * DAY));
        for other in ["", "s", "Enabled", "key-2", "P", "é"] {
            assert_eq!(seconds(other), None, "{other}");
        }
    }
}
