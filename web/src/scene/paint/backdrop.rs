//! What lies behind and beside the cards: the waves' bands, the outages' rails and the frames.

use super::{CORNER, Picture, classes, within};
use crate::layout::{Direction, Point, Rect};
use crate::model::words;
use crate::scene::card::SMALL_FONT;
use crate::scene::drawing::{Band, PILL_HEIGHT};
use crate::scene::labels::{Labels, shorten};
use crate::scene::svg::{Element, tenths};
use crate::scene::text;

impl Picture<'_> {
    pub(super) fn backdrop(&self, window: Rect) -> Vec<Element> {
        let titles: Vec<&str> = self.scene.frames.iter().map(|frame| &*frame.title).collect();
        let titles = Labels::new(&titles);
        let bands = self.drawing.bands.iter().filter(|band| band.rect.touches(window));
        (bands.map(|band| self.band(band)))
            .chain(within(&self.drawing.rails, window).map(|rail| self.rail(rail)))
            .chain(within(&self.drawing.frames, window).map(|frame| self.frame(frame, &titles)))
            .collect()
    }

    fn band(&self, &Band { waves, rect }: &Band) -> Element {
        let (word, number) = match waves {
            (first, last) if first == last => ("Step", first.to_string()),
            (first, last) => ("Steps", format!("{first}–{last}")),
        };
        let (heading, centre) =
            (|x, y, text: &str| Element::label("heading", x, y, text), rect.centre());
        let headings = match self.drawing.layout.direction {
            Direction::Right => vec![heading(centre.x, rect.y + 17.0, &format!("{word} {number}"))],
            Direction::Down => vec![
                heading(rect.x + 26.0, centre.y - 7.0, word),
                heading(rect.x + 26.0, centre.y + 7.0, &number),
            ],
        };
        let is_down = self.marks.outage.as_ref().is_some_and(|outage| outage.overlaps(waves));
        Element::group(classes(&[("band", true), ("down", is_down)]))
            .with([Element::rect("strip", rect, CORNER)])
            .with(headings)
    }

    fn rail(&self, position: usize) -> Element {
        let (outage, rect) = (&self.scene.outages[position], self.drawing.rails[position]);
        let (index, Point { x, y }) = (self.index, rect.centre());
        let ending = match (outage.findings.len(), outage.ends()) {
            (1, true) => " is down",
            (1, false) => " stays down",
            _ => "",
        };
        let room = rect.width.max(rect.height) - 12.0;
        let words = match room - text::width(ending, SMALL_FONT) {
            rest if rest < 60.0 && !ending.is_empty() => "down".to_owned(),
            rest => {
                shorten(&words::short_module(&outage.subject(index)), SMALL_FONT, rest) + ending
            }
        };
        let mut label = Element::label("word", x, y, &words);
        if self.drawing.layout.direction == Direction::Down {
            label = label.set("transform", format!("rotate(90 {} {})", tenths(x), tenths(y)));
        }
        let messages = outage.findings.iter().take(12).map(|&n| &*index.plan().findings[n].message);
        let hint = Element::new("title").holding(&messages.collect::<Vec<_>>().join("\n"));
        let selected = self.marks.outage.as_ref().map(|selected| selected.findings[0]);
        let selected = selected.is_some_and(|finding| outage.findings.contains(&finding));
        Element::group(classes(&[
            ("outage", true),
            ("endless", !outage.ends()),
            ("selected", selected),
        ]))
        .set("data-outage", position)
        .with([hint, Element::rect("rail", rect, PILL_HEIGHT / 2.0), label])
    }

    fn frame(&self, position: usize, titles: &Labels) -> Element {
        let (frame, rect) = (&self.scene.frames[position], self.drawing.frames[position]);
        let words = titles.fitted(position, SMALL_FONT, rect.width - 28.0);
        let mut title = Element::label("heading", rect.x + 14.0, rect.y + 14.0, &words);
        if frame.module.is_some() {
            let hint = Element::new("title").holding(&format!("Fold {}", frame.title));
            title = title.set("data-frame", position).with([hint]);
        }
        Element::group("frame").with([Element::rect("outline", rect, 12.0), title])
    }
}
