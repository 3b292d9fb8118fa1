//! A volume is detached from a running host.

use super::Rule;
use crate::catalog::Entry;
use crate::catalog::sections::Detach;
use crate::condition::{Subject, Truth};
use crate::finding::Hazard;
use crate::plan::{Action, ResourceId, Value};
use crate::query::Context;
use crate::remedy::{Release, Remedy, Settings, Staged};
use crate::terms::{Op, Severity};

pub const RULE: Rule = Rule {
    id: "live-detach",
    severity: Severity::Error,
    summary: "A volume is detached from a running host.",
    what: "An attachment is deleted or replaced while its host runs, and the state has no flag \
        that stops the host or skips the detach.",
    why: "Terraform removes an attachment before its host, even when the host is destroyed too. \
        A mounted volume does not let go, so the step hangs and then fails.",
    example: r#"resource "aws_volume_attachment" "data" {
  device_name = "/dev/sdg"
  instance_id = aws_instance.db.id # the instance is being replaced
  volume_id   = aws_ebs_volume.data.id
}"#,
    fix: "Apply `stop_instance_before_detaching = true` on its own first, or `skip_destroy = \
        true` if the host is destroyed too. A delete reads the old state, so a flag that \
        arrives in the same plan does nothing.",
    covers: Some(|facts| !facts.detach.is_empty()),
    check,
};

fn check(cx: &Context<'_>) -> Vec<Hazard> {
    let deleted =
        cx.entries(|facts| &facts.detach).filter(|(id, _)| cx.resource(*id).is_destroyed());
    deleted.filter_map(|(id, entry)| Attachment::new(cx, id, entry).judge()).collect()
}

struct Attachment<'c, 'a> {
    cx: &'c Context<'a>,
    id: ResourceId,
    entry: &'a Entry<Detach>,
    host: Option<ResourceId>,
    volume: Option<ResourceId>,
}

impl<'c, 'a> Attachment<'c, 'a> {
    fn new(cx: &'c Context<'a>, id: ResourceId, entry: &'a Entry<Detach>) -> Self {
        let [host, volume] =
            [&entry.detail.host, &entry.detail.volume].map(|name| cx.target_of(id, name));
        Self { cx, id, entry, host, volume }
    }

    fn judge(&self) -> Option<Hazard> {
        let Self { cx, id, entry, .. } = *self;
        let other = self.host.map_or(&Value::Hidden, |host| &cx.resource(host).before);
        let hazard = cx.hazard_with(id, Op::Delete, entry, &Subject { other, ..cx.subject(id) })?;
        let related = self.host.into_iter().chain(self.volume).collect();
        let hazard = Hazard { why: cx.why(id), related, ..hazard };
        let Detach { skip_flag, stop_flag, force_flag, .. } = &entry.detail;
        let is_on = |flag| self.flag(flag) == Truth::True && hazard.evidence.is_none();
        if is_on(skip_flag) {
            self.left_attached(hazard)
        } else if !cx.is_deleted(id) {
            None
        } else if is_on(stop_flag) {
            self.left_stopped(hazard)
        } else if is_on(force_flag) || entry.errors.is_empty() {
            self.pulled(hazard)
        } else {
            Some(self.hanging(hazard))
        }
    }

    /// Whether the state, which is all that the delete reads, has a flag on.
    fn flag(&self, name: &Option<String>) -> Truth {
        let value = name.as_ref().map(|name| self.cx.resource(self.id).before.get(name));
        value.map_or(Some(false), |value| value.same_as(&Value::Bool(true))).into()
    }

    fn is_destroyed(&self, object: Option<ResourceId>) -> bool {
        object.is_some_and(|id| self.cx.is_deleted(id))
    }

    fn name(&self, object: Option<ResourceId>, attribute: &str, otherwise: &str) -> String {
        let id = self.cx.resource(self.id).before.get(attribute).shown_text();
        object.map_or_else(|| id.unwrap_or(otherwise).to_owned(), |id| self.cx.address(id))
    }

    fn host_name(&self) -> String {
        self.name(self.host, &self.entry.detail.host, "its host")
    }

    fn volume_name(&self) -> String {
        self.name(self.volume, &self.entry.detail.volume, "its volume")
    }

