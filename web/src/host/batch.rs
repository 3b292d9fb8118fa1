//! Analyses the inputs that are opened together, and hands out their one report.

use std::mem::take;
use std::sync::Arc;

use planlens_core::limits::MAX_INPUT_BYTES;
use planlens_core::logs::{self, Entry, Pair};
use planlens_core::report::{InputError, PlanReport};
use planlens_core::{Error, ErrorCode, Log, Options, Report, Request};
use wasm_bindgen::prelude::*;

use super::saved::{self, Saved};
use super::transfer::{self, Piece};

/// About what the analysis of a JSON plan needs.
const MEMORY_PER_INPUT_BYTE: usize = 3;

/// Plans and saved reports, under one policy.
#[wasm_bindgen]
#[derive(Default)]
pub struct Batch {
    /// Missing if they are wrong. Then nothing is analysed, rather than under another policy.
    options: Option<Options>,
    has_policy: bool,
    has_plans: bool,
    plans: Vec<PlanReport>,
    /// For each of `plans`, its input if that gave no other.
    inputs: Vec<Option<u32>>,
    pairs: Vec<Pair>,
    saved: Vec<Saved>,
    errors: Vec<InputError>,
    pieces: Option<Box<dyn Iterator<Item = Piece>>>,
    /// The pieces that were handed out, joined again.
    sent: Report,
}

#[wasm_bindgen]
impl Batch {
    /// Starts with the policy module's options, and the name to give an error in them.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str, policy_name: String, has_policy: bool) -> Self {
        let mut batch = Self::default();
        match Request::from_json(options.as_bytes()) {
            Ok(request) => batch.options = Some(request.options),
            Err(error) => batch.refuse(policy_name, error),
        }
        Self { has_policy, ..batch }
    }

    /// Whether an input is worth loading into memory.
    pub fn admits(&mut self, name: String, size: f64) -> bool {
        let fits = size <= MAX_INPUT_BYTES as f64;
        if !fits {
            let limit = MAX_INPUT_BYTES >> 20;
            let message = format!("the viewer opens at most {limit} MiB; try `planlens check`");
            self.refuse(name, Error::new(ErrorCode::TooLarge, message));
        }
        fits && self.options.is_some()
    }

    /// Adds a plan in any form, or a saved report. `input` is what [`Self::find_pairs`] calls it.
    pub fn add(&mut self, input: u32, name: String, bytes: &[u8]) {
        let Some(options) = &mut self.options else { return };
        options.source.clone_from(&name);
        make_room(bytes.len());
        let added = match planlens_core::read_report(&name, bytes) {
            Some(saved) => saved.and_then(|report| self.add_report(&name, report)),
            None => planlens_core::check(bytes, options).map(|report| {
                let input = (report.plans.len() == 1).then_some(input);
                self.inputs.extend(report.plans.iter().map(|_| input));
                self.plans.extend(report.plans);
                self.errors.extend(report.errors);
            }),
        };
        if let Err(error) = added {
            self.refuse(name, error);
        }
    }

    /// The inputs that may be a plan and the log of its apply: a plan, its log, a plan, and so on.
    #[wasm_bindgen(js_name = findPairs)]
    pub fn find_pairs(&mut self) -> Vec<u32> {
        let alone = (0..self.plans.len()).filter(|&at| self.inputs[at].is_some());
        let entries = Vec::from_iter(alone.map(|at| entry(at, &self.plans[at].source)));
        self.pairs = logs::pairs(&self.plans, &entries);
        let both = self.pairs.iter().flat_map(|pair| [pair.plan, pair.log]);
        both.filter_map(|at| self.inputs[at]).collect()
    }

    /// Analyses one of those pairs as one. Inputs are read again, so that no batch holds them all.
    #[wasm_bindgen(js_name = tryPair)]
    pub fn try_pair(&mut self, position: usize, plan: &[u8], log: Vec<u8>) {
        let (Some(options), Some(pair)) = (&mut self.options, self.pairs.get_mut(position)) else {
            return;
        };
        let name = self.plans[pair.log].source.clone();
        options.source.clone_from(&self.plans[pair.plan].source);
        options.log = Some(Arc::new(Log { name, bytes: log }));
        pair.joined = planlens_core::check(plan, options)
            .map(|report| report.plans)
            .map_err(|error| format!("{}: {error}", options.source));
        options.log = None;
    }

    /// Records an input that the browser could not get.
    pub fn unreadable(&mut self, name: String, message: String) {
        self.refuse(name, Error::new(ErrorCode::Unreadable, message));
    }

    /// The next piece of the report, for `Viewer::receive`. The first call ends the batch.
    #[wasm_bindgen(js_name = nextPiece)]
    pub fn next_piece(&mut self) -> Result<Option<Vec<u8>>, JsError> {
        if self.pieces.is_none() {
            self.pieces = Some(Box::new(transfer::split(self.conclude())));
        }
        let piece = self.pieces.as_mut().and_then(Iterator::next);
        let Some(piece) = piece else { return Ok(None) };
        let bytes = serde_json::to_vec(&piece)?;
        transfer::join(&mut self.sent, piece);
        Ok(Some(bytes))
    }

    /// Whether any input was a plan, and not a saved report.
    #[wasm_bindgen(js_name = hasPlans)]
    pub fn has_plans(&self) -> bool {
        self.has_plans
    }

    /// The whole report, once its pieces are handed out.
    #[wasm_bindgen(js_name = reportJson)]
    pub fn report_json(&self) -> Result<Vec<u8>, JsError> {
        Ok(serde_json::to_vec(&self.sent)?)
    }
}

