//! What to do next. A command that stands by itself loses nothing, whatever the cloud holds; one
//! that takes a decision stands in the description.

use rustc_hash::FxHashSet;

use super::course::Course;
use super::fate::Fate;
use crate::plan::{Ending, Trouble};
use crate::query::Context;
use crate::render::visible;
use crate::report::{Broken, BrokenKind as Kind, NextChange, NextCommand, StepStatus};
use crate::source::snippets::placeholders_in;
use crate::terms::{CaveatCode, Certainty, ChangeAction};
use crate::wording::{list as names, list_if_any};

/// A longer command would be cut where it is shown.
const LONGEST_COMMAND: usize = 900;
const NEXT_PLAN: &str = "next.tfplan";

struct Steps<'a> {
    program: &'a str,
    list: Vec<NextCommand>,
}

impl Steps<'_> {
    fn say(&mut self, description: impl Into<String>) {
        self.list.push(NextCommand { description: description.into(), command: None });
    }

    fn run(&mut self, description: impl Into<String>, arguments: &str) {
        let command = Some(format!("{} {arguments}", self.program));
        self.list.push(NextCommand { description: description.into(), command });
    }

    /// A command in a sentence. It names the object if there is only one.
    fn inline(&self, verb: &str, addresses: &[&str], rest: &str) -> String {
        let only = addresses.first().filter(|it| addresses.len() == 1 && !it.contains('`'));
        let address = only.and_then(|it| quoted(it)).unwrap_or("ADDRESS".into());
        format!("`{} {verb} {address}{rest}`", self.program)
    }
}

pub fn list(
    cx: &Context<'_>,
    course: &Course<'_>,
    fates: &[Fate],
    broken: &[Broken],
    next_plan: &[NextChange],
) -> Vec<NextCommand> {
    let mut steps = Steps { program: cx.plan.tool.program(), list: Vec::new() };
    if course.ending != Ending::Complete || !broken.is_empty() {
        state_and_lock(&mut steps, course);
        objects(&mut steps, cx, fates, broken);
        causes(&mut steps, cx, course);
        tainted(&mut steps, broken);
        plan_again(&mut steps, cx, fates, next_plan);
        check_and_apply(&mut steps, course, next_plan);
    }
    steps.list
}

/// The lock goes first, as pushing a state takes it.
fn state_and_lock(steps: &mut Steps<'_>, course: &Course<'_>) {
    let (log, program) = (course.log, steps.program);
    let has = |trouble| log.error_of(trouble).is_some();
    let can_push = has(Trouble::UnsavedState) && !has(Trouble::LostState);
    if has(Trouble::LostState) {
        steps.say(format!("Do not apply. Bring each object that the log shows created into the state, with `{program} import ADDRESS ID`."));
    } else if has(Trouble::PrintedState) {
        steps.say("Do not apply, and let no other job do so. Save the state that the log prints as errored.tfstate, from its first brace to its last; with -json, it is the `state` of one event.");
    } else if can_push {
        steps.say("Do not apply, and let no other job do so. Keep a copy of errored.tfstate before its folder or CI runner is cleared. It holds secrets.");
    }
    let unlock = |id: Option<String>| match id {
        Some(id) => format!("`{program} force-unlock {id}`"),
        None => format!("`{program} force-unlock ID`, with the ID that the error prints"),
    };
    if let Some(error) = log.error_of(Trouble::LockKept) {
        match field(&error.message, "for lock ID \"") {
            Some(id) => steps.run("Release this apply's own lock.", &format!("force-unlock {id}")),
            None => steps.say(format!("If the next command finds the state locked, and the lock is this apply's, release it: {}.", unlock(None))),
        }
    } else if let Some(error) = log.error_of(Trouble::LockRefused) {
        let info = error.message.split_once("Lock Info:").unwrap_or_default().1;
        let unlock = unlock(field(info, "ID:"));
        let holder = field(info, "Who:").map(|who| format!(" ({who})")).unwrap_or_default();
        steps.say(format!("Wait for the run that holds the lock{holder}. Only if that run is dead, release its lock: {unlock}. Then see what it left."));
    } else if course.ending == Ending::Abrupt {
        steps.say("See whether there is more of the log. Errors go to standard error, which a pipe leaves out without `2>&1`.");
        steps.say(format!("Make sure that the apply is no longer running. If the next command finds its lock, release that: {}.", unlock(None)));
    }
    if course.is_refused && has(Trouble::StalePlan) {
        steps.say("If an earlier attempt with this plan failed, that made it stale. Recover from the log of that attempt instead.");
    }
    if can_push {
        steps.run(
            "Once the backend can be written to, give it that state. If it refuses because its own is as new, another run has written since: do not add -force, but import what this apply created.",
            "state push errored.tfstate",
        );
    }
}

