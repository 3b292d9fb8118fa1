//! The jobs that a run must have.

use rustc_hash::{FxHashMap, FxHashSet};

use super::job::{Job, Status};
use super::names::gist;
use super::run::Run;
use crate::file_path::{folder_of, normalise_path};
use crate::units::{Layout, Roll, UnitList};

impl Run {
    /// Adds a missing job for each entry of the list that has none. Call it once all jobs are added.
    pub fn expect(&mut self, list: &UnitList, layout: &Layout) {
        let layout = self.with_plan_folders(layout);
        let roll = Roll::new(list, &layout);
        let entries = self.note_entries(&roll);
        let (mut files, mut failed) = (FxHashMap::default(), FxHashSet::default());
        for (job, entry) in self.jobs.iter().zip(&entries) {
            let Some(entry) = *entry else { continue };
            files.entry(entry).or_insert(job.file.as_deref().unwrap_or_default());
            failed.extend((!job.status.is_known()).then_some(entry));
        }
        let mut absent = roll.absentees(|entry| files.get(entry).copied());
        absent.retain(|(entry, _)| !failed.contains(entry));
        // What is left from an earlier run must not count as clean.
        let lacking: FxHashSet<_> = absent.iter().map(|(entry, _)| *entry).collect();
        let mut entries = entries.into_iter();
        self.jobs.retain(|_| entries.next().flatten().is_none_or(|it| !lacking.contains(it)));
        let absentees = self.absentees.get_or_insert_default();
        for (entry, why) in absent {
            absentees.entry(entry.into()).or_insert_with(|| Job {
                name: entry.into(),
                entry: Some(entry.into()),
                status: Status::Missing,
                message: format!("It has no report: {why}."),
                ..Job::default()
            });
        }
    }

    /// For the earlier run: notes which job each entry had, to tell how a missing one stood then.
    pub fn recognise(&mut self, list: &UnitList, layout: &Layout) {
        let layout = self.with_plan_folders(layout);
        self.note_entries(&Roll::new(list, &layout));
    }

    fn note_entries<'a>(&mut self, roll: &Roll<'a>) -> Vec<Option<&'a str>> {
        let note = |job: &mut Job| {
            let entry = job.entry_in(roll);
            job.entry = job.entry.take().or(entry.map(str::to_owned));
            entry
        };
        self.jobs.iter_mut().map(note).collect()
    }

    /// The plans of one report were found in the folder that they share, where paths may start.
    fn with_plan_folders(&self, layout: &Layout) -> Layout {
        let mut shared = FxHashMap::<_, String>::default();
        for job in self.jobs.iter().filter(|job| !job.is_alone && job.plan.is_some()) {
            let Some(source) = job.source.as_deref().map(normalise_path) else { continue };
            let folder = shared.entry(&job.file).or_insert_with(|| folder_of(&source).into());
            while !folder.is_empty() && !source.starts_with(&format!("{folder}/")) {
                folder.truncate(folder_of(folder).len());
            }
        }
        let mut layout = layout.clone();
        layout.folders.extend(shared.into_values());
        layout
    }
}

impl Job {
    /// The one entry that it counts for.
    fn entry_in<'a>(&self, roll: &Roll<'a>) -> Option<&'a str> {
        let file = self.file.as_deref()?;
        let at = |path: &str| roll.at(path).or_else(|| roll.at(&gist(path)));
        // A mere `tfplan` may have been anywhere.
        let source = self.source.as_deref().filter(|it| !self.is_alone || !gist(it).is_empty());
        let plan = self.plan.as_deref().filter(|plan| plan.unit.is_some() || source.is_some());
        (at(file).filter(|_| self.is_alone))
            .or_else(|| at(source?))
            .or_else(|| roll.of_plan(plan?))
            .or_else(|| roll.above(file))
    }
}
