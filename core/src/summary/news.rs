//! What a run has that an earlier one did not.

use rustc_hash::{FxHashMap, FxHashSet};

use super::job::{Drifted, Job, Status};
use super::pairing;
use super::run::Night;
use super::shared::Sighting;
use crate::report::{CaveatCode, Severity, Shown};
use crate::wording::list_if_any;

/// Marks what is new, and adds the jobs that have stopped reporting. Returns what is resolved.
pub fn mark(now: &mut Night, earlier: Night) -> Vec<Sighting> {
    let pairs = pairing::pair(now, &earlier);
    if earlier.jobs.is_empty() {
        now.notices.push("the earlier run has no report, so everything is new".into());
    }
    let mut earlier: Vec<_> = earlier.jobs.into_iter().map(Some).collect();
    let (mut resolved, mut unseen) = (Vec::new(), Vec::new());
    for (job, then) in now.jobs.iter_mut().zip(pairs) {
        let then = then.and_then(|at| earlier[at].take());
        job.was = then.as_ref().map(|then| then.status);
        let then = then.unwrap_or_default();
        compare(job, &then);
        if job.status.is_known() {
            resolved.extend(gone(job, then.sightings).into_iter().filter(|_| !is_partial(job)));
            unseen.extend((job.new && job.was == Some(Status::Failed)).then(|| job.name.clone()));
        }
    }
    now.notices.extend(list_if_any(unseen).map(|names| {
        format!("{names} failed in the earlier run, so what is marked as new there may be older")
    }));
    let silent = earlier.into_iter().flatten().filter(|job| job.status != Status::Missing);
    if now.has_list {
        let names = list_if_any(silent.map(|job| job.name));
        now.notices.extend(names.map(|it| format!("no longer reporting, and not expected: {it}")));
    } else {
        now.jobs.extend(silent.map(missing));
    }
    resolved
}

/// A plan made with `-target` says nothing of the rest.
fn is_partial(job: &Job) -> bool {
    job.plan.iter().flat_map(|plan| &plan.caveats).any(|it| it.code == CaveatCode::Partial)
}

fn missing(then: Job) -> Job {
    Job {
        name: then.name,
        status: Status::Missing,
        was: Some(then.status),
        new: true,
        message: "It reported in the earlier run, and not in this one.".into(),
        ..Job::default()
    }
}

fn compare(job: &mut Job, then: &Job) {
    let known: FxHashMap<_, _> = then.drift.iter().map(|it| (&it.address, it)).collect();
    for drift in &mut job.drift {
        drift.new = known.get(&drift.address).is_none_or(|then| has_grown(drift, then));
    }
    let known: FxHashSet<_> =
        then.unapplied.iter().map(|it| (&it.address, it.action.as_str())).collect();
    for change in &mut job.unapplied {
        change.new = !known.contains(&(&change.address, change.action.as_str()));
    }
    let drifted: FxHashMap<_, _> = job.drift.iter().map(|it| (&it.address, it.new)).collect();
    let mut known = FxHashMap::default();
    for sighting in &then.sightings {
        for subject in sighting.subjects() {
            let worst = known.entry(subject).or_insert(sighting.gravity());
            *worst = sighting.gravity().max(*worst);
        }
    }
    for sighting in &mut job.sightings {
        let is_new = |subject: (&str, &String)| match drifted.get(subject.1) {
            Some(is_new) if sighting.is_drift() => *is_new,
            _ => known.get(&subject).is_none_or(|worst| *worst < sighting.gravity()),
        };
        let new = sighting.subjects().any(is_new);
        sighting.occurrence.new = new;
    }
    let is_news = |it: &Sighting| it.occurrence.new && !it.waived && it.severity > Severity::Note;
    let has_no_details = job.drift.is_empty() && job.unapplied.is_empty();
    // A job that the earlier run does not have was missing from it too.
    let is_worse = job.status != Status::Clean && job.was.unwrap_or(Status::Missing) != job.status;
    job.new = is_worse && (has_no_details || !job.status.is_known())
        || job.drift.iter().any(|drift| drift.new)
        || job.unapplied.iter().any(|change| change.new)
        || job.sightings.iter().any(is_news);
}

/// Whether more was done to an object, as far as both runs show its values.
fn has_grown(now: &Drifted, then: &Drifted) -> bool {
    let known: FxHashMap<_, _> = then.values.iter().map(|row| (&row.name, &row.after)).collect();
    let is_withheld =
        |value: &Option<Shown>| matches!(value, Some(Shown::Hidden | Shown::Sensitive));
    let differs = |old: &Option<Shown>, new: &Option<Shown>| {
        old != new && !is_withheld(old) && !is_withheld(new)
    };
    now.deleted != then.deleted
        || !known.is_empty()
            && now
                .values
                .iter()
                .any(|row| known.get(&row.name).is_none_or(|old| differs(old, &row.after)))
}

fn gone(job: &Job, mut earlier: Vec<Sighting>) -> Vec<Sighting> {
    let remaining: FxHashSet<_> = job.sightings.iter().flat_map(Sighting::subjects).collect();
    earlier.retain(|then| !then.subjects().any(|subject| remaining.contains(&subject)));
    earlier.iter_mut().for_each(|then| then.occurrence.job.clone_from(&job.name));
    earlier
}