impl Batch {
    fn refuse(&mut self, source: String, error: Error) {
        self.errors.push(InputError { source, error });
    }

    fn add_report(&mut self, file: &str, report: Report) -> Result<(), Error> {
        if report.plans.is_empty() && report.errors.is_empty() {
            return Err(Error::new(ErrorCode::Empty, "this report holds no plan"));
        }
        self.saved.push(Saved { file: file.into(), plans_before: self.plans.len(), report });
        Ok(())
    }

    /// Returns a notice for each log that is left by itself.
    fn join_logs(&mut self) -> Vec<String> {
        let (used, notices) = logs::join(&mut self.plans, take(&mut self.pairs));
        for &log in used.iter().rev() {
            self.plans.remove(log);
            for Saved { plans_before, .. } in &mut self.saved {
                *plans_before -= usize::from(*plans_before > log);
            }
        }
        notices
    }

    fn conclude(&mut self) -> Report {
        self.has_plans = !self.plans.is_empty();
        let unjoined = self.join_logs();
        let has_folders =
            self.options.as_ref().is_some_and(|it| it.sources.is_some() || it.base.is_some());
        // Where it judged no plan, the policy is not in force.
        let options = self.options.take().filter(|_| self.has_plans).unwrap_or_default();
        let mut report = options.policy.conclude(take(&mut self.plans), take(&mut self.errors));
        report.notices.extend(unjoined);
        let mut inserted = 0;
        let has_reports = !self.saved.is_empty();
        saved::name_by_place(&mut self.saved);
        for Saved { plans_before, report: saved, .. } in take(&mut self.saved) {
            let count = saved.plans.len();
            report.absorb(saved);
            // Plans keep the order of their inputs.
            report.plans[plans_before + inserted..].rotate_right(count);
            inserted += count;
        }
        for (is_given, notice) in [
            (
                self.has_policy,
                "The policy does not apply to saved reports, which keep their verdicts.",
            ),
            (has_folders, "The folders do not apply to saved reports. Open the plan itself."),
        ] {
            if is_given && has_reports && !report.notices.iter().any(|it| it == notice) {
                report.notices.push(notice.into());
            }
        }
        // The viewer tells plans apart by name, and a browser does not say which folder a file is from.
        report.number_namesakes();
        report
    }
}

/// Files that were opened one by one have no folder.
fn entry(at: usize, name: &str) -> Entry<'_> {
    let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    Entry { at, folder, stem, is_found: !folder.is_empty() }
}

