//! What the files of one module declare and mention, so that no edit has to search them.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::parts::Files;
use crate::source::is_override;

/// A file's path, and a part's position in it. Added blocks come after the planned parts.
pub type Place = (String, usize);

pub struct Folder {
    pub paths: Vec<String>,
    pub overrides: Vec<String>,
    /// The files in JSON syntax, which have no parts.
    pub in_json: Vec<String>,
    declared: OnceCell<FxHashMap<String, Vec<usize>>>,
    mentioned: OnceCell<FxHashMap<String, Vec<(usize, usize)>>>,
}

impl Folder {
    pub fn new(paths: Vec<String>) -> Self {
        let those = |is_meant: fn(&str) -> bool| {
            paths.iter().filter(|path| is_meant(path)).cloned().collect()
        };
        let (overrides, in_json) = (those(is_override), those(|path| path.ends_with(".json")));
        Self { paths, overrides, in_json, declared: OnceCell::new(), mentioned: OnceCell::new() }
    }

    /// The files that declare something.
    pub fn declaring(&self, files: &Files<'_>, declaration: &str) -> Vec<String> {
        let declared = self.declared.get_or_init(|| {
            let mut declared = FxHashMap::<_, Vec<_>>::default();
            for (at, path) in self.paths.iter().enumerate() {
                for name in files.get(path).declared.keys() {
                    declared.entry(name.clone()).or_default().push(at);
                }
            }
            declared
        });
        let positions = declared.get(declaration).into_iter().flatten();
        positions.map(|&at| self.paths[at].clone()).collect()
    }

    /// The planned parts that hold one of the [`mentions`].
    pub fn mentioning(&self, files: &Files<'_>, mention: &str) -> Vec<Place> {
        let mentioned = self.mentioned.get_or_init(|| {
            let mut mentioned = FxHashMap::<_, Vec<_>>::default();
            for (at, path) in self.paths.iter().enumerate() {
                for (position, part) in files.get(path).parts.iter().enumerate() {
                    for mention in mentions(&part.text) {
                        mentioned.entry(mention.to_owned()).or_default().push((at, position));
                    }
                }
            }
            mentioned
        });
        let places = mentioned.get(mention).into_iter().flatten();
        places.map(|&(at, position)| (self.paths[at].clone(), position)).collect()
    }
}

/// Each two names with a dot between them, as a reference to a block has.
pub fn mentions(text: &str) -> impl Iterator<Item = &str> {
    let is_in_name = |c: char| c == '-' || unicode_ident::is_xid_continue(c);
    text.match_indices('.').filter_map(move |(dot, _)| {
        let before = text[..dot].trim_end_matches(is_in_name).len();
        // A minus sign may stand right before a reference.
        let start = dot
            - text[before..dot].trim_start_matches(|c: char| c == '-' || c.is_ascii_digit()).len();
        let end = text.len() - text[dot + 1..].trim_start_matches(is_in_name).len();
        (start < dot && dot + 1 < end).then(|| &text[start..end])
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_pair_of_names_in_a_reference_is_a_mention() {
        let found =
            Vec::from_iter(super::mentions("a = -x_y.z-1[0].id + module.m.x_y.z # The end."));
        assert_eq!(found, ["x_y.z-1", "module.m", "m.x_y", "x_y.z"]);
    }
}
