//! The subject of a finding.

use crate::plan::ResourceId;
use crate::query::Context;

/// What a finding is about.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(not(test), expect(dead_code, reason = "no built-in rule looks beyond resources"))]
pub enum About {
    Resource(ResourceId),
    /// What was done to a resource outside Terraform.
    Drift(ResourceId),
    /// A root output, by its position among the plan's.
    Output(usize),
    /// The plan as a whole.
    #[default]
    Plan,
}

impl About {
    pub fn resource(self) -> Option<ResourceId> {
        match self {
            Self::Resource(id) | Self::Drift(id) => Some(id),
            Self::Output(_) | Self::Plan => None,
        }
    }

    /// What waivers, baselines and the report call it.
    pub fn address(self, cx: &Context<'_>) -> String {
        match self {
            Self::Resource(id) | Self::Drift(id) => cx.address(id),
            Self::Output(at) => format!("output.{}", cx.plan.outputs[at].name),
            Self::Plan => "plan".into(),
        }
    }
}

impl From<ResourceId> for About {
    fn from(id: ResourceId) -> Self {
        Self::Resource(id)
    }
}
