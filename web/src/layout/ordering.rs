//! Orders each layer so that few edges cross.

use super::grid::{Grid, Side, Vertex};

/// The number of sweeps is this divided by the graph's size, within `SWEEPS`.
const SWEEP_BUDGET: usize = 40_000;
const SWEEPS: (usize, usize) = (2, 12);
/// Swapping neighbours compares their edges in pairs, so only small graphs get it.
const MAX_SIZE_FOR_SWAPS: usize = 1_500;

pub fn untangle(grid: &mut Grid) {
    let size = grid.vertices.iter().map(|vertex| 1 + vertex.after.len()).sum::<usize>();
    let mut order = Order::new(&grid.vertices, grid.rows.clone());
    let mut fewest = order.crossings();
    for sweep in 0..(SWEEP_BUDGET / size.max(1)).clamp(SWEEPS.0, SWEEPS.1) {
        if fewest == 0 {
            break;
        }
        let side = Side::of_sweep(sweep);
        for layer in side.layers(grid.rows.len()) {
            order.sort_by_neighbours(layer, side);
        }
        if size <= MAX_SIZE_FOR_SWAPS {
            (0..grid.rows.len()).for_each(|layer| order.swap_neighbours(layer));
        }
        let crossings = order.crossings();
        if crossings < fewest {
            fewest = crossings;
            grid.rows.clone_from(&order.rows);
        }
    }
}

struct Order<'a> {
    vertices: &'a [Vertex],
    rows: Vec<Vec<usize>>,
    /// Each vertex's place in its row.
    places: Vec<usize>,
}

impl<'a> Order<'a> {
    fn new(vertices: &'a [Vertex], rows: Vec<Vec<usize>>) -> Self {
        let mut order = Self { vertices, rows, places: vec![0; vertices.len()] };
        (0..order.rows.len()).for_each(|layer| order.number(layer));
        order
    }

    fn number(&mut self, layer: usize) {
        for (place, &vertex) in self.rows[layer].iter().enumerate() {
            self.places[vertex] = place;
        }
    }

    /// A vertex with no neighbour on that side stays behind the one that it follows.
    fn sort_by_neighbours(&mut self, layer: usize, side: Side) {
        const PARTS_OF_A_PLACE: f64 = 256.0;
        let mut mean = 0.0;
        let mut key = |&vertex: &usize| {
            let neighbours = self.vertices[vertex].neighbours(side);
            if !neighbours.is_empty() {
                let sum: f64 = neighbours.iter().map(|&other| self.places[other] as f64).sum();
                mean = sum / neighbours.len() as f64;
            }
            (self.vertices[vertex].lane, (mean * PARTS_OF_A_PLACE) as usize)
        };
        let mut keyed: Vec<_> =
            self.rows[layer].iter().map(|vertex| (key(vertex), *vertex)).collect();
        keyed.sort_by_key(|&(key, _)| key);
        self.rows[layer] = keyed.into_iter().map(|(_, vertex)| vertex).collect();
        self.number(layer);
    }

    fn swap_neighbours(&mut self, layer: usize) {
        for place in 1..self.rows[layer].len() {
            let (left, right) = (self.rows[layer][place - 1], self.rows[layer][place]);
            if self.vertices[left].lane == self.vertices[right].lane
                && self.crossings_between(right, left) < self.crossings_between(left, right)
            {
                self.rows[layer].swap(place - 1, place);
                self.places.swap(left, right);
            }
        }
    }

    fn crossings_between(&self, left: usize, right: usize) -> usize {
        let on = |side: Side| -> usize {
            let rights = self.vertices[right].neighbours(side);
            let crossed =
                |&a: &usize| rights.iter().filter(|&&b| self.places[a] > self.places[b]).count();
            self.vertices[left].neighbours(side).iter().map(crossed).sum()
        };
        on(Side::Before) + on(Side::After)
    }

    /// Counts inversions with a Fenwick tree over the next row's places.
    fn crossings(&self) -> u64 {
        let mut total = 0;
        for rows in self.rows.windows(2) {
            let length = rows[1].len();
            let mut ends = vec![0_u64; length + 1];
            for &vertex in &rows[0] {
                // Slots count from the row's far end, so a prefix sum is "ends further right".
                let slots = self.vertices[vertex].after.iter().map(|&to| length - self.places[to]);
                for mut slot in slots.clone().map(|slot| slot - 1) {
                    while slot > 0 {
                        total += ends[slot];
                        slot &= slot - 1;
                    }
                }
                for mut slot in slots {
                    while slot <= length {
                        ends[slot] += 1;
                        slot += slot & slot.wrapping_neg();
                    }
                }
            }
        }
        total
    }
}
