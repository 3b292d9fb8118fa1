//! `planlens why`: one change's origins and causes, its diff, and what it takes with it.

use serde::Serialize;

use super::page::{Page, Tone};
use super::trail::Trail;
use super::{changes, diff, finding};
use crate::plan::Address;
use crate::render::cascade::Cascade;
use crate::render::style::Style;
use crate::render::words;
use crate::report::{
    Cause, Caveat, Change, ChangeAction, Finding, PlanReport, Report, Unexplained,
};
use crate::suggest::closest;

/// How many instances of a block are explained; the rest are named.
const MOST_ANSWERS: usize = 3;
/// How many links of a long chain are shown at each end.
const CHAIN_END: usize = 8;
const MOST_BRANCHES: usize = 30;
const MOST_CAUSES: usize = 8;
const MOST_FINDINGS: usize = 5;

/// Why the resources at one address change.
#[derive(Serialize)]
pub struct Why<'a> {
    answers: Vec<Answer<'a>>,
    /// The addresses of the block's other changing instances.
    others: Vec<String>,
}

#[derive(Serialize)]
struct Answer<'a> {
    source: &'a str,
    change: &'a Change,
    /// The edits and events that lead to it, each with the way there.
    origins: Vec<Trail<'a>>,
    /// What no origin explains of it.
    unexplained: Vec<&'a Unexplained>,
    /// From the root causes to the change itself.
    chain: Vec<Link<'a>>,
    takes_down: Vec<Link<'a>>,
    findings: Vec<&'a Finding>,
    caveats: &'a [Caveat],
    #[serde(skip)]
    cascade: Cascade<'a>,
    #[serde(skip)]
    position: usize,
    #[serde(skip)]
    is_unit: bool,
}

#[derive(Serialize)]
struct Link<'a> {
    address: &'a str,
    action: ChangeAction,
    causes: &'a [Cause],
    #[serde(skip)]
    change: &'a Change,
}

impl<'a> Why<'a> {
    /// Explains the change at `address`, or the instances of the block that it names.
    /// The error says that there is none, and suggests addresses.
    pub fn find(report: &'a Report, address: &str) -> Result<Self, String> {
        let changes = || {
            let plans = report.plans.iter();
            plans.flat_map(|plan| plan.changes.iter().enumerate().map(move |(at, c)| (plan, at, c)))
        };
        let select = |wanted: &dyn Fn(&Change) -> bool| -> Vec<_> {
            changes().filter(|(.., change)| wanted(change)).collect()
        };
        let mut found = select(&|change| change.address == address);
        if found.is_empty() {
            found = select(&|change| is_instance_of(change, address));
        }
        if found.is_empty() {
            return Err(not_found(report, address, changes().map(|(.., c)| c.address.as_str())));
        }
        let others = found.split_off(found.len().min(MOST_ANSWERS));
        Ok(Self {
            answers: found.into_iter().map(|(plan, at, _)| Answer::new(plan, at)).collect(),
            others: others.into_iter().map(|(.., change)| change.address.clone()).collect(),
        })
    }

    /// The answer for a terminal.
    pub fn to_text(&self, style: &Style) -> String {
        let mut page = Page::new(style);
        self.answers.iter().for_each(|answer| answer.write(&mut page));
        if !self.others.is_empty() {
            let names = words::some_of(&self.others, self.others.len(), page.cap(5));
            page.gap().prose(Tone::Plain, &format!("Also changing: {names}"), 2);
        }
        finding::blocking_caveats(&mut page, self.answers.iter().take(1).flat_map(|a| a.caveats));
        page.finish()
    }
}

fn is_instance_of(change: &Change, block: &str) -> bool {
    change.previous_address.as_deref() == Some(block)
        || Address::parse(&change.address).is_some_and(|address| {
            address.block() == block || Address { key: None, ..address }.to_string() == block
        })
}

fn not_found<'a>(report: &Report, address: &str, changed: impl Iterator<Item = &'a str>) -> String {
    if report.plans.iter().any(words::was_cut_short) {
        return format!(
            "no change is in sight at {address}, but the plan failed or was not fully understood; \
             `planlens check` says why"
        );
    }
    let mut drifted = report.plans.iter().flat_map(|plan| plan.drifted());
    let is_meant = |it: &str| {
        it.strip_prefix(address).is_some_and(|key| key.is_empty() || key.starts_with('['))
    };
    if drifted.any(|drift| is_meant(&drift.address)) {
        return format!(
            "{address} changed outside Terraform, and the plan leaves it as it is; \
             `planlens check` shows how"
        );
    }
    let mut links = report.plans.iter().flat_map(|plan| &plan.dependencies);
    if links.any(|link| link.from == address || link.to == address) {
        return format!("{address} is in the plan, but does not change");
    }
    match closest(address, changed).as_slice() {
        [] => format!("nothing changes at {address}; `planlens order` lists what does"),
        near => format!("nothing changes at {address}; did you mean {}?", near.join(" or ")),
    }
}

