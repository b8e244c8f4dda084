//! Some of the agents of a chunk.

use core::ops::Range;

use super::SIZE;

/// A bit for each agent.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Set(pub [u64; SIZE / 64]);

/// The indices of one word.
const WORD: usize = 64;

/// [`Set::list`] needs this much room past the last index.
pub(super) const SLACK: usize = WORD + 8;

/// For each byte, the positions of its ones and how many there are.
static ONES: ([[u16; 8]; 256], [u8; 256]) = {
    let (mut positions, mut counts) = ([[0; 8]; 256], [0; 256]);
    let mut step = 0;
    while step < 256 * 8 {
        let (byte, bit) = (step / 8, step % 8);
        if byte >> bit & 1 == 1 {
            positions[byte][counts[byte] as usize] = bit as u16;
            counts[byte] += 1;
        }
        step += 1;
    }
    (positions, counts)
};

impl Set {
    /// Those whose value passes. The loops are plain enough for the compiler to turn into vector code.
    #[inline(always)]
    pub fn of<T: Copy>(values: &[T; SIZE], holds: impl Fn(T) -> bool) -> Set {
        let mut passes = [0u8; SIZE];
        passes.iter_mut().zip(values).for_each(|(passes, &value)| *passes = holds(value).into());
        Set::pack(&passes)
    }

    fn pack(passes: &[u8; SIZE]) -> Set {
        // The product gathers the lowest bit of each byte in its top byte.
        let pack = |bytes: &[u8; 8]| (u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
        let (eights, _) = passes.as_chunks();
        Set(core::array::from_fn(|word| {
            u64::from_le_bytes(core::array::from_fn(|byte| pack(&eights[word * 8 + byte])))
        }))
    }

    /// Writes out the indices, and counts them. If they are many, it goes eight at a time without a branch.
    pub fn list(&self, indices: &mut [u16]) -> usize {
        let (mut count, is_sparse) = (0, self.len() < SIZE / 8);
        for (word, bits) in (0..).zip(self.0) {
            let Some(places) = indices.get_mut(count..).and_then(<[_]>::first_chunk_mut::<SLACK>) else { break };
            let mut listed = 0;
            if is_sparse {
                ones(bits).for_each(|bit| (places[listed % WORD], listed) = (word * 64 + bit as u16, listed + 1));
            } else {
                for (byte, bits) in (word * 8..).zip(bits.to_le_bytes().map(usize::from)) {
                    let eight: [u16; 8] = core::array::from_fn(|n| byte * 8 + ONES.0[bits][n]);
                    places[listed % WORD..][..8].copy_from_slice(&eight);
                    listed += usize::from(ONES.1[bits]);
                }
            }
            count += listed;
        }
        count
    }

    pub fn first(&self) -> Option<usize> {
        self.iter().next()
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|bits| bits.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn contains(&self, index: usize) -> bool {
        self.0[index % SIZE / 64] >> (index % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn insert(&mut self, index: usize) {
        self.0[index % SIZE / 64] |= 1 << (index % 64);
    }

    #[inline(always)]
    pub fn remove(&mut self, index: usize) {
        self.0[index % SIZE / 64] &= !(1 << (index % 64));
    }

    pub fn is_empty(&self) -> bool {
        *self == Set::default()
    }

    pub fn without(mut self, other: &Set) -> Set {
        self.0.iter_mut().zip(other.0).for_each(|(word, other)| *word &= !other);
        self
    }

    pub fn with(mut self, other: &Set) -> Set {
        self.0.iter_mut().zip(other.0).for_each(|(word, other)| *word |= other);
        self
    }

    pub fn within(mut self, indices: Range<usize>) -> Set {
        for (word, bits) in self.0.iter_mut().enumerate() {
            let below = |end: usize| !u64::MAX.unbounded_shl(end.saturating_sub(word * 64) as u32);
            *bits &= below(indices.end) & !below(indices.start);
        }
        self
    }

    pub fn last(&self) -> Option<usize> {
        let word = self.0.iter().rposition(|&word| word != 0)?;
        Some(word * 64 + self.0[word].ilog2() as usize)
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().enumerate().flat_map(|(word, bits)| ones(bits).map(move |bit| word * 64 + bit))
    }
}

/// The positions of the bits that are set.
#[inline(always)]
pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        bit
    })
}
