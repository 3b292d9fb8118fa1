//! Finds each job of a run in an earlier one, whose files lie in another folder.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::job::Job;
use super::run::Night;

/// How many leading folders of a path may differ from one run to the other, counted from the last
/// one that all of a run's paths share.
const MOST_FOLDERS: usize = 8;

/// For each job, its position in the earlier run.
pub fn pair(now: &Night, earlier: &Night) -> Vec<Option<usize>> {
    let nights = [now, earlier];
    let of_each =
        |key: fn(&Job) -> String| nights.map(|it| Vec::from_iter(it.jobs.iter().map(key)));
    let own = of_each(Job::own_name);
    // Without the slash a whole path is never left out, and so `prod` is not taken for `dev`.
    // A file that is named by itself may well be called after its night.
    let places = nights.map(|night| {
        let end = if night.folder.is_some() { "" } else { "/" };
        Vec::from_iter(night.jobs.iter().map(|job| job.place() + end))
    });
    let (places, names) = (aligned(&places), of_each(|job| job.name.clone()));
    let names = aligned(&names);

    let mut pairs = Pairs { found: vec![None; now.jobs.len()], taken: FxHashSet::default() };
    let filed =
        |side: usize, at: usize| nights[side].jobs[at].file.as_ref().map(|_| places[side][at]);
    let mut pass = |key: &dyn Fn(usize, usize) -> Option<(String, String)>, fits: Fits<'_>| {
        pairs.add(earlier.jobs.len(), key, fits);
    };
    pass(&|side, at| Some((filed(side, at)?.into(), own[side][at].clone())), &|_, _| true);
    // A job that failed leaves its file, and no name in it.
    let by_place = |side: usize, at: usize| {
        Some((filed(side, at).filter(|_| nights[side].jobs[at].is_alone)?.into(), String::new()))
    };
    pass(&by_place, &|at, then| own[0][at].is_empty() || own[1][then].is_empty());
    pass(&|side, at| Some((nights[side].jobs[at].entry.clone()?, String::new())), &|_, _| true);
    pass(&|side, at| Some((names[side][at].into(), String::new())), &|_, _| true);
    pairs.found
}

type Fits<'a> = &'a dyn Fn(usize, usize) -> bool;

struct Pairs {
    found: Vec<Option<usize>>,
    taken: FxHashSet<usize>,
}

impl Pairs {
    /// Pairs the jobs that are still single and have one key, in their order. `key` takes 0 for
    /// this run or 1 for the earlier one, and a position.
    fn add(
        &mut self,
        earlier: usize,
        key: &dyn Fn(usize, usize) -> Option<(String, String)>,
        fits: Fits<'_>,
    ) {
        let mut free = FxHashMap::<_, Vec<usize>>::default();
        for then in (0..earlier).rev().filter(|then| !self.taken.contains(then)) {
            free.entry(key(1, then)).or_default().push(then);
        }
        free.remove(&None);
        for (at, found) in self.found.iter_mut().enumerate().filter(|(_, it)| it.is_none()) {
            *found = free.get_mut(&key(0, at)).and_then(|all| all.pop_if(|then| fits(at, *then)));
            self.taken.extend(*found);
        }
    }
}

/// The paths of two runs, less those leading folders without which the most of them are equal.
fn aligned(paths: &[Vec<String>; 2]) -> [Vec<&str>; 2] {
    let mut best = None;
    for earlier_cut in cuts(&paths[1]) {
        let known: FxHashSet<_> = less(&paths[1], earlier_cut).collect();
        for cut in cuts(&paths[0]) {
            let equal = less(&paths[0], cut).filter(|path| known.contains(path)).count();
            best = best.max(Some((equal, Reverse((cut, earlier_cut)))));
        }
    }
    let (cut, earlier_cut) = best.map_or((0, 0), |(_, Reverse(cuts))| cuts);
    [less(&paths[0], cut).collect(), less(&paths[1], earlier_cut).collect()]
}

fn less(paths: &[String], cut: usize) -> impl Iterator<Item = &str> {
    paths.iter().map(move |path| path.get(cut..).unwrap_or_default().trim_end_matches('/'))
}

/// The lengths of the folders that all the paths start with. A missing job has no path.
fn cuts(paths: &[String]) -> Vec<usize> {
    let mut given = paths.iter().filter(|path| !matches!(path.as_str(), "" | "/"));
    let Some(first) = given.next() else { return vec![0] };
    let alike = |path: &String| first.bytes().zip(path.bytes()).take_while(|(a, b)| a == b).count();
    let shared = given.map(alike).min().unwrap_or(first.len());
    let ends = first.rmatch_indices('/').map(|(at, _)| at + 1).filter(|end| *end <= shared);
    ends.take(MOST_FOLDERS).chain([0]).collect()
}
