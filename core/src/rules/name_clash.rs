//! Two objects need one name or slot at once.

use rustc_hash::FxHashMap;

use super::Rule;
use crate::catalog::sections::Unique;
use crate::catalog::{Entry, Truth};
use crate::finding::{Group, Hazard};
use crate::plan::{Action, ResourceId, Value};
use crate::query::keys::overlap;
use crate::query::{Context, keys};
use crate::remedy::{Keep, Naming, Prefix, Remedy, Staged};
use crate::terms::{Op, Severity};

pub const RULE: Rule = Rule {
    id: "name-clash",
    severity: Severity::Error,
    summary: "Two objects need one name or slot at once.",
    what: "An object is created under a name that another still has: its own predecessor, another \
        resource that gives the name up too late, or one that keeps it.",
    why: "The create fails. Where the API overwrites instead, the apply succeeds and the old \
        object's delete then removes the new one.",
    example: r#"resource "aws_lb_target_group" "app" {
  name = "app"
  port = 8080 # changed

  lifecycle {
    create_before_destroy = true
  }
}"#,
    fix: "Let the provider generate the name from a prefix, or choose a new name. \
        `create_before_destroy` spreads to everything that a resource depends on, so the \
        setting may be on a dependent.",
    covers: Some(|facts| !facts.unique.is_empty()),
    check,
};

/// Objects with one key can differ in what may overlap, such as a network's subnets. Each is
/// compared with at most this many others.
const MOST_RIVALS: usize = 256;

fn check(cx: &Context<'_>) -> Vec<Hazard> {
    let mut hazards = Vec::new();
    for ids in cx.managed_by_type() {
        let is_written = |id: &ResourceId| {
            cx.resource(*id).is_created() || cx.resource(*id).action == Action::Update
        };
        let Some(&sample) = ids.iter().find(|id| is_written(id)) else { continue };
        for entry in cx.unique(sample) {
            let written = ids.iter().copied().filter(is_written);
            hazards.extend(written.filter_map(|id| with_predecessor(cx, id, entry)));
            hazards.extend(with_others(cx, ids, entry));
        }
    }
    Hazard::worst_of_each(hazards)
}

/// The new object is created first and wants the old one's key; or the log says that it is taken.
fn with_predecessor(cx: &Context<'_>, id: ResourceId, entry: &Entry<Unique>) -> Option<Hazard> {
    let (resource, unique) = (cx.resource(id), &entry.detail);
    let coexists = resource.action == Action::CreateAndForget
        || resource.action == Action::Replace && cx.creates_first(id);
    let is_logged = cx.log.confirms(id, Op::Create, entry) && !cx.log.is_done(id, Op::Delete);
    if !coexists && !is_logged {
        return None;
    }
    let keeps_key = cx.keeps_key(id, &unique.key, &unique.scope);
    let key = keys::describe_clash(resource.planned(), &resource.before, unique);
    let address = cx.address(id);
    if !coexists || keeps_key == Truth::False || !overlap(&resource.before, &resource.after, unique)
    {
        return is_logged.then_some(Hazard {
            message: format!("{address} needs {key}, which is taken"),
            why: "an object with that key exists already".into(),
            remedy: Some(Remedy::words(
                "import the object that exists, or choose another name; if this \
                 is a create-first replacement, use a name prefix",
            )),
            ..cx.hazard(id, Op::Create, entry)?
        });
    }
    let hazard = start(cx, id, Op::Create, entry)?;
    let hazard = Hazard {
        message: if unique.overwrites {
            format!("the new {address} is removed by the delete of the old one, as both have {key}")
        } else {
            format!("the new {address} needs {key} while the old one still has it")
        },
        why: format!("{}. {}", cx.why(id), why_both_exist(cx, id)),
        remedy: Some(remedy_for_replacement(cx, id, entry)),
        ..hazard.explaining_if(true)
    };
    Some(hazard.hedged_if_unseen(keeps_key, || format!("whether the configuration sets {key}")))
}

fn start(cx: &Context<'_>, id: ResourceId, op: Op, entry: &Entry<Unique>) -> Option<Hazard> {
    let hazard =
        Hazard { attribute: entry.detail.key.first().cloned(), ..cx.hazard(id, op, entry)? };
    if !entry.detail.overwrites {
        return Some(hazard.failing());
    }
    Some(Hazard {
        expect: Some("no error; the object is missing until the next apply".into()),
        ..hazard
    })
}

fn why_both_exist(cx: &Context<'_>, id: ResourceId) -> String {
    if cx.resource(id).action == Action::CreateAndForget {
        return "The old one is left alive".into();
    }
    let is_declared = cx.block(id).is_some_and(|block| block.lifecycle.create_before_destroy);
    let mut dependents = cx.links.dependents(id).map(|link| link.dependent);
    match dependents.find(|&dependent| cx.resource(dependent).create_before_destroy == Some(true)) {
        Some(dependent) if !is_declared => format!(
            "The new one is created first: create_before_destroy spreads to it from {}",
            cx.address(dependent)
        ),
        _ => "With create_before_destroy, the new one is created first".into(),
    }
}

