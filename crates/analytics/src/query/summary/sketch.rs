//! Counting distinct hashes: exactly while they are few, and with HyperLogLog after that.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use simple_hll::HyperLogLog;

use crate::encoding::numbers::bit_packed;

/// 2^14 registers give a standard error of 0.81 %.
const PRECISION: usize = 14;
const REGISTERS: usize = 1 << PRECISION;
/// In memory, this many hashes take the same room as the registers.
const EXACT_HASHES: usize = REGISTERS / 8;

/// An exact sketch keeps this many bytes of a hash. Two of its hashes are then the same in one of 500,000 full sketches.
const HASH_BYTES: usize = 5;
const HASH_MASK: u64 = (1 << (8 * HASH_BYTES)) - 1;
/// There is a group of hashes for each value of their highest byte.
const GROUPS: usize = 256;
/// With fewer hashes, the sizes of the groups would take more room than they save.
const FEWEST_GROUPED_HASHES: usize = 128;

#[derive(Clone, Debug)]
pub(crate) enum Sketch {
    /// The hashes are unsorted and may repeat until they are next tidied.
    Exact(Vec<u64>),
    Estimated(HyperLogLog<PRECISION>),
}

/// The stored format, which is ours and not the library's.
#[derive(Serialize, Deserialize)]
enum Stored<'a> {
    /// 0.1.0 wrote whole hashes, as eight little-endian bytes each.
    Hashes(#[serde(with = "serde_bytes")] &'a [u8]),
    /// A hash's low 14 bits pick the register, which holds the most trailing zeros seen in the
    /// rest, plus one.
    Registers(#[serde(with = "serde_bytes")] &'a [u8]),
    /// The hashes are sorted, and take [`HASH_BYTES`] little-endian bytes each.
    ShortHashes(#[serde(with = "serde_bytes")] &'a [u8]),
    /// The hashes are sorted, so the size of each group stands for its hashes' highest byte.
    GroupedHashes {
        #[serde(with = "bit_packed")]
        sizes: Vec<u32>,
        /// Each hash has its other four bytes here, little-endian.
        #[serde(with = "serde_bytes")]
        low_bytes: &'a [u8],
    },
}

impl Default for Sketch {
    fn default() -> Self {
        Self::Exact(Vec::new())
    }
}

impl Sketch {
    pub(crate) fn add(&mut self, hash: u64) {
        match self {
            Self::Estimated(registers) => registers.add_hash(hash),
            Self::Exact(hashes) => {
                hashes.push(hash & HASH_MASK);
                if hashes.len() == 2 * EXACT_HASHES {
                    self.tidy();
                }
            }
        }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        match (&mut *self, other) {
            (_, Self::Exact(hashes)) => {
                for hash in hashes.iter() {
                    self.add(*hash);
                }
            }
            (Self::Exact(_), Self::Estimated(_)) => {
                let few = std::mem::replace(self, other.clone());
                self.merge(&few);
            }
            (Self::Estimated(ours), Self::Estimated(theirs)) => {
                // The library's own merge checks bounds on each byte, and is many times slower.
                let highest = ours
                    .get_registers()
                    .iter()
                    .zip(theirs.get_registers())
                    .map(|(a, b)| *a.max(b));
                *ours = HyperLogLog::with_registers(highest.collect());
            }
        }
    }

    pub(crate) fn count(mut self) -> u64 {
        self.tidy();
        match self {
            Self::Exact(hashes) => hashes.len() as u64,
            Self::Estimated(registers) => registers.count() as u64,
        }
    }

    fn tidy(&mut self) {
        let Self::Exact(hashes) = self else { return };
        hashes.sort_unstable();
        hashes.dedup();
        if hashes.len() > EXACT_HASHES {
            let mut registers = HyperLogLog::new();
            for hash in hashes.iter() {
                registers.add_hash(*hash);
            }
            *self = Self::Estimated(registers);
        }
    }
}

impl Serialize for Sketch {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let mut tidy = self.clone();
        tidy.tidy();
        match tidy {
            Self::Estimated(registers) => {
                Stored::Registers(registers.get_registers()).serialize(output)
            }
            Self::Exact(hashes) if hashes.len() >= FEWEST_GROUPED_HASHES => {
                let mut sizes = vec![0; GROUPS];
                let mut low_bytes = Vec::new();
                for hash in hashes {
                    sizes[(hash >> u32::BITS) as usize] += 1;
                    low_bytes.extend((hash as u32).to_le_bytes());
                }
                let low_bytes = &low_bytes;
                Stored::GroupedHashes { sizes, low_bytes }.serialize(output)
            }
            Self::Exact(hashes) => {
                let shorten = |hash: u64| std::array::from_fn(|index| hash.to_le_bytes()[index]);
                let bytes: Vec<[u8; HASH_BYTES]> = hashes.into_iter().map(shorten).collect();
                Stored::ShortHashes(bytes.as_flattened()).serialize(output)
            }
        }
    }
}

impl<'de> Deserialize<'de> for Sketch {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let is_sound = |registers: &[u8]| {
            registers.len() == REGISTERS && registers.iter().fold(0, |all, one| all | one) < 64
        };
        match Stored::deserialize(input)? {
            Stored::Hashes(bytes) if bytes.len() <= EXACT_HASHES * 8 => {
                Ok(Self::Exact(read_hashes::<8>(bytes)))
            }
            Stored::ShortHashes(bytes) if bytes.len() <= EXACT_HASHES * HASH_BYTES => {
                Ok(Self::Exact(read_hashes::<HASH_BYTES>(bytes)))
            }
            Stored::GroupedHashes { sizes, low_bytes } => read_groups(&sizes, low_bytes)
                .map(Self::Exact)
                .ok_or_else(|| D::Error::custom("a damaged sketch")),
            Stored::Registers(bytes) if is_sound(bytes) => {
                Ok(Self::Estimated(HyperLogLog::with_registers(bytes.into())))
            }
            _ => Err(D::Error::custom("a damaged sketch")),
        }
    }
}

