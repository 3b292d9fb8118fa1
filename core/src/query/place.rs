//! Where an object lives. One name in two regions, accounts or projects is two objects.

use super::namesakes::PlaceKey;
use super::{Context, Namesakes};
use crate::catalog::Truth;
use crate::plan::{Content, Provider, ResourceId};

/// Each part is `None` where the plan does not show it.
#[derive(Debug, Clone, Copy)]
pub struct Place<'a> {
    region: Option<Content<'a>>,
    account: Option<Content<'a>>,
    project: Option<Content<'a>>,
    resource_group: Option<Content<'a>>,
    provider: Option<Content<'a>>,
}

impl Place<'_> {
    fn key(&self) -> PlaceKey {
        [self.region, self.account, self.project, self.resource_group, self.provider]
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
            && agree(self.project, other.project)
            && agree(self.resource_group, other.resource_group)
            && (accounts_shown || agree(self.provider, other.provider))
    }
}

impl<'a> Context<'a> {
    /// Where the object is now, or where it will be if it is new.
    pub fn place(&self, id: ResourceId) -> Place<'a> {
        let resource = self.resource(id);
        let values = if resource.before.is_blank() { resource.planned() } else { &resource.before };
        let text = |name| values.get(name).content().filter(|text| !text.is_empty());
        let mut arn =
            text("arn").into_iter().flat_map(|arn| arn.parts(|arn| arn.split(':'))).skip(3);
        let [arn_region, account] =
            [arn.next(), arn.next()].map(|part| part.filter(|part| !part.is_empty()));
        let key = self.block(id).map(|block| block.provider.as_str());
        let provider = self.plan.config.as_ref().zip(key).and_then(|(c, key)| c.providers.get(key));
        let is_global = text("arn").is_some() && arn_region.is_none();
        let aws_region = || provider.filter(|p| p.name == "aws" && !is_global).and_then(region_of);
        Place {
            region: text("region").or(arn_region).or_else(aws_region),
            account,
            project: text("project"),
            resource_group: text("resource_group_name"),
            provider: key.map(Content::from),
        }
    }

    /// Whether two objects live in one place. Text does not show their providers, and one OpenTofu
    /// provider block can stand for many regions.
    pub fn share_place(&self, a: ResourceId, b: ResourceId) -> Truth {
        let places = [self.place(a), self.place(b)];
        let is_single = self.plan.tool.is_opentofu != Some(true)
            || self.resource(b).address.block() != self.resource(a).address.block();
        let is_shown = |place: &Place<'_>| {
            place.region.or(place.project).or(place.resource_group).is_some()
                || place.provider.is_some() && is_single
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

fn region_of(provider: &Provider) -> Option<Content<'_>> {
    let argument = provider.arguments.iter().find(|argument| argument.path == "region")?;
    argument.expression.constant.as_ref()?.content()
}
