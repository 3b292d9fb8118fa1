//! What the scripts in `web/js` call: analysis for the worker, and the mounted app for the page.

mod batch;
mod saved;
mod transfer;
mod viewer;
