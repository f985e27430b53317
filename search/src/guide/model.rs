//! A model's file, which is used in place so that start-up reads almost none of it.
//!
//! A 64-byte header has the format's version and, in its last four bytes, the file's length. The
//! policy's rows follow, and then the memory's buckets. Any bytes there make a usable model.

use std::borrow::Cow;

use super::BadModel;
use super::memory::{self, BUCKET_BYTES, Hunch};
use super::policy::{Policy, ROWS, WIDTH};

const MAGIC: &[u8] = b"sprouts-model ";
const VERSION: &[u8] = b"1\n";
const HEADER: usize = 64;
const MEMORY_START: usize = HEADER + ROWS * WIDTH;
/// The most bytes of memory that leave a model within 4 MB.
pub(super) const MEMORY_BYTES: usize = 4_000_000 - MEMORY_START;

pub(crate) struct Model {
    pub(super) bytes: Cow<'static, [u8]>,
}

impl Model {
    pub(super) fn read(bytes: Cow<'static, [u8]>) -> Result<Self, BadModel> {
        if !bytes
            .strip_prefix(MAGIC)
            .ok_or(BadModel::NotAModel)?
            .starts_with(VERSION)
        {
            return Err(BadModel::Version);
        }
        let is_whole = bytes.len() > MEMORY_START
            && (bytes.len() - MEMORY_START).is_multiple_of(BUCKET_BYTES)
            && bytes[HEADER - 4..HEADER] == (bytes.len() as u32).to_le_bytes();
        if is_whole {
            Ok(Self { bytes })
        } else {
            Err(BadModel::Size(bytes.len()))
        }
    }

    pub(super) fn new(policy: &[u8], memory: &[u8]) -> Self {
        let mut bytes = [MAGIC, VERSION].concat();
        bytes.resize(HEADER - 4, 0);
        bytes.extend(((HEADER + policy.len() + memory.len()) as u32).to_le_bytes());
        bytes.extend(policy.iter().chain(memory));
        Self {
            bytes: bytes.into(),
        }
    }

    #[inline(always)]
    pub fn policy(&self) -> Policy<'_> {
        Policy(
            self.bytes[HEADER..]
                .as_chunks()
                .0
                .first_chunk()
                .expect("the size was checked"),
        )
    }

    pub(super) fn memory(&self) -> &[u8] {
        &self.bytes[MEMORY_START..]
    }

    #[inline]
    pub fn recall(&self, key: &[u64]) -> Option<Hunch> {
        memory::recall(self.memory().as_chunks().0, key)
    }
}
