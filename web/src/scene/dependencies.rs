//! The Dependencies view: changes and their neighbours, with a frame for each module.

use std::collections::HashMap;

use planlens_core::report::LinkReason;

use super::{Card, EdgeKind, Frame, Node, Scene, Scope};
use crate::model::selection::Link;
use crate::model::state::View;

pub fn scene(scope: &Scope) -> Scene {
    let index = scope.index;
    let shown = index.with_neighbours(scope.matches);
    let mut scene = Scene::empty(View::Dependencies, scope.fold(&shown));

    // Here a unit and its node have the same position. The frame names the module.
    for unit_id in 0..scene.folding.units.len() {
        let card = Card::explained(scope, unit_id, &scene.folding.units[unit_id]);
        scene.add(Node::Card(Card { eyebrow: String::new(), ..card }));
    }
    for (dependency, &(user, used)) in index.plan().dependencies.iter().zip(&index.dependencies) {
        if let (Some(from), Some(to)) = (scene.folding.unit_of[used], scene.folding.unit_of[user]) {
            let kind = match dependency.reason {
                LinkReason::MatchingId | LinkReason::CatalogPair => EdgeKind::Dashed,
                _ => EdgeKind::Plain,
            };
            scene.join(from, to, kind, Some(Link::Use(used, user)));
        }
    }
    frame_modules(&mut scene);
    scene
}

/// Modules that others use come first, so most edges between frames run the same way.
fn frame_modules(scene: &mut Scene) {
    let units = &scene.folding.units;
    let (mut modules, mut ids) = (Vec::new(), HashMap::new());
    let module_of: Vec<usize> = (units.iter())
        .map(|unit| {
            *ids.entry(unit.module.as_str()).or_insert_with(|| {
                modules.push(unit.module.as_str());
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
    let mut order: Vec<usize> = (0..modules.len()).collect();
    order.sort_by_key(|&id| reliance[id]);
    for (lane, id) in order.into_iter().enumerate() {
        lanes[id] = lane;
        let module = Some(modules[id].to_owned()).filter(|module| !module.is_empty());
        let title = module.clone().unwrap_or_else(|| "Root module".into());
        scene.frames.push(Frame { lane, title, module });
    }
    scene.lanes = module_of.into_iter().map(|id| lanes[id]).collect();
}
