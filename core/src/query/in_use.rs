//! Whether the holders of an object let go of it before it is deleted.

use super::holdings::Time;
use super::{Context, Holder};
use crate::catalog::Entry;
use crate::catalog::sections::InUse;
use crate::condition::{Subject, Truth, changes};
use crate::plan::{Action, ResourceId};
use crate::sorting::Sorting;
use crate::terms::Op;

/// How a holder stands at the step that deletes what it holds, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grip {
    /// It has let go.
    Released,
    /// It lets go in this apply, but nothing makes the delete wait for that.
    Unordered,
    /// It lets go only after the delete.
    Late,
    /// Nothing in the plan makes it let go.
    Kept,
}

impl<'a> Context<'a> {
    /// How one holder stands when `target` is deleted.
    pub fn grip(&self, holder: &Holder<'_>, target: ResourceId) -> Grip {
        let release = match self.resource(holder.id).action {
            _ if self.is_deleted(holder.id) => (holder.id, Op::Delete),
            Action::Update if !self.keeps_holding(holder, target) => (holder.id, Op::Update),
            _ => return Grip::Kept,
        };
        if self.precedes(release, (target, Op::Delete)) {
            Grip::Released
        } else if self.precedes((target, Op::Delete), release) {
            Grip::Late
        } else if release.1 == Op::Delete && self.plan.config.is_none() {
            // Without dependencies to go by, assume the usual: the holder goes first.
            Grip::Released
        } else {
            Grip::Unordered
        }
    }

    /// Whether the holder's attribute only mirrors separate resources, which are the real holders.
    fn only_mirrors(&self, holder: &Holder<'_>) -> bool {
        let resource = self.resource(holder.id);
        let mut inline = self.entries_of(holder.id, |facts| &facts.inline);
        inline.any(|entry| entry.detail.attribute == holder.path)
            && self.subject(holder.id).sets(holder.path) != Truth::True
            && (resource.is_destroyed() || changes(resource, holder.path) == Truth::False)
    }

    /// The holders that have not let go of `target` at its delete, the worst first.
    pub fn blockers(&self, target: ResourceId, entry: &'a Entry<InUse>) -> Vec<(Grip, Holder<'a>)> {
        let counts = |holder: &Holder<'_>| {
            let other = &self.resource(holder.id).before;
            entry.holds(&Subject { other, ..self.subject(target) }) != Truth::False
                && !self.only_mirrors(holder)
        };
        let holders = self.holders_at(Time::Now, target, &entry.with).into_iter();
        let holders = holders.chain(self.hidden_holders(target, &entry.with)).filter(counts);
        let mut blockers: Vec<_> =
            holders.map(|holder| (self.grip(&holder, target), holder)).collect();
        blockers.retain(|(grip, _)| *grip != Grip::Released);
        // A holder that lets go at one path may still hold on at another.
        let firmness =
            |&(grip, holder): &(Grip, Holder<'_>)| std::cmp::Reverse((holder.holds, grip));
        blockers.order_by_key(|blocker| (blocker.1.id, firmness(blocker)));
        blockers.dedup_by_key(|(_, holder)| holder.id);
        blockers.order_by_key(firmness);
        blockers
    }
}
