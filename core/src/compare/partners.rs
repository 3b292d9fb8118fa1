//! Decides which reviewed plan goes with which current one.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::snapshot::{PlanSnapshot, Snapshot};

/// The words of a file's name that say what form it has, and not what it is a plan of.
const FORM_WORDS: &str =
    "tfplan plan planlens report json jsonl ndjson out bin binary cache txt log stdout md gz";
/// How many folders that all of one side's plans share may be left out.
const MOST_SHARED: usize = 16;

type Pair<'a> = (Option<&'a PlanSnapshot>, Option<&'a PlanSnapshot>);

/// Each current plan with its partner, and then the reviewed ones that have none.
pub fn pair<'a>(reviewed: &'a Snapshot, current: &'a Snapshot) -> Vec<Pair<'a>> {
    if let ([old], [new]) = (reviewed.plans.as_slice(), current.plans.as_slice())
        && !(reviewed.is_rooted && current.is_rooted)
        && reviewed.errors.len() + current.errors.len() == 0
    {
        return vec![(Some(old), Some(new))];
    }
    let mut best = best_partners(reviewed, current, false);
    // A folder may hold only some of the plans that a report names.
    if best.iter().all(Option::is_none) && reviewed.is_rooted != current.is_rooted {
        best = best_partners(reviewed, current, true);
    }
    let mut left: Vec<_> = reviewed.plans.iter().map(Some).collect();
    let pairs = best.iter().zip(&current.plans);
    let mut pairs: Vec<_> =
        pairs.map(|(at, new)| (at.and_then(|at| left[at].take()), Some(new))).collect();
    pairs.extend(left.into_iter().flatten().map(|old| (Some(old), None)));
    pairs
}

/// For each current plan, the position of its reviewed one.
fn best_partners(reviewed: &Snapshot, current: &Snapshot, in_full: bool) -> Vec<Option<usize>> {
    let [old, new] = [reviewed, current].map(|side| {
        let in_full = in_full && side.is_rooted;
        side.plans.iter().map(|plan| place(plan, in_full)).collect::<Vec<_>>()
    });
    // A report names its plans from wherever it was made, so its leading folders may be others.
    let mut best = vec![None; new.len()];
    for old_start in 0..=shared(reviewed, &old) {
        for new_start in 0..=shared(current, &new) {
            let partners = partners(&old, old_start, &new, new_start);
            if partners.iter().flatten().count() > best.iter().flatten().count() {
                best = partners;
            }
        }
    }
    best
}

/// The steps to a plan's root module: `app`, `prod` for `app/prod.tfplan` and `app/prod-plan.json`.
fn place(plan: &PlanSnapshot, in_full: bool) -> Vec<&str> {
    let path = if in_full { &plan.full_path } else { &plan.path };
    let (folder, file) = path.rsplit_once(['/', '\\']).unwrap_or(("", path));
    let words =
        file.split(['.', '-', '_']).filter(|it| !FORM_WORDS.split(' ').any(|word| word == *it));
    let unit = plan.unit.iter().flat_map(|unit| unit.split('/'));
    let steps = folder.split(['/', '\\']).chain(words).chain(unit);
    steps.filter(|step| !matches!(*step, "" | ".")).collect()
}

/// How many leading steps all the places of a side share, and so need not count.
fn shared(side: &Snapshot, places: &[Vec<&str>]) -> usize {
    let Some(first) = places.first().filter(|_| !side.is_rooted) else { return 0 };
    let common = |place: &Vec<&str>| first.iter().zip(place).take_while(|(a, b)| a == b).count();
    places.iter().map(common).min().unwrap_or(0).min(MOST_SHARED)
}

fn partners(
    old: &[Vec<&str>],
    old_start: usize,
    new: &[Vec<&str>],
    new_start: usize,
) -> Vec<Option<usize>> {
    let mut waiting: FxHashMap<&[&str], VecDeque<usize>> = FxHashMap::default();
    for (at, place) in old.iter().enumerate() {
        waiting.entry(&place[old_start..]).or_default().push_back(at);
    }
    new.iter().map(|place| waiting.get_mut(&place[new_start..])?.pop_front()).collect()
}
