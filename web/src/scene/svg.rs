//! A tree of SVG elements. One drawing serves both the page and the exported file.

use std::fmt::{self, Display};

use crate::layout::Rect;

#[derive(Debug, Clone)]
pub struct Element {
    pub tag: &'static str,
    pub attributes: Vec<(&'static str, String)>,
    pub text: String,
    pub children: Vec<Element>,
}

/// Rounds a coordinate, to keep the markup short.
pub fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

impl Element {
    pub fn new(tag: &'static str) -> Self {
        Self { tag, attributes: Vec::new(), text: String::new(), children: Vec::new() }
    }

    pub fn group(class: impl Display) -> Self {
        Self::new("g").set("class", class)
    }

    pub fn path(class: &str, outline: impl Display) -> Self {
        Self::new("path").set("class", class).set("d", outline)
    }

    pub fn rect(class: &str, rect: Rect, radius: f64) -> Self {
        let placed = Self::new("rect").set("class", class).at(rect.x, rect.y).set("rx", radius);
        placed.set("width", tenths(rect.width)).set("height", tenths(rect.height))
    }

    /// Text whose middle is at the height `y`.
    pub fn label(class: &str, x: f64, y: f64, text: &str) -> Self {
        Self::new("text").set("class", class).at(x, y).holding(text)
    }

    pub fn set(mut self, name: &'static str, value: impl Display) -> Self {
        self.attributes.push((name, value.to_string()));
        self
    }

    fn at(self, x: f64, y: f64) -> Self {
        self.set("x", tenths(x)).set("y", tenths(y))
    }

    pub fn moved(self, x: f64, y: f64) -> Self {
        self.set("transform", format!("translate({} {})", tenths(x), tenths(y)))
    }

    pub fn holding(self, text: &str) -> Self {
        Self { text: text.to_owned(), ..self }
    }

    pub fn with(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }
}

impl Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}", self.tag)?;
        for (name, value) in &self.attributes {
            write!(f, " {name}=\"{}\"", Escaped(value))?;
        }
        write!(f, ">{}", Escaped(&self.text))?;
        self.children.iter().try_for_each(|child| child.fmt(f))?;
        write!(f, "</{}>", self.tag)
    }
}

struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\n' | '\t' => c.fmt(f),
            // XML has no way to spell these.
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.fmt(f),
            _ => c.fmt(f),
        })
    }
}
