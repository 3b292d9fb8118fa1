//! A value as far as it can be worked out, with marks on the parts that an edit or a change reaches.
//!
//! What cannot be worked out is opaque, and is known by a digest of how it is computed. So two
//! expressions can be equal without either having a value.

use std::hash::Hash;
use std::rc::Rc;

use super::trail::{Marks, Route, SiteId, Trails};
use crate::plan::{Content, Fingerprint, Object, ResourceId, Value};
use crate::sorting::Sorting;

/// A value that nests deeper is opaque, which bounds every walk over terms.
const DEEPEST: usize = 24;

#[derive(Clone)]
pub struct Term {
    shape: Rc<Shape>,
    /// The marks that hold for all of it, and for each part taken out of it.
    pub marks: Marks,
    /// The way that it has come since its parts were marked.
    route: Route,
}

struct Shape {
    kind: Kind,
    digest: Fingerprint,
    depth: usize,
    /// The marks of all its parts, and `gaps`.
    inner: Marks,
    /// What may be why it lacks a member.
    gaps: Marks,
}

/// Keys and values, sorted by key.
pub type Entries = Vec<(Value, Term)>;

pub enum Kind {
    /// Null, a flag, a number or a string. It is concealed if it is made from a secret.
    Scalar(Value),
    List(Vec<Term>),
    Map(Entries),
    /// Each element under itself as the key.
    Set(Entries),
    /// A resource or data source, whose attributes the plan has.
    Instance(ResourceId),
    Opaque,
    /// An error that `try` would catch.
    Missing,
}

impl Term {
    fn leaf(kind: Kind, digest: Fingerprint, marks: Marks) -> Self {
        let shape =
            Shape { kind, digest, depth: 0, inner: Marks::default(), gaps: Marks::default() };
        Self { shape: Rc::new(shape), marks, route: Route::default() }
    }

    pub fn scalar(value: Value, marks: Marks) -> Self {
        // Terraform turns numbers, flags and strings into one another.
        let digest = Fingerprint::of(&value.fingerprint());
        Self::leaf(Kind::Scalar(value), digest, marks)
    }

    pub fn null() -> Self {
        Self::scalar(Value::Null, Marks::default())
    }

    pub fn opaque(identity: impl Hash, marks: Marks) -> Self {
        Self::leaf(Kind::Opaque, Fingerprint::of(&("opaque", identity)), marks)
    }

    pub fn missing(marks: Marks) -> Self {
        Self::leaf(Kind::Missing, Fingerprint::of(&"missing"), marks)
    }

    /// `whole` are the marks that hold when it is used without naming an attribute.
    pub fn instance(id: ResourceId, whole: Marks, marks: Marks) -> Self {
        let (kind, digest) = (Kind::Instance(id), Fingerprint::of(&("instance", id)));
        let shape = Shape { kind, digest, depth: 0, inner: whole, gaps: Marks::default() };
        Self { shape: Rc::new(shape), marks, route: Route::default() }
    }

    pub fn kind(&self) -> &Kind {
        &self.shape.kind
    }

    pub fn digest(&self) -> Fingerprint {
        self.shape.digest
    }

    /// Its value, if it is a single one.
    pub fn value(&self) -> Option<&Value> {
        if let Kind::Scalar(value) = self.kind() { Some(value) } else { None }
    }

    pub fn text(&self) -> Option<Content<'_>> {
        self.value()?.spelling()
    }

    pub fn is_null(&self) -> bool {
        self.value() == Some(&Value::Null)
    }

    pub fn is_missing(&self) -> bool {
        matches!(self.kind(), Kind::Missing)
    }

    pub fn is_opaque(&self) -> bool {
        matches!(self.kind(), Kind::Opaque)
    }

    /// How many members it has, if it is a collection.
    pub fn size(&self) -> Option<usize> {
        match self.kind() {
            Kind::List(items) => Some(items.len()),
            Kind::Map(entries) | Kind::Set(entries) => Some(entries.len()),
            _ => None,
        }
    }

    fn member(&self, key: &Value) -> Option<&Term> {
        match self.kind() {
            Kind::List(items) => items.get(key.content()?.parse::<usize>()?),
            Kind::Map(entries) | Kind::Set(entries) => {
                let at = entries.binary_search_by(|(name, _)| name.spelling().cmp(&key.spelling()));
                Some(&entries[at.ok()?].1)
            }
            _ => None,
        }
    }
}

pub fn number(number: impl ToString) -> Value {
    Value::Number(number.to_string().into())
}

impl Trails {
    /// A list, map or set. Of entries with one key, the last counts.
    pub fn collection(&mut self, mut kind: Kind, gaps: Marks, marks: Marks) -> Term {
        if let Kind::Map(entries) | Kind::Set(entries) = &mut kind {
            entries.reverse();
            entries.order_by(|(a, _), (b, _)| a.spelling().cmp(&b.spelling()));
            entries.dedup_by(|(a, _), (b, _)| a.spelling() == b.spelling());
        }
        let members: Vec<(Option<Fingerprint>, &Term)> = match &kind {
            Kind::List(items) => items.iter().map(|item| (None, item)).collect(),
            Kind::Set(entries) => entries.iter().map(|(_, item)| (None, item)).collect(),
            Kind::Map(entries) => entries.iter().map(|(key, it)| (key.fingerprint(), it)).collect(),
            _ => Vec::new(),
        };
        let digests: Vec<_> = members.iter().map(|(key, term)| (*key, term.digest())).collect();
        let digest = Fingerprint::of(&digests);
        let depth = 1 + members.iter().map(|(_, term)| term.shape.depth).max().unwrap_or(0);
        let inner: Vec<_> = members.iter().map(|(_, term)| self.all_marks(term)).collect();
        let inner = self.union(inner.iter().chain([&gaps]));
        if depth > DEEPEST {
            return Term::opaque(digest, self.union([&marks, &inner]));
        }
        let shape = Rc::new(Shape { kind, digest, depth, inner, gaps });
        Term { shape, marks, route: Route::default() }
    }

