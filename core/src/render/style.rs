//! What a caller can choose about how a report is written.

use std::sync::Arc;

use crate::policy::Baseline;

/// Details of how a report is written. Each format uses those that concern it.
#[derive(Debug, Clone, Default)]
pub struct Style {
    /// Whether text is coloured.
    pub color: bool,
    /// The column at which text wraps.
    pub width: Option<usize>,
    /// Whether text lists everything, however long.
    pub uncapped: bool,
    /// The root module's folder, from the repository's root. By default it is the plan's folder.
    pub root: Option<String>,
    /// The file to annotate for a finding with no known line. By default it is the plan.
    pub anchor: Option<String>,
    /// The most bytes of Markdown that the code host accepts.
    pub max_bytes: Option<usize>,
    /// The baseline that a new one replaces. Its entries for other plans are kept.
    pub earlier_baseline: Option<Arc<Baseline>>,
    /// The built viewer as a single page. Without it, `html` is a static page.
    pub page_template: Option<String>,
}
