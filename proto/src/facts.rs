//! Facts, estimates and censuses, packed so that they can be passed on without being taken apart.
//!
//! | Item | Layout |
//! |---|---|
//! | Fact | The key's length as a varint, the key, the nimber, and the cost with 128 added if it is proved |
//! | Estimate | The key likewise, the heap, two little-endian floats, and the work and what is new of it as varints |
//! | Count of a census | A couple's name in four little-endian bytes, and the count in two |

use prost::encoding::{decode_varint, encode_varint};

const PROVED: u8 = 0x80;

/// One fact of a packed string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FactRef<'a> {
    /// The search's key of the land.
    pub key: &'a [u8],
    /// Its value.
    pub nimber: u8,
    /// The binary logarithm of the work that it took.
    pub cost: u8,
    /// Whether a stored fragment proves it.
    pub proved: bool,
}

impl FactRef<'_> {
    /// Appends the fact to a packed string.
    pub fn pack_into(&self, packed: &mut Vec<u8>) {
        encode_varint(self.key.len() as u64, packed);
        packed.extend_from_slice(self.key);
        let proved = if self.proved { PROVED } else { 0 };
        packed.extend([self.nimber, self.cost.min(!PROVED) | proved]);
    }
}

/// Packs facts.
pub fn pack<'a>(facts: impl IntoIterator<Item = FactRef<'a>>) -> Vec<u8> {
    let mut packed = Vec::new();
    facts
        .into_iter()
        .for_each(|fact| fact.pack_into(&mut packed));
    packed
}

/// The facts of a packed string, up to the first that is cut short.
pub fn unpack(mut packed: &[u8]) -> impl Iterator<Item = FactRef<'_>> {
    std::iter::from_fn(move || {
        let length = usize::try_from(decode_varint(&mut packed).ok()?).ok()?;
        let (key, rest) = packed.split_at_checked(length)?;
        let (&[nimber, cost], rest) = rest.split_first_chunk()?;
        packed = rest;
        Some(FactRef {
            key,
            nimber,
            cost: cost & !PROVED,
            proved: cost & PROVED != 0,
        })
    })
    .fuse()
}

/// How the search of one open couple stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EstimateRef<'a> {
    /// The search's key of the land.
    pub key: &'a [u8],
    /// The heap beside it.
    pub heap: u8,
    /// Its proof and disproof numbers.
    pub numbers: [f32; 2],
    /// All the work that is known to have gone into it.
    pub work: u64,
    /// How much of that its sender had not yet told of.
    pub added: u64,
}

impl EstimateRef<'_> {
    /// Appends the estimate to a packed string.
    pub fn pack_into(&self, packed: &mut Vec<u8>) {
        encode_varint(self.key.len() as u64, packed);
        packed.extend_from_slice(self.key);
        packed.push(self.heap);
        packed.extend(self.numbers.into_iter().flat_map(f32::to_le_bytes));
        encode_varint(self.work, packed);
        encode_varint(self.added, packed);
    }
}

/// The estimates of a packed string, up to the first that is cut short.
pub fn unpack_estimates(mut packed: &[u8]) -> impl Iterator<Item = EstimateRef<'_>> {
    std::iter::from_fn(move || {
        let length = usize::try_from(decode_varint(&mut packed).ok()?).ok()?;
        let (key, &heap) = (packed.split_off(..length)?, packed.split_off_first()?);
        let mut number = || Some(f32::from_le_bytes(packed.split_off(..4)?.try_into().ok()?));
        Some(EstimateRef {
            key,
            heap,
            numbers: [number()?, number()?],
            work: decode_varint(&mut packed).ok()?,
            added: decode_varint(&mut packed).ok()?,
        })
    })
    .fuse()
}

/// Packs how many threads are inside each couple.
pub fn pack_census(counts: impl IntoIterator<Item = (u32, u32)>) -> Vec<u8> {
    let mut packed = Vec::new();
    for (name, count) in counts {
        packed.extend(name.to_le_bytes());
        packed.extend(u16::try_from(count).unwrap_or(u16::MAX).to_le_bytes());
    }
    packed
}

/// The inverse of [`pack_census`].
pub fn unpack_census(packed: &[u8]) -> impl Iterator<Item = (u32, u32)> {
    let counts = packed.as_chunks().0.iter();
    counts.map(|&[a, b, c, d, low, high]| {
        let count = u16::from_le_bytes([low, high]);
        (u32::from_le_bytes([a, b, c, d]), count.into())
    })
}

/// One claim: that a subject has this value, or has not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assertion<'a> {
    /// A fact is true, or false.
    Fact(FactRef<'a>, bool),
    /// A task is lost, or won.
    Task(&'a [u8], bool),
}

impl crate::Claims {
    /// Each claim, in order.
    pub fn assertions(&self) -> impl Iterator<Item = Assertion<'_>> {
        let affirmed = unpack(&self.affirmed).map(|fact| Assertion::Fact(fact, true));
        let denied = unpack(&self.denied).map(|fact| Assertion::Fact(fact, false));
        let won = self.won.iter().map(|task| Assertion::Task(task, false));
        let lost = self.lost.iter().map(|task| Assertion::Task(task, true));
        affirmed.chain(denied).chain(won).chain(lost)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn facts_survive_packing_and_a_cut_loses_only_the_last() {
        let long_key = [7; 300];
        let fact = |key, proved| FactRef {
            key,
            nimber: 200,
            cost: 40,
            proved,
        };
        let facts = [fact(&b"ab"[..], true), fact(&long_key, false)];
        let packed = pack(facts);
        assert_eq!(unpack(&packed).collect::<Vec<_>>(), facts);
        assert_eq!(
            unpack(&packed[..packed.len() - 1]).collect::<Vec<_>>(),
            facts[..1]
        );
    }

    #[test]
    fn estimates_and_censuses_survive_packing() {
        let estimate = EstimateRef {
            key: b"abc",
            heap: 2,
            numbers: [0.5, 1e20],
            work: 1 << 40,
            added: 300,
        };
        let mut packed = Vec::new();
        (0..2).for_each(|_| estimate.pack_into(&mut packed));
        assert_eq!(unpack_estimates(&packed).collect::<Vec<_>>(), [estimate; 2]);
        assert_eq!(unpack_estimates(&packed[..packed.len() - 1]).count(), 1);
        let counts = [(u32::MAX, 1), (7, 20_000)];
        assert!(unpack_census(&pack_census(counts)).eq(counts));
    }
}
