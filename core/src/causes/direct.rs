//! The direct causes of one change: an edit of its own, or another change that feeds it.

use super::cause::Cause;
use super::{drift, wording};
use crate::catalog::Types;
use crate::diff::Difference;
use crate::graph::{Index, Link, Links, Stored};
use crate::plan::{Action, Reason, Reference, Resource, ResourceId, Value};
use crate::sorting::Sorting;
use crate::terms::{CauseKind, LinkReason};

pub struct Explainer<'e, 'a> {
    pub index: &'e Index<'a>,
    pub links: &'e Links<'a>,
    pub types: &'e Types<'a>,
    pub id: ResourceId,
}

impl<'a> Explainer<'_, 'a> {
    fn resource(&self, id: ResourceId) -> &'a Resource {
        &self.index.plan.resources[id]
    }

    /// The causes that Terraform states, which involve no attribute.
    pub fn stated(&self) -> Vec<Cause> {
        let resource = self.resource(self.id);
        let own = |kind, message: &str| {
            vec![Cause { kind, attribute: None, from: None, message: message.to_owned() }]
        };
        match (resource.action, resource.reason) {
            (Action::Read, _) => self.of_read(),
            (_, Some(Reason::Tainted)) => own(CauseKind::Tainted, "it is tainted"),
            (_, Some(Reason::Requested)) => own(CauseKind::Requested, "-replace asks for it"),
            (_, Some(Reason::Triggered)) => self.of_trigger(),
            (Action::Delete | Action::Forget, _) => {
                own(CauseKind::Removed, wording::removal(self.index, self.id))
            }
            (Action::Create, _) if resource.drifted_from.is_some() => {
                own(CauseKind::Drift, "it was deleted outside Terraform")
            }
            _ => Vec::new(),
        }
    }

    /// Why this part of the resource changes.
    pub fn of_difference(&self, part: &Difference<'_>) -> Vec<Cause> {
        let cause =
            |kind, from, message| Cause { kind, attribute: Some(part.path.clone()), from, message };
        let sources = self.sources(part);
        if !sources.is_empty() {
            let upstream = |link: &&Link<'_>| {
                cause(
                    CauseKind::Upstream,
                    Some(link.dependency),
                    wording::upstream(self.index, part, link),
                )
            };
            return sources.iter().map(upstream).collect();
        }
        let change = wording::change(part);
        let is_block = |value: &Value| matches!(value, Value::Object(_));
        let has_blocks = is_block(part.after) || part.after.items().iter().any(is_block);
        vec![if part.after.has_unknown() && !has_blocks {
            cause(
                CauseKind::Unknown,
                None,
                format!(
                    "{} is not known until apply, and no change in sight explains that",
                    part.path
                ),
            )
        } else if drift::is_undone(self.resource(self.id), part) {
            cause(CauseKind::Drift, None, format!("{change}, undoing a change made from outside"))
        } else if let Some(lookup) = self
            .feeding(part)
            .map(|link| self.resource(link.dependency))
            .find(|source| !source.is_managed())
        {
            cause(CauseKind::Edit, None, format!("{change}, as read from {}", lookup.address))
        } else {
            cause(CauseKind::Edit, None, change)
        }]
    }

    fn feeding(&self, part: &Difference<'_>) -> impl Iterator<Item = &Link<'a>> {
        let links = self.links.dependencies(self.id);
        links.filter(|link| {
            part.is_at(|dotted| link.feeds(dotted)) && !self.is_coincidence(link, part)
        })
    }

    /// Whether an attribute merely equals another object's id, as two names from one variable do.
    fn is_coincidence(&self, link: &Link<'_>, part: &Difference<'_>) -> bool {
        if link.reason != LinkReason::MatchingId {
            return false;
        }
        // Where the expression can be followed, its references have the last word.
        let is_seen = self.index.plan.config.as_ref().is_some_and(|config| config.from_source);
        let arguments =
            self.index.config_of(self.id).into_iter().flat_map(|block| &block.arguments);
        let mut written = arguments.filter(|it| it.is_within(part.attribute())).peekable();
        if written.peek().is_some()
            && written.all(|it| is_seen || it.expression.references.is_empty())
        {
            return true;
        }
        let is_recorded = |stored: &Stored| {
            stored.all.binary_search(&self.index.block_of(link.dependency)).is_ok()
        };
        let points_at_it = |(path, target): &(&str, &str)| {
            link.feeds(path) && *target == self.types.of(link.dependency).name
        };
        let noun = self.resource(link.dependency).type_name().rsplit('_').next();
        !part.after.has_unknown()
            && !part.dotted.split(['.', '_']).any(|word| Some(word) == noun)
            && !self.index.stored(self.id).is_some_and(is_recorded)
            && !self.types.of(self.id).links().iter().any(points_at_it)
    }

    fn sources(&self, part: &Difference<'_>) -> Vec<&Link<'a>> {
        if !part.after.has_unknown() {
            return self
                .feeding(part)
                .filter(|link| self.passes_on_new_value(link, part))
                .collect();
        }
        let mut sources: Vec<_> =
            self.feeding(part).filter(|link| self.yields_unknown(link)).collect();
        // A plain id comes from one place, whatever else the expression mentions.
        if part.before.content().is_some() && sources.iter().any(|link| link.holds_id) {
            sources.retain(|link| link.holds_id);
        }
        if sources.is_empty() && self.may_hide_source(part) {
            let unexplained =
                self.links.dependencies(self.id).filter(|link| link.reason == LinkReason::Stored);
            sources.extend(unexplained.filter(|link| self.yields_unknown(link)));
        }
        sources.dedup_by_key(|link| link.dependency);
        sources
    }

    /// An expression with no references at all, such as `timestamp()`, has no source to hide.
    fn may_hide_source(&self, part: &Difference<'_>) -> bool {
        let arguments =
            self.index.config_of(self.id).into_iter().flat_map(|block| &block.arguments);
        let mut written =
            arguments.filter(|argument| argument.is_within(part.attribute())).peekable();
        written.peek().is_none()
            || written.any(|argument| !argument.expression.references.is_empty())
    }

    fn yields_unknown(&self, link: &Link<'_>) -> bool {
        let source = self.resource(link.dependency);
        match link.target_attribute.map(|name| source.after.get(name)) {
            _ if matches!(source.action, Action::NoOp | Action::Delete | Action::Forget) => false,
            Some(Value::Hidden) | None if source.action != Action::Update => true,
            Some(value) => value.has_unknown(),
            None => !link.holds_id && source.after.has_unknown(),
        }
    }

    /// Whether the source's old value was part of this one's, and its new value is part of the new.
    fn passes_on_new_value(&self, link: &Link<'_>, part: &Difference<'_>) -> bool {
        let source = self.resource(link.dependency);
        let read = source
            .after
            .members()
            .filter(|(name, _)| link.target_attribute.is_none_or(|read| read == *name));
        let mut changed = read
            .map(|(name, new)| (source.before.get(name), new))
            .filter(|(old, new)| old.same_as(new) == Some(false));
        changed.any(|(old, new)| {
            let is_exact = link.target_attribute.is_some() && !old.is_blank();
            (is_exact && link.reason == LinkReason::Reference)
                || (contains(part.before, old) && contains(part.after, new))
        })
    }

    fn of_read(&self) -> Vec<Cause> {
        let reason = self.resource(self.id).reason;
        let is_pending = |link: &&Link<'_>| self.resource(link.dependency).action != Action::NoOp;
        let pending = self
            .links
            .dependencies(self.id)
            .filter(|_| reason != Some(Reason::CheckNested))
            .filter(is_pending);
        let mut sources: Vec<_> = pending
            .clone()
            .filter(|link| link.path.is_some() && self.yields_unknown(link))
            .collect();
        if sources.is_empty() || reason == Some(Reason::DependencyPending) {
            sources = pending.collect();
        }
        self.waiting_on(sources, CauseKind::Deferred, "it is read only during the apply")
    }

    fn of_trigger(&self) -> Vec<Cause> {
        let changing = self
            .links
            .dependencies(self.id)
            .filter(|link| self.resource(link.dependency).action != Action::NoOp);
        let declared = self
            .index
            .config_of(self.id)
            .map_or(&[][..], |block| &block.lifecycle.replace_triggered_by);
        let is_trigger = |link: &&Link<'_>| {
            let address = &self.resource(link.dependency).address;
            let name = crate::plan::block_name(address.mode, &address.type_name, &address.name);
            let names_it = |reference: &Reference| matches!(reference, Reference::Resource { block, .. } if *block == name);
            // Plan JSON hides the list, which leaves the dependencies that nothing else explains.
            if declared.is_empty() {
                link.reason == LinkReason::Stored
            } else {
                declared.iter().any(names_it)
            }
        };
        let mut sources: Vec<_> = changing.clone().filter(is_trigger).collect();
        if sources.is_empty() {
            sources = changing.collect();
        }
        self.waiting_on(sources, CauseKind::Triggered, "its replace_triggered_by fires")
    }

    fn waiting_on(&self, mut sources: Vec<&Link<'_>>, kind: CauseKind, effect: &str) -> Vec<Cause> {
        if sources.is_empty() {
            return vec![Cause { kind, attribute: None, from: None, message: effect.to_owned() }];
        }
        sources.order_by_key(|link| link.dependency);
        sources.dedup_by_key(|link| link.dependency);
        let cause = |link: &Link<'_>| {
            let source = self.resource(link.dependency);
            let message = format!(
                "{effect}, because {} {}",
                source.address,
                wording::what_happens_to(source)
            );
            Cause {
                kind,
                attribute: link.path.map(str::to_owned),
                from: Some(link.dependency),
                message,
            }
        };
        sources.into_iter().map(cause).collect()
    }
}

fn contains(whole: &Value, piece: &Value) -> bool {
    let mut found = false;
    whole.for_each_leaf(&mut |leaf| {
        let is_inside =
            || leaf.text_is(|text| piece.text_is(|piece| piece.len() > 2 && text.contains(piece)));
        found |= !piece.is_blank() && (leaf.same_as(piece) == Some(true) || is_inside());
    });
    found
}