fn read_hashes<const BYTES: usize>(bytes: &[u8]) -> Vec<u64> {
    let (hashes, _) = bytes.as_chunks::<BYTES>();
    let read = |hash: &[u8; BYTES]| {
        let mut whole = [0; 8];
        whole[..HASH_BYTES].copy_from_slice(&hash[..HASH_BYTES]);
        u64::from_le_bytes(whole)
    };
    hashes.iter().map(read).collect()
}

fn read_groups(sizes: &[u32], low_bytes: &[u8]) -> Option<Vec<u64>> {
    let (mut unread, _) = low_bytes.as_chunks();
    if sizes.len() != GROUPS || unread.len() > EXACT_HASHES {
        return None;
    }
    let mut hashes = Vec::with_capacity(unread.len());
    for (highest_byte, size) in (0u64..).zip(sizes) {
        let group = unread.split_off(..*size as usize)?;
        let whole = |low: &[u8; 4]| highest_byte << u32::BITS | u64::from(u32::from_le_bytes(*low));
        hashes.extend(group.iter().map(whole));
    }
    unread.is_empty().then_some(hashes)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;
    use crate::encoding::codec::decode;
    use crate::encoding::codec::encode;

    /// Counts `distinct` hashes by way of stored sketches that overlap.
    fn count(distinct: usize, seed: u64) -> u64 {
        let hashes: Vec<u64> = StdRng::seed_from_u64(seed)
            .random_iter()
            .take(distinct)
            .collect();
        let mut total = Sketch::default();
        for part in [
            &hashes[..distinct / 100],
            &hashes[..distinct * 2 / 3],
            &hashes[distinct / 3..],
        ] {
            let mut sketch = Sketch::default();
            for hash in part.iter() {
                sketch.add(*hash);
            }
            total.merge(&decode(&encode(&sketch)).unwrap());
        }
        total.count()
    }

    #[test]
    fn small_counts_are_exact() {
        for distinct in [0, 1, 100, 200, EXACT_HASHES] {
            assert_eq!(count(distinct, 1), distinct as u64);
        }
    }

    #[test]
    fn large_counts_have_a_standard_error_under_one_percent() {
        for distinct in [3_000, 40_000, 150_000] {
            let squared_error =
                |seed| (count(distinct, seed) as f64 / distinct as f64 - 1.0).powi(2);
            let error = ((0..20).map(squared_error).sum::<f64>() / 20.0).sqrt();
            assert!(error < 0.01, "{error} at {distinct}");
        }
    }

    #[test]
    fn the_stored_format_is_pinned() {
        assert_eq!(
            encode(&Sketch::Exact(vec![258, 258])),
            [1, 2, 5, 2, 1, 0, 0, 0]
        );
        let grouped = encode(&Sketch::Exact(Vec::from_iter(
            (0..128).map(|index| index << 32 | 7),
        )));
        let sizes = [&[0x80, 2, 18, 1][..], &[0xff; 16], &[0]].concat();
        let low_bytes = [vec![0x80, 4], [7, 0, 0, 0].repeat(128)].concat();
        assert_eq!(grouped, [vec![1, 3], sizes, low_bytes].concat());
        let mut sketch = Sketch::Estimated(HyperLogLog::new());
        sketch.add(0b100 << PRECISION | 2);
        assert_eq!(encode(&sketch)[..9], [1, 1, 0x80, 0x80, 1, 0, 0, 3, 0]);
    }
}