/// Grows the module's memory in one step, which is far quicker than the many small ones that the
/// analysis would take. The allocator keeps the room.
fn make_room(input_bytes: usize) {
    let mut room = Vec::<u8>::new();
    if room.try_reserve_exact(input_bytes.saturating_mul(MEMORY_PER_INPUT_BYTE)).is_ok() {
        std::hint::black_box(room);
    }
}

#[cfg(test)]
mod tests {
    use planlens_core::report::Verdict;
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    const BLOCKED: &[u8] = include_bytes!("../../../tests/cases/launch-config-in-use/plan.json");
    const PASSING: &[u8] = include_bytes!("../../../tests/cases/no-changes/plan.json");
    const PLAN: &[u8] = include_bytes!("../../../tests/recover/not-recreated/plan.json");
    const LOG: &[u8] = include_bytes!("../../../tests/recover/not-recreated/apply.txt");

    fn open(options: &str, policy_name: Option<&str>, inputs: &[&[u8]]) -> Report {
        let mut batch =
            Batch::new(options, policy_name.unwrap_or_default().into(), policy_name.is_some());
        for (number, bytes) in (0..).zip(inputs) {
            batch.add(number, format!("input {number}"), bytes);
        }
        for (position, pair) in batch.find_pairs().chunks(2).enumerate() {
            batch.try_pair(position, inputs[pair[0] as usize], inputs[pair[1] as usize].to_vec());
        }
        batch.conclude()
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn an_unreadable_input_blocks_without_hiding_the_others() {
        let report = open("", None, &[b"{}", PASSING]);
        assert_eq!(report.errors[0].source, "input 0");
        assert_eq!(report.plans[0].verdict, Verdict::Pass);
        assert_eq!(report.verdict, Verdict::Blocked);
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn a_wrong_policy_lets_nothing_through() {
        let report = open(r#"{"policy": "version = ["}"#, Some("planlens.toml"), &[PASSING]);
        assert_eq!(report.errors[0].source, "planlens.toml");
        assert_eq!(report.errors[0].error.code, ErrorCode::BadPolicy);
        assert_eq!(report.plans, []);
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn a_saved_report_opens_unchanged_and_says_that_a_policy_does_not_apply() {
        let report = open("", None, &[BLOCKED]);
        let saved = serde_json::to_vec(&report).unwrap();
        assert_eq!(open("", None, &[&saved]), report);
        let lenient = open(r#"{"fail_on": "never"}"#, Some("policy"), &[&saved]);
        assert_eq!((lenient.verdict, lenient.notices.len()), (Verdict::Blocked, 1));
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn plans_and_reports_keep_the_order_that_they_came_in() {
        let saved = serde_json::to_vec(&open("", None, &[BLOCKED])).unwrap();
        let plans = open("", None, &[&saved, PASSING, &saved, PASSING]).plans;
        let passes: Vec<bool> = plans.iter().map(|plan| plan.verdict == Verdict::Pass).collect();
        assert_eq!(passes, [false, true, false, true]);
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn a_log_joins_its_plan_among_other_inputs() {
        let saved = serde_json::to_vec(&open("", None, &[PASSING])).unwrap();
        let plans = open("", None, &[LOG, BLOCKED, &saved, PLAN]).plans;
        let logs: Vec<_> = plans.iter().map(|it| it.recovery.as_ref()?.log.as_deref()).collect();
        assert_eq!(logs, [None, None, Some("input 0")]);
        assert_eq!(plans[1].verdict, Verdict::Pass);
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn a_log_that_fits_two_plans_joins_neither() {
        let report = open("", None, &[PLAN, PLAN, LOG]);
        assert_eq!(report.plans.len(), 3);
        assert!(report.notices[0].starts_with("input 2 is judged by itself: it fits several"));
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn an_input_past_the_limit_is_refused_by_its_size() {
        let mut batch = Batch::new("", String::new(), false);
        assert!(batch.admits("largest".into(), MAX_INPUT_BYTES as f64));
        assert!(!batch.admits("larger".into(), MAX_INPUT_BYTES as f64 + 1.0));
        assert_eq!(batch.conclude().errors[0].error.code, ErrorCode::TooLarge);
    }
}
