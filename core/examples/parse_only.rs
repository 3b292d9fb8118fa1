//! The benchmark's floor: reads a file and lets serde_json pass over it, keeping nothing.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: parse_only FILE")?;
    serde_json::from_slice::<serde::de::IgnoredAny>(&std::fs::read(path)?)?;
    Ok(())
}
