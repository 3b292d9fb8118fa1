//! The member names of an object. All resources of one type have the same, so they are shared:
//! that saves memory, and keeps the names in the processor's cache.

use std::cell::RefCell;
use std::num::NonZeroU8;
use std::sync::Arc;

use super::Text;

/// A longer list is a map rather than a type's attributes. It is bisected, and never shared.
const MOST_SHARED_NAMES: usize = 255;
const RECENT_LISTS: usize = 1024;

thread_local! {
    /// Lists by hash; a newer one takes an older one's place. serde can pass no such state along.
    static RECENT: RefCell<Vec<Option<Arc<Names>>>> = const { RefCell::new(Vec::new()) };
}

/// Distinct names, sorted.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Names {
    list: Box<[Text]>,
    /// A hash table of positions, at most half full. Empty for a list that is not shared.
    table: Box<[Option<NonZeroU8>]>,
}

impl Names {
    /// The shared form of a list that is sorted and has no repeats.
    pub fn share(list: Box<[Text]>) -> Arc<Self> {
        if list.len() > MOST_SHARED_NAMES {
            return Arc::new(Self { list, table: Box::default() });
        }
        Self::recall(&list).unwrap_or_else(|| {
            let names = Arc::new(Self { table: table(&list), list });
            RECENT.with_borrow_mut(|recent| {
                recent.resize(RECENT_LISTS, None);
                recent[slot_of(&names.list)] = Some(names.clone());
            });
            names
        })
    }

    /// The list with exactly these names in this order, if one was shared of late.
    pub fn recall(names: &[impl AsRef<str>]) -> Option<Arc<Self>> {
        let known = RECENT.with_borrow(|recent| recent.get(slot_of(names))?.clone())?;
        let mut pairs = known.list.iter().zip(names);
        let is_same =
            known.list.len() == names.len() && pairs.all(|(a, b)| are_equal(a, b.as_ref()));
        is_same.then_some(known)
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
        let mut slot = hash(name);
        loop {
            let at = usize::from(self.table[slot & (self.table.len() - 1)]?.get()) - 1;
            if are_equal(&self.list[at], name) {
                return Some(at);
            }
            slot += 1;
        }
    }
}

/// `==` calls memcmp, which goes a byte at a time in WebAssembly.
#[inline(always)]
fn are_equal(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    let word = |bytes: &[u8; 8]| u64::from_ne_bytes(*bytes);
    if a.len() != b.len() {
        return false;
    }
    let Some((a_end, b_end)) = a.last_chunk().zip(b.last_chunk()) else {
        return a.iter().zip(b).all(|(a, b)| a == b);
    };
    while let (Some((a_start, a_rest)), Some((b_start, b_rest))) =
        (a.split_first_chunk(), b.split_first_chunk())
    {
        if word(a_start) != word(b_start) {
            return false;
        }
        (a, b) = (a_rest, b_rest);
    }
    word(a_end) == word(b_end)
}

/// Positions count from one.
fn table(list: &[Text]) -> Box<[Option<NonZeroU8>]> {
    let mut table = vec![None; (2 * list.len()).next_power_of_two()];
    let last = table.len() - 1;
    for (name, position) in list.iter().zip(1..=u8::MAX) {
        let mut slot = hash(name);
        while table[slot & last].is_some() {
            slot += 1;
        }
        table[slot & last] = NonZeroU8::new(position);
    }
    table.into()
}

/// A few bytes tell most attribute names apart, and a list is too short for clashes to cost much.
fn hash(name: &str) -> usize {
    let bytes = name.as_bytes();
    let Some((&first, &last)) = bytes.first().zip(bytes.last()) else { return 0 };
    let word = u32::from_le_bytes([first, bytes[bytes.len() / 2], last, bytes.len() as u8]);
    (word.wrapping_mul(0x9e37_79b1) >> 16) as usize
}

fn slot_of(names: &[impl AsRef<str>]) -> usize {
    let ends = names.first().into_iter().chain(names.get(names.len() / 2)).chain(names.last());
    ends.fold(names.len(), |sum, name| sum.wrapping_mul(31).wrapping_add(hash(name.as_ref())))
        % RECENT_LISTS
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
    fn names_with_one_hash_are_told_apart() {
        let (one, other) = ("a1c1e", "a2c2e");
        assert_eq!(hash(one), hash(other));
        assert_eq!(share(&[one]).position(other), None);
        assert_eq!(Names::recall(&[other]), None);
        assert_eq!(share(&[other]).list(), [other]);
        assert_eq!(share(&[one, other]).position(other), Some(1));
    }

    #[test]
    fn a_difference_in_any_byte_counts() {
        let name = "instance_market_options";
        for length in 1..=name.len() {
            let name = &name[..length];
            assert!(are_equal(name, name) && !are_equal(name, &name[1..]));
            for at in 0..length {
                assert!(!are_equal(name, &[&name[..at], "?", &name[at + 1..]].concat()));
            }
        }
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
