//! Some of the agents of a chunk.

use core::ops::Range;

use super::SIZE;

/// A bit for each agent.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct AgentSet(pub [u64; SIZE / 64]);

impl AgentSet {
    pub fn only(index: usize) -> AgentSet {
        let mut set = AgentSet::default();
        set.insert(index);
        set
    }

    /// 1 for each agent in it, and 0 for the others.
    #[inline(always)]
    pub fn bytes(&self) -> [u8; SIZE] {
        let mut bytes = [1; SIZE];
        for (bytes, bits) in bytes.as_chunks_mut::<64>().0.iter_mut().zip(self.0) {
            ones(!bits).for_each(|bit| bytes[bit % 64] = 0);
        }
        bytes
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
        *self == AgentSet::default()
    }

    pub fn without(mut self, other: &AgentSet) -> AgentSet {
        self.0.iter_mut().zip(other.0).for_each(|(word, other)| *word &= !other);
        self
    }

    pub fn within(mut self, indices: Range<usize>) -> AgentSet {
        for (word, bits) in self.0.iter_mut().enumerate() {
            let below = |end: usize| !u64::MAX.unbounded_shl(end.saturating_sub(word * 64) as u32);
            *bits &= below(indices.end) & !below(indices.start);
        }
        self
    }

    #[inline]
    pub fn filter(mut self, mut keep: impl FnMut(usize) -> bool) -> AgentSet {
        for (word, bits) in self.0.iter_mut().enumerate() {
            *bits = ones(*bits).fold(0, |kept, bit| kept | u64::from(keep(word * 64 + bit)) << bit);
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
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        bit
    })
}
