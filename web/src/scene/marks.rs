//! What a selection does to a scene: what is selected, what is lit, and each step's outcome.

use super::{Card, Scene};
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
}

pub struct Marks {
    pub nodes: Vec<Mark>,
    pub edges: Vec<Mark>,
    /// What becomes of each node if the selected step fails.
    pub outcomes: Vec<Option<Outcome>>,
    /// Whether all that is not lit steps back.
    pub fades_rest: bool,
    /// The node to keep on screen.
    pub anchor: Option<usize>,
}

impl Marks {
    pub fn new(index: &Index, scene: &Scene, focus: &Focus) -> Self {
        let mut nodes = vec![Mark::default(); scene.nodes.len()];
        let mut outcomes = vec![None; scene.nodes.len()];
        let lit = match (scene.view, &focus.target) {
            (_, Some(Target::Link(_))) => focus.selected.clone(),
            (View::Dependencies, _) => {
                let neighbours = index.with_neighbours(&focus.selected);
                neighbours.iter().zip(&focus.lit).map(|(a, b)| *a || *b).collect()
            }
            _ => focus.lit.clone(),
        };
        let picked_steps = picked_steps(index, focus);
        for (node, card) in scene.cards() {
            let has = |set: &[bool]| resources(index, scene, card).any(|id| set[id]);
            let selected = match &picked_steps {
                Some(picked) if scene.view == View::Order => card.steps.iter().any(|&n| picked[n]),
                _ => has(&focus.selected),
            };
            nodes[node] = Mark { selected, lit: selected || has(&lit) };
            if let Some(all) = &focus.outcomes {
                outcomes[node] = card.steps.iter().map(|&step| all[step]).reduce(Outcome::merged);
            }
        }
        light_connectors(scene, &mut nodes);

        let link = match focus.target {
            Some(Target::Link(link)) => Some(link),
            _ => None,
        };
        let edges = scene.edges.iter().map(|edge| Mark {
            selected: link.is_some() && edge.link == link,
            lit: nodes[edge.from].lit && nodes[edge.to].lit,
        });
        let is_main = |card: &Card| resources(index, scene, card).any(|id| Some(id) == focus.main);
        let selected = scene.cards().filter(|&(node, _)| nodes[node].selected);
        let anchor = selected.min_by_key(|(_, card)| !is_main(card)).map(|(node, _)| node);
        let plays_failure = scene.view == View::Order && focus.outcomes.is_some();
        let fades_rest = focus.chosen && anchor.is_some() && !plays_failure;
        Self { edges: edges.collect(), nodes, outcomes, fades_rest, anchor }
    }
}

/// For each step, whether the selection names it. `None` if it names only resources.
fn picked_steps(index: &Index, focus: &Focus) -> Option<Vec<bool>> {
    let steps = match *focus.target.as_ref()? {
        Target::Step(step) => vec![step],
        Target::Link(Link::Wait(first, then)) => vec![first, then],
        Target::Finding(finding) => vec![*index.steps_of(&index.plan().findings[finding]).first()?],
        _ => return None,
    };
    Some((0..index.steps.len()).map(|step| steps.contains(&step)).collect())
}

fn resources<'a>(
    index: &'a Index,
    scene: &'a Scene,
    card: &'a Card,
) -> impl Iterator<Item = usize> {
    let members = card.steps.is_empty().then(|| &scene.folding.units[card.unit].members);
    let of_steps = card.steps.iter().filter_map(|&step| index.steps[step].resource);
    members.into_iter().flatten().copied().chain(of_steps)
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
