//! A `unique` entry's scope may have patterns such as `*_id`. They are a guess at what identifies an
//! object besides its key, and take in arguments like an image's id. This narrows the guess.

use rustc_hash::FxHashSet;

use super::own::is_pattern;
use super::provider::Ids;
use super::sections::Unique;
use crate::glob::matches_name;
use crate::plan::Resource;

pub fn has_patterns(unique: &Unique) -> bool {
    unique.scope.iter().any(|path| is_pattern(path))
}

/// Takes the scope from the type's identity, or else from the ids of the objects in the plan.
pub fn narrow(unique: &mut Unique, identity: &[String], ids: Option<&Ids>, objects: &[&Resource]) {
    if unique.key.iter().all(|path| identity.contains(path)) {
        unique.scope = identity.iter().filter(|path| !unique.key.contains(path)).cloned().collect();
        return;
    }
    let is_guess = |name: &&str| unique.scope.iter().any(|path| matches_name(path, name));
    let (mut in_ids, mut ruled_out, mut all) =
        <(FxHashSet<_>, FxHashSet<_>, FxHashSet<_>)>::default();
    for object @ Resource { before, after, .. } in objects {
        let members = || before.members().chain(after.members()).filter(|(name, _)| is_guess(name));
        all.extend(members().map(|(name, _)| name));
        let mut sources = ids.map(|ids| ids.sources(object)).unwrap_or_default();
        sources.retain(is_guess);
        // An id in which no guess is found has its parent from somewhere else, and shows nothing.
        if !sources.is_empty() {
            ruled_out
                .extend(members().filter(|(_, value)| !value.is_blank()).map(|(name, _)| name));
            in_ids.extend(sources);
        }
    }
    let kept = all.into_iter().filter(|name| in_ids.contains(name) || !ruled_out.contains(name));
    let written = unique.scope.iter().map(String::as_str).filter(|path| !is_pattern(path));
    let mut scope: Vec<_> = kept.chain(written).collect();
    scope.sort_unstable();
    scope.dedup();
    (unique.scope, unique.is_guessed) = (scope.into_iter().map(str::to_owned).collect(), true);
}
