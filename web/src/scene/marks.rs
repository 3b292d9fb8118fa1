//! What a selection does to a scene: what is selected, what is lit, each step's outcome, and the
//! span of an outage.

use super::{Card, Outage, Scene};
use crate::model::focus::Focus;
use crate::model::index::Index;
use crate::model::outcome::Outcome;
use crate::model::selection::{Link, Target};
use crate::model::state::View;

#[derive(Debug, Clone, Copy, Default)]
pub struct Mark {
    pub selected: bool,
    /// Whether it is selected, or is a cause or an effect of what is.
    pub lit: bool,
    /// What becomes of it if the selected step fails.
    pub outcome: Option<Outcome>,
    pub outage: Option<OutageEnd>,
}

/// Which end of the selected outage a card holds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum OutageEnd {
    Down,
    Up,
    Both,
}

pub struct Marks {
    pub nodes: Vec<Mark>,
    pub edges: Vec<Mark>,
    /// The outage that the selection is about.
    pub outage: Option<Outage>,
    /// Whether all that is not lit steps back.
    pub fades_rest: bool,
    /// The node to keep on screen.
    pub anchor: Option<usize>,
}

impl Marks {
    pub fn new(index: &Index, scene: &Scene, focus: &Focus) -> Self {
        let mut nodes = vec![Mark::default(); scene.nodes.len()];
        let lit = match (scene.view, &focus.target) {
            (_, Some(Target::Link(_))) => focus.selected.clone(),
            (View::Dependencies, _) => {
                let neighbours = index.with_neighbours(&focus.selected);
                neighbours.iter().zip(&focus.lit).map(|(a, b)| *a || *b).collect()
            }
            _ => focus.lit.clone(),
        };
        let picked = picked_cards(index, scene, focus);
        let outage = Outage::in_focus(index, focus);
        for (node, card) in scene.cards() {
            let has = |set: &[bool]| card.unit.members.iter().any(|&id| set[id]);
            let selected = match picked[..] {
                [] => !card.is_origin() && has(&focus.selected),
                _ => picked.contains(&node),
            };
            let outcomes = focus.outcomes.iter().flat_map(|all| card.steps.iter().map(|&n| all[n]));
            let outage = outage.as_ref().and_then(|outage| outage_end(outage, card));
            // Other origins of the same changes are beside the point.
            let is_rival = card.is_origin() && matches!(focus.target, Some(Target::Origin(_)));
            let lit = selected || outage.is_some() || (has(&lit) && !is_rival);
            nodes[node] = Mark {
                selected,
                lit,
                outcome: outcomes.reduce(Outcome::merged).filter(|_| card.progress.is_none()),
                outage,
            };
        }
        light_connectors(scene, &mut nodes);

        let link = match focus.target {
            Some(Target::Link(link)) => Some(link),
            _ => None,
        };
        let edges = scene.edges.iter().map(|edge| Mark {
            selected: link.is_some() && edge.link == link,
            lit: nodes[edge.from].lit && nodes[edge.to].lit,
            ..Mark::default()
        });
        let is_main = |card: &Card| focus.main.is_some_and(|id| card.unit.members.contains(&id));
        let selected = scene.cards().filter(|&(node, _)| nodes[node].selected);
        let anchor = selected.min_by_key(|(_, card)| !is_main(card)).map(|(node, _)| node);
        let plays_failure = scene.view == View::Order && focus.outcomes.is_some();
        let fades_rest = focus.chosen && anchor.is_some() && !plays_failure;
        Self { edges: edges.collect(), nodes, outage, fades_rest, anchor }
    }
}

/// The cards that the selection names by step, origin or bundle, and not by resource.
fn picked_cards(index: &Index, scene: &Scene, focus: &Focus) -> Vec<usize> {
    let steps = match focus.target {
        Some(Target::Step(step)) => vec![step],
        Some(Target::Link(Link::Wait(first, then))) => vec![first, then],
        Some(Target::Finding(finding)) => {
            index.steps_of(&index.plan().findings[finding]).into_iter().take(1).collect()
        }
        _ => Vec::new(),
    };
    let is_picked = |(_, card): &(usize, &Card)| match &focus.target {
        Some(Target::Origin(origin)) => card.origins.contains(origin),
        Some(Target::Group(unit)) => unit.is_bundle() && unit.fold == card.unit.fold,
        _ => card.steps.iter().any(|step| steps.contains(step)),
    };
    scene.cards().filter(is_picked).map(|(node, _)| node).collect()
}

fn outage_end(outage: &Outage, card: &Card) -> Option<OutageEnd> {
    let holds = |step: usize| card.steps.contains(&step);
    match (holds(outage.from), outage.until.is_some_and(holds)) {
        (true, true) => Some(OutageEnd::Both),
        (true, false) => Some(OutageEnd::Down),
        (false, true) => Some(OutageEnd::Up),
        (false, false) => None,
    }
}

/// A label or a junction is lit when it lies between lit cards.
fn light_connectors(scene: &Scene, nodes: &mut [Mark]) {
    let passes = |node: usize| nodes[node].lit || scene.card(node).is_none();
    let mut sides = vec![(false, false); nodes.len()];
    for edge in &scene.edges {
        sides[edge.to].0 |= passes(edge.from);
        sides[edge.from].1 |= passes(edge.to);
    }
    for (node, sides) in sides.into_iter().enumerate() {
        nodes[node].lit |= scene.card(node).is_none() && sides == (true, true);
    }
}
