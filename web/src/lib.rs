//! The planlens viewer. It shows a report and holds no analysis.

mod host;
mod layout;
mod model;
mod props;
mod request;
mod scene;
mod ui;

pub use props::{Adjustment, AppProps, Example, Open, Place, Selected, Shared, Theme};
pub use request::{Asked, Outcome, Request};
pub use ui::App;

/// Quicker than the default.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// The viewer's stylesheet, for the host to adopt into its shadow root.
pub const STYLES: &str = concat!(
    include_str!("../styles/theme.css"),
    include_str!("../styles/controls.css"),
    include_str!("../styles/topbar.css"),
    include_str!("../styles/frame.css"),
    include_str!("../styles/start.css"),
    include_str!("../styles/sidebar.css"),
    include_str!("../styles/centre.css"),
    include_str!("../styles/graph.css"),
    include_str!("../styles/details.css"),
    include_str!("../styles/diff.css"),
    include_str!("../styles/comparing.css"),
);
