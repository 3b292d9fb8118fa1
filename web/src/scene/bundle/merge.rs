//! Makes one card of several, and says what it holds.

use planlens_core::report::ChangeAction;
use rustc_hash::FxHashSet;

use crate::model::fold::{Fold, Unit};
use crate::model::index::Index;
use crate::model::words;
use crate::scene::card::tally;
use crate::scene::progress::Progress;
use crate::scene::{Card, Scene, Tag};

/// The draft with a card for each group of its cards. A group of several has a key.
pub fn scene(index: &Index, draft: &Scene, groups: Vec<(Vec<usize>, Option<String>)>) -> Scene {
    let mut scene = Scene::empty(draft.view);
    // For each of the draft's nodes, the cards that its edges start from. With so few cards,
    // junctions would take more room than they save, so they pass their inputs along.
    let mut sources = vec![Vec::new(); draft.nodes.len()];
    for (nodes, key) in groups {
        let cards: Vec<&Card> = nodes.iter().filter_map(|&node| draft.card(node)).collect();
        let merged = scene.add_card(match key.filter(|_| cards.len() > 1) {
            Some(key) => bundle(index, &cards, key),
            None => cards[0].clone(),
        });
        nodes.into_iter().for_each(|node| sources[node].push(merged));
    }
    for edge in &draft.edges {
        for position in 0..sources[edge.from].len() {
            let from = sources[edge.from][position];
            if draft.card(edge.to).is_some() {
                let is_direct = draft.card(edge.from).is_some();
                scene.join(from, sources[edge.to][0], edge.kind, edge.link.filter(|_| is_direct));
            } else if !sources[edge.to].contains(&from) {
                sources[edge.to].push(from);
            }
        }
    }
    scene
}

fn bundle(index: &Index, cards: &[&Card], key: String) -> Card {
    let first = cards[0];
    let joined = |part: fn(&Card) -> &[usize]| -> Vec<usize> {
        cards.iter().flat_map(|card| part(card)).copied().collect()
    };
    let (steps, origins) = (joined(|card| &card.steps), joined(|card| &card.origins));
    let mut members = joined(|card| &card.unit.members);
    let mut seen = FxHashSet::default();
    members.retain(|&id| seen.insert(id));
    let actions: Vec<_> = match steps.is_empty() {
        true => members.iter().map(|&id| index.resources[id].action).collect(),
        false => steps.iter().map(|&n| words::op_action(index.plan().steps[n].op)).collect(),
    };
    let count = if first.is_origin() { origins.len() } else { actions.len() };
    let mixed = !first.is_origin() && actions.iter().any(|&action| action != actions[0]);
    let shared = |line: fn(&Card) -> &str| match cards.iter().all(|it| line(it) == line(first)) {
        true => line(first).to_owned(),
        false => String::new(),
    };

    let mut card = Card {
        action: cards.iter().filter_map(|card| card.action).min(),
        mixed,
        eyebrow: shared(|card| &card.eyebrow),
        note: shared(|card| &card.note),
        note_forces: first.note_forces && !mixed,
        count: Some(count),
        tag: cards.iter().fold(None, |worst, card| if card.tag > worst { card.tag } else { worst }),
        compared: cards.iter().filter_map(|card| card.compared).max(),
        severity: cards.iter().filter_map(|card| card.severity).max(),
        context: cards.iter().all(|card| card.context),
        waves: cards.iter().fold(first.waves, |(a, b), it| (a.min(it.waves.0), b.max(it.waves.1))),
        progress: Progress::of(index, &steps),
        steps,
        origins,
        ..Card::default()
    };
    card.tag = card.tag.filter(|&tag| tag != Tag::RootCause);
    card.title = words::count(count, noun(&card));
    card.unit = Unit {
        name: card.title.clone(),
        action: card.action,
        severity: card.severity,
        members,
        fold: Some(Fold::Bundle(key)),
        ..Unit::default()
    };
    if !card.is_origin() {
        describe(index, &mut card, first, tally(actions.into_iter()));
    }
    card
}

/// Names a bundle of one type by that, and lists the types of any other.
fn describe(index: &Index, card: &mut Card, first: &Card, actions: Vec<String>) {
    let mut seen = FxHashSet::default();
    let kinds = card.unit.members.iter().map(|&id| &*index.resources[id].kind);
    let kinds: Vec<&str> = kinds.filter(|&kind| seen.insert(kind)).collect();
    let without_provider = |kind: &&str| kind.split_once('_').map_or(*kind, |it| it.1).to_owned();
    if card.mixed && !card.steps.is_empty() {
        (card.eyebrow, card.contents) = (String::new(), actions);
        return;
    }
    if card.mixed {
        card.note = actions.join(", ");
    }
    match kinds[..] {
        [kind] if !kind.is_empty() => (card.title, card.verb) = (format!("{kind}.*"), first.verb),
        _ => card.contents = kinds.iter().map(without_provider).collect(),
    }
}

fn noun(card: &Card) -> &'static str {
    match card.action {
        _ if card.is_origin() => "origin",
        _ if card.mixed && card.steps.is_empty() => "resource",
        _ if card.mixed => "operation",
        _ if card.is_gone() => "former change",
        Some(ChangeAction::Replace) => "replacement",
        Some(ChangeAction::Forget | ChangeAction::Unknown) => "change",
        Some(action) => action.as_str(),
        None => "unchanged resource",
    }
}
