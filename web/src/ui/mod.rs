//! The Yew components.

mod app;
mod banner;
mod browser;
mod comparing;
mod context;
mod details;
mod graph;
mod hooks;
mod icon;
mod intake;
mod keys;
mod rows;
mod sidebar;
mod start;
mod status;
mod terms;
#[cfg(all(test, target_arch = "wasm32"))]
mod tests;
mod topbar;
mod widgets;
mod workspace;

pub use app::App;
