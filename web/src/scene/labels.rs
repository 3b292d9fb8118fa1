//! Shortens labels, keeping the words that tell each from the others.

use rustc_hash::FxHashMap;

use super::card::{SMALL_FONT, TITLE_FONT};
use super::{Card, Density, Scene, text};

/// A longer word, such as a hash, is cut into parts that are kept or dropped one by one.
const MAX_WORD_LENGTH: usize = 12;

/// Some labels as a tree of their words. Where the tree forks, a word tells labels apart.
pub struct Labels<'a> {
    /// Each label's words, each with the node of the tree that it follows.
    labels: Vec<Vec<(&'a str, usize)>>,
    /// How many different words follow each node.
    branches: Vec<usize>,
}

impl<'a> Labels<'a> {
    pub fn new(texts: &[&'a str]) -> Self {
        let (mut children, mut branches) = (FxHashMap::default(), vec![0]);
        let mut path = |text: &&'a str| {
            let mut node = 0;
            let follow = |word| {
                let parent = node;
                node = *children.entry((parent, word)).or_insert_with(|| {
                    branches[parent] += 1;
                    branches.push(0);
                    branches.len() - 1
                });
                (word, parent)
            };
            words(text).into_iter().map(follow).collect()
        };
        Self { labels: texts.iter().map(&mut path).collect(), branches }
    }

    /// The label at `position`, with `…` for the words that do not fit. Those go from the left:
    /// first the ones that tell nothing apart, and last the one nearest the end that does.
    pub fn fitted(&self, position: usize, font_size: f64, max_width: f64) -> String {
        let words = &self.labels[position];
        let tells = |word: usize| self.branches[words[word].1] > 1;
        let last_telling = (0..words.len()).rfind(|&word| tells(word));
        let worth = |word: usize| match tells(word) {
            _ if Some(word) == last_telling => 3,
            false if word + 1 < words.len() => 0,
            true => 1,
            false => 2,
        };
        let width = |text| text::width(text, font_size);
        let mut total: f64 = words.iter().map(|(word, _)| width(word)).sum();
        let mut kept = vec![true; words.len()];
        for word in (0..3).flat_map(|least| (0..words.len()).filter(move |&n| worth(n) == least)) {
            if total <= max_width || words.len() == 1 {
                break;
            }
            let beside = [word.wrapping_sub(1), word + 1].map(|other| kept.get(other));
            let gaps_joined = beside.into_iter().filter(|kept| *kept == Some(&false)).count();
            total += (1.0 - gaps_joined as f64) * width("…") - width(words[word].0);
            kept[word] = false;
        }
        let shown = |word: usize| match kept[word] {
            true => words[word].0,
            false if word == 0 || kept[word - 1] => "…",
            false => "",
        };
        text::clip(&(0..words.len()).map(shown).collect::<String>(), font_size, max_width)
    }
}

/// One label, with no neighbour to be told from.
pub fn shorten(text: &str, font_size: f64, max_width: f64) -> String {
    Labels::new(&[text]).fitted(0, font_size, max_width)
}

/// Each word starts with the marks that part it from the one before.
fn words(text: &str) -> Vec<&str> {
    let (mut words, mut start, mut length) = (Vec::new(), 0, 0);
    for (at, c) in text.char_indices() {
        let parts = matches!(c, '_' | '.' | '[' | '-' | ' ' | '/' | ':' | ',');
        if length == MAX_WORD_LENGTH || (parts && length > 0) {
            words.push(&text[start..at]);
            (start, length) = (at, 0);
        }
        length += usize::from(c.is_alphanumeric());
    }
    words.push(&text[start..]);
    words
}

/// Makes each line of each card fit.
pub fn shorten_cards(scene: &mut Scene) {
    let max_width = scene.density.text_width();
    if scene.density > Density::Roomy {
        drop_provider(scene);
    }
    let lines = |line: fn(&Card) -> &str| -> Vec<&str> {
        scene.cards().map(|(_, card)| line(card)).collect()
    };
    let titles = Labels::new(&lines(|card| &card.title));
    let eyebrows = Labels::new(&lines(|card| &card.eyebrow));
    let shortened = |(node, card): (usize, &Card)| {
        let verb = if card.verb.is_empty() { String::new() } else { format!("{} · ", card.verb) };
        let room = max_width - text::width(&verb, SMALL_FONT);
        let eyebrow = match (card.eyebrow.is_empty(), card.contents.is_empty()) {
            (true, true) => card.verb.to_owned(),
            (true, false) => verb + &text::list(&card.contents, SMALL_FONT, room),
            (false, _) => verb + &eyebrows.fitted(node, SMALL_FONT, room),
        };
        // An origin's note ends with the new value.
        let note = if card.is_origin() { shorten } else { text::clip };
        [
            eyebrow,
            titles.fitted(node, TITLE_FONT, max_width),
            note(&card.note, SMALL_FONT, max_width),
        ]
    };
    let lines: Vec<[String; 3]> = scene.cards().map(shortened).collect();
    for (card, lines) in scene.cards_mut().zip(lines) {
        [card.eyebrow, card.title, card.note] = lines;
    }
}

/// Where every type starts with the same provider's name, that tells nothing apart.
fn drop_provider(scene: &mut Scene) {
    let provider = |card: &Card| {
        let kind = card.title.split_once('.').filter(|_| !card.is_origin())?.0;
        Some(kind[..=kind.find('_')?].to_owned())
    };
    let mut providers: Vec<String> = scene.cards().filter_map(|(_, card)| provider(card)).collect();
    providers.dedup();
    let is_too_wide =
        |(_, card): (_, &Card)| text::width(&card.title, TITLE_FONT) > scene.density.text_width();
    let is_needed = scene.cards().any(is_too_wide);
    if let ([name], true) = (&providers[..], is_needed) {
        for card in scene.cards_mut().filter(|card| provider(card).is_some()) {
            card.title.drain(..name.len());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fitted(texts: &[&str], max_width: f64) -> Vec<String> {
        let labels = Labels::new(texts);
        let all: Vec<_> = (0..texts.len()).map(|n| labels.fitted(n, 10.0, max_width)).collect();
        assert!(all.iter().all(|label| text::width(label, 10.0) <= max_width), "{all:?}");
        all
    }

    #[test]
    fn what_fits_is_left_whole() {
        assert_eq!(fitted(&["aws_vpc.this", "", "a"], 100.0), ["aws_vpc.this", "", "a"]);
    }

    #[test]
    fn a_difference_in_the_middle_is_kept() {
        let texts = ["east", "west"].map(|side| {
            format!("aws_route53_record.customer_portal_{side}_primary_failover_alias")
        });
        let labels = fitted(&[&texts[0], &texts[1]], 120.0);
        assert!(labels[0].contains("east") && labels[1].contains("west"), "{labels:?}");
    }

    #[test]
    fn labels_that_differ_in_two_places_keep_both() {
        let texts: Vec<String> = (0..4)
            .map(|n| format!("t_long_type.the_{}_of_many_words[\"k-{}-and-more\"]", n / 2, n % 2))
            .collect();
        let labels = fitted(&texts.iter().map(String::as_str).collect::<Vec<_>>(), 110.0);
        assert!((1..4).all(|n| !labels[..n].contains(&labels[n])), "{labels:?}");
    }

    #[test]
    fn a_long_word_keeps_the_part_that_differs() {
        let texts = ["X", "Y"].map(|c| format!("{0}{c}{0}", "ö".repeat(60)));
        let labels = fitted(&[&texts[0], &texts[1]], 120.0);
        assert!(labels[0].contains('X') && labels[1].contains('Y'), "{labels:?}");
    }
}
