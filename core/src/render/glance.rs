//! What a plan does, in as few lines as a format can spare.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::escape::{clip, visible};
use super::listing::{self, Code, Item, Section};
use super::{origins, words};
use crate::report::{PlanReport, Report};
use crate::sorting::Sorting;

/// How many lines a plan's changes get in a format that has a place for plain text.
const MOST_PLAIN_LINES: usize = 20;
const MOST_REASONS: usize = 5;
const LONGEST_PLAIN_TEXT: usize = 1000;
/// A line of names takes in no more once it has this many characters of them.
const ROOM_FOR_NAMES: usize = 150;
/// Types stand in for names when they account for this many times more resources.
const BETTER_BY_TYPE: usize = 3;

/// The [`overview`] of the `most` worst plans, and a count of the others.
pub(super) fn overviews(report: &Report, most: usize) -> Vec<String> {
    let plans = words::worst_first(&report.plans);
    let more = (plans.len() > most)
        .then(|| format!("… and {}", words::count(plans.len() - most, "more plan")));
    plans.into_iter().take(most).flat_map(overview).chain(more).collect()
}

/// The plan for a log, a line each. No line starts with text from the plan.
pub(super) fn overview(plan: &PlanReport) -> Vec<String> {
    let plain = |text: &str| visible(&clip(text, LONGEST_PLAIN_TEXT));
    let sentences = [vec![plan.summary() + "."], plan.consequences(), plan.gaps()].concat();
    let heading = format!("Plan {}: {}", plain(&plan.source), sentences.join(" "));
    let reasons = origins::reasons(plan);
    let more = (reasons.len() > MOST_REASONS)
        .then(|| format!("… and {}", words::count(reasons.len() - MOST_REASONS, "more origin")));
    let reasons =
        reasons.iter().take(MOST_REASONS).map(|it| format!("{}: {}", it.label(), plain(&it.text)));
    let rest = reasons.chain(more).chain(lines(&listing::sections(plan), MOST_PLAIN_LINES, plain));
    [heading].into_iter().chain(rest.map(|line| format!("  {line}"))).collect()
}

/// A line for each section, as far as `most` goes. Spare lines give items one of their own, a
/// section at a time in turn, and the last line of each names the rest.
pub(super) fn lines(sections: &[Section<'_>], most: usize, code: Code) -> Vec<String> {
    let sections = &sections[..sections.len().min(most)];
    let wanted = |section: &Section<'_>| section.items.iter().filter(|it| it.has_gist()).count();
    let wanted: Vec<usize> = sections.iter().map(wanted).collect();
    let mut shares = vec![1; sections.len()];
    let turns = (2..=most).flat_map(|share| (0..sections.len()).map(move |at| (at, share)));
    for (at, share) in turns.filter(|&(at, share)| share <= wanted[at]).take(most - sections.len())
    {
        shares[at] = share;
    }
    let mut lines = Vec::new();
    for (Section { topic, items }, share) in sections.iter().zip(shares) {
        let (alone, rest) =
            items.split_at(if items.len() <= share { items.len() } else { share - 1 });
        let rest = (!rest.is_empty()).then(|| names(rest, code));
        let texts = alone.iter().map(|item| item.line(code)).chain(rest);
        lines.extend(texts.map(|text| format!("{} {text}", topic.opening())));
    }
    lines
}

/// The first few by name, or else by type, if that tells of many more.
fn names(items: &[Item<'_>], code: Code) -> String {
    let total: usize = items.iter().map(Item::size).sum();
    let names: Vec<_> = fitting(items.iter().flat_map(Item::names), String::len).collect();
    let mut by_type = BTreeMap::<&str, usize>::new();
    items
        .iter()
        .flat_map(Item::changes)
        .for_each(|it| *by_type.entry(&it.type_name).or_default() += 1);
    let mut by_type: Vec<(&str, usize)> = by_type.into_iter().collect();
    by_type.order_by_key(|(_, number)| Reverse(*number));
    let types: Vec<_> = fitting(by_type.into_iter(), |(name, _)| name.len() + 2).collect();
    let typed: usize = types.iter().map(|(_, number)| *number).sum();
    let (parts, told): (Vec<_>, _) = match typed > BETTER_BY_TYPE * names.len() {
        true => {
            (types.iter().map(|(name, number)| format!("{number} {}", code(name))).collect(), typed)
        }
        false => (names.iter().map(|name| code(name)).collect(), names.len()),
    };
    words::some_of(&parts, parts.len() + (total - told), parts.len())
}

/// The first part, and as many more as there is room for.
fn fitting<T>(parts: impl Iterator<Item = T>, length: fn(&T) -> usize) -> impl Iterator<Item = T> {
    let mut used = 0;
    parts.take_while(move |part| {
        let is_first = used == 0;
        used += length(part) + 2;
        is_first || used <= ROOM_FOR_NAMES
    })
}
