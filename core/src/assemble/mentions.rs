//! Finds the findings that another's fix points to.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use crate::finding::Finding;
use crate::plan::ResourceId;
use crate::remedy::Remedy;
use crate::report::Mention;

/// Those of each finding, in the findings' order.
pub fn mentions(findings: &[Finding<'_>]) -> Vec<Vec<Mention>> {
    let explaining = OnceCell::new();
    let of_finding = |finding: &Finding<'_>| {
        let (mut mentions, mut next) = (Vec::new(), finding.worst.remedy.as_ref());
        while let Some(remedy) = next.take() {
            let (rule, id) = match remedy {
                Remedy::MoveInstead { rule } => (*rule, finding.worst.origin()),
                Remedy::FixFirst { rule, root, otherwise } => {
                    next = Some(otherwise);
                    (*rule, Some(*root))
                }
                _ => break,
            };
            let explaining = explaining.get_or_init(|| by_explained(findings));
            mentions.extend(id.and_then(|id| explaining.get(&(rule, id))).map(|&at| Mention {
                rule: rule.to_owned(),
                fingerprint: findings[at].ruling.fingerprint.clone(),
            }));
        }
        mentions
    };
    findings.iter().map(of_finding).collect()
}

/// For a rule and an object, the position of the first finding of that rule that explains it.
fn by_explained<'a>(findings: &[Finding<'a>]) -> FxHashMap<(&'a str, ResourceId), usize> {
    let mut positions = FxHashMap::default();
    for (position, finding) in findings.iter().enumerate() {
        for &id in finding.hazards().flat_map(|hazard| &hazard.explains) {
            positions.entry((finding.rule, id)).or_insert(position);
        }
    }
    positions
}
