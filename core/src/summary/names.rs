//! Names for jobs. Their files are often all called `tfplan` or `report.json`, so a name comes from
//! whatever tells them apart.

use rustc_hash::FxHashMap;

use super::job::Job;
use crate::file_path::{folder_of, normalise_path};
use crate::saved_report::Namesakes;

/// The words of a file's name that say what kind of file it is, and not whose.
const GENERIC: [&str; 15] = [
    "", "bin", "binary", "gz", "json", "jsonl", "log", "ndjson", "out", "plan", "planlens",
    "report", "stdin", "tfplan", "txt",
];

const CANDIDATES: usize = 3;

/// A path without the generic words at its end: `eu/app` for `eu/app/tfplan` and for `eu/app.report.json`.
pub fn gist(path: &str) -> String {
    let path = normalise_path(path);
    let is_generic = |part: &str| {
        part.split(['-', '_']).all(|word| GENERIC.iter().any(|it| it.eq_ignore_ascii_case(word)))
    };
    let folder = folder_of(&path);
    let mut file = path[folder.len()..].trim_start_matches('/');
    while let Some((stem, _)) = file.rsplit_once('.').filter(|(_, ending)| is_generic(ending)) {
        file = stem;
    }
    match is_generic(file) {
        true => folder.into(),
        false if folder.is_empty() => file.into(),
        false => format!("{folder}/{file}"),
    }
}

impl Job {
    /// The gist of its file's path.
    pub(super) fn place(&self) -> String {
        self.file.as_deref().map(gist).unwrap_or_default()
    }

    /// What its report calls it, with its unit. It is empty for a mere `tfplan`.
    pub(super) fn own_name(&self) -> String {
        let unit = self.plan.as_ref().and_then(|plan| plan.unit.as_deref()).unwrap_or_default();
        let source = match (&self.source, &self.plan) {
            (Some(_), Some(plan)) => plan.input_name(),
            (source, _) => source.as_deref().unwrap_or_default(),
        };
        // A runner's own path, such as that of a temporary file, differs from night to night.
        let is_runners = source.starts_with(['/', '\\']) || source.get(1..2) == Some(":");
        let source = if is_runners && self.is_alone { String::new() } else { gist(source) };
        joined([&source, unit])
    }

    /// The names that it could have, each more exact than the one before.
    fn candidates(&self, folder: &str) -> [String; CANDIDATES] {
        let file = normalise_path(self.file.as_deref().unwrap_or_default());
        let file = file.strip_prefix(folder).unwrap_or(&file);
        let (place, own) = (gist(file), self.own_name());
        let by_place = joined([&place, if self.is_alone { "" } else { &own }]);
        let source = self.source.as_deref().unwrap_or(&own);
        let exact = joined([file, if self.is_alone { "" } else { source }]);
        [if self.source.is_some() { own } else { by_place.clone() }, by_place, exact]
    }
}

fn joined(parts: [&str; 2]) -> String {
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("/")
}

/// Gives each job the first of its names that no other has. `folder` is left out of them. Then
/// adds the jobs that are `named` already. Returns the names that had to be numbered.
pub fn assign(
    jobs: &mut Vec<Job>,
    folder: Option<&str>,
    named: impl Iterator<Item = Job>,
) -> Vec<String> {
    let folder =
        folder.map(|it| normalise_path(it) + "/").filter(|it| it != "/").unwrap_or_default();
    let mut choices: Vec<_> = jobs.iter().map(|job| job.candidates(&folder).into_iter()).collect();
    for _ in 0..CANDIDATES {
        let mut uses = FxHashMap::<String, usize>::default();
        jobs.iter().for_each(|job| *uses.entry(job.name.clone()).or_default() += 1);
        for (job, choices) in jobs.iter_mut().zip(&mut choices) {
            if job.name.is_empty() || uses[&job.name] > 1 {
                job.name = choices.next().unwrap_or_default();
            }
        }
    }
    jobs.extend(named);
    let mut namesakes = Namesakes::default();
    let numbered =
        jobs.iter_mut().filter_map(|job| namesakes.number(&mut job.name).then(|| job.name.clone()));
    numbered.collect()
}

#[cfg(test)]
mod tests {
    use super::gist;

    #[test]
    fn a_gist_keeps_only_what_names_the_job() {
        for (path, expected) in [
            ("./eu/app/tfplan", "eu/app"),
            (r"eu\app\planlens-report.JSON", "eu/app"),
            ("eu/app.v2.report.json.gz", "eu/app.v2"),
            ("billing-plan.json", "billing-plan"),
            ("log/plan.txt", "log"),
            ("stdin", ""),
        ] {
            assert_eq!(gist(path), expected);
        }
    }
}
