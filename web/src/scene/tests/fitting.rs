//! Folding a view until it fits, and unfolding it again.

use planlens_core::report::{Finding, Origin, StepStatus};

use super::*;
use crate::model::fixtures::{recorded, recorded_names, reviewed};
use crate::model::selection::Target;
use crate::scene::camera::{Camera, fit_scale};
use crate::scene::fit::readable_scale;
use crate::scene::{Card, place};
use planlens_core::compare::Status;

fn items(index: &Index, scene: &Scene) -> Vec<usize> {
    let mut items: Vec<usize> = scene.cards().flat_map(|(_, card)| card.items(index)).collect();
    items.sort_unstable();
    items
}

fn titles(scene: &Scene) -> Vec<&str> {
    scene.cards().map(|(_, card)| &*card.unit.name).collect()
}

/// Each view fits each screen, has all that it has unfolded, and names the worst finding's block.
fn assert_opens_whole(case: &str, index: &Index) {
    for (view, room) in View::ALL.into_iter().flat_map(|view| [(view, LAPTOP), (view, PHONE)]) {
        let Drawn { scene, drawing } = Visit::new(index, view, room).drawn();
        let (scale, place) = (fit_scale(drawing.bounds, room), format!("{case} {view:?} {room:?}"));
        assert!(scale >= readable_scale(room), "{place}: {scale} {:?}", titles(&scene));
        assert_eq!(items(index, &scene), items(index, &searched(index, view, "")), "{place}");
        if let Some(Target::Finding(_)) = Target::opening(index) {
            let anchor = marks(index, &scene, None).anchor.and_then(|node| scene.card(node));
            let is_hidden = |card: &Card| card.unit.is_bundle() || card.unit.is_module();
            assert!(!anchor.is_some_and(is_hidden), "{place}");
        }
    }
}

#[test]
fn every_recorded_plan_opens_whole_and_readable() {
    recorded_names().iter().for_each(|case| assert_opens_whole(case, &recorded(case)));
    ["env-renamed", "tag-added"].iter().for_each(|case| assert_opens_whole(case, &reviewed(case)));
}

#[test]
fn a_plan_of_any_shape_opens_whole_and_readable() {
    assert_opens_whole("chain", &chain(2_000));
    assert_opens_whole("star", &tree(2_000, |n| (n > 0).then_some(0)));
    assert_opens_whole("bush", &tree(2_000, |n| Some(n.checked_sub(1)? / 3)));
    assert_opens_whole("pairs", &tree(2_000, |n| (n % 2 == 1).then(|| n - 1)));
    assert_opens_whole("dust", &tree(2_000, |_| None));
}

#[test]
fn a_finding_deep_in_a_chain_keeps_its_own_card() {
    let mut plan = chain(500).plan().clone();
    plan.findings.push(Finding { address: "t250.x".into(), ..Finding::default() });
    let index = indexed(plan);
    assert_opens_whole("chain", &index);
    for view in View::ALL {
        assert!(titles(&Visit::new(&index, view, PHONE).drawn().scene).contains(&"t250.x"));
    }
}

#[test]
fn the_step_that_failed_keeps_its_own_card_and_bundles_count_what_is_done() {
    let mut plan = chain(300).plan().clone();
    for (n, step) in plan.steps.iter_mut().enumerate() {
        step.status = Some(match n {
            ..200 => StepStatus::Done,
            200 => StepStatus::Failed,
            _ => StepStatus::NeverStarted,
        });
    }
    let scene = Visit::new(&indexed(plan), View::Order, PHONE).drawn().scene;
    let those = |words: &str| -> usize {
        let cards = scene.cards().filter(|(_, card)| card.progress.unwrap().words() == words);
        cards.map(|(_, card)| card.steps.len()).sum()
    };
    assert_eq!(["done", "failed", "never started"].map(those), [200, 1, 99]);
}

#[test]
fn what_a_comparison_marks_is_not_bundled_with_the_rest() {
    let mut index = reviewed("tag-added");
    index.resources[0].compared = Some(Status::Different);
    let scene = Visit::new(&index, View::Why, LAPTOP).drawn().scene;
    let marked = scene.cards().filter_map(|(_, card)| Some((card.comparison(&index)?, card.count)));
    assert_eq!(marked.collect::<Vec<_>>(), [("different".to_owned(), None)]);
}

