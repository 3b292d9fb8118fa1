//! Patterns for addresses. As with `-target`, a block stands for its instances and a module for all
//! that it holds.

use super::pattern::Pattern;
use crate::glob::{Glob, trailing_backslashes};
use crate::plan::{Address, Plan, Scalar};

#[derive(Debug, Clone)]
pub(super) struct AddressPattern {
    itself: Glob,
    /// What is inside the block or module that it names.
    inside: Vec<Glob>,
    /// The pattern with the stars in its quoted keys taken for wildcards, if it has any.
    pub widened: Option<Box<AddressPattern>>,
}

/// An address in each way that a pattern may spell it.
pub(super) struct Spelt {
    /// As the report has it.
    pub whole: String,
    /// Without its keys, if it has any.
    block: Option<String>,
    /// With the keys that the report masks.
    unmasked: Option<Scalar>,
}

impl Spelt {
    pub fn new(plan: &Plan, address: &Address) -> Self {
        let (whole, unmasked) = (address.to_string(), plan.true_addresses.get(address).cloned());
        Self { block: whole.contains('[').then(|| address.block()), whole, unmasked }
    }

    /// The address of something other than a resource.
    pub fn plain(whole: String) -> Self {
        Self { whole, block: None, unmasked: None }
    }

    pub fn any(&self, mut test: impl FnMut(&str) -> bool) -> bool {
        test(&self.whole)
            || self.block.as_deref().is_some_and(&mut test)
            || self.unmasked.as_ref().is_some_and(|text| text.content().is(test))
    }
}

impl Pattern for AddressPattern {
    fn new(text: &str) -> Self {
        let (narrow, wide) = (with_keys_read(text, true), with_keys_read(text, false));
        let widened = (narrow != wide).then(|| Box::new(Self::of_glob(&wide)));
        Self { widened, ..Self::of_glob(&narrow) }
    }
}

impl AddressPattern {
    fn of_glob(text: &str) -> Self {
        let itself = Glob::new(text);
        let ends_in_module = text.rsplit('.').nth(1) == Some("module");
        let holds_more = ends_in_module || (itself.plain().is_some() && text.contains('.'));
        let inside = [".*", "[*"].iter().filter(|_| holds_more);
        let inside = inside.map(|rest| Glob::new(&format!("{text}{rest}"))).collect();
        Self { itself, inside, widened: None }
    }

    pub fn matches(&self, address: &Spelt) -> bool {
        self.fits(address, Glob::matches)
    }

    pub fn matches_in_any_case(&self, address: &Spelt) -> bool {
        self.fits(address, Glob::matches_in_any_case)
    }

    /// Whether it spells out this very instance or its block.
    pub fn names(&self, address: &Spelt) -> bool {
        address.any(|text| self.itself.plain() == Some(text))
    }

    pub fn glob(&self) -> &Glob {
        &self.itself
    }

    /// Whether it has no wildcard, and is no address or start of one either.
    pub fn is_malformed(&self) -> bool {
        self.itself.plain().is_some_and(|text| {
            let endings = ["", ".name", ".type.name"].iter();
            let mut addresses = endings.filter_map(|end| Address::parse(&format!("{text}{end}")));
            !text.contains('.') || !addresses.any(|whole| whole.to_string().starts_with(text))
        })
    }

    fn fits(&self, address: &Spelt, fits: fn(&Glob, &str) -> bool) -> bool {
        let mut globs = [&self.itself].into_iter().chain(&self.inside);
        globs.any(|glob| address.any(|text| fits(glob, text)))
    }
}

