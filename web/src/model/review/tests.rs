use super::*;
use crate::model::filter::Filter;
use crate::model::fixtures::{recorded, recorded_names};
use crate::model::fold::{Folds, fold};

fn review(index: &Index, search: &str) -> Review {
    let matches = Filter { search: search.into(), ..Filter::default() }.apply(index);
    Review::new(index, Shared::new(matches), &|shown| fold(index, shown, &Folds::default(), None))
}

/// What Next selects until there is no more, after the opening if that is the first row.
fn walk(index: &Index, review: &Review) -> Vec<Target> {
    let mut focus = Focus::new(index, None);
    let mut seen = Vec::from_iter(review.position(&focus).and(focus.target.clone()));
    while let Some(next) = review.next(index, &focus, true) {
        let target = next.resolve(index, &[&review.folding]).unwrap();
        assert!(!seen.contains(&target), "{target:?}");
        seen.push(target.clone());
        focus = Focus::new(index, Some(target));
    }
    seen
}

#[test]
fn next_leads_through_every_finding_change_and_output_of_every_plan() {
    for name in recorded_names() {
        let index = recorded(&name);
        let (plan, review) = (index.plan(), review(&index, ""));
        let seen = walk(&index, &review);
        assert_eq!(seen.len(), review.length(), "{name}");
        assert!((0..plan.findings.len()).all(|n| seen.contains(&Target::Finding(n))), "{name}");
        assert!((0..plan.outputs.len()).all(|n| seen.contains(&Target::Output(n))), "{name}");
        let is_change =
            |it: &&Target| matches!(it, Target::Resource(_) | Target::Group(_) | Target::Alike(_));
        let changes =
            Vec::from_iter(seen.iter().filter(is_change).flat_map(|it| it.resources(&index)));
        assert!((0..plan.changes.len()).all(|id| changes.contains(&id)), "{name}");
    }
}

#[test]
fn steps_follow_the_filter_and_start_at_the_selection() {
    let index = recorded("cascade");
    let name = |step: Option<usize>| index.plan().steps[step.unwrap()].id.as_str();
    let at = |target| Focus::new(&index, Some(target));
    let vpc = at(Target::Resource(index.resource_id("module.network.aws_vpc.this").unwrap()));
    let all = review(&index, "");
    assert_eq!(name(all.next_step(&index, &vpc, true)), "delete module.network.aws_vpc.this");
    assert_eq!(name(all.next_step(&index, &vpc, false)), "create module.network.aws_vpc.this");

    let (subnets, mut focus, mut steps) =
        (review(&index, "aws_subnet"), Focus::new(&index, None), 0);
    focus.target = None;
    while let Some(step) = subnets.next_step(&index, &focus, true) {
        assert!(name(Some(step)).contains("aws_subnet"));
        (focus, steps) = (at(Target::Step(step)), steps + 1);
    }
    assert_eq!(steps, 4);
}
