//! What may go into `ignore_changes`. It hides every later edit too, so it gets the narrowest path,
//! and never one that grants access or lists rules.

use crate::diff::Difference;
use crate::plan::{ResourceId, Value, overlaps};
use crate::query::Context;
use crate::report::Edit;

use super::spelling::lifecycle;

/// Words in the names of attributes that say who may do what, or where traffic goes.
const GRANTS: &str = "access acl binding cidr egress firewall grant iam ingress member permission \
    policy policie principal role route rule scope security";

/// Paths for one block's `ignore_changes`.
pub struct Ignored(Vec<String>);

impl Ignored {
    /// A top-level attribute whose elements have no paths of their own.
    pub fn whole(attribute: &str) -> Option<Self> {
        (!attribute.contains('.') && !names_grants(attribute)).then(|| Self(vec![attribute.into()]))
    }

    /// Each field at a dotted path that forces the replacement. `None` unless all can be named.
    pub fn forcing(cx: &Context<'_>, id: ResourceId, dotted: &[&str]) -> Option<Self> {
        let parts = cx.causes.of(id).forcing.iter();
        let parts = parts.filter(|part| dotted.iter().any(|path| overlaps(path, &part.dotted)));
        let paths = parts.map(|part| is_nameable(cx, id, part, dotted).then(|| part.path.clone()));
        paths.collect::<Option<Vec<_>>>().filter(|paths| !paths.is_empty()).map(Self)
    }

    pub fn code(&self) -> String {
        lifecycle(&format!("ignore_changes = [{}]", self.0.join(", ")))
    }

    pub fn edits(&self, address: &str) -> Vec<Edit> {
        let edit = |path: &String| Edit::IgnoreChanges {
            address: address.into(),
            attribute: path.clone(),
        };
        self.0.iter().map(edit).collect()
    }

    /// The sentence that says what it costs.
    pub fn warning(&self) -> String {
        format!("It will hide every later change to {}, yours included", self.0.join(" and "))
    }
}

fn is_nameable(cx: &Context<'_>, id: ResourceId, part: &Difference<'_>, asked: &[&str]) -> bool {
    let sides = [part.before, part.after];
    let is_block = |value: &Value| matches!(value, Value::Object(_));
    let holds_blocks = sides.iter().any(|side| is_block(side) || side.items().iter().any(is_block));
    // Terraform takes no index into a set, and only its own paths tell a set from a list.
    let is_marked = || {
        !cx.hides_values()
            && cx.resource(id).replace_paths.iter().any(|it| it.to_string() == part.path)
    };
    let is_in_only_block =
        || asked.contains(&part.dotted.as_str()) && part.path.replace("[0]", "") == part.dotted;
    let is_flag = sides.iter().any(|side| side.as_bool().is_some());
    !holds_blocks
        && (part.path == part.attribute() || is_marked() || is_in_only_block())
        && (is_flag || !names_grants(&part.dotted))
}

fn names_grants(path: &str) -> bool {
    let is_grant = |word: &str| {
        GRANTS.split_whitespace().any(|it| word == it || word.strip_suffix('s') == Some(it))
    };
    path.split(['.', '_']).any(is_grant)
}
