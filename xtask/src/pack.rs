//! Makes the viewer's module self-unpacking. LZMA is about a quarter smaller on it than the gzip
//! that a host would apply, and needs nothing from the host.

use std::io::Write;

use anyhow::Result;
use lzma_rust2::{LzmaOptions, LzmaWriter};
use wasm_encoder::{CustomSection, Section};

/// Returns `unpacker` with `module` packed into the section that `web/js/unpack.js` looks for.
pub fn pack(module: &[u8], mut unpacker: Vec<u8>) -> Result<Vec<u8>> {
    // WebAssembly code is not aligned, so a byte's position predicts nothing.
    let options = LzmaOptions {
        lc: 8,
        pb: 0,
        nice_len: 273,
        dict_size: 4 << 20,
        ..LzmaOptions::with_preset(6)
    };
    let mut writer = LzmaWriter::new_use_header(Vec::new(), &options, Some(module.len() as u64))?;
    writer.write_all(module)?;
    CustomSection { name: "packed".into(), data: writer.finish()?.into() }.append_to(&mut unpacker);
    Ok(unpacker)
}
