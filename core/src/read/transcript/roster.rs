//! The objects that a transcript mentions, each once, whichever kind of line mentions it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::progress::Subject;
use crate::plan::{Action, Address, Object, Resource, ResourceId, Text, Value};
use crate::terms::Op;

pub struct Roster {
    resources: Vec<Resource>,
    positions: FxHashMap<(Address, Option<Text>), ResourceId>,
    /// How many come from the plan's list of changes. Those keep the action that it gives them.
    planned: usize,
    /// Those that are gone, and that the plan does not make again.
    deleted_outside: Vec<Resource>,
    gone: FxHashSet<Address>,
    /// The deposed objects that a stream lists, whose steps bear the current object's address.
    keyless: FxHashMap<Address, Vec<ResourceId>>,
    deleting: FxHashSet<ResourceId>,
}

impl Roster {
    pub fn new(changes: Vec<Resource>) -> Self {
        let entries = changes.iter().enumerate().rev();
        let positions =
            entries.map(|(at, r)| ((r.address.clone(), r.deposed.clone()), at)).collect();
        Self {
            planned: changes.len(),
            resources: changes,
            positions,
            deleted_outside: Vec::new(),
            gone: FxHashSet::default(),
            keyless: FxHashMap::default(),
            deleting: FxHashSet::default(),
        }
    }

    /// A stream has no deposed keys, but a delete at an address that has another change needs one.
    pub fn of_stream(mut changes: Vec<Resource>) -> Self {
        let kept = changes.iter().filter(|it| it.action != Action::Delete);
        let mut taken: FxHashSet<Address> = kept.map(|it| it.address.clone()).collect();
        let mut keyless: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (at, change) in changes.iter_mut().enumerate() {
            if change.action == Action::Delete && !taken.insert(change.address.clone()) {
                let objects = keyless.entry(change.address.clone()).or_default();
                change.deposed = Some(objects.len().to_string().into());
                objects.push(at);
            }
        }
        Self { keyless, ..Self::new(changes) }
    }

    /// How many of the resources come from the plan's list of changes.
    pub fn planned(&self) -> usize {
        self.planned
    }

    pub fn resources(&self) -> &[Resource] {
        &self.resources
    }

    /// The objects that exist or will, and those that were deleted outside Terraform.
    pub fn into_parts(self) -> (Vec<Resource>, Vec<Resource>) {
        (self.resources, self.deleted_outside)
    }

    /// Notes that `prevent_destroy` has refused an object's delete.
    pub fn protect(&mut self, address: &Address) {
        let at = self.position(address.clone(), None);
        self.resources[at].is_protected = true;
    }

    fn find(&self, address: &Address, deposed: Option<&Text>) -> Option<ResourceId> {
        self.positions.get(&(address.clone(), deposed.cloned())).copied()
    }

    /// The object's position, after adding it as unchanged if it is new.
    fn position(&mut self, address: Address, deposed: Option<Text>) -> ResourceId {
        *self.positions.entry((address, deposed)).or_insert_with_key(|(address, deposed)| {
            self.resources.push(Resource {
                address: address.clone(),
                deposed: deposed.clone(),
                before: Value::hidden_object(),
                ..Resource::default()
            });
            self.resources.len() - 1
        })
    }

    pub fn add_drift(&mut self, drifted: Resource) {
        if drifted.before == Value::Null
            && self.find(&drifted.address, drifted.deposed.as_ref()).is_none()
        {
            self.gone.extend(drifted.deposed.is_none().then(|| drifted.address.clone()));
            return self.deleted_outside.push(drifted);
        }
        let at = self.position(drifted.address, drifted.deposed);
        self.resources[at].drifted_from = drifted.drifted_from;
        if at >= self.planned {
            self.resources[at].before = drifted.before;
        }
    }

    pub fn add_refreshed(&mut self, subject: Subject) {
        if self.gone.contains(&subject.address) {
            return;
        }
        let at = self.position(subject.address, subject.deposed);
        self.learn_id(at, subject.id);
    }

    fn learn_id(&mut self, at: ResourceId, id: Option<Text>) {
        let (Some(id), resource) = (id, &mut self.resources[at]) else { return };
        set_missing_id(&mut resource.before, &id);
        if resource.action == Action::Update {
            set_missing_id(&mut resource.after, &id);
        }
    }

    /// The object that a logged step acts on. One that the plan does not list gets the action that
    /// its steps add up to.
    pub fn add_step(&mut self, subject: Subject, op: Op, values: Option<Value>) -> ResourceId {
        let known = self.find(&subject.address, subject.deposed.as_ref());
        let is_spoken_for = |at: ResourceId| {
            op == Op::Delete && !(self.deleting.insert(at) && self.resources[at].is_destroyed())
        };
        if known.is_some_and(is_spoken_for)
            && let Some(deposed) = self.keyless.get_mut(&subject.address).and_then(Vec::pop)
        {
            return deposed;
        }
        // A create-first replacement deposes the old object under a key that no plan has.
        let is_replaced = |at: &ResourceId| self.resources[*at].is_created();
        let at = known
            .or_else(|| self.find(&subject.address, None).filter(is_replaced))
            .unwrap_or_else(|| self.position(subject.address, subject.deposed));
        if at >= self.planned {
            infer_action(&mut self.resources[at], op, values);
        }
        if op != Op::Create {
            self.learn_id(at, subject.id);
        }
        at
    }
}

fn infer_action(resource: &mut Resource, op: Op, values: Option<Value>) {
    let existed = resource.before.get("id").content().is_some();
    let (action, create_first) = match (resource.action, op) {
        (Action::Replace, _) => (Action::Replace, resource.create_before_destroy),
        (Action::Delete, Op::Create) => (Action::Replace, Some(false)),
        (Action::Create, Op::Delete) => (Action::Replace, Some(true)),
        (Action::NoOp, Op::Create) if existed => (Action::Replace, Some(true)),
        (_, Op::Create) => (Action::Create, None),
        (_, Op::Delete) => (Action::Delete, resource.deposed.as_ref().map(|_| true)),
        (_, Op::Update) => (Action::Update, None),
        (_, Op::Read | Op::Join) => (Action::Read, None),
    };
    (resource.action, resource.create_before_destroy) = (action, create_first);
    if action == Action::Create {
        resource.before = Value::Null;
    } else if resource.before == Value::Null {
        resource.before = Value::hidden_object();
    }
    if op != Op::Delete {
        resource.after = values.unwrap_or_else(Value::hidden_object);
    }
}

fn set_missing_id(values: &mut Value, id: &Text) {
    if let Value::Object(object) = values
        && object.member("id").is_none_or(|known| matches!(known, Value::Null | Value::Hidden))
    {
        let partial = object.partial;
        let mut entries = std::mem::take(object).into_entries();
        entries.insert(0, ("id".into(), id.clone().into()));
        *object = Object::new(entries, partial);
    }
}
