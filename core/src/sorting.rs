//! Stable sorts that share one copy of the algorithm. The standard library compiles it anew for each
//! comparison, at about 5 kB of WebAssembly a time.

use std::cmp::Ordering;

pub trait Sorting<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    /// For a key that is dear to make.
    fn order_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Sorting<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let swaps = swaps(self.len(), &mut |a, b| compare(&self[a], &self[b]));
        swaps.iter().enumerate().for_each(|(at, &other)| self.swap(at, other));
    }

    fn order_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys = Vec::from_iter(self.iter().map(key));
        let swaps = swaps(keys.len(), &mut |a, b| keys[a].cmp(&keys[b]));
        swaps.iter().enumerate().for_each(|(at, &other)| self.swap(at, other));
    }
}

/// For each position in turn, the one to swap it with. Empty if all are in order.
fn swaps(length: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..length).all(|at| compare(at - 1, at).is_le()) {
        return Vec::new();
    }
    let mut sources = Vec::from_iter(0..length);
    sources.sort_by(|&a, &b| compare(a, b));
    for at in 0..length {
        // An earlier swap may have moved the item that belongs here.
        while sources[at] < at {
            sources[at] = sources[sources[at]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_sorts_as_the_standard_library_does_and_keeps_equals_in_order() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..200 {
            let mut items = Vec::from_iter((0..length).map(|at| (random.u8(..20), at)));
            let (mut cached, mut expected) = (items.clone(), items.clone());
            items.order_by_key(|it| it.0);
            cached.order_by_cached_key(|it| it.0);
            expected.sort_by_key(|it| it.0);
            assert_eq!([&items, &cached], [&expected; 2]);
        }
    }
}
