//! The viewer's one sort. Each use of the standard ones adds a copy of it to the download.

/// Sorts by a pair of numbers, and keeps equal items in their order.
pub fn by_rank<T: Copy>(items: &mut [T], mut rank: impl FnMut(T) -> (usize, usize)) {
    let ranks = items.iter().enumerate().map(|(position, &item)| (rank(item), position));
    let mut ranks: Vec<((usize, usize), usize)> = ranks.collect();
    ranks.sort_unstable();
    let sorted: Vec<T> = ranks.iter().map(|&(_, position)| items[position]).collect();
    items.copy_from_slice(&sorted);
}

/// The positions up to `count`, sorted as [`by_rank`] does.
pub fn positions(count: usize, rank: impl FnMut(usize) -> (usize, usize)) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..count).collect();
    by_rank(&mut positions, rank);
    positions
}
