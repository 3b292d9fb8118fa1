//! The graph as an SVG file that needs nothing else.

use super::paint::Picture;
use super::svg::Element;

const GRAPH_STYLES: &str = include_str!("../../styles/graph.css");

/// `colour` gives the value of a CSS variable, since few programs but browsers know variables.
pub fn svg_file(picture: &Picture, colour: impl Fn(&str) -> String) -> String {
    let colour = |variable: &str| portable(colour(variable));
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
            Element::new("style").holding(&without_variables(GRAPH_STYLES, colour)),
            Element::rect("paper", bounds, 0.0).set("fill", colour("--canvas")),
        ]);
    file.with(picture.in_full(bounds)).to_string()
}

/// Browsers spell a mixed colour as `color(srgb 1 0.5 0)`, which drawing programs do not read.
fn portable(colour: String) -> String {
    let channels = colour.strip_prefix("color(srgb ").and_then(|rest| rest.strip_suffix(')'));
    let byte =
        |channel: &str| channel.parse::<f64>().ok().map(|share| (share * 255.0).round() as u8);
    match channels
        .and_then(|text| text.split(' ').map(byte).collect::<Option<Vec<u8>>>())
        .as_deref()
    {
        Some([red, green, blue]) => format!("#{red:02x}{green:02x}{blue:02x}"),
        _ => colour,
    }
}

fn without_variables(css: &str, colour: impl Fn(&str) -> String) -> String {
    let mut parts = css.split("var(");
    let mut resolved = parts.next().unwrap_or_default().to_owned();
    for (name, rest) in parts.filter_map(|part| part.split_once(')')) {
        resolved.extend([&colour(name), rest]);
    }
    resolved
}