impl<'a> Answer<'a> {
    fn new(plan: &'a PlanReport, position: usize) -> Self {
        let cascade = Cascade::new(&plan.changes);
        let link = |at: usize| {
            let change = &plan.changes[at];
            Link { address: &change.address, action: change.action, causes: &change.causes, change }
        };
        let change = &plan.changes[position];
        let concerns =
            |f: &&Finding| f.address == change.address || f.related.contains(&change.address);
        Self {
            source: &plan.source,
            change,
            origins: plan.origins.iter().filter_map(|it| Trail::to(it, &change.address)).collect(),
            unexplained: plan
                .unexplained
                .iter()
                .filter(|it| it.changes.contains(&change.address))
                .collect(),
            chain: cascade.chain_to([position].into_iter()).into_iter().map(link).collect(),
            takes_down: cascade
                .tree_from(position)
                .branches
                .iter()
                .map(|b| link(b.change))
                .collect(),
            findings: plan.findings.iter().filter(concerns).collect(),
            caveats: &plan.caveats,
            cascade,
            position,
            is_unit: plan.unit.is_some(),
        }
    }

    fn write(&self, page: &mut Page) {
        let change = self.change;
        page.gap().span(
            Tone::Strong,
            &format!("{} {}", words::object(change), words::action_phrase(change)),
        );
        page.end();
        let facts = [
            ("in", self.is_unit.then(|| self.source.to_owned())),
            ("at", change.location.as_ref().map(words::place)),
            ("was", change.previous_address.clone()),
            (
                "order",
                change
                    .create_before_destroy_from
                    .as_ref()
                    .map(|block| format!("inherits create_before_destroy from {block}")),
            ),
        ];
        for (label, fact) in facts {
            fact.inspect(|fact| page.field(label, fact));
        }
        if !self.origins.is_empty() || !self.unexplained.is_empty() {
            page.heading("Where it starts");
            let most = page.cap(MOST_CAUSES);
            self.origins.iter().take(most).for_each(|trail| trail.write(page));
            page.more(2, self.origins.len().saturating_sub(most), "origin");
            self.unexplained
                .iter()
                .for_each(|it| page.indent(2).prose(Tone::Plain, &it.message, 4));
        }
        if self.chain.iter().any(|link| !link.causes.is_empty()) {
            page.heading("Why");
            self.write_chain(page);
        }
        if !change.diff.is_empty() {
            page.heading("What changes");
            diff::rows(page, change);
        }
        if change.diff_omitted > 0 {
            let omitted = words::count(change.diff_omitted, "other attribute");
            page.indent(2)
                .span(Tone::Faint, &format!("… {omitted}, left out of a large plan"))
                .end();
        }
        if !self.takes_down.is_empty() {
            page.heading("What it takes with it");
            let tree = self.cascade.tree_from(self.position);
            changes::branches(page, &self.cascade, &tree.branches, MOST_BRANCHES);
        }
        let most = page.cap(MOST_FINDINGS);
        self.findings.iter().take(most).for_each(|each| finding::in_full(page, each));
        page.more(0, self.findings.len().saturating_sub(most), "finding");
    }

    fn write_chain(&self, page: &mut Page) {
        let skipped = self.chain.len().saturating_sub(page.cap(2 * CHAIN_END));
        let (head, rest) = self.chain.split_at(CHAIN_END.min(self.chain.len()));
        head.iter().for_each(|link| self.write_link(page, link));
        page.more(2, skipped, "link");
        rest[skipped..].iter().for_each(|link| self.write_link(page, link));
    }

    fn write_link(&self, page: &mut Page, link: &Link) {
        changes::name(page.indent(2), link.change);
        if let Some(location) = &link.change.location {
            page.span(Tone::Faint, &format!("  {}", words::place(location)));
        }
        if self.change.root_causes.iter().any(|root| root == link.address) {
            page.span(Tone::Risky, "  ← root cause");
        }
        page.end();
        let most = page.cap(MOST_CAUSES);
        for cause in link.causes.iter().take(most).filter(|cause| cause.is_telling()) {
            page.indent(6).prose(Tone::Plain, &cause.message, 8);
        }
        page.more(6, link.causes.len().saturating_sub(most), "cause");
        if link.change.more_causes {
            page.indent(6).span(Tone::Faint, "… and more causes than a report lists").end();
        }
    }
}
