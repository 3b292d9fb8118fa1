//! The ids by which one object refers to another.

use std::sync::LazyLock;

use super::Provider;
use super::provider::Ids;
use crate::plan::{Content, Fingerprint, Resource, Value};

static FORMS: LazyLock<Vec<&Ids>> =
    LazyLock::new(|| Provider::all().filter_map(|(_, provider)| provider.ids.as_ref()).collect());

/// One fingerprint for the spellings of an id. Its form decides and not its holder, as one
/// provider's resources hold another's ids.
pub fn id_fingerprint(value: &Value) -> Option<Fingerprint> {
    let text = value.spelling().filter(|text| !text.is_empty())?;
    let known = FORMS.iter().find_map(|form| Some(form.fingerprint(form.find_in(text)?)));
    Some(known.unwrap_or_else(|| text.fingerprint()))
}

impl Ids {
    /// The id that a text is, or stands for.
    fn find_in<'a>(&self, text: Content<'a>) -> Option<Content<'a>> {
        text.part(|text| {
            if text.starts_with(&self.start) {
                return Some(text);
            }
            let url = text.strip_prefix("https://").filter(|_| self.in_urls)?.split('?').next()?;
            let mut paths = url.match_indices('/').map(|(at, _)| &url[at + 1..]);
            paths.find(|path| path.starts_with(&self.start))
        })
    }

    /// A key that is the same for the same id.
    pub fn fingerprint(&self, id: Content<'_>) -> Fingerprint {
        if self.ignore_case { id.fingerprint_ignoring_case() } else { id.fingerprint() }
    }

    /// The keys of an id and of all that it lies under, outermost first.
    pub fn enclosing(&self, id: Content<'_>) -> Vec<Fingerprint> {
        let scopes = id.parts(|id| {
            let outer = id.match_indices('/').filter(|_| self.nest).map(|(at, _)| &id[..at]);
            outer.chain([id])
        });
        scopes.map(|scope| self.fingerprint(scope)).collect()
    }

    /// The attributes whose old or new values an object's id is made of: its names, and its
    /// parents' ids. Empty if it has no id of this form.
    pub fn sources<'a>(&self, resource: &'a Resource) -> Vec<&'a str> {
        let id = resource.before.get("id").content().and_then(|id| self.find_in(id));
        let Some(id) = id else { return Vec::new() };
        let mut parts = self.enclosing(id);
        parts.extend(id.parts(|id| id.split('/')).map(|name| self.fingerprint(name)));
        let members = resource.before.members().chain(resource.after.members());
        let sources = members.filter(|(_, value)| {
            let text = value.content().filter(|text| !text.is_empty());
            text.is_some_and(|text| parts.contains(&self.fingerprint(text)))
        });
        sources.map(|(name, _)| name).collect()
    }
}

impl Provider {
    /// The form of its ids. Where that is not known, they are taken for paths in any case.
    pub fn id_form(&self) -> &Ids {
        static ANY_PATH: Ids =
            Ids { start: String::new(), nest: true, ignore_case: true, in_urls: false };
        self.ids.as_ref().unwrap_or(&ANY_PATH)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_providers_spellings_of_an_id_are_one() {
        let same = |a: &str, b: &str| id_fingerprint(&a.into()) == id_fingerprint(&b.into());
        let url = "https://www.googleapis.com/compute/v1/projects/shop/global/networks/a?alt=json";
        assert!(same(
            "/subscriptions/1/resourceGroups/Shop",
            "/subscriptions/1/resourcegroups/shop"
        ));
        assert!(same(url, "projects/shop/global/networks/a"));
        assert!(!same("projects/shop/topics/A", "projects/shop/topics/a"));
        assert!(!same("arn:aws:sqs:eu-west-1:1:Jobs", "arn:aws:sqs:eu-west-1:1:jobs"));
    }
}