    /// A list that is gathered from others. An element that goes moves all those after it.
    pub fn sequence(&mut self, items: Vec<Term>, gaps: Marks) -> Term {
        let shifted = if gaps.seen().is_empty() { Marks::default() } else { gaps.clone() };
        self.collection(Kind::List(items), gaps, shifted)
    }

    /// A constant, or a value from the plan. `identity` tells its unknown parts from all others.
    pub fn constant(&mut self, value: &Value, identity: Fingerprint) -> Term {
        let mut part = |at: usize, part| self.constant(part, Fingerprint::of(&(identity, at)));
        let kind = match value {
            _ if value.is_unseen() => return Term::opaque(identity, Marks::default()),
            Value::Object(Object { partial: true, .. }) => {
                return Term::opaque(identity, Marks::default());
            }
            Value::List(items) => {
                Kind::List(items.iter().enumerate().map(|(at, item)| part(at, item)).collect())
            }
            Value::Object(object) => {
                let entry = |(at, (name, member)): (usize, (&str, _))| {
                    let mut key = Value::from(name);
                    if value.is_concealed() {
                        key.conceal();
                    }
                    (key, part(at, member))
                };
                Kind::Map(object.iter().enumerate().map(entry).collect())
            }
            scalar => return Term::scalar(scalar.clone(), Marks::default()),
        };
        self.collection(kind, Marks::default(), Marks::default())
    }

    /// What a function of these terms gives, when it cannot be worked out.
    pub fn computed(&mut self, name: &str, parts: &[Term]) -> Term {
        let marks = self.marks_of(parts);
        match parts.iter().any(Term::is_missing) {
            true => Term::missing(marks),
            false => Term::opaque((name, Vec::from_iter(parts.iter().map(Term::digest))), marks),
        }
    }

    /// The marks on a term and on all its parts.
    pub fn all_marks(&mut self, term: &Term) -> Marks {
        let inner = self.along(&term.shape.inner, term.route);
        self.union([&term.marks, &inner])
    }

    pub fn marks_of(&mut self, terms: &[Term]) -> Marks {
        let marks: Vec<_> = terms.iter().map(|term| self.all_marks(term)).collect();
        self.union(&marks)
    }

    /// What may be why a collection lacks a member.
    pub fn gaps(&mut self, term: &Term) -> Marks {
        let gaps = self.along(&term.shape.gaps, term.route);
        self.union([&term.marks, &gaps])
    }

    pub fn marked(&mut self, term: Term, marks: &Marks) -> Term {
        Term { marks: self.union([&term.marks, marks]), ..term }
    }

    /// The term, once it has passed a site.
    pub fn past(&mut self, term: Term, site: SiteId) -> Term {
        Term { marks: self.through(&term.marks, site), route: self.step(term.route, site), ..term }
    }

    /// Something taken out of `whole`.
    pub fn out_of(&mut self, whole: &Term, part: &Term) -> Term {
        let own = self.along(&part.marks, whole.route);
        let (marks, route) = (self.union([&own, &whole.marks]), self.then(part.route, whole.route));
        Term { shape: part.shape.clone(), marks, route }
    }

    /// The member with a key, of anything but an instance.
    pub fn select(&mut self, term: &Term, key: &Value) -> Term {
        match term.member(key) {
            Some(member) => self.out_of(term, member),
            None if term.is_opaque() => {
                Term::opaque((term.digest(), key.fingerprint()), term.marks.clone())
            }
            None => Term::missing(self.gaps(term)),
        }
    }

    /// A collection's keys and members.
    pub fn entries(&mut self, term: &Term) -> Option<Entries> {
        Some(match term.kind() {
            Kind::List(items) => items
                .iter()
                .enumerate()
                .map(|(at, it)| (number(at), self.out_of(term, it)))
                .collect(),
            Kind::Map(entries) | Kind::Set(entries) => {
                entries.iter().map(|(key, it)| (key.clone(), self.out_of(term, it))).collect()
            }
            _ => return None,
        })
    }

    /// A collection of the same kind as `like`, which has its gaps and these besides.
    pub fn refilled(&mut self, like: &Term, entries: Entries, gaps: &Marks) -> Term {
        let kind = match like.kind() {
            Kind::Map(_) => Kind::Map(entries),
            Kind::Set(_) => Kind::Set(entries),
            _ => Kind::List(entries.into_iter().map(|(_, item)| item).collect()),
        };
        let own = self.gaps(like);
        let gaps = self.union([&own, gaps]);
        self.collection(kind, gaps, Marks::default())
    }
}
