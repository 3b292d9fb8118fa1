//! The Dependencies view: changes and their neighbours, with a frame for each module.

use std::collections::BTreeMap;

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
                LinkReason::MatchingId | LinkReason::CatalogPair => EdgeKind::Inferred,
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
    let mut demand: BTreeMap<&str, i64> = units.iter().map(|unit| (&*unit.module, 0)).collect();
    for edge in &scene.edges {
        *demand.entry(&units[edge.from].module).or_default() -= 1;
        *demand.entry(&units[edge.to].module).or_default() += 1;
    }
    let mut modules: Vec<&str> = demand.keys().copied().collect();
    modules.sort_by_key(|module| demand[module]);
    if modules == [""] {
        return;
    }
    let lanes: BTreeMap<&str, usize> = modules.iter().copied().zip(0..).collect();
    scene.lanes = units.iter().map(|unit| lanes[&*unit.module]).collect();
    let frame = |(lane, &module): (usize, &&str)| match module {
        "" => Frame { lane, title: "Root module".into(), module: None },
        _ => Frame { lane, title: module.into(), module: Some(module.into()) },
    };
    scene.frames = modules.iter().enumerate().map(frame).collect();
}
