//! Bundles a draft's cards, so that any graph comes down to so many layers of so many cards.
//!
//! A bundle holds cards of one layer, or all the cards of neighbouring layers, so the edges between
//! bundles still run one way.

mod merge;
mod survey;

use rustc_hash::FxHashMap;

pub use survey::Survey;

use super::{Card, Scene, Scope};
use crate::model::fold::Fold;

/// A layer has room for this many cards at least: the worst one, and the rest.
pub const MIN_WIDTH: usize = 2;
/// How many layers one unfolding takes out of a bundle of layers.
const UNFOLDED_LAYERS: usize = 3;
/// This many of a card's likenesses fold all that share them. The others fold no more than they must.
const WHOLE_LIKENESSES: usize = 3;

/// Where a card is.
#[derive(Clone, Copy, Default)]
struct Seat {
    /// `None` for a card with no edge.
    layer: Option<usize>,
    /// An item of the first card in its bundle, and its own place there.
    bundle: Option<(usize, usize)>,
}

/// Which things share a card. It is decided before the user unfolds or selects anything, so that
/// doing so leaves the rest of the picture as it is.
pub struct Bundles {
    /// One for each of [`Card::items`].
    seats: Vec<Seat>,
    /// For each layer, whether it stays out of the bundles of layers.
    apart: Vec<bool>,
}

impl Bundles {
    /// Bundles for at most `depth` layers of at most `width` cards.
    pub fn new(scope: &Scope, draft: &Scene, survey: &Survey, depth: usize, width: usize) -> Self {
        let mut seats = vec![Seat::default(); Card::item_limit(scope.index)];
        let items = |node| draft.card(node).into_iter().flat_map(|card| card.items(scope.index));
        let mut seat_all = |nodes: &[usize], layer: Option<usize>, width: usize| {
            let groups = gather(nodes, survey, width);
            for group in &groups {
                let first = items(group[0]).next().filter(|_| group.len() > 1);
                for (place, &node) in group.iter().enumerate() {
                    let bundle = first.map(|first| (first, place));
                    items(node).for_each(|item| seats[item] = Seat { layer, bundle });
                }
            }
            groups.len()
        };
        let layers = survey.layers.iter().enumerate();
        let widest = layers.map(|(layer, nodes)| seat_all(nodes, Some(layer), width)).max();
        // Cards with no edge lie beside the others, in a grid.
        let spare = width.saturating_sub(widest.unwrap_or(0));
        seat_all(&survey.loose, None, if spare >= 4 { 2 * spare } else { spare.max(MIN_WIDTH) });
        Self { seats, apart: layers_apart(survey, depth) }
    }

    /// The draft with its bundles, less what the user has unfolded or selected.
    pub fn apply(&self, scope: &Scope, draft: &Scene) -> Scene {
        let seat = |card: &Card| {
            let item = card.items(scope.index).next();
            item.map(|item| self.seats[item]).unwrap_or_default()
        };
        let is_wanted = |card: &Card| match &card.unit.fold {
            Some(Fold::Module(path)) if scope.folds.is_closed(path) == Some(true) => true,
            _ => {
                !card.is_origin() && scope.pinned.is_some_and(|id| card.unit.members.contains(&id))
            }
        };
        let key = |kind: &str, number: usize| format!("{}-{kind}:{number}", draft.view.slug());

        let mut apart = self.apart.clone();
        for (_, card) in draft.cards().filter(|(_, card)| is_wanted(card)) {
            seat(card).layer.into_iter().for_each(|layer| apart[layer] = true);
        }
        let runs = runs(apart, |layer| scope.folds.taken_from(|| key("layers", layer)) > 0);
        let bundle_of = |(_, card): (usize, &Card)| {
            let Seat { layer, bundle } = seat(card);
            if let Some(first) = layer.and_then(|layer| runs[layer]) {
                return Some(("layers", first));
            }
            let (first, place) = bundle.filter(|_| !is_wanted(card))?;
            (place >= scope.folds.taken_from(|| key("cards", first))).then_some(("cards", first))
        };

        let (mut groups, mut ids) = (Vec::new(), FxHashMap::default());
        for (node, bundle) in draft.cards().map(bundle_of).enumerate() {
            let group = bundle.map_or(groups.len(), |it| *ids.entry(it).or_insert(groups.len()));
            if group == groups.len() {
                groups.push((Vec::new(), bundle.map(|(kind, number)| key(kind, number))));
            }
            groups[group].0.push(node);
        }
        merge::scene(scope.index, draft, groups)
    }
}

/// Gathers a layer's cards into at most `width` groups, by one likeness after another and from the
/// card that matters least. The cards come worst first, and so do each group's.
fn gather(nodes: &[usize], survey: &Survey, width: usize) -> Vec<Vec<usize>> {
    // For each card, the first of its group.
    let mut heads: Vec<usize> = (0..nodes.len()).collect();
    let mut count = nodes.len();
    for pass in 0..survey::LIKENESSES {
        if count <= width {
            break;
        }
        let own = |card: usize| survey.likenesses[nodes[card]][pass];
        let mut shared: Vec<_> = (0..nodes.len()).map(own).collect();
        for (card, &head) in heads.iter().enumerate() {
            shared[head] = shared[head].filter(|_| own(card) == own(head));
        }
        // For each likeness, the last group that had it, and whether that has taken in another.
        let mut latest: FxHashMap<u64, (usize, bool)> = FxHashMap::default();
        for head in (0..nodes.len()).rev() {
            let Some(likeness) = shared[head].filter(|_| heads[head] == head) else { continue };
            let joins = |&(_, has_begun): &(usize, bool)| {
                count > width || (has_begun && pass < WHOLE_LIKENESSES)
            };
            let joining = latest.get(&likeness).copied().filter(joins);
            if let Some((later, _)) = joining {
                heads[later] = head;
                count -= 1;
            }
            latest.insert(likeness, (head, joining.is_some()));
        }
        (0..nodes.len()).for_each(|card| heads[card] = heads[heads[card]]);
    }
    let mut groups = vec![Vec::new(); nodes.len()];
    heads.into_iter().zip(nodes).for_each(|(head, &node)| groups[head].push(node));
    groups.retain(|group| !group.is_empty());
    groups
}

/// Sets layers apart, those that matter most first, while there is room for them and for one bundle
/// of each run of layers in between.
fn layers_apart(survey: &Survey, depth: usize) -> Vec<bool> {
    let mut apart = vec![false; survey.layers.len()];
    let mut used = 1;
    // A layer that found no room may find some once its neighbours are apart.
    for (turn, &layer) in survey.layers_by_weight.iter().cycle().take(2 * apart.len()).enumerate() {
        let beside = [layer.wrapping_sub(1), layer + 1].map(|other| apart.get(other));
        let more = beside.into_iter().filter(|apart| *apart == Some(&false)).count();
        if !apart[layer] && (used + more <= depth || more == 0 || turn < survey.vital_layers) {
            apart[layer] = true;
            used += more;
        }
    }
    apart
}

/// For each layer, the first of the run that it is bundled with.
fn runs(mut apart: Vec<bool>, is_unfolded: impl Fn(usize) -> bool) -> Vec<Option<usize>> {
    for layer in (0..apart.len()).filter(|&layer| is_unfolded(layer)) {
        apart.iter_mut().skip(layer).take(UNFOLDED_LAYERS).for_each(|apart| *apart = true);
    }
    let mut runs = Vec::new();
    for run in apart.chunk_by(|a, b| !a && !b) {
        let first = (run.len() > 1).then_some(runs.len());
        runs.extend(run.iter().map(|_| first));
    }
    runs
}
