//! The spans of the apply during which something is down.

use planlens_core::report::{Finding, StepStatus};

use super::{Density, Scene};
use crate::model::focus::Focus;
use crate::model::index::Index;
use crate::model::selection::Target;
use crate::model::words;

/// One outage, or several that share a rail.
#[derive(Debug, Clone, PartialEq)]
pub struct Outage {
    pub findings: Vec<usize>,
    /// The first one's step that takes something down.
    pub from: usize,
    /// Its step that brings that back, if the plan has one.
    pub until: Option<usize>,
    /// The first and the last wave. The last is `u32::MAX` if it does not end.
    pub waves: (u32, u32),
}

impl Outage {
    /// `None` if the finding is no outage.
    pub fn of(index: &Index, finding: usize) -> Option<Self> {
        let downtime = index.plan().findings[finding].downtime.as_ref()?;
        let from = index.step_id(&downtime.from)?;
        let until = downtime.until.as_ref().and_then(|id| index.step_id(id));
        // With a log, it is what happened: nothing went down, or nothing brought it back.
        let status = |step: usize| index.plan().steps[step].status;
        let until = until.filter(|&step| status(step).is_none_or(|it| it == StepStatus::Done));
        if matches!(status(from), Some(StepStatus::NeverStarted | StepStatus::Failed)) {
            return None;
        }
        let wave = |step: usize| index.plan().steps[step].wave;
        let last = until.map_or(u32::MAX, wave).max(wave(from));
        Some(Self { findings: vec![finding], from, until, waves: (wave(from), last) })
    }

    /// The outage that is selected, or the first of the selected resource's.
    pub fn in_focus(index: &Index, focus: &Focus) -> Option<Self> {
        match *focus.target.as_ref()? {
            Target::Finding(finding) => Self::of(index, finding),
            Target::Resource(id) => {
                index.resources[id].findings.iter().find_map(|&finding| Self::of(index, finding))
            }
            _ => None,
        }
    }

    pub fn overlaps(&self, (first, last): (u32, u32)) -> bool {
        self.waves.0 <= last && first <= self.waves.1
    }

    pub fn ends(&self) -> bool {
        self.waves.1 != u32::MAX
    }

    /// What is down: an address, or how many outages there are.
    pub fn subject(&self, index: &Index) -> String {
        match self.findings[..] {
            [finding] => index.plan().findings[finding].address.clone(),
            _ => words::count(self.findings.len(), "outage"),
        }
    }

    /// `from step 2 to step 7`.
    pub fn span(&self) -> String {
        match self.waves {
            (first, u32::MAX) => format!("from step {first} on"),
            (first, last) if first == last => format!("at step {first}"),
            (first, last) => format!("from step {first} to step {last}"),
        }
    }

    fn absorb(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.waves = (self.waves.0.min(other.waves.0), self.waves.1.max(other.waves.1));
    }
}

/// The outages that start in the scene, worst first. Those with the same span share a rail, and the
/// last rail takes all that are left.
pub fn rails(index: &Index, scene: &Scene) -> Vec<Outage> {
    let max_rails = if scene.density == Density::Narrow { 1 } else { 3 };
    let mut is_drawn = vec![false; index.steps.len()];
    scene.cards().flat_map(|(_, card)| &card.steps).for_each(|&step| is_drawn[step] = true);
    let counts = |(_, finding): &(usize, &Finding)| finding.waived.is_none();
    let findings = index.plan().findings.iter().enumerate().filter(counts);
    let mut rails: Vec<Outage> = Vec::new();
    for outage in findings.filter_map(|(finding, _)| Outage::of(index, finding)) {
        let same_span = rails.iter().position(|rail| rail.waves == outage.waves);
        match same_span.or((rails.len() == max_rails).then_some(max_rails - 1)) {
            _ if !is_drawn[outage.from] => {}
            Some(rail) => rails[rail].absorb(outage),
            None => rails.push(outage),
        }
    }
    rails
}
