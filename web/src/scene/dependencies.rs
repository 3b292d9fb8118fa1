//! The Dependencies view: changes and their neighbours, with a frame for each module.

use planlens_core::report::LinkReason;
use rustc_hash::FxHashMap;

use super::reduce::drop_implied_edges;
use super::{Card, Density, EdgeKind, Frame, Scene, Scope, ranked};
use crate::model::fold::Folding;
use crate::model::selection::Link;
use crate::model::state::View;

pub fn draft(scope: &Scope, Folding { units, unit_of }: Folding) -> Scene {
    let index = scope.index;
    let mut scene = Scene::empty(View::Dependencies);
    // Here a unit and its node have the same position.
    for unit in units {
        scene.add_card(Card::explained(scope, unit));
    }
    for (dependency, &(user, used)) in index.plan().dependencies.iter().zip(&index.dependencies) {
        if let (Some(from), Some(to)) = (unit_of[used], unit_of[user]) {
            let kind = match dependency.reason {
                LinkReason::MatchingId | LinkReason::CatalogPair => EdgeKind::Dashed,
                _ => EdgeKind::Plain,
            };
            scene.join(from, to, kind, Some(Link::Use(used, user)));
        }
    }
    scene
}

pub fn finish(scene: &mut Scene) {
    if scene.density == Density::Roomy {
        scene.cards_mut().for_each(|card| card.eyebrow.clear());
        frame_modules(scene);
        return;
    }
    // Why says what forces a change. Without that line, more of the plan fits.
    for card in scene.cards_mut().filter(|card| !card.unit.is_module() && !card.mixed) {
        card.note.clear();
    }
    if scene.cards().any(|(_, card)| card.unit.is_bundle()) {
        thin(scene);
    }
}

/// Nearly every bundle uses every other, so only the edges that no others imply are kept.
fn thin(scene: &mut Scene) {
    let layers: Vec<usize> = scene.depths().into_iter().map(Option::unwrap_or_default).collect();
    let (forward, mut backward): (Vec<_>, Vec<_>) =
        scene.edges.iter().partition(|edge| layers[edge.from] < layers[edge.to]);
    scene.edges = forward;
    drop_implied_edges(scene, &layers);
    scene.edges.append(&mut backward);
}

/// Modules that others use come first, so most edges between frames run the same way.
fn frame_modules(scene: &mut Scene) {
    let (mut modules, mut ids) = (Vec::new(), FxHashMap::default());
    let module_of: Vec<usize> = (scene.cards())
        .map(|(_, Card { unit, .. })| {
            *ids.entry(unit.module.as_str()).or_insert_with(|| {
                modules.push(unit.module.clone());
                modules.len() - 1
            })
        })
        .collect();
    if modules == [""] {
        return;
    }
    let mut reliance = vec![scene.edges.len(); modules.len()];
    for edge in &scene.edges {
        reliance[module_of[edge.to]] += 1;
        reliance[module_of[edge.from]] -= 1;
    }
    let mut lanes = vec![0; modules.len()];
    for (lane, id) in ranked(modules.len(), &|id| [reliance[id], 0]).into_iter().enumerate() {
        lanes[id] = lane;
        let module = Some(modules[id].clone()).filter(|module| !module.is_empty());
        let title = module.clone().unwrap_or_else(|| "Root module".into());
        scene.frames.push(Frame { lane, title, module });
    }
    scene.lanes = module_of.into_iter().map(|id| lanes[id]).collect();
}
