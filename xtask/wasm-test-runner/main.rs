//! wasm-bindgen's test runner, at the version in `Cargo.lock`. It is apart from xtask because its
//! HTTP client and server take longer to compile than all that the other tasks need.

fn main() -> anyhow::Result<()> {
    wasm_bindgen_cli::wasm_bindgen_test_runner::run_cli_with_args(std::env::args_os())
}
