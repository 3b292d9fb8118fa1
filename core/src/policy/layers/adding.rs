//! Lays one more file over a policy, and refuses whatever in it would loosen what is closed.

use std::collections::{BTreeMap, BTreeSet};

use toml::Spanned;

use super::{Layer, Way};
use crate::Error;
use crate::policy::Policy;
use crate::policy::file::Source;
use crate::policy::origin::Origin;
use crate::policy::rule::{Levels, TeamRule};
use crate::policy::scope::Stance;
use crate::policy::waiver::{Waiver, caveat, waivable_caveats};
use crate::rules::RULES;
use crate::suggest::hint;

/// What a file is among the layers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// The only one. An `[open]` table makes it central.
    Alone,
    Central,
    /// The repository's own, over central ones.
    Own,
}

/// A file on its way into a policy, whose `layers` are still the earlier ones.
struct Adding<'a> {
    policy: &'a mut Policy,
    source: Source<'a>,
    origin: Origin,
    layer: Layer,
}

impl Policy {
    pub(crate) fn add_layer(&mut self, name: &str, text: &str, role: Role) -> Result<(), Error> {
        let source = Source::new(text, "policy");
        let file = source.policy()?;
        let is_central = role == Role::Central || (role == Role::Alone && file.open.is_some());
        let position = self.layers.0.len();
        let defaults = RULES.iter().map(|rule| rule.id).chain(waivable_caveats());
        let layer = Layer {
            name: name.into(),
            text: text.into(),
            is_central,
            guarded: defaults.filter(|_| position == 0).map(str::to_owned).collect(),
            fail_on: file.fail_on.as_ref().map(|it| *it.get_ref()),
            block_on: Vec::new(),
            catalog: file.catalog,
            require: file.require,
            open: file.open.unwrap_or_default(),
            other_waivers: 0,
            goes_by_plan: false,
            goes_by_repository: false,
        };
        if let Some(level) = file.fail_on {
            self.layers.permit_fail_on(*level.get_ref()).map_err(|why| {
                source.error(level.span().start, &format!("`fail_on` cannot be loosened: {why}"))
            })?;
            self.fail_on = level.into_inner();
        }
        let file_name = (role != Role::Alone).then(|| name.into());
        let origin = Origin { layer: position, file: file_name, line: 0, is_central };
        let mut adding = Adding { policy: self, source, origin, layer };
        adding.caveats(file.block_on)?;
        adding.rules(file.rule)?;
        adding.severities(file.severity)?;
        adding.waivers(file.waiver)?;
        adding.finish()
    }
}

