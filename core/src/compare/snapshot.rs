//! One side of a comparison.

use super::item::{Item, Name, Omitted};
use super::{from_plan, from_report};
use crate::report::{CaveatCode, InputError, InputForm, PlanReport, Severity};
use crate::{Error, Options, Report, check, read_report};

/// What some plans do, as far as their input holds it. One that was read from a plan holds its
/// secrets, so it can be neither printed nor saved.
#[derive(Default)]
pub struct Snapshot {
    pub(super) plans: Vec<PlanSnapshot>,
    pub(super) errors: Vec<InputError>,
    /// Whether the plans' places start at a folder that was named, and so count in full.
    pub(super) is_rooted: bool,
}

impl Snapshot {
    /// Analyses a plan in any form, or opens a JSON report. Also gives the plans' reports.
    pub fn read(input: Vec<u8>, options: &Options) -> Result<(Vec<PlanReport>, Self), Error> {
        Self::read_within(input, options, None)
    }

    /// [`Snapshot::read`], for a host whose memory can run out: see [`crate::check_within`].
    pub fn read_within(
        input: Vec<u8>,
        options: &Options,
        has_room: Option<&dyn Fn(usize) -> bool>,
    ) -> Result<(Vec<PlanReport>, Self), Error> {
        if let Some(report) = read_report(&options.source, &input).transpose()? {
            let snapshot = Self::of_report(&report);
            return Ok((report.plans, snapshot));
        }
        let mut plans = Vec::new();
        let mut keep = |plan, report: &PlanReport| plans.push(from_plan::snapshot(plan, report));
        let reports = check::check_and_keep(input, options, has_room, &mut keep)?;
        Ok((reports, Self { plans, ..Self::default() }))
    }

    /// What a report holds of its plans.
    pub fn of_report(report: &Report) -> Self {
        let plans = report.plans.iter().map(from_report::snapshot).collect();
        Self { plans, errors: report.errors.clone(), is_rooted: false }
    }

    /// The same for one plan of a report.
    pub fn of_plan(plan: &PlanReport) -> Self {
        Self { plans: vec![from_report::snapshot(plan)], ..Self::default() }
    }

    /// Inputs that could not be read.
    pub fn of_errors(errors: Vec<InputError>) -> Self {
        Self { errors, ..Self::default() }
    }

    /// Whether it was made from a report, and so holds no secret.
    fn is_of_report(&self) -> bool {
        self.plans.iter().all(|plan| plan.form.is_report)
    }

    /// Takes in what a file of a folder holds. `path` leads from the folder to the file.
    pub fn add_file(&mut self, path: &str, mut file: Self) {
        // A report on several plans knows better where each of them lay.
        let has_own_places = file.is_of_report() && file.plans.len() > 1;
        self.is_rooted = (self.is_rooted || self.plans.is_empty()) && !has_own_places;
        for plan in &mut file.plans {
            plan.path = match path.rsplit_once(['/', '\\']) {
                _ if !has_own_places => path.to_owned(),
                Some((folder, _)) => format!("{folder}/{}", plan.path),
                None => continue,
            };
        }
        self.append(file);
    }

    /// Takes in another input, whose plans keep the places that they were named by.
    pub fn append(&mut self, mut other: Self) {
        self.plans.append(&mut other.plans);
        self.errors.append(&mut other.errors);
    }
}

/// What one plan does.
pub struct PlanSnapshot {
    pub name: String,
    /// Where its file lies, to find its partner by.
    pub path: String,
    /// The same, with the folder that was named before it.
    pub full_path: String,
    pub unit: Option<String>,
    pub form: Form,
    pub caveats: Vec<CaveatCode>,
    pub items: Vec<Item>,
    /// The resources that exist and stay as they are, as far as the input lists them.
    pub standing: Vec<Name>,
    pub findings: Vec<Noted>,
}

impl PlanSnapshot {
    /// All that every input takes from its report.
    pub fn without_items(report: &PlanReport, is_report: bool) -> Self {
        let noted = report.findings.iter().map(|finding| Noted {
            rule: finding.rule.clone(),
            severity: finding.severity,
            addresses: [std::slice::from_ref(&finding.address), &finding.instances].concat(),
            message: finding.message.clone(),
        });
        Self {
            name: report.source.clone(),
            path: report.input_name().to_owned(),
            full_path: report.input_name().to_owned(),
            unit: report.unit.clone(),
            form: Form { input: report.input, is_report },
            caveats: report.caveats.iter().map(|caveat| caveat.code).collect(),
            items: Vec::new(),
            standing: Vec::new(),
            findings: noted.collect(),
        }
    }

    /// Whether it is the log of an apply without its plan, which shows only the steps that began.
    pub fn has_only_steps(&self) -> bool {
        self.form.input == InputForm::ApplyLog
            && self.items.iter().all(|item| item.omitted == Omitted::Any)
    }

    /// Whether it invokes actions that are not among its items.
    pub fn hides_invocations(&self) -> bool {
        self.caveats.contains(&CaveatCode::Actions) && !self.items.iter().any(Item::is_invocation)
    }
}

/// The way by which a plan came.
#[derive(Clone, Copy)]
pub struct Form {
    pub input: InputForm,
    pub is_report: bool,
}

impl Form {
    /// Whether it was read from what Terraform prints for people.
    pub fn is_printed(self) -> bool {
        !matches!(self.input, InputForm::Json | InputForm::Saved)
    }

    /// Whether it holds every instance and every value.
    pub fn is_full(self) -> bool {
        !self.is_report && !self.is_printed()
    }
}

/// As much of a finding as is compared.
pub struct Noted {
    pub rule: String,
    pub severity: Severity,
    pub addresses: Vec<String>,
    pub message: String,
}
