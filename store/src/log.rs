//! Telling a torn write-ahead log from a damaged one.
//!
//! RocksDB either refuses a log with a bad record, or drops that record and all that follow. The
//! first is wrong after a torn last write, and the second loses acknowledged work in silence when
//! the damage is in the middle. So it is let do the second, unless a whole write follows the damage.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// A log is a series of blocks, and no record crosses from one to the next.
const BLOCK: u64 = 32 << 10;
/// A record starts with a checksum of 4 bytes, a length of 2, and its kind.
const HEADER: usize = 7;
/// The kinds of record that hold a whole write, or its first part.
const STARTS_A_WRITE: [u8; 2] = [1, 2];

/// Whether a whole write follows a bad record.
pub fn is_damaged(path: &Path) -> io::Result<bool> {
    let file = File::open(path)?;
    // Its owner may be appending to it.
    let mut log = (&file).take(file.metadata()?.len());
    let (mut block, mut torn) = (Vec::new(), false);
    while (&mut log).take(BLOCK).read_to_end(&mut block)? > 0 {
        let mut rest = &block[..];
        while rest.len() >= HEADER {
            match whole_record(rest) {
                Some(_) if torn && STARTS_A_WRITE.contains(&rest[HEADER - 1]) => return Ok(true),
                Some(length) => rest = &rest[length..],
                None => (torn, rest) = (true, &rest[1..]),
            }
        }
        block.clear();
    }
    Ok(false)
}

/// The length of the record that `bytes` start with, if its checksum is right.
fn whole_record(bytes: &[u8]) -> Option<usize> {
    let &[a, b, c, d, low, high, 1..=4] = bytes.first_chunk::<HEADER>()? else {
        return None;
    };
    let length = HEADER + usize::from(u16::from_le_bytes([low, high]));
    let sum = crc32c::crc32c(bytes.get(HEADER - 1..length)?);
    let masked = sum.rotate_right(15).wrapping_add(0xa282_ead8);
    (masked == u32::from_le_bytes([a, b, c, d])).then_some(length)
}
