//! Reading positions and files that users give.

use std::io::Read;
use std::path::Path;

use sprouts_engine::{Position, Rules};
use sprouts_game::text::MAX_FILE_BYTES;

use crate::exit::bad_input;

const SHOWN_CHARACTERS: usize = 60;
const ZSTD_MAGIC: [u8; 4] = zstd::zstd_safe::MAGICNUMBER.to_le_bytes();

/// The bytes of a file, or of standard input for `-`, up to just past the limit on files.
/// What zstd has compressed is unpacked.
pub fn read_file(path: &Path) -> anyhow::Result<Vec<u8>> {
    let unreadable = |error| bad_input(format!("cannot read {}: {error}", path.display()));
    let source: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(std::io::stdin()),
        _ => Box::new(std::fs::File::open(path).map_err(unreadable)?),
    };
    let bytes = read_within_limit(source).map_err(unreadable)?;
    if !bytes.starts_with(&ZSTD_MAGIC) {
        return Ok(bytes);
    }
    zstd::Decoder::new(&bytes[..])
        .and_then(read_within_limit)
        .map_err(unreadable)
}

fn read_within_limit(source: impl Read) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source
        .take(MAX_FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads a position. An error begins with `place`.
pub fn position(text: &str, rules: Rules, place: &str) -> anyhow::Result<Position> {
    Position::parse(text, rules).map_err(|error| {
        let shown: String = text.chars().take(SHOWN_CHARACTERS).collect();
        let more = if shown.len() < text.len() { "…" } else { "" };
        bad_input(format!("{place}cannot use {shown:?}{more}: {error}"))
    })
}
