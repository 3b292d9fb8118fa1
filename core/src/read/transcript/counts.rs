//! What the changes of a plan add up to.

use crate::plan::{Action, Resource};

/// The numbers of a summary line. A replacement counts as one to add and one to destroy.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts {
    pub add: usize,
    pub change: usize,
    pub destroy: usize,
    pub import: usize,
    pub forget: usize,
}

impl Counts {
    pub fn is_zero(self) -> bool {
        self == Self::default()
    }

    pub(super) fn of(resources: &[Resource]) -> Self {
        let count = |test: fn(&Resource) -> bool| {
            resources.iter().filter(|resource| resource.is_managed() && test(resource)).count()
        };
        Self {
            add: count(Resource::is_created),
            change: count(|resource| resource.action == Action::Update),
            destroy: count(Resource::is_destroyed),
            import: count(|resource| resource.importing.is_some()),
            forget: count(|r| matches!(r.action, Action::Forget | Action::CreateAndForget)),
        }
    }
}
