//! The member names of an object. All resources of one type have the same, so they are shared:
//! that halves a plan's memory, and keeps the names in the processor's cache.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::Text;

/// A longer list is a map rather than a type's attributes. It is bisected, and never shared.
const MOST_SHARED_NAMES: usize = 256;
const RECENT_LISTS: usize = 1024;

thread_local! {
    /// Lists by hash; a newer one takes an older one's place. serde can pass no such state along.
    static RECENT: RefCell<Vec<Option<Arc<Names>>>> = const { RefCell::new(Vec::new()) };
}

/// Distinct names, sorted.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Names {
    list: Box<[Text]>,
    /// Each name's [`digest`], so that a search compares few whole names.
    digests: Box<[u8]>,
}

impl Names {
    /// The shared form of a list that is sorted and has no repeats.
    pub fn share(list: Box<[Text]>) -> Arc<Self> {
        let digests = list.iter().map(|name| digest(name)).collect();
        let names = Self { list, digests };
        if names.list.len() > MOST_SHARED_NAMES {
            return Arc::new(names);
        }
        RECENT.with_borrow_mut(|recent| {
            recent.resize(RECENT_LISTS, None);
            let slot = &mut recent[slot_of(&names.digests)];
            match slot {
                Some(known) if **known == names => known.clone(),
                _ => slot.insert(Arc::new(names)).clone(),
            }
        })
    }

    /// The list with exactly these names in this order, if one was shared of late.
    pub fn recall(names: &[impl AsRef<str>]) -> Option<Arc<Self>> {
        let mut buffer = [0; MOST_SHARED_NAMES];
        let digests = buffer.get_mut(..names.len())?;
        digests.iter_mut().zip(names).for_each(|(byte, name)| *byte = digest(name.as_ref()));
        let known = RECENT.with_borrow(|recent| recent.get(slot_of(digests))?.clone())?;
        known.list.iter().map(Text::as_str).eq(names.iter().map(AsRef::as_ref)).then_some(known)
    }

    /// Lets go of the recent lists, so that nothing of a plan outlives its analysis.
    pub fn forget_recent() {
        RECENT.take();
    }

    pub fn list(&self) -> &[Text] {
        &self.list
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        if self.list.len() > MOST_SHARED_NAMES {
            return self.list.binary_search_by(|other| other.as_str().cmp(name)).ok();
        }
        memchr::memchr_iter(digest(name), &self.digests).find(|at| self.list[*at] == name)
    }
}

fn digest(name: &str) -> u8 {
    let bytes = name.as_bytes();
    let [first, middle, last] = match bytes {
        [] => [0; 3],
        _ => [0, bytes.len() / 2, bytes.len() - 1].map(|at| bytes[at]),
    };
    let word = u32::from_le_bytes([first, middle, last, bytes.len() as u8]);
    (word.wrapping_mul(0x9e37_79b1) >> 24) as u8
}

fn slot_of(digests: &[u8]) -> usize {
    FxBuildHasher.hash_one(digests) as usize % RECENT_LISTS
}

#[cfg(test)]
mod tests {
    use super::*;

    fn share(names: &[&str]) -> Arc<Names> {
        Names::share(names.iter().copied().map(Text::from).collect())
    }

    #[test]
    fn equal_lists_are_shared_until_they_are_forgotten() {
        let first = share(&["arn", "id"]);
        assert!(Arc::ptr_eq(&first, &share(&["arn", "id"])));
        assert!(Arc::ptr_eq(&first, &Names::recall(&["arn", "id"]).unwrap()));
        Names::forget_recent();
        assert_eq!((Names::recall(&["arn", "id"]), Arc::strong_count(&first)), (None, 1));
    }

    #[test]
    fn names_with_one_digest_are_told_apart() {
        let (one, other) = ("a1c1e", "a2c2e");
        assert_eq!(digest(one), digest(other));
        assert_eq!(share(&[one]).position(other), None);
        assert_eq!(Names::recall(&[other]), None);
        assert_eq!(share(&[other]).list(), [other]);
        assert_eq!(share(&[one, other]).position(other), Some(1));
    }

    #[test]
    fn every_name_is_found_in_a_list_of_any_length() {
        for length in [1, MOST_SHARED_NAMES, MOST_SHARED_NAMES + 1] {
            let names = Names::share((0..length).map(|n| format!("key{n:04}").into()).collect());
            for (at, name) in names.list().iter().enumerate() {
                assert_eq!(names.position(name), Some(at));
            }
            assert_eq!(names.position(""), None);
        }
    }
}