/// The word after a label in a lock's error, if a shell would take it as it is.
fn field(message: &str, label: &str) -> Option<String> {
    let word = message.split_once(label)?.1.trim_start().split(['"', ' ', '\n']).next()?;
    let is_plain = word.starts_with(char::is_alphanumeric)
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./@".contains(c));
    is_plain.then(|| word.to_owned())
}

fn objects(steps: &mut Steps<'_>, cx: &Context<'_>, fates: &[Fate], broken: &[Broken]) {
    let those = |is_meant: &dyn Fn(&Fate) -> bool| -> Vec<&str> {
        fates.iter().filter(|it| is_meant(it)).map(|it| &*cx.index.addresses[it.id]).collect()
    };
    let missed: FxHashSet<_> =
        [Kind::Deleted, Kind::HalfMoved].into_iter().flat_map(|it| of_kind(broken, it)).collect();
    let is_wanted = |it: &Fate| it.write.is_some() || missed.contains(&*cx.index.addresses[it.id]);
    let emptied = those(&|it| it.is_deleted() && cx.holds_data(it.id) && is_wanted(it));
    if let Some(emptied) = list_if_any(emptied) {
        steps.say(format!("Before you apply, decide how to restore the data of {emptied}. What an apply creates in its place is empty."));
    }
    let untracked = of_kind(broken, Kind::Untracked);
    if !untracked.is_empty() {
        let (which, import) = (names(&untracked), steps.inline("import", &untracked, " ID"));
        steps.say(format!("Look for {which} in the cloud. What is there, and belongs to this configuration alone, comes into the state with {import}."));
    }
    let mut moved = of_kind(broken, Kind::HalfMoved);
    let deleted: FxHashSet<_> = those(&Fate::is_deleted).into_iter().collect();
    moved.retain(|address| !deleted.contains(address));
    if !moved.is_empty() {
        let (which, forget) = (names(&moved), steps.inline("state rm", &moved, ""));
        steps.say(format!("If {which} is the same object as its successor, keep the next apply from deleting it: {forget}."));
    }
}

fn of_kind(broken: &[Broken], kind: Kind) -> Vec<&str> {
    let all = broken.iter().filter(|it| it.kind == kind);
    all.filter_map(|it| it.addresses.first().map(String::as_str)).collect()
}

fn tainted(steps: &mut Steps<'_>, broken: &[Broken]) {
    let tainted = of_kind(broken, Kind::Tainted);
    if !tainted.is_empty() {
        let (which, untaint) = (names(&tainted), steps.inline("untaint", &tainted, ""));
        steps.say(format!("Let the next apply replace {which}. Only if you have finished an object's setup by hand, keep it with {untaint}."));
    }
}

