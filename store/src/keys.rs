//! The layout of keys. It is frozen: a change needs a new format number.
//!
//! Numbers are big-endian, so rows sort by them. What is merely claimed carries its epoch, so
//! raising the epoch sets it all aside at once.

/// The first byte of every key, with what follows it.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Table {
    /// Nothing: one row.
    Meta = b'm',
    /// The target's id.
    Target = b't',
    /// The source's id.
    Source = b's',
    /// A worker's instance; the value is the last report taken from it.
    Instance = b'w',
    /// A serial number.
    Alarm = b'a',
    /// The fragment's id.
    Fragment = b'f',
    /// The fragment's id; the value is its text and lists.
    Body = b'g',
    /// Epoch and serial number.
    Journal = b'j',
    /// Epoch, rules and task. No longer written: opening moves these into the journal.
    Node = b'n',
    /// Epoch, rules and key.
    Claim = b'c',
    /// Epoch, rules, 255 minus cost, and key: an index of the costly claims.
    CostlyClaim = b'd',
    /// Rules and key.
    Proved = b'p',
    /// Rules, 255 minus cost, and key: an index of the costly proved facts.
    CostlyProved = b'q',
}

impl Table {
    pub fn key(self, parts: &[&[u8]]) -> Vec<u8> {
        let mut key = Vec::with_capacity(1 + parts.iter().map(|part| part.len()).sum::<usize>());
        key.push(self as u8);
        parts.iter().for_each(|part| key.extend_from_slice(part));
        key
    }

    pub fn numbered(self, id: u64) -> Vec<u8> {
        self.key(&[&id.to_be_bytes()])
    }
}

/// The least key after all those that start with `prefix`, which must start with a table.
pub fn after(prefix: &[u8]) -> Vec<u8> {
    let last = prefix
        .iter()
        .rposition(|&byte| byte != u8::MAX)
        .unwrap_or(0);
    let mut end = prefix[..=last].to_vec();
    end[last] += 1;
    end
}
