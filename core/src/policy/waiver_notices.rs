//! What a run has to say of the waivers.

use rustc_hash::FxHashMap;

use super::Date;
use super::waiver::Waiver;
use super::waiving::Waivers;
use crate::report::WaiverUse;

/// How many days before its last a waiver starts to give notice.
const NOTICE_DAYS: u32 = 14;
/// Past this many, the waivers for plans that the run does not have share one notice.
const MOST_FOR_OTHER_PLANS: usize = 3;

pub(super) fn notices(
    waivers: &Waivers,
    uses: &FxHashMap<usize, WaiverUse>,
    today: Option<Date>,
) -> Vec<String> {
    let concerning =
        || waivers.iter().filter(|(at, it)| uses.contains_key(at) || !it.is_for_anyone());
    let is_elsewhere = |at: &usize, it: &Waiver| it.plan.is_some() && !uses.contains_key(at);
    let elsewhere = concerning().filter(|(at, it)| is_elsewhere(at, it)).count();
    let is_summed_up = elsewhere > MOST_FOR_OTHER_PLANS;
    let each = concerning().filter(|(at, it)| !(is_summed_up && is_elsewhere(at, it)));
    let each =
        each.filter_map(|(at, it)| Some(format!("{it} {}", remark(it, uses.get(&at), today)?)));
    let summary = is_summed_up.then(|| {
        format!(
            "{elsewhere} waivers are for plans that are not in this run; \
             `planlens policy show` lists them"
        )
    });
    each.chain(summary).collect()
}

/// Why it waived nothing in this run, or less than it seems to, or will soon stop.
fn remark(waiver: &Waiver, used: Option<&WaiverUse>, today: Option<Date>) -> Option<String> {
    let has_plain_star = waiver.address.iter().any(|all| all.any(|it| it.widened.is_some()));
    Some(match (waiver.expires, today, used) {
        (Some(last), Some(today), _) if last < today => format!("expired on {last}"),
        (Some(_), None, _) => {
            "has an expiry date but today's is not given, so it is not used".into()
        }
        (Some(last), Some(today), Some(WaiverUse::Served))
            if last <= today.plus_days(NOTICE_DAYS) =>
        {
            let owner = waiver.owner.as_ref().map(|owner| format!("; its owner is {owner}"));
            format!("expires soon, on {last}{}", owner.unwrap_or_default())
        }
        (.., Some(WaiverUse::Served)) => return None,
        (.., Some(WaiverUse::FellShort(how))) => how.clone(),
        _ if has_plain_star => "matches nothing; a `*` in a quoted key is a plain star, so leave \
                                the quotes out to match several keys"
            .into(),
        _ => "matches nothing".into(),
    })
}
