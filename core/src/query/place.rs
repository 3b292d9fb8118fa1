//! Where an object lives. One name in two regions, accounts or projects is two objects.

use super::namesakes::PlaceKey;
use super::{Context, Namesakes};
use crate::condition::Truth;
use crate::plan::{Content, Provider, ResourceId};

/// Each part is `None` where the plan does not show it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Place<'a> {
    pub region: Option<Content<'a>>,
    account: Option<Content<'a>>,
    /// Its project or resource group.
    group: Option<Content<'a>>,
    provider: Option<Content<'a>>,
}

impl Place<'_> {
    fn key(&self) -> PlaceKey {
        [self.region, self.account, self.group, self.provider]
            .map(|part| part.map(Content::fingerprint_ignoring_case))
    }

    /// Whether nothing shows the two to be apart.
    pub fn may_be(&self, other: &Self) -> bool {
        let agree = |a: Option<Content<'_>>, b: Option<Content<'_>>| {
            a.zip(b).is_none_or(|(a, b)| a.relates_to(b, str::eq_ignore_ascii_case))
        };
        let accounts_shown = self.account.is_some() && other.account.is_some();
        agree(self.region, other.region)
            && agree(self.account, other.account)
            && agree(self.group, other.group)
            && (accounts_shown || agree(self.provider, other.provider))
    }
}

impl<'a> Context<'a> {
    /// Where the object is now, or where it will be if it is new.
    pub fn place(&self, id: ResourceId) -> Place<'a> {
        if self.types.of(id).has_global_names() {
            return Place::default();
        }
        let (resource, names) = (self.resource(id), &self.types.of(id).provider.place);
        let values = if resource.before.is_blank() { resource.planned() } else { &resource.before };
        let text = |name: &Option<String>| {
            values.get(name.as_ref()?).content().filter(|text| !text.is_empty())
        };
        let arn = text(&names.arn);
        let mut parts = arn.into_iter().flat_map(|arn| arn.parts(|arn| arn.split(':'))).skip(3);
        let [arn_region, account] =
            [parts.next(), parts.next()].map(|part| part.filter(|part| !part.is_empty()));
        let key = self.block(id).map(|block| block.provider.as_str());
        let provider = self.plan.config.as_ref().zip(key).and_then(|(c, key)| c.providers.get(key));
        let default_region =
            || constant(provider.filter(|_| arn.is_none())?, names.default_region.as_ref()?);
        Place {
            region: text(&names.region).or(arn_region).or_else(default_region),
            account,
            group: text(&names.group),
            provider: key.map(Content::from),
        }
    }

    /// The attribute in which a difference frees any name of the object's type.
    pub(super) fn region_of_names(&self, id: ResourceId) -> Option<&str> {
        let of_type = self.types.of(id);
        let is_regional = of_type.provider.regional_names && !of_type.has_global_names();
        of_type.provider.place.region.as_deref().filter(|_| is_regional)
    }

    /// Whether two objects live in one place. Text does not show their providers, and one OpenTofu
    /// provider block can stand for many regions.
    pub fn share_place(&self, a: ResourceId, b: ResourceId) -> Truth {
        if self.types.of(a).has_global_names() {
            return Truth::True;
        }
        let places = [self.place(a), self.place(b)];
        let is_single = self.plan.tool.is_opentofu != Some(true)
            || self.resource(b).address.block() != self.resource(a).address.block();
        let is_shown = |place: &Place<'_>| {
            place.region.or(place.group).is_some() || place.provider.is_some() && is_single
        };
        let certainty = if places.iter().all(is_shown) { Truth::True } else { Truth::Unseen };
        certainty.min(places[0].may_be(&places[1]).into())
    }

    /// The namesakes that may live where `id` does. It may be among them itself.
    pub fn near(&self, id: ResourceId, namesakes: &Namesakes) -> impl Iterator<Item = ResourceId> {
        let candidates = namesakes.around(id, |id| self.place(id).key()).into_iter().flatten();
        let candidates = self.effort.meter(id, candidates.copied());
        candidates.filter(move |&other| other == id || self.may_share_place(id, other))
    }

    /// Whether nothing shows two objects to live apart.
    pub fn may_share_place(&self, a: ResourceId, b: ResourceId) -> bool {
        self.place(a).may_be(&self.place(b))
    }
}

fn constant<'a>(provider: &'a Provider, name: &str) -> Option<Content<'a>> {
    let argument = provider.arguments.iter().find(|argument| argument.path == name)?;
    argument.expression.constant.as_ref()?.content()
}
