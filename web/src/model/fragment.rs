//! A bookmark as a URL fragment, such as `#view=order&step=delete+aws_instance.db`.

use planlens_core::compare::Depth;

use super::selection::Selection;
use super::state::{Bookmark, View};

/// The fragment without its `#`; empty for the default bookmark.
pub fn write(bookmark: &Bookmark) -> String {
    let mut pairs = form_urlencoded::Serializer::new(String::new());
    if let Some(plan) = &bookmark.plan {
        pairs.append_pair("plan", plan);
    }
    if let Some(against) = &bookmark.against {
        pairs.append_pair("against", against);
        if bookmark.depth == Depth::Shape {
            pairs.append_key_only("shape");
        }
    }
    if bookmark.view != View::default() {
        pairs.append_pair("view", &bookmark.view.slug());
    }
    match &bookmark.selection {
        Some(Selection::Finding(key)) => pairs.append_pair("finding", key),
        Some(Selection::Resource(key)) => pairs.append_pair("resource", key),
        Some(Selection::Step(id)) => pairs.append_pair("step", id),
        Some(Selection::Group(key)) => pairs.append_pair("group", key),
        Some(Selection::Origin(id)) => pairs.append_pair("origin", id),
        Some(Selection::Output(name)) => pairs.append_pair("output", name),
        Some(Selection::Drift(address)) => pairs.append_pair("drift", address),
        Some(Selection::Alike(key)) => pairs.append_pair("alike", key),
        Some(Selection::Recovery) => pairs.append_key_only("recovery"),
        Some(Selection::Comparison) => pairs.append_key_only("comparison"),
        Some(Selection::Edge(view, from, to)) => {
            pairs.extend_pairs([("edge", &view.slug()), ("from", from), ("to", to)])
        }
        None => &mut pairs,
    }
    .finish()
}

/// Ignores whatever it does not understand.
pub fn read(fragment: &str) -> Bookmark {
    let pairs = form_urlencoded::parse(fragment.trim_start_matches('#').as_bytes());
    let get =
        |name: &str| pairs.into_iter().find(|(key, _)| key == name).map(|(_, v)| v.into_owned());
    let view = |name: &str| View::ALL.into_iter().find(|view| Some(view.slug()) == get(name));
    let selection = (get("finding").map(Selection::Finding))
        .or_else(|| get("resource").map(Selection::Resource))
        .or_else(|| get("step").map(Selection::Step))
        .or_else(|| get("group").map(Selection::Group))
        .or_else(|| get("origin").map(Selection::Origin))
        .or_else(|| get("output").map(Selection::Output))
        .or_else(|| get("drift").map(Selection::Drift))
        .or_else(|| get("alike").map(Selection::Alike))
        .or_else(|| get("recovery").map(|_| Selection::Recovery))
        .or_else(|| get("comparison").map(|_| Selection::Comparison))
        .or_else(|| Some(Selection::Edge(view("edge")?, get("from")?, get("to")?)));
    Bookmark {
        plan: get("plan"),
        view: view("view").unwrap_or_default(),
        selection,
        against: get("against"),
        depth: get("shape").map_or(Depth::Values, |_| Depth::Shape),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_bookmark_survives_the_trip() {
        let awkward = || "a.b[\"x&y=#%+ 日本\"]".to_owned();
        for selection in [
            Selection::Finding(awkward()),
            Selection::Resource(awkward()),
            Selection::Step(awkward()),
            Selection::Group(awkward()),
            Selection::Origin(awkward()),
            Selection::Output(awkward()),
            Selection::Drift(awkward()),
            Selection::Alike(awkward()),
            Selection::Recovery,
            Selection::Comparison,
            Selection::Edge(View::Why, awkward(), "c.d".into()),
        ] {
            let bookmark = Bookmark {
                plan: Some(awkward()),
                view: View::Order,
                selection: Some(selection),
                against: Some(awkward()),
                depth: Depth::Shape,
            };
            assert_eq!(read(&format!("#{}", write(&bookmark))), bookmark);
        }
    }

    #[test]
    fn nonsense_is_the_default_and_the_default_is_empty() {
        assert_eq!(read("#view=%zz&edge=why&&="), Bookmark::default());
        assert_eq!(write(&Bookmark::default()), "");
    }
}