impl Adding<'_> {
    fn caveats(&mut self, names: Vec<Spanned<String>>) -> Result<(), Error> {
        for name in names {
            let refuse = |problem: &str| self.source.error(name.span().start, problem);
            let code = caveat(name.get_ref()).map_err(|problem| refuse(&problem))?;
            if self.policy.rules.iter().any(|rule| rule.id() == code.as_str()) {
                return Err(refuse(&format!("`{name}` is also the id of a rule; rename that")));
            }
            self.layer.block_on.push(code);
            self.layer.guarded.push(name.into_inner());
        }
        Ok(())
    }

    fn rules(&mut self, mut rules: Vec<TeamRule>) -> Result<(), Error> {
        for rule in &mut rules {
            rule.origin = self.origin_at(&rule.id);
        }
        let mut taken = self.policy.rule_ids();
        taken.extend(self.caveat_names());
        for rule in &rules {
            rule.validate(&taken).map_err(|problem| {
                let earlier = self.policy.rules.iter().find(|it| it.id() == rule.id());
                let by = earlier.map(|it| format!(" by {}", it.origin)).unwrap_or_default();
                self.source.error(rule.id.span().start, &(problem + &by))
            })?;
            taken.insert(rule.id());
        }
        for rule in &rules {
            self.layer.guarded.push(rule.id().into());
            rule.tables()
                .for_each(|it| self.note_scope(it.plan.is_some(), it.repository.is_some()));
        }
        self.policy.rules.extend(rules);
        Ok(())
    }

    fn severities(&mut self, all: BTreeMap<Spanned<String>, Levels>) -> Result<(), Error> {
        for (rule, mut levels) in all {
            levels.origin = self.origin_at(&rule);
            levels.held_by =
                self.policy.layers.closing(Way::Severity, rule.get_ref()).map(|it| it.name.clone());
            self.check_levels(rule.get_ref(), &levels)
                .map_err(|problem| self.source.error(rule.span().start, &problem))?;
            levels
                .tables()
                .for_each(|it| self.note_scope(it.plan.is_some(), it.repository.is_some()));
            // What a layer switches off is of no concern to it.
            self.layer.guarded.retain(|id| id != rule.get_ref());
            self.layer.guarded.extend((!levels.is_off()).then(|| rule.get_ref().clone()));
            self.policy.severities.entry(rule.into_inner()).or_default().push(levels);
        }
        Ok(())
    }

    fn check_levels(&self, id: &str, levels: &Levels) -> Result<(), String> {
        let policy = &*self.policy;
        let Some(usual) = policy.usual_severity(id) else {
            return Err(match caveat(id) {
                Ok(_) => format!("`{id}` is a caveat; list it in `block_on`, or waive it"),
                Err(_) => {
                    format!("unknown rule `{id}`; {}", hint(id, &Vec::from_iter(policy.rule_ids())))
                }
            });
        };
        levels.validate()?;
        let earlier = policy.severities.get(id).map_or(&[][..], Vec::as_slice);
        match levels.lowers(earlier, usual, policy.repository.as_deref()) {
            true => policy.layers.permit(Way::Severity, id),
            false => Ok(()),
        }
        .map_err(|why| format!("`severity.{id}` cannot be lowered: {why}"))
    }

    fn waivers(&mut self, waivers: Vec<Waiver>) -> Result<(), Error> {
        let (rules, caveats) = (self.policy.rule_ids(), self.caveat_names());
        for waiver in &waivers {
            self.check_waiver(waiver, &rules, &caveats)
                .map_err(|problem| self.source.error(waiver.rule.span().start, &problem))?;
        }
        for waiver in waivers {
            let repository = self.policy.repository.as_deref();
            let is_ours = Stance::Exempts.takes_repository(waiver.repository.as_ref(), repository);
            self.note_scope(is_ours && waiver.plan.is_some(), waiver.repository.is_some());
            let origin = Some(self.origin_at(&waiver.rule));
            match is_ours {
                true => self.policy.waivers.add(Waiver { origin, ..waiver }),
                false => self.layer.other_waivers += 1,
            }
        }
        Ok(())
    }

    fn check_waiver(
        &self,
        waiver: &Waiver,
        rules: &BTreeSet<&str>,
        caveats: &[&str],
    ) -> Result<(), String> {
        let (layers, rule) = (&self.policy.layers, waiver.rule());
        waiver.validate(rules, caveats)?;
        layers
            .permit(Way::Waive, rule)
            .map_err(|why| format!("this [[waiver]] is refused: {why}"))?;
        for layer in layers.0.iter().chain([&self.layer]) {
            if let Some((key, wanted)) = layer.require.unmet(waiver) {
                let name = &layer.name;
                return Err(format!(
                    "the waiver of {rule} needs {wanted} (`require.{key}` in {name})"
                ));
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<(), Error> {
        let known = Vec::from_iter(self.policy.rule_ids().into_iter().chain(self.caveat_names()));
        let is_known = |id: &str| known.contains(&id) || caveat(id).is_ok();
        if let Some(id) = self.layer.open.names().find(|id| !is_known(id.get_ref())) {
            let problem = format!("unknown rule `{id}`; {}", hint(id.get_ref(), &known));
            return Err(self.source.error(id.span().start, &problem));
        }
        self.layer.guarded.sort_unstable();
        self.policy.layers.0.push(self.layer);
        self.policy.join_catalogs()
    }

    /// The caveats that can block, and so be waived.
    fn caveat_names(&self) -> Vec<&'static str> {
        let own = self.layer.block_on.iter().map(|code| code.as_str());
        self.policy.caveat_names().into_iter().chain(own).collect()
    }

    fn note_scope(&mut self, by_plan: bool, by_repository: bool) {
        self.layer.goes_by_plan |= by_plan;
        self.layer.goes_by_repository |= by_repository;
    }

    fn origin_at(&self, key: &Spanned<String>) -> Origin {
        Origin { line: self.source.line(key.span().start), ..self.origin.clone() }
    }
}
