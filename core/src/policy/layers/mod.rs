//! Several files as one policy. Each guards what it sets, and the first the defaults too: later
//! files and the flags may loosen that only where its `[open]` table says so.

mod adding;
mod catalogs;
mod flags;
mod logs;
mod open;
mod requirements;

use std::sync::Arc;

pub(crate) use adding::Role;
pub(crate) use catalogs::Floor;
pub(super) use open::{Open, Way};
pub(super) use requirements::Requirements;

use super::FailOn;
use crate::catalog::Entries;
use crate::terms::{Caveat, CaveatCode};

/// What remains of one file once its rules, levels and waivers have joined the policy's.
#[derive(Debug, Clone)]
pub(super) struct Layer {
    pub name: String,
    pub text: Arc<str>,
    pub is_central: bool,
    /// The rules and caveats that it has a say in.
    guarded: Vec<String>,
    pub fail_on: Option<FailOn>,
    pub block_on: Vec<CaveatCode>,
    catalog: Entries,
    require: Requirements,
    open: Open,
    /// How many of its waivers are for other repositories, and so left out.
    pub other_waivers: usize,
    goes_by_plan: bool,
    pub goes_by_repository: bool,
}

/// The files, the organisation's first.
#[derive(Debug, Clone, Default)]
pub(super) struct Layers(pub Vec<Layer>);

impl Layers {
    /// Those that bind what comes next. A repository's own file binds nothing when it is alone.
    pub fn binding(&self) -> &[Layer] {
        if self.0.first().is_some_and(|first| first.is_central) { &self.0 } else { &[] }
    }

    /// Without the repository's own.
    pub fn central(&self) -> Self {
        Self(self.0.iter().filter(|layer| layer.is_central).cloned().collect())
    }

    /// The layer that does not let a rule or a caveat be loosened in this way.
    pub fn closing(&self, way: Way, id: &str) -> Option<&Layer> {
        self.0.get(self.open_for(way, id))
    }

    /// How many layers come before that one.
    fn open_for(&self, way: Way, id: &str) -> usize {
        let mut layers = self.binding().iter().enumerate();
        let closing = layers.position(|(position, layer)| {
            let has_requirements = !layer.require.is_empty();
            // A later layer's requirements are also for the rules that it takes over.
            let has_a_say = layer.guarded.binary_search_by(|it| it.as_str().cmp(id)).is_ok()
                || (position > 0 && has_requirements && way.is_informal());
            has_a_say && !layer.open.opens(way, id, has_requirements)
        });
        closing.unwrap_or(self.0.len())
    }

    /// Whether some layer, or a flag, can loosen one rule in a way that it cannot loosen another.
    pub fn is_more_open(&self, rule: &str, than: &str) -> bool {
        Way::ALL.iter().any(|&way| self.open_for(way, rule) > self.open_for(way, than))
    }

    /// Refuses what [`Self::closing`] has a layer for.
    pub fn permit(&self, way: Way, id: &str) -> Result<(), String> {
        let Some(Layer { name, open, require, .. }) = self.closing(way, id) else { return Ok(()) };
        Err(match open.opens(Way::Waive, id, false) {
            true if way.is_informal() => format!(
                "{name} has requirements for waivers, and does not list `{id}` in `open.{}`; \
                 write a [[waiver]]",
                way.key()
            ),
            _ if way.is_informal() && require.is_empty() => {
                format!("{name} does not list `{id}` in `open.waive` or `open.{}`", way.key())
            }
            _ => format!("{name} does not list `{id}` in `open.{}`", way.key()),
        })
    }

    pub fn permit_fail_on(&self, wanted: FailOn) -> Result<(), String> {
        for (position, layer) in self.binding().iter().enumerate() {
            let own = layer.fail_on.or((position == 0).then(FailOn::default));
            let is_looser = |than: FailOn| wanted.strictness() < than.strictness();
            if let Some(own) =
                own.filter(|&it| is_looser(it) && layer.open.fail_on.is_none_or(is_looser))
            {
                return Err(format!(
                    "{} blocks on `{}`, and its `open.fail_on` does not go down to `{}`",
                    layer.name,
                    own.as_str(),
                    wanted.as_str()
                ));
            }
        }
        Ok(())
    }

    pub fn blocks_on(&self, code: CaveatCode) -> bool {
        self.block_on().any(|blocking| blocking == code)
    }

    /// So that no output advises a flag that would be refused.
    pub fn note_if_closed(&self, caveat: &mut Caveat) {
        let closing = self.closing(Way::Allow, caveat.code.as_str()).filter(|_| caveat.blocks);
        caveat.closed_by = closing.map(|layer| layer.name.clone());
    }

    /// The caveats that are made to block.
    pub fn block_on(&self) -> impl Iterator<Item = CaveatCode> {
        self.0.iter().flat_map(|layer| &layer.block_on).copied()
    }
}
