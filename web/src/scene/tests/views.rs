//! Each view with nothing folded.

use super::*;
use crate::layout::{Direction, Point, Rect};
use crate::model::fixtures::{recorded, recorded_names, reviewed};
use crate::model::outcome::Outcome;
use crate::scene::drawing::Drawing;
use crate::scene::marks::OutageEnd;
use crate::scene::paint::Picture;
use crate::scene::{Tag, export};

fn order_of(addresses: Vec<String>, steps: Vec<Step>) -> Scene {
    let changes = addresses.into_iter().map(replacement).collect();
    searched(&indexed(PlanReport { changes, steps, ..PlanReport::default() }), View::Order, "")
}

#[test]
fn no_recorded_plan_has_overlapping_nodes_in_any_view() {
    for case in recorded_names() {
        let index = recorded(&case);
        for view in View::ALL {
            for direction in [Direction::Right, Direction::Down] {
                let boxes = Drawing::new(&searched(&index, view, ""), direction).layout.boxes;
                for (n, rect) in boxes.iter().enumerate() {
                    assert!(
                        !boxes[..n].iter().any(|other| other.touches(*rect)),
                        "{case} {view:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn the_why_view_leads_from_the_origin_through_the_forcing_attribute() {
    let scene = searched(&recorded("mixed-ebs-module"), View::Why, "");
    let path = ["drift", "ebs_block_device", "aws_instance.this", "instance_id"];
    let ends = path.into_iter().skip(1).chain(["aws_volume_attachment.data"]);
    assert_eq!(edges(&scene), path.into_iter().zip(ends).collect::<Vec<_>>());
    let (_, root) = scene.cards().find(|(_, card)| card.tag == Some(Tag::RootCause)).unwrap();
    assert!(root.note_forces && root.note.contains("ebs_block_device"), "{}", root.note);
}

#[test]
fn the_why_view_shows_the_unchanged_resource_that_makes_a_delete_fail() {
    let scene = searched(&recorded("launch-config-in-use"), View::Why, "");
    assert_eq!(
        edges(&scene)[2..],
        [
            ("aws_launch_configuration.agent", "used by"),
            ("used by", "aws_autoscaling_group.agents")
        ]
    );
}

#[test]
fn a_search_keeps_the_causes_of_its_matches_as_context() {
    let scene = searched(&recorded("cascade"), View::Why, "aws_subnet.private[\"a\"]");
    let cards: Vec<_> = scene.cards().map(|(_, card)| (&*card.title, card.context)).collect();
    let (subnet, origin) = ("aws_subnet.private[\"a\"]", "module.network.cidr");
    assert_eq!(cards, [(subnet, false), ("aws_vpc.this", true), (origin, false)]);
}

#[test]
fn a_selection_lights_its_causes_and_effects_but_not_its_siblings() {
    let index = recorded("cascade");
    let scene = searched(&index, View::Why, "");
    let subnet = Selection::Resource("module.network.aws_subnet.private[\"a\"]".into());
    let marks = marks(&index, &scene, Some(subnet));
    let is_lit =
        |title: &str| scene.cards().any(|(n, card)| card.title == title && marks.nodes[n].lit);
    assert!(marks.fades_rest && is_lit("aws_vpc.this") && is_lit("aws_volume_attachment.data"));
    assert!(!is_lit("aws_security_group.this") && !is_lit("aws_subnet.private[\"b\"]"));
}

#[test]
fn a_replacement_is_two_steps_and_the_failing_one_stops_the_other() {
    let index = recorded("launch-config-in-use");
    let scene = searched(&index, View::Order, "");
    let cards: Vec<_> = scene
        .cards()
        .map(|(_, card)| (&*card.eyebrow, matches!(card.tag, Some(Tag::Fails(_)))))
        .collect();
    assert_eq!(cards, [("delete old", true), ("create new", false)]);
    assert_eq!(
        Vec::from_iter(marks(&index, &scene, None).nodes.iter().map(|mark| mark.outcome)),
        [Some(Outcome::Fails), Some(Outcome::NeverRun)]
    );
}

#[test]
fn an_origin_is_selected_by_its_card_and_lights_all_that_it_leads_to() {
    let index = reviewed("env-renamed");
    let scene = searched(&index, View::Why, "");
    let (node, card) = scene.cards().find(|(_, card)| card.is_origin()).unwrap();
    assert_eq!((&*card.title, &*card.note), ("var.env", "\"prod\" → \"production\""));
    let marks = marks(&index, &scene, scene.selection(&index, node));
    assert_eq!(marks.nodes.iter().filter(|mark| mark.selected).count(), 1);
    assert!(marks.anchor == Some(node) && scene.cards().all(|(node, _)| marks.nodes[node].lit));
}

#[test]
fn an_outage_runs_beside_the_waves_from_its_delete_to_its_create() {
    let index = recorded("shop-service-deleted-first");
    let scene = searched(&index, View::Order, "");
    let ends: Vec<_> = marks(&index, &scene, None).nodes.iter().map(|mark| mark.outage).collect();
    assert_eq!(ends, [Some(OutageEnd::Down), Some(OutageEnd::Up)]);
    let drawing = Drawing::new(&scene, Direction::Right);
    let (rail, cards) = (drawing.rails[0], &drawing.layout.boxes);
    assert!(rail.x <= cards[0].x && cards[1].right() <= rail.right() && rail.y > cards[0].bottom());
    assert!(searched(&recorded("shop-service-created-first"), View::Order, "").outages.is_empty());
}

#[test]
fn the_rails_hold_every_outage() {
    let index = reviewed("env-renamed");
    let outages = index.plan().findings.iter().filter(|it| it.downtime.is_some()).count();
    let rails = searched(&index, View::Order, "").outages;
    assert!(rails.len() < outages);
    assert_eq!(rails.iter().map(|rail| rail.findings.len()).sum::<usize>(), outages);
}

#[test]
fn order_passes_through_the_steps_that_a_search_hides() {
    let scene = searched(&chain(21), View::Order, "0.x");
    assert_eq!(edges(&scene), [("t0.x", "t10.x"), ("t10.x", "t20.x")]);
}

#[test]
fn many_steps_waiting_for_many_meet_at_one_junction() {
    let ids: Vec<String> = (0..10).map(|n| format!("t{n}.x")).collect();
    let mut steps: Vec<Step> = (0..5).map(|n| step(Op::Create, Some(n), 1, &ids[n], &[])).collect();
    steps.push(step(Op::Join, None, 1, "join", &ids[..5]));
    steps.extend((5..10).map(|n| step(Op::Create, Some(n), 2, &ids[n], &["join".into()])));
    let scene = order_of(ids, steps);
    assert_eq!(scene.edges.len(), 10);
    assert!(edges(&scene).iter().all(|&(from, to)| from == "junction" || to == "junction"));
}

#[test]
fn a_junction_that_adds_nothing_to_the_order_is_left_out() {
    let ids: Vec<String> = (0..6).map(|n| format!("t{n}.x")).collect();
    let mut steps: Vec<Step> = (0..4).map(|n| step(Op::Create, Some(n), 1, &ids[n], &[])).collect();
    steps.push(step(Op::Join, None, 1, "join", &ids[..4]));
    steps.push(step(Op::Create, Some(4), 2, &ids[4], &ids[..4]));
    steps.push(step(Op::Create, Some(5), 3, &ids[5], &["join".into(), ids[4].clone()]));
    let scene = order_of(ids, steps);
    assert_eq!((scene.nodes.len(), scene.edges.len()), (6, 5));
}

#[test]
fn a_chain_10000_deep_draws_a_bounded_number_of_elements_at_any_zoom() {
    let index = chain(10_000);
    for view in [View::Why, View::Order] {
        let scene = searched(&index, view, "");
        let (drawing, marks) =
            (Drawing::new(&scene, Direction::Right), marks(&index, &scene, None));
        let picture = Picture { index: &index, scene: &scene, drawing: &drawing, marks: &marks };
        assert_eq!(scene.cards().count(), 10_000);
        for window in [drawing.bounds, Rect { width: 2_000.0, ..drawing.bounds }] {
            assert!((2..100).contains(&picture.on_screen(window).len()));
        }
    }
}

#[test]
fn an_arrow_key_moves_to_the_next_card_and_stops_at_the_end() {
    let index = chain(3);
    let scene = searched(&index, View::Why, "");
    let drawing = Drawing::new(&scene, Direction::Down);
    let below = |node| drawing.neighbour(&scene, node, Point { x: 0.0, y: 1.0 });
    assert_eq!([0, 1, 2].map(below), [Some(1), Some(2), None]);
}

#[test]
fn an_exported_file_keeps_plan_text_as_text_and_has_no_variables() {
    let index = recorded("awkward-text");
    let scene = searched(&index, View::Why, "");
    let (drawing, marks) = (Drawing::new(&scene, Direction::Right), marks(&index, &scene, None));
    let picture = Picture { index: &index, scene: &scene, drawing: &drawing, marks: &marks };
    let file = export::svg_file(&picture, |_| "color(srgb 1 0.5 0)".into());
    assert!(file.contains("&lt;img src=x") && !file.contains("<img"));
    assert!(file.contains("fill: #ff8000") && !file.contains("var("));
}

#[test]
fn a_saved_report_whose_names_lead_nowhere_is_still_drawn() {
    let steps = vec![
        step(Op::Delete, Some(7), 1, "a", &["b".into()]),
        step(Op::Create, Some(0), 0, "c", &["c".into()]),
    ];
    let index = indexed(PlanReport {
        changes: vec![replacement("no address".into())],
        steps,
        ..PlanReport::default()
    });
    for view in View::ALL {
        assert_eq!(
            Drawing::new(&searched(&index, view, ""), Direction::Right).layout.boxes.len(),
            1
        );
    }
}
