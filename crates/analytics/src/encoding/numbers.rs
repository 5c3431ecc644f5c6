//! Lists of numbers in few bytes, for serde's `with`. These are stored format.

/// Each block of 128 numbers takes a byte for its width, and that many bits for each number.
pub(crate) mod bit_packed {
    use bitpacking::BitPacker;
    use bitpacking::BitPacker4x;
    use serde::Deserialize;
    use serde::Deserializer;
    use serde::Serialize;
    use serde::Serializer;
    use serde::de::Error;
    use serde_bytes::Bytes;

    const BLOCK: usize = BitPacker4x::BLOCK_LEN;

    pub(crate) fn serialize<S: Serializer>(numbers: &[u32], output: S) -> Result<S::Ok, S::Error> {
        let packer = BitPacker4x::new();
        let mut bytes = Vec::new();
        let mut packed = [0; BLOCK * size_of::<u32>()];
        for chunk in numbers.chunks(BLOCK) {
            let mut block = [0; BLOCK];
            block[..chunk.len()].copy_from_slice(chunk);
            let width = packer.num_bits(&block);
            let length = packer.compress(&block, &mut packed, width);
            bytes.push(width);
            bytes.extend_from_slice(&packed[..length]);
        }
        (numbers.len(), Bytes::new(&bytes)).serialize(output)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<u32>, D::Error> {
        let (count, bytes) = <(usize, &[u8])>::deserialize(input)?;
        unpack(count, bytes).ok_or_else(|| D::Error::custom("a damaged list of numbers"))
    }

    fn unpack(count: usize, mut bytes: &[u8]) -> Option<Vec<u32>> {
        if count.div_ceil(BLOCK) > bytes.len() {
            return None;
        }
        let packer = BitPacker4x::new();
        let mut numbers = vec![0; count.next_multiple_of(BLOCK)];
        for block in numbers.chunks_mut(BLOCK) {
            let width = *bytes
                .split_off_first()
                .filter(|width| u32::from(**width) <= u32::BITS)?;
            let packed = bytes.split_off(..BitPacker4x::compressed_block_size(width))?;
            packer.decompress(packed, block, width);
        }
        numbers.truncate(count);
        Some(numbers)
    }
}

/// Each number is stored as its difference from the one before, which is small for ids and times.
pub(crate) mod differences {
    use serde::Deserialize;
    use serde::Deserializer;
    use serde::Serialize;
    use serde::Serializer;
    use serde::de::Error;

    use super::bit_packed;

    /// The two halves of each difference have its sign in the lowest bit.
    #[derive(Serialize, Deserialize)]
    struct Stored {
        first: i64,
        #[serde(with = "bit_packed")]
        low: Vec<u32>,
        #[serde(with = "bit_packed")]
        high: Vec<u32>,
    }

    pub(crate) fn serialize<S: Serializer>(numbers: &[i64], output: S) -> Result<S::Ok, S::Error> {
        let first = numbers.first().copied().unwrap_or_default();
        let mut previous = first;
        let halves = numbers.iter().map(|number| {
            let difference = number.wrapping_sub(previous);
            previous = *number;
            let bits = ((difference << 1) ^ (difference >> 63)) as u64;
            (bits as u32, (bits >> 32) as u32)
        });
        let (low, high) = halves.unzip();
        Stored { first, low, high }.serialize(output)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<i64>, D::Error> {
        let Stored { first, low, high } = Stored::deserialize(input)?;
        if low.len() != high.len() {
            return Err(D::Error::custom("a damaged list of differences"));
        }
        let mut number = first;
        let numbers = low.into_iter().zip(high).map(|(low, high)| {
            let bits = u64::from(high) << 32 | u64::from(low);
            number = number.wrapping_add((bits >> 1) as i64 ^ -((bits & 1) as i64));
            number
        });
        Ok(numbers.collect())
    }
}