#[test]
fn a_small_plan_is_not_folded() {
    let scene = Visit::new(&recorded("mixed-ebs-module"), View::Why, LAPTOP).drawn().scene;
    assert!(scene.cards().all(|(_, card)| card.count.is_none()));
    assert!(edges(&scene).contains(&("instance_id", "aws_volume_attachment.data")));
}

#[test]
fn the_same_edit_to_many_resources_is_one_card() {
    let scene = Visit::new(&reviewed("tag-added"), View::Why, LAPTOP).drawn().scene;
    assert_eq!(edges(&scene), [("local.tags", "34 updates")]);
}

#[test]
fn many_origins_of_the_same_cards_are_a_stack() {
    let address = |n| format!("module.m{n}.t.x");
    let origin = |n| Origin {
        id: format!("module.m{n}.size"),
        changes: vec![address(n)],
        ..Origin::default()
    };
    let index = indexed(PlanReport {
        changes: (0..300).map(address).map(replacement).collect(),
        origins: (0..300).map(origin).collect(),
        ..PlanReport::default()
    });
    let scene = Visit::new(&index, View::Why, LAPTOP).drawn().scene;
    let cards: Vec<_> = scene.cards().map(|(_, card)| (&*card.title, card.count)).collect();
    assert_eq!(cards, [("t.x", Some(300)), ("module.m*.size", Some(300))]);
}

#[test]
fn unfolding_card_after_card_reaches_every_resource_and_refolds_nothing() {
    let index = reviewed("env-renamed");
    for view in View::ALL {
        let mut visit = Visit::new(&index, view, PHONE);
        let mut scene = visit.drawn().scene;
        for _ in 0..100 {
            let Some(fold) = scene.cards().find_map(|(_, card)| card.unit.fold.clone()) else {
                break;
            };
            visit.folds.open(fold);
            let next = visit.drawn().scene;
            assert!(next.cards().count() >= scene.cards().count(), "{view:?}");
            assert_eq!(items(&index, &next), items(&index, &scene));
            scene = next;
        }
        assert_eq!(scene.cards().count(), items(&index, &scene).len(), "{view:?}");
    }
}

#[test]
fn a_selected_resource_comes_out_of_its_bundle() {
    let index = reviewed("env-renamed");
    let pinned = index.resource_id("aws_iam_role_policy.workers");
    for view in View::ALL {
        let is_shown = |pinned| {
            let scene = Visit { pinned, ..Visit::new(&index, view, PHONE) }.drawn().scene;
            titles(&scene).contains(&"aws_iam_role_policy.workers")
        };
        assert_eq!([None, pinned].map(is_shown), [false, true], "{view:?}");
    }
}

#[test]
fn what_comes_out_of_a_card_is_where_the_card_was() {
    let index = reviewed("tag-added");
    let mut visit = Visit::new(&index, View::Why, LAPTOP);
    let old = visit.drawn();
    let (node, bundle) = old.scene.cards().find(|(_, card)| card.unit.is_bundle()).unwrap();
    visit.folds.open(bundle.unit.fold.clone().unwrap());
    let (new, before) = (visit.drawn(), Camera::fit(old.drawing.bounds, LAPTOP).panned(40.0, 9.0));
    let after = place::kept(&index, (&old, &new), Some(node), before, LAPTOP);

    let heirs = new.scene.cards().filter(|(_, card)| !card.is_origin());
    let heirs: Vec<_> = heirs.map(|(node, _)| new.drawing.layout.boxes[node]).collect();
    let on_screen = |camera: Camera, rect: crate::layout::Rect| {
        let sight = camera.sight(LAPTOP);
        [rect.centre().x - sight.x, rect.centre().y - sight.y].map(f64::round)
    };
    let around = crate::scene::drawing::enclose(heirs.iter().copied());
    assert!(heirs.len() > 1 && after.scale == before.scale);
    assert_eq!(on_screen(after, around), on_screen(before, old.drawing.layout.boxes[node]));
}

#[test]
fn no_two_cards_of_a_real_plan_read_the_same() {
    let index = reviewed("env-renamed");
    for view in [View::Why, View::Dependencies] {
        let scene = Visit::new(&index, view, PHONE).drawn().scene;
        let named = scene.cards().filter(|(_, card)| !card.unit.is_bundle());
        let lines: Vec<_> = named.map(|(_, card)| (&card.eyebrow, &card.title)).collect();
        assert!((0..lines.len()).all(|n| !lines[..n].contains(&lines[n])), "{lines:?}");
    }
}
