//! The saved reports of a batch, and telling their plans apart.

use planlens_core::Report;
use rustc_hash::FxHashMap;

pub struct Saved {
    pub file: String,
    /// How many of the batch's own plans came before it.
    pub plans_before: usize,
    pub report: Report,
}

impl Saved {
    /// A file that was opened by itself has none.
    fn folder(&self) -> Option<&str> {
        Some(self.file.rsplit_once('/')?.0)
    }
}

fn sources(report: &mut Report) -> Vec<&mut String> {
    let plans = report.plans.iter_mut().map(|plan| &mut plan.source);
    plans.chain(report.errors.iter_mut().map(|error| &mut error.source)).collect()
}

/// Jobs often all call their plan `tfplan`. In a folder of reports, such a plan is named by its
/// report's folder, or by its file if the folder has several.
pub fn name_by_place(all: &mut [Saved]) {
    let (mut uses, mut folders) = <(FxHashMap<String, usize>, FxHashMap<String, usize>)>::default();
    for saved in all.iter_mut() {
        let Some(folder) = saved.folder() else { continue };
        *folders.entry(folder.to_owned()).or_default() += 1;
        for source in sources(&mut saved.report) {
            *uses.entry(source.clone()).or_default() += 1;
        }
    }
    for saved in all {
        let Some(folder) = saved.folder() else { continue };
        let place = if folders[folder] == 1 { folder } else { &saved.file }.to_owned();
        let sources = sources(&mut saved.report);
        let is_alone = sources.len() == 1;
        for source in sources.into_iter().filter(|source| uses[source.as_str()] > 1) {
            *source = if is_alone { place.clone() } else { format!("{place}/{source}") };
        }
    }
}
