//! The graph as an SVG file that needs nothing else.

use super::paint::Picture;
use super::svg::Element;

const GRAPH_STYLES: &str = include_str!("../../styles/graph.css");

/// `colour` gives the value of a CSS variable, since few programs but browsers know variables.
pub fn svg_file(picture: &Picture, colour: impl Fn(&str) -> String) -> String {
    let bounds = picture.drawing.bounds;
    let title = format!("{}: {}", picture.scene.view.title(), picture.index.plan().source);
    let file = Element::new("svg")
        .set("xmlns", "http://www.w3.org/2000/svg")
        .set("viewBox", format!("{} {} {} {}", bounds.x, bounds.y, bounds.width, bounds.height))
        .set("width", bounds.width.ceil())
        .set("height", bounds.height.ceil())
        .set("class", "graph")
        .set("font-family", "Inter, Helvetica, Arial, sans-serif")
        .with([
            Element::new("title").holding(&title),
            Element::new("style").holding(&without_variables(GRAPH_STYLES, &colour)),
            Element::rect("paper", bounds, 0.0).set("fill", colour("--canvas")),
        ]);
    file.with(picture.in_full(bounds)).to_string()
}

fn without_variables(css: &str, colour: impl Fn(&str) -> String) -> String {
    let mut parts = css.split("var(");
    let mut resolved = parts.next().unwrap_or_default().to_owned();
    for (name, rest) in parts.filter_map(|part| part.split_once(')')) {
        resolved.extend([&colour(name), rest]);
    }
    resolved
}
