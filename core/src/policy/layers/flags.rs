//! The last layer: what one run chooses, and what it says of itself.

use super::{Layer, Way};
use crate::policy::waiver::Waiver;
use crate::policy::{Baseline, Date, FailOn, Policy};
use crate::{Error, ErrorCode, RepositoryName};

impl Policy {
    /// Accepts the findings that a baseline file lists.
    pub fn set_baseline(&mut self, json: &str) -> Result<(), Error> {
        let baseline = Baseline::parse(json)?;
        baseline.rules().try_for_each(|rule| self.layers.permit(Way::Baseline, rule)).map_err(
            |why| refusal(format!("the baseline is refused: {why}. Delete it, and write it again")),
        )?;
        self.baseline = baseline.into();
        Ok(())
    }

    /// Waives `RULE`, `RULE:ADDRESS-PATTERN` or a caveat's code for this run.
    pub fn allow(&mut self, allowance: &str) -> Result<(), Error> {
        let waiver = Waiver::for_one_run(allowance);
        (waiver.validate(&self.rule_ids(), &self.caveat_names()))
            .and_then(|()| self.layers.permit(Way::Allow, waiver.rule()))
            .map_err(|problem| refusal(format!("cannot allow `{allowance}`: {problem}")))?;
        self.waivers.add(waiver);
        Ok(())
    }

    pub(crate) fn override_fail_on(&mut self, level: FailOn) -> Result<(), Error> {
        let refuse = |why| refusal(format!("cannot fail on `{}`: {why}", level.as_str()));
        self.layers.permit_fail_on(level).map_err(refuse)?;
        (self.fail_on, self.is_fail_on_overridden) = (level, true);
        Ok(())
    }

    /// A day of the run's choosing may neither revive a waiver nor let one last longer.
    pub(crate) fn set_date(
        &mut self,
        clock: Option<Date>,
        chosen: Option<Date>,
    ) -> Result<(), Error> {
        self.today = chosen.or(clock);
        let Some(today) = self.today else { return Ok(()) };
        let closing = self.central_layers().find(|layer| !layer.open.today);
        let trusted = clock.filter(|_| closing.is_some()).unwrap_or(today);
        for (_, waiver) in self.waivers.iter() {
            let Some(origin) = &waiver.origin else { continue };
            let is_revived = waiver.is_in_force(Some(today)) && !waiver.is_in_force(Some(trusted));
            if let Some(Layer { name, .. }) = closing.filter(|_| is_revived) {
                return Err(refusal(format!(
                    "cannot take {today} for today: {waiver} has expired, and {name} does not set \
                     `open.today`"
                )));
            }
            for layer in self.layers.0.iter().take(origin.layer + 1) {
                if let Some(latest) = layer.require.outlived_by(waiver, trusted) {
                    return Err(refusal(format!(
                        "{waiver} must expire by {latest} (`require.max_days` in {})",
                        layer.name
                    )));
                }
            }
        }
        Ok(())
    }

    /// A plan under another name could slip out of a rule, or into a waiver.
    pub(crate) fn permit_renaming(&self) -> Result<(), Error> {
        match self.central_layers().find(|layer| layer.goes_by_plan && !layer.open.name) {
            Some(Layer { name, .. }) => Err(refusal(format!(
                "cannot name the plan: {name} goes by the paths of plans, and does not set `open.name`"
            ))),
            None => Ok(()),
        }
    }

    /// So could a repository.
    pub(crate) fn permit_names(&self, names: &[RepositoryName]) -> Result<(), Error> {
        let closing = self.central_layers().find(|it| it.goes_by_repository && !it.open.repository);
        let (Some(layer), [used, others @ ..]) = (closing, names) else { return Ok(()) };
        match others.iter().find(|other| !other.name.eq_ignore_ascii_case(&used.name)) {
            Some(other) => Err(refusal(format!(
                "the repository is {} by {} and {} by {}; {} goes by repository, and does not set \
                 `open.repository`",
                used.name, used.according_to, other.name, other.according_to, layer.name
            ))),
            None => Ok(()),
        }
    }

    fn central_layers(&self) -> impl Iterator<Item = &Layer> {
        self.layers.0.iter().filter(|layer| layer.is_central)
    }
}

fn refusal(message: String) -> Error {
    Error::new(ErrorCode::BadPolicy, message)
}
