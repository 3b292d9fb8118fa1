//! The planlens viewer. It shows a report and holds no analysis.

mod host;
mod props;
mod ui;

pub use props::{AppProps, Example, Open, Progress, Selected, Shared, Theme};
pub use ui::App;

/// The viewer's stylesheet, for the host to adopt into its shadow root.
pub const STYLES: &str = include_str!("../styles/theme.css");
