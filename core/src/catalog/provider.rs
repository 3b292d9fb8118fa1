//! What differs from one provider to the next: `core/catalog/providers.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::rows;
use crate::plan::Resource;

static TABLE: &str = include_str!(concat!(env!("OUT_DIR"), "/providers.json"));
/// The test below keeps the fallback from ever being used.
static PROVIDERS: LazyLock<BTreeMap<&str, Provider>> =
    LazyLock::new(|| serde_json::from_str(TABLE).unwrap_or_default());
static UNKNOWN: LazyLock<Provider> = LazyLock::new(Provider::default);

/// One provider's habits. A provider that the catalog does not know gets the most common ones.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Provider {
    /// The `namespace/name` under which its makers publish it, on any host.
    pub sources: Vec<String>,
    /// The releases that the generated layer was made from, the main one first.
    pub releases: Vec<String>,
    /// Its types are all of one service, so an argument may be named after any of them.
    pub one_service: bool,
    /// Arguments that, in any type, name what an object lives inside, each with that one's type.
    pub containers: BTreeMap<String, String>,
    /// The dotted paths of the tags that a configuration sets: a map, a list of words, or blocks.
    pub tags: Vec<String>,
    /// Where it adds its default tags. These read as unknown whenever there are none to add.
    pub merged_tags: Vec<String>,
    /// The form of its ids, if they are paths.
    pub ids: Option<Ids>,
    /// The attributes that say where an object lives.
    pub place: PlaceAttributes,
    /// A name can be taken again in another region, unless its type says otherwise.
    pub regional_names: bool,
    /// Its objects are values that it makes up, so a replacement always has new ones.
    pub generates: bool,
    /// Its objects exist only in the state, so no service can refuse to delete one.
    pub local: bool,
}

/// Ids that are paths.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ids {
    /// How each one starts.
    pub start: String,
    /// An id starts with its parent's.
    pub nest: bool,
    /// Ids that differ only in case are the same.
    pub ignore_case: bool,
    /// A URL whose path ends in the id stands for it.
    pub in_urls: bool,
}

/// The attributes that say where an object lives.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PlaceAttributes {
    /// Its region.
    pub region: Option<String>,
    /// Its ARN, which has the region and the account.
    pub arn: Option<String>,
    /// Its project or group.
    pub group: Option<String>,
    /// The provider block's argument that gives a regional object its region.
    pub default_region: Option<String>,
}

impl Default for Provider {
    fn default() -> Self {
        Self {
            sources: Vec::new(),
            releases: Vec::new(),
            one_service: false,
            containers: BTreeMap::new(),
            tags: ["tags", "tag", "labels", "metadata.labels", "freeform_tags"]
                .map(String::from)
                .into(),
            merged_tags: ["tags_all", "effective_labels"].map(String::from).into(),
            ids: None,
            place: PlaceAttributes {
                region: Some("region".into()),
                arn: Some("arn".into()),
                group: Some("project".into()),
                default_region: None,
            },
            regional_names: false,
            generates: false,
            local: false,
        }
    }
}

impl Provider {
    /// The provider that manages a resource.
    pub fn of(resource: &Resource) -> &'static Self {
        Self::serving(resource.type_name(), resource.provider.as_deref()).unwrap_or(&UNKNOWN)
    }

    /// Every provider that the catalog knows, by the prefix of its types.
    pub fn all() -> impl Iterator<Item = (&'static str, &'static Self)> {
        PROVIDERS.iter().map(|(name, provider)| (*name, provider))
    }

    pub(super) fn unknown() -> &'static Self {
        &UNKNOWN
    }

    /// The known provider that a type from this source belongs to. Without a source, the type's
    /// prefix decides. A fork has the original's name in its own, and counts for the types that
    /// the original has.
    pub(super) fn serving(type_name: &str, source: Option<&str>) -> Option<&'static Self> {
        let (prefix, _) = type_name.split_once('_')?;
        let provider = PROVIDERS.get(prefix)?;
        let is_fork = |source: &str| {
            source
                .rsplit('/')
                .take(1)
                .flat_map(|name| name.split('-'))
                .any(|word| word.eq_ignore_ascii_case(prefix))
                && (rows::find(type_name).is_some() || rows::verdict(type_name).is_some())
        };
        source.is_none_or(|source| provider.is_at(source) || is_fork(source)).then_some(provider)
    }

    /// Whether its makers publish it under this `namespace/name`.
    pub(super) fn is_at(&self, source: &str) -> bool {
        self.sources.iter().any(|own| own.eq_ignore_ascii_case(source))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_parses() {
        serde_json::from_str::<BTreeMap<&str, Provider>>(TABLE).unwrap();
    }
}