fn causes(steps: &mut Steps<'_>, cx: &Context<'_>, course: &Course<'_>) {
    let has_failed = |step: &usize| match course.statuses[*step] {
        Some(StepStatus::Done) => course.errors.contains_key(step),
        status => status == Some(StepStatus::Failed),
    };
    let failed = (0..course.statuses.len()).filter(has_failed);
    let places = failed.filter_map(|step| Some(cx.address(cx.order.get(step).resource?)));
    let has_others = course.ending == Ending::Errors
        && !course.is_refused
        && course.loose.iter().any(|it| it.trouble.is_none());
    match list_if_any(places) {
        Some(places) => steps.say(format!("Mend what failed at {places}, or it fails again.")),
        None if has_others => steps.say("Mend the cause of the error, or it comes again."),
        None => {}
    }
}

fn plan_again(steps: &mut Steps<'_>, cx: &Context<'_>, fates: &[Fate], next_plan: &[NextChange]) {
    let mut description =
        "Plan again, with the same workspace and variables. Do not apply the old plan.".to_owned();
    let mut flags = Vec::new();
    let only_deletes = fates.iter().all(|fate| fate.write.is_none())
        && fates.iter().any(|fate| fate.delete.is_some());
    if cx.plan.refresh_only {
        flags.push("-refresh-only".to_owned());
    } else if cx.is_teardown() && !fates.is_empty() {
        flags.push("-destroy".to_owned());
    } else if cx.plan.destroy_mode.is_none() && only_deletes {
        description += " If that was made with -destroy, add it.";
    }
    let replaced = fates.iter().filter(|fate| fate.needs_replace_flag(cx));
    flags.extend(replaced.map(|fate| format!("-replace={}", cx.address(fate.id))));
    if flags.last().is_some_and(|flag| flag.starts_with("-replace")) {
        description += " Without -replace, it would forget a replacement that never started.";
    }
    if cx.plan.caveats.iter().any(|caveat| caveat.code == CaveatCode::Partial) {
        description +=
            " It covered only part of the configuration, so keep to that part with -target.";
        let due = next_plan.iter().filter(|it| it.action != ChangeAction::Read);
        let mut targets: Vec<_> = due.map(|change| change.address.clone()).collect();
        // With no target, the plan would reach everything.
        if targets.is_empty() {
            targets.extend(fates.iter().map(|fate| cx.address(fate.id)));
        }
        flags.extend(targets.iter().map(|address| format!("-target={address}")));
        flags.dedup();
    }
    let quoted: Option<Vec<_>> = flags.iter().map(|flag| quoted(flag)).collect();
    let words =
        quoted.map(|flags| flags.iter().flat_map(|flag| [flag.as_str(), " "]).collect::<String>());
    match words.filter(|words| words.len() <= LONGEST_COMMAND) {
        Some(words) => steps.run(description, &format!("plan {words}-out={NEXT_PLAN}")),
        None => steps.say(format!(
            "{description} Give it -out={NEXT_PLAN}, and these flags, which are too many or too odd for one command here: {}.",
            names(&flags)
        )),
    }
}

fn check_and_apply(steps: &mut Steps<'_>, course: &Course<'_>, next_plan: &[NextChange]) {
    let is_settled = next_plan.is_empty() && !course.log.hides_unstarted();
    let is_doubtful = |it: &NextChange| it.certainty == Certainty::Possible;
    let description = if is_settled {
        "Check that plan. It should change no resource."
    } else if next_plan.iter().any(is_doubtful) {
        "Check that plan. If it creates an object that exists already, import that and plan again."
    } else {
        "Check that plan."
    };
    let command = Some(format!("planlens check {NEXT_PLAN}"));
    steps.list.push(NextCommand { description: description.into(), command });
    if !is_settled {
        let program = steps.program;
        steps.say(format!("If it shows what you expect, run `{program} apply {NEXT_PLAN}`."));
    }
}

/// One word for a POSIX shell, unless it is masked or would not be shown as it is.
fn quoted(word: &str) -> Option<String> {
    let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.=".contains(c));
    match is_plain {
        true => Some(word.into()),
        false if placeholders_in(word) > 0 || visible(word) != word => None,
        false => shlex::try_quote(word).ok().map(String::from),
    }
}
