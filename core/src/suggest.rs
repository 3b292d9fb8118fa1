//! "Did you mean" for misspelt names.

/// The few `candidates` that look most like `word`, best first.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    const MOST: usize = 3;
    let tolerance = (word.len() / 3).clamp(2, 8);
    let mut near: Vec<_> = candidates
        .into_iter()
        .filter_map(|candidate| {
            let distance = (candidate.len().abs_diff(word.len()) <= tolerance)
                .then(|| strsim::osa_distance(word, candidate))
                .filter(|&distance| distance <= tolerance);
            let is_part = word.len() > 3 && candidate.contains(word);
            distance.or(is_part.then_some(tolerance)).map(|distance| (distance, candidate))
        })
        .collect();
    near.sort_unstable();
    near.dedup();
    near.into_iter().take(MOST).map(|(_, candidate)| candidate).collect()
}

/// What to put after the complaint about `word`: the likely spelling, or else all the choices.
pub(crate) fn hint(word: &str, choices: &[&str]) -> String {
    match closest(word, choices.iter().copied()).first() {
        Some(best) => format!("did you mean `{best}`?"),
        None => format!("expected one of `{}`", choices.join("`, `")),
    }
}

/// Adds a suggestion to serde's message on an unknown key or value.
pub(crate) fn improve_serde_message(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let kind = match message.split(" `").next() {
        Some("unknown field") => "key",
        Some("unknown variant") => "value",
        _ => return message.to_owned(),
    };
    let word = quoted.next().unwrap_or_default();
    format!("unknown {kind} `{word}`; {}", hint(word, &quoted.collect::<Vec<_>>()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_spellings_and_parts_are_suggested() {
        let addresses = ["aws_instance.db", "aws_instance.web", "module.a.aws_vpc.main"];
        assert_eq!(closest("aws_instnace.db", addresses)[0], "aws_instance.db");
        assert_eq!(closest("aws_vpc.main", addresses), ["module.a.aws_vpc.main"]);
        assert!(closest("google_thing.x", addresses).is_empty());
    }
}