    fn hanging(&self, hazard: Hazard) -> Hazard {
        let Self { cx, id, entry, .. } = *self;
        let flags = [&entry.detail.stop_flag, &entry.detail.skip_flag];
        let mut hazard = Hazard {
            message: format!(
                "{} detaches its volume while {} is still running",
                cx.address(id),
                self.host_name()
            ),
            remedy: Some(self.remedy()),
            ..hazard.failing().likely()
        };
        let is_planned = |name: &&String| cx.resource(id).after.get(name).as_bool() == Some(true);
        if let Some(name) = flags.into_iter().flatten().find(is_planned) {
            hazard.why += &format!(". Setting {name} in this plan does not help");
        }
        hazard.expect = hazard.expect.map(|error| format!("if the volume is mounted, {error}"));
        let hidden: Vec<_> = flags
            .into_iter()
            .filter(|flag| self.flag(flag) == Truth::Unseen)
            .flatten()
            .cloned()
            .collect();
        if !hidden.is_empty() {
            hazard = hazard
                .hidden(cx, format!("it is safe if the state has {} on", hidden.join(" or ")));
        }
        if cx.block(id).is_some_and(|block| block.may_provision_on_destroy) {
            hazard = hazard.hedged("it is safe if its provisioner unmounts the volume on destroy");
        }
        hazard
    }

    /// Skipping the detach is enough only if the host is gone before the volume is needed.
    fn left_attached(&self, hazard: Hazard) -> Option<Hazard> {
        let Self { cx, id, entry, .. } = *self;
        let resource = cx.resource(id);
        let changes =
            |name: &str| resource.before.get(name).same_as(resource.after.get(name)) != Some(true);
        let is_moved = resource.action == Action::Replace
            && [&entry.detail.host, &entry.detail.volume]
                .iter()
                .any(|name| cx.is_forced_by(id, name) && changes(name));
        let host = self.host?;
        let is_freed = cx.is_deleted(host) && !cx.precedes((id, Op::Create), (host, Op::Delete));
        if is_freed || !(is_moved || self.is_destroyed(self.volume) && !cx.is_deleted(host)) {
            return None;
        }
        let skip = entry.detail.skip_flag.clone()?;
        let mut settings = Settings::from([(skip.clone(), "false".into())]);
        settings.extend(entry.detail.stop_flag.clone().map(|name| (name, "true".into())));
        let hazard = Hazard {
            message: format!(
                "{} stays attached to {}, in the way of the next step",
                self.volume_name(),
                self.host_name()
            ),
            why: format!("{}. With {skip}, its delete detaches nothing", hazard.why),
            expect: Some("an error that the volume or its device is in use".into()),
            remedy: Some(Remedy::Staged(Staged::Detach { id, settings, or_flag: None })),
            ..hazard.likely()
        };
        Some(if is_moved { Hazard { op: Some(Op::Create), ..hazard.failing() } } else { hazard })
    }

    fn left_stopped(&self, hazard: Hazard) -> Option<Hazard> {
        let host = self.host_name();
        (!self.is_destroyed(self.host)).then(|| Hazard {
            message: format!("{host} is stopped for the detach, and not started again"),
            expect: None,
            remedy: Some(Remedy::Release(Release::Restart { host })),
            ..hazard.at_most(Severity::Warning)
        })
    }

    fn pulled(&self, hazard: Hazard) -> Option<Hazard> {
        let effect = self.entry.effect.as_deref().filter(|_| self.entry.errors.is_empty());
        (!self.is_destroyed(self.volume) || !self.is_destroyed(self.host)).then(|| Hazard {
            message: format!(
                "{} is pulled from {} while it runs",
                self.volume_name(),
                self.host_name()
            ),
            expect: Some(
                effect.unwrap_or("no error, but writes that are not flushed are lost").into(),
            ),
            remedy: Some(self.remedy()),
            ..hazard.at_most(Severity::Warning).likely()
        })
    }

    fn remedy(&self) -> Remedy {
        let Self { cx, id, entry, .. } = *self;
        // A provider from before the stop flag leaves it out of the state altogether.
        let is_supported = |name: &&String| match &cx.resource(id).before {
            Value::Object(state) if !cx.hides_values() => state.member(name).is_some(),
            _ => true,
        };
        let skip = entry.detail.skip_flag.as_ref().filter(|_| self.is_destroyed(self.host));
        let flag = entry.detail.stop_flag.as_ref().filter(is_supported).or(skip);
        let Some(flag) = flag else {
            let unmount = Remedy::Release(Release::Unmount { host: self.host_name() });
            return unmount.unless_advised(entry.advice.as_ref());
        };
        let settings = Settings::from([(flag.clone(), "true".into())]);
        Remedy::Staged(Staged::Detach {
            id,
            settings,
            or_flag: skip.filter(|skip| *skip != flag).cloned(),
        })
    }
}
