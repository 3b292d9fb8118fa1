//! What a person did, or what happened to them, and how that leads to the changes.

use serde::{Deserialize, Serialize};

use super::is_default;
use crate::terms::{Location, OriginCertainty, OriginKind, UnexplainedReason};

/// One edit or event, however many changes it leads to.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// What was edited, such as `var.env`, `module.db.version` or `aws_instance.web`; or `drift`.
    pub id: String,
    /// What sort of thing that is.
    pub kind: OriginKind,
    /// Whether it is seen or inferred.
    pub certainty: OriginCertainty,
    /// A clause, such as `var.log_days changes from 30 to 1`. It starts with the id, except for drift.
    pub message: String,
    /// A few words for a headline, such as `var.log_days 30 → 1`. They start with the id.
    pub summary: String,
    /// Where it is written. It is never inside a downloaded module.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// Whether `location` is in the base configuration, because what stood there is removed.
    #[serde(skip_serializing_if = "is_default")]
    pub in_base: bool,
    /// The addresses of the changes that it leads to. Several origins may lead to one.
    pub changes: Vec<String>,
    /// Whether it leads to more changes than are listed.
    #[serde(skip_serializing_if = "is_default")]
    pub more_changes: bool,
    /// The names of the root outputs that it changes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<String>,
    /// The hops from the edit to the attributes that change, as a tree. Each follows its `from`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub chain: Vec<Hop>,
    /// For each of `changes`, the position in `chain` of the hop that reaches it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reached_at: Vec<usize>,
}

impl Origin {
    /// The hops from the edit to the change at this address; `None` if it does not lead there.
    pub fn way_to(&self, address: &str) -> Option<Vec<&Hop>> {
        let position = self.changes.iter().position(|change| change == address)?;
        let last = self.reached_at.get(position).and_then(|at| self.chain.get(*at));
        let backwards = std::iter::successors(last, |hop| self.chain.get(hop.from?));
        let mut hops: Vec<_> = backwards.take(self.chain.len()).collect();
        hops.reverse();
        Some(hops)
    }
}

/// A variable, local, argument, output or attribute that an edit passes through.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Hop {
    /// Its address without instance keys, such as `local.name` or `module.db.aws_db_instance.this`.
    pub name: String,
    /// The block's attribute.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attribute: Option<String>,
    /// Where it is written, unless that is inside a downloaded module.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// The position of the hop before it; absent for the edit itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<usize>,
}

/// Changes that no origin explains.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Unexplained {
    /// What the plan shows of their cause.
    pub reason: UnexplainedReason,
    /// A clause that names them and says so.
    pub message: String,
    /// Their addresses. One that an origin explains in part is listed there too.
    pub changes: Vec<String>,
    /// The names of the root outputs among them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<String>,
}
