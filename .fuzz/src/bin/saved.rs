//! Saved plans, with their state and source.

#![no_main]

use std::io::{Cursor, Read, Write};

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

fuzz_target!(|input: &[u8]| planlens_fuzz::analyse(input, &Default::default()));

// Checksums would stop nearly every mutation at the archive, so most are made inside one member.
fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let repacked = (!seed.is_multiple_of(10))
        .then(|| mutate_member(&data[..size], seed as usize / 10))
        .flatten();
    let Some(archive) = repacked.filter(|archive| archive.len() <= max_size) else {
        return fuzzer_mutate(data, size, max_size);
    };
    data[..archive.len()].copy_from_slice(&archive);
    archive.len()
});

fn mutate_member(archive: &[u8], choice: usize) -> Option<Vec<u8>> {
    let mut archive = ZipArchive::new(Cursor::new(archive)).ok()?;
    let chosen = choice.checked_rem(archive.len())?;
    let mut repacked = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..archive.len() {
        let (mut member, mut bytes) = (archive.by_index(index).ok()?, Vec::new());
        member.by_ref().take(1 << 20).read_to_end(&mut bytes).ok()?;
        if index == chosen {
            let (size, room) = (bytes.len(), bytes.len() + 64);
            bytes.resize(room, 0);
            let size = fuzzer_mutate(&mut bytes, size, room);
            bytes.truncate(size);
        }
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        repacked.start_file(member.name(), stored).ok()?;
        repacked.write_all(&bytes).ok()?;
    }
    Some(repacked.finish().ok()?.into_inner())
}
