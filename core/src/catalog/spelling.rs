//! Whether a type that somebody names exists.

use super::own::is_pattern;
use super::{Catalog, Provider, rows};
use crate::glob::matches_name;
use crate::suggest::closest;

const MOST_SLIPS: usize = 2;

/// Whether two names are so alike that one is probably meant as the other.
pub fn is_slip(a: &str, b: &str) -> bool {
    a.len().abs_diff(b.len()) <= MOST_SLIPS && strsim::osa_distance(a, b) <= MOST_SLIPS
}

impl Catalog {
    /// Whether a provider has a type of this name, or a type that fits this pattern.
    pub(crate) fn has_type(&self, name: &str) -> bool {
        if is_pattern(name) {
            rows::all().any(|row| matches_name(name, row.name()))
        } else {
            rows::find(name).is_some() || rows::verdict(name).is_some()
        }
    }

    /// Why a type or pattern is probably misspelt, as a clause. `None` if it exists, or may belong
    /// to a provider whose types are not all known. A provider can be newer than the catalog, so
    /// this is no ground for refusing it.
    pub fn doubt_type(&self, name: &str) -> Option<String> {
        if self.has_type(name) {
            return None;
        }
        let lower = name.to_lowercase();
        let release = Provider::serving(&lower, None).and_then(|known| known.releases.first());
        let names = rows::all().map(|row| row.name());
        // Under an unknown prefix, only a slip is worth a word.
        let names = names.filter(|real| release.is_some() || is_slip(real, &lower));
        let near = closest(&lower, names).first().copied();
        let hint = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
        match release.zip(lower.split_once('_')) {
            Some((release, (provider, _))) => {
                Some(format!("`{name}` is no type of {provider} {release}{hint}"))
            }
            None => near.map(|_| format!("`{name}` is no known type{hint}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_that_is_probably_wrong_is_doubted() {
        let doubt = |name| Catalog::builtin().doubt_type(name).unwrap_or_default();
        for fine in ["aws_alb", "aws_db_*", "*", "oci_core_vcn", "acme_ledger", "github_team"] {
            assert_eq!(doubt(fine), "", "{fine}");
        }
        for wrong in ["aws_db_instnace", "AWS_DB_INSTANCE", "asw_db_instance"] {
            assert!(doubt(wrong).ends_with("did you mean `aws_db_instance`?"), "{wrong}");
        }
        assert!(doubt("aws_dbs_*").starts_with("`aws_dbs_*` is no type of aws 6."));
    }
}
