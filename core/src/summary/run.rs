//! All that the jobs of one run left.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::job::{Job, Status};
use super::names;
use super::shared::Sighting;
use crate::file_path::{folder_of, join, normalise_path};
use crate::report::{InputError, InputForm, PlanReport, Report};
use crate::wording::{count, list_if_any};

/// The reports, plans and failures of one run of many jobs.
#[derive(Debug, Default)]
pub struct Run {
    /// The one folder that holds all its files, if it was given so. Names leave it out.
    pub folder: Option<String>,
    /// Remarks on finding and reading the files.
    pub notices: Vec<String>,
    pub(super) jobs: Vec<Job>,
    /// The expected jobs that left nothing, by name. `None` if there is no list.
    pub(super) absentees: Option<BTreeMap<String, Job>>,
    /// Each notice of a report, with that report's file.
    remarks: Vec<(String, String)>,
    in_first_format: Vec<String>,
}

/// A run whose jobs have their names.
pub(super) struct Night {
    pub jobs: Vec<Job>,
    pub folder: Option<String>,
    pub notices: Vec<String>,
    /// Whether it says which jobs it expects.
    pub has_list: bool,
}

impl Run {
    /// Adds each plan and each error of a saved report as a job. The plans keep their verdicts.
    pub fn add_report(&mut self, file: &str, report: Report) {
        let of_error = |failure: &InputError| Job {
            source: (failure.source != file).then(|| failure.source.clone()),
            ..Job::of_error(failure)
        };
        let of_plan =
            |plan: PlanReport| Job { source: Some(plan.source.clone()), ..Job::of_plan(plan) };
        let mut jobs: Vec<_> = report.plans.into_iter().map(of_plan).collect();
        jobs.extend(report.errors.iter().map(of_error));
        if jobs.is_empty() {
            jobs.push(Job { message: "Its report holds no plan.".into(), ..Job::default() });
        }
        let is_alone = jobs.len() == 1;
        self.jobs.extend(jobs.into_iter().map(|job| Job {
            file: Some(file.into()),
            is_alone,
            ..job
        }));
        self.remarks.extend(report.notices.into_iter().map(|notice| (notice, file.into())));
        self.in_first_format.extend((report.format_version == "1.0").then(|| file.into()));
    }

    /// Adds the plans that were analysed for this summary, and the inputs that could not be.
    pub fn add_checked(&mut self, report: Report) {
        for plan in report.plans {
            let (file, is_alone) = (Some(plan.input_name().into()), plan.unit.is_none());
            self.jobs.push(Job { file, is_alone, ..Job::of_plan(plan) });
        }
        for failure in &report.errors {
            let file = Some(failure.source.clone());
            self.jobs.push(Job { file, is_alone: true, ..Job::of_error(failure) });
        }
        self.notices.extend(report.notices);
    }

    pub(super) fn finish(mut self) -> Night {
        let copies = drop_reported_plans(&mut self.jobs);
        let has_list = self.absentees.is_some();
        let absentees = self.absentees.into_iter().flat_map(BTreeMap::into_values);
        let numbered = names::assign(&mut self.jobs, self.folder.as_deref(), absentees);
        for job in &mut self.jobs {
            job.sightings = Sighting::all_in(job);
        }
        let is_text = |job: &&Job| {
            job.status <= Status::Unapplied
                && job.plan.as_ref().is_some_and(|it| it.input == InputForm::Text)
        };
        let texts = self.jobs.iter().filter(is_text).map(|job| &job.name);
        let on_inputs = [
            list_if_any(copies).map(|it| format!("counted once, by the report beside the plan: {it}")),
            list_if_any(numbered).map(|it| {
                format!("told apart only by their order: {it}; give each job's `planlens check` a --name")
            }),
            list_if_any(&self.in_first_format).map(|it| {
                format!("a report in format 1.0 shows only the drift that its plan undoes: {it}")
            }),
            list_if_any(texts).map(|it| {
                format!("plan text leaves out most drift, so a job that has some can look clean or unapplied: {it}")
            }),
        ];
        self.notices.extend(on_inputs.into_iter().flatten());
        self.notices.extend(each_once(&self.remarks));
        Night { jobs: self.jobs, folder: self.folder, notices: self.notices, has_list }
    }
}

/// Takes out each plan that lies beside its own report, and returns their files.
fn drop_reported_plans(jobs: &mut Vec<Job>) -> Vec<String> {
    // A job that keeps both gives them one name, or leaves the plan where its report says.
    let places = |job: &Job| {
        let file = normalise_path(job.file.as_deref().unwrap_or_default());
        let source = normalise_path(job.source.as_deref().unwrap_or_default());
        let name = source.rsplit('/').next().unwrap_or_default();
        [job.place(), names::gist(&join(folder_of(&file), name))]
    };
    let content = |job: &Job| {
        let drift = job.drift.iter().map(|it| it.address.clone());
        let addresses: Vec<_> =
            drift.chain(job.unapplied.iter().map(|it| it.address.clone())).collect();
        Some((job.status, job.blocked, job.plan.as_ref()?.counts, addresses))
    };
    let reports = jobs.iter().filter(|job| job.is_alone && job.source.is_some());
    let reported: FxHashMap<_, _> =
        reports.flat_map(|job| places(job).map(|place| (place, content(job)))).collect();
    let is_copy = |job: &mut Job| {
        let is_plan = job.source.is_none() && job.plan.is_some();
        is_plan && reported.get(&job.place()).is_some_and(|other| *other == content(job))
    };
    jobs.extract_if(.., is_copy).filter_map(|job| job.file).collect()
}

/// A notice that many reports have is told once.
fn each_once(remarks: &[(String, String)]) -> Vec<String> {
    let mut numbers = FxHashMap::<&String, usize>::default();
    remarks.iter().for_each(|(notice, _)| *numbers.entry(notice).or_default() += 1);
    let told = remarks.iter().filter_map(|(notice, file)| match numbers.remove(notice)? {
        1 => Some(format!("{file}: {notice}")),
        number => Some(format!("{}: {notice}", count(number, "report"))),
    });
    told.collect()
}