/// The text as a glob. A key in quotes is as Terraform spells it, so a star in it is plain if
/// `stars_are_plain`. A name without quotes gets them, and its stars stay wildcards.
fn with_keys_read(mut text: &str, stars_are_plain: bool) -> String {
    let mut glob = String::new();
    while let Some((before, after)) = text.split_once('[') {
        glob.extend([before, "["]);
        text = after;
        if let Some(key) = quoted_key(after) {
            for part in key.split_inclusive('*') {
                glob += part.trim_end_matches('*');
                if let Some(part) = part.strip_suffix('*') {
                    // The key's own backslashes come in pairs; an odd one escapes the star.
                    let backslashes = trailing_backslashes(part);
                    let is_to_escape = stars_are_plain && backslashes.is_multiple_of(2);
                    glob += &"\\".repeat(backslashes / 2 * 2 + usize::from(is_to_escape));
                    glob.push('*');
                }
            }
            text = &after[key.len()..];
        } else if let Some((key, _)) = after.split_once(']').filter(|(key, _)| is_bare_name(key)) {
            glob.extend(["\"", key, "\""]);
            text = &after[key.len()..];
        }
    }
    glob + text
}

/// The key that the text starts with, its quotes included, if a bracket closes it.
fn quoted_key(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('"')?;
    let mut quotes = inside.match_indices('"').map(|(at, _)| at);
    let end = quotes.find(|&at| trailing_backslashes(&inside[..at]).is_multiple_of(2))?;
    inside[end + 1..].starts_with(']').then(|| &text[..end + 2])
}

fn is_bare_name(key: &str) -> bool {
    !key.contains('"') && !key.chars().all(|c| c.is_ascii_digit() || c == '*')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_what_it_names_and_what_that_holds() {
        for (pattern, address, expected) in [
            ("aws_instance.db", "aws_instance.db", true),
            ("aws_instance.db", r#"aws_instance.db["a"]"#, true),
            ("aws_instance.db", "aws_instance.db2", false),
            ("aws_instance.db", "module.a.aws_instance.db", false),
            ("aws_instance.db[1]", "aws_instance.db[10]", false),
            ("module.a", "module.a[0].aws_instance.db", true),
            ("module.a", "module.ab.aws_instance.db", false),
            ("module.a.module.b", "module.a[0].module.b.aws_instance.db", true),
            ("module.*_prod", "module.db_prod.aws_instance.db", true),
            ("module.*_prod", "module.db_prod2.aws_instance.db", false),
            ("module.a.*.db", "module.a[0].aws_instance.db[1]", true),
            ("*.db", "module.db.aws_instance.web", false),
            (r#"a.b["*.com"]"#, r#"a.b["*.com"]"#, true),
            (r#"a.b["*.com"]"#, r#"a.b["x.com"]"#, false),
            (r#"a.b["\*.com"]"#, r#"a.b["*.com"]"#, true),
            (r#"a.b["\*.com"]"#, r#"a.b["x.com"]"#, false),
            (r#"*.b["x\\*\"]*"]"#, r#"a.b["x\\*\"]*"]"#, true),
            (r#"module.m["*"]"#, r#"module.m["*"].a.b"#, true),
            (r#"module.m["*"]"#, r#"module.m["x"].a.b"#, false),
            ("a.b[*.com]", r#"a.b["x.com"]"#, true),
            ("a.b[prod]", r#"a.b["prod"]"#, true),
            ("module.m[prod-*]", r#"module.m["prod-1"].a.b"#, true),
            ("a.b[*]", "a.b[3]", true),
            ("a.b[*]", r#"a.b["x"]"#, true),
        ] {
            let spelt = Spelt::new(&Plan::default(), &Address::parse(address).unwrap());
            assert_eq!(
                AddressPattern::new(pattern).matches(&spelt),
                expected,
                "{pattern} {address}"
            );
        }
    }

    #[test]
    fn only_what_no_address_starts_with_is_malformed() {
        for fine in ["a.b", "a.b[x]", "module.m", "module.m[0]", "module.m.aws_vpc", "data.a", "*"]
        {
            assert!(!AddressPattern::new(fine).is_malformed(), "{fine}");
        }
        for wrong in ["", "aws_instance", "a.b.c", "modules.m.a.b", "a.b.0", "a.b ", "module.m."] {
            assert!(AddressPattern::new(wrong).is_malformed(), "{wrong}");
        }
    }
}
