//! Building a remedy: what to do about a finding.

pub mod disks;
pub mod fixes;
