//! What the rules could not judge, so that their silence is not taken for safety.

use rustc_hash::FxHashSet;

use crate::analysis::Analysis;
use crate::terms::{Caveat, CaveatCode};

const MOST_TYPES: usize = 12;

/// Names the destroyed types that the catalog does not know.
pub fn unknown_types(analysis: &Analysis<'_>) -> Option<Caveat> {
    let destroyed = analysis.plan.resources.iter().filter(|resource| resource.is_destroyed());
    let types: FxHashSet<_> = destroyed.map(|resource| resource.type_name()).collect();
    let mut unknown: Vec<_> =
        types.into_iter().filter(|name| !analysis.catalog.knows(name)).collect();
    unknown.sort_unstable();
    let mut names = unknown.iter().copied().take(MOST_TYPES).collect::<Vec<_>>().join(", ");
    if unknown.len() > MOST_TYPES {
        names += &format!(" and {} more", unknown.len() - MOST_TYPES);
    }
    let message = format!(
        "The plan destroys types that planlens does not know, so it cannot say \
             whether they hold data or refuse the delete: {names}."
    );
    (!unknown.is_empty()).then(|| Caveat::new(CaveatCode::UnknownTypes, message))
}