fn remedy_for_replacement(cx: &Context<'_>, id: ResourceId, entry: &Entry<Unique>) -> Remedy {
    if cx.holds_data(id) {
        return Remedy::Keep(Keep::BehindClash);
    }
    let naming = match Prefix::of(&entry.detail) {
        Some(prefix) => return Remedy::Name(Naming::Generate { id, prefix }),
        None if entry.detail.overwrites => Naming::DeleteFirst,
        None => Naming::ChangeKey { key: entry.detail.key.clone() },
    };
    Remedy::Name(naming).unless_advised(entry.advice.as_ref())
}

/// One address takes a key that another has, keeps or takes too.
fn with_others(cx: &Context<'_>, ids: &[ResourceId], entry: &Entry<Unique>) -> Vec<Hazard> {
    let unique = &entry.detail;
    let key_of = |values| keys::identity(values, &unique.key, &unique.scope);
    let mut owners: FxHashMap<u64, Vec<(ResourceId, &Value)>> = FxHashMap::default();
    let mut claims = Vec::new();
    for &id in ids {
        let resource = cx.resource(id);
        let (old, new) = (key_of(&resource.before), key_of(resource.planned()));
        if let Some(old) = old {
            owners.entry(old).or_default().push((id, &resource.before));
        }
        let op = match resource.action {
            _ if resource.is_created() => Op::Create,
            Action::Update if old != new => Op::Update,
            _ => continue,
        };
        claims.extend(new.map(|new| (id, op, new)));
    }
    let mut hazards = Vec::new();
    for (id, op, key) in claims {
        let wanted = cx.resource(id).planned();
        let had_key = key_of(&cx.resource(id).before) == Some(key);
        let rivals = owners.entry(key).or_default();
        let mut clashing = rivals.iter().take(MOST_RIVALS).filter(|(rival, values)| {
            // Two objects that exist side by side already cannot be clashing.
            let is_proven = had_key
                && overlap(values, &cx.resource(id).before, unique)
                && cx.resource(*rival).action != Action::Create;
            *rival != id
                && !is_proven
                && overlap(values, wanted, unique)
                && cx.may_share_place(id, *rival)
        });
        let hazard = clashing.find_map(|&(rival, _)| {
            let planned = cx.resource(rival).planned();
            let is_given_up = key_of(planned) != Some(key) || !overlap(planned, wanted, unique);
            with_rival(cx, (id, op), rival, is_given_up, entry)
        });
        hazards.extend(hazard);
        rivals.push((id, wanted));
    }
    hazards
}

fn with_rival(
    cx: &Context<'_>,
    (id, op): (ResourceId, Op),
    rival: ResourceId,
    is_given_up: bool,
    entry: &Entry<Unique>,
) -> Option<Hazard> {
    let unique = &entry.detail;
    let release = match cx.resource(rival).action {
        _ if !is_given_up => None,
        Action::Update => Some((rival, Op::Update)),
        _ => cx.is_deleted(rival).then_some((rival, Op::Delete)),
    };
    let is_in_time = release.is_some_and(|release| cx.precedes(release, (id, op)));
    if is_in_time || unique.overwrites && release.is_none() {
        return None;
    }
    let (address, other) = (cx.address(id), cx.address(rival));
    let theirs =
        if is_given_up { &cx.resource(rival).before } else { cx.resource(rival).planned() };
    let key = keys::describe_clash(cx.resource(id).planned(), theirs, unique);
    // A scope with patterns is a guess at what tells two objects apart.
    let is_guessed = unique.scope.iter().any(|path| path.contains('*'));
    let place = cx.share_place(id, rival).min(if is_guessed { Truth::Unseen } else { Truth::True });
    let hazard =
        Hazard { related: vec![rival], follows: Some(rival), ..start(cx, id, op, entry)?.likely() };
    let hazard = hazard
        .hedged_if_unseen(place, || "whether the two are in one account, region and parent".into());
    let Some(release) = release else {
        let verb = if cx.resource(rival).action == Action::Create { "takes too" } else { "has" };
        return Some(Hazard {
            message: format!("{address} needs {key}, which {other} {verb}"),
            why: "only one object can have it".into(),
            group: Group::Cause(cx.resource(rival).address.block()),
            remedy: Some(Remedy::words("give one of them another value, or keep only one")),
            ..hazard
        });
    };
    let (why, ceiling) = if cx.precedes((id, op), release) {
        (format!("{other} gives it up only after this step"), Severity::Error)
    } else {
        (
            format!("nothing makes this step wait for the {} of {other}", release.1.as_str()),
            Severity::Warning,
        )
    };

    Some(Hazard {
        message: format!("{address} needs {key} before {other} has given it up"),
        why,
        remedy: Some(Remedy::Staged(Staged::HandOver { from: rival, to: id })),
        ..hazard.at_most(ceiling)
    })
}
