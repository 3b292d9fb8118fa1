use super::*;

const GAPS: Gaps = Gaps { layer: 40.0, lane: 30.0, is_tight: false };

fn graph(count: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Graph {
    let node = |n: usize| Node {
        size: Size { width: 120.0 + (n % 5) as f64 * 20.0, height: 44.0 },
        ..Node::default()
    };
    Graph {
        nodes: (0..count).map(node).collect(),
        edges: edges.into_iter().collect(),
        layers: None,
    }
}

/// A repeatable graph with cycles, duplicate edges and several lanes.
fn tangle(seed: u64, count: usize, edges: usize) -> Graph {
    let mut state = seed;
    let mut pick = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % count
    };
    let mut tangle = graph(count, (0..edges).map(|_| (pick(), pick())).filter(|(a, b)| a != b));
    tangle.nodes.iter_mut().for_each(|node| node.lane = pick() % 3);
    tangle
}

fn crossings(layout: &Layout) -> usize {
    let pieces: Vec<&[Point]> = layout.routes.iter().flat_map(|route| route.windows(2)).collect();
    let cross = |a: &[Point], b: &[Point]| {
        a[0].x == b[0].x && a[1].x == b[1].x && a[0].y < b[0].y && a[1].y > b[1].y
    };
    pieces.iter().map(|a| pieces.iter().filter(|b| cross(a, b)).count()).sum()
}

#[test]
fn boxes_never_overlap_and_edges_never_cross_them() {
    for seed in 0..40 {
        for direction in [Direction::Right, Direction::Down] {
            let layout = arrange(&tangle(seed, 30, 36), direction, GAPS);
            for (n, rect) in layout.boxes.iter().enumerate() {
                assert!(!layout.boxes[..n].iter().any(|other| other.touches(*rect)), "seed {seed}");
                let mut pieces = layout.routes.iter().flat_map(|route| route.windows(2));
                let inside = rect.grown(-1.0);
                assert!(!pieces.any(|p| Rect::between(p[0], p[1]).touches(inside)), "seed {seed}");
            }
        }
    }
}

#[test]
fn lanes_lie_side_by_side() {
    let graph = tangle(7, 40, 50);
    let layout = arrange(&graph, Direction::Right, GAPS);
    let placed: Vec<(&Node, &Rect)> = graph.nodes.iter().zip(&layout.boxes).collect();
    for (a, above) in &placed {
        for (_, below) in placed.iter().filter(|(b, _)| a.lane < b.lane) {
            assert!(above.bottom() + GAPS.lane <= below.y + 1e-6);
        }
    }
}

#[test]
fn a_tree_has_no_crossing() {
    let tree = graph(63, (1..63).rev().map(|child| ((child - 1) / 2, child)));
    assert_eq!(crossings(&arrange(&tree, Direction::Right, GAPS)), 0);
}

#[test]
fn a_shuffled_zigzag_is_untangled() {
    let zigzag = graph(9, [(0, 5), (3, 5), (3, 7), (1, 7), (1, 8), (4, 8), (4, 6), (2, 6)]);
    assert_eq!(crossings(&arrange(&zigzag, Direction::Right, GAPS)), 0);
}

#[test]
fn a_chain_10000_deep_with_a_hub_is_laid_out_with_bounded_bends() {
    let edges = (1..10_000).flat_map(|n| [(n - 1, n), (0, n)]);
    let layout = arrange(&graph(10_000, edges), Direction::Right, GAPS);
    assert!(layout.boxes.windows(2).all(|pair| pair[0].right() < pair[1].x));
    assert!(layout.routes.iter().map(Vec::len).sum::<usize>() < 70_000);
}

#[test]
fn a_tangle_of_10000_nodes_has_no_overlap() {
    let mut boxes = arrange(&tangle(1, 10_000, 15_000), Direction::Right, GAPS).boxes;
    boxes.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    assert!(boxes.windows(2).all(|pair| !pair[0].touches(pair[1])));
}

#[test]
fn unconnected_nodes_form_a_grid() {
    for direction in [Direction::Right, Direction::Down] {
        let boxes = arrange(&graph(60, []), direction, GAPS).boxes;
        let bounds = boxes.into_iter().reduce(Rect::union).unwrap();
        assert!((0.4..2.5).contains(&(bounds.width / bounds.height)), "{bounds:?}");
    }
}

#[test]
fn an_empty_graph_has_an_empty_layout() {
    assert!(arrange(&Graph::default(), Direction::Down, GAPS).boxes.is_empty());
}
