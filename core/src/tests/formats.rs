//! The manual keeps up with the output formats.

use crate::render::Format;

#[test]
fn every_format_has_a_row_in_the_manual() {
    let page = include_str!("../../../docs/outputs.md");
    let first_cells: Vec<_> = page.lines().filter_map(|line| line.split('|').nth(1)).collect();
    for (_, name, _) in Format::ALL {
        let has_row = first_cells.iter().any(|cell| cell.contains(&format!("`{name}`")));
        assert!(has_row, "docs/outputs.md has no row for {name}");
    }
}
