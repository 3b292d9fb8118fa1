//! The `${…}` that Terraform 0.11 prints in place of a value that is not known yet.

use crate::plan::Reference;

/// What a string's interpolations refer to. Text such as `${aws:username}` refers to nothing.
pub fn references(template: &str) -> Vec<Reference> {
    let is_in_traversal = |c: char| c.is_alphanumeric() || "_-.".contains(c);
    let expressions = template.split("${").skip(1).filter_map(|rest| rest.split('}').next());
    let mut references: Vec<Reference> = expressions
        .flat_map(|expression| expression.split(|c| !is_in_traversal(c)))
        .filter_map(Reference::parse)
        .filter(|reference| match reference {
            // A file's name in a function's argument has the same shape, but no provider prefix.
            Reference::Resource { block, .. } => {
                block.split('.').next().is_some_and(|first| first == "data" || first.contains('_'))
            }
            _ => true,
        })
        .collect();
    references.dedup();
    references
}
