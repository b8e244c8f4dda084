//! A buffer of a fixed size, in which new moments push out the oldest.

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::ops::Range;

use super::Sink;
use crate::format::Field;

pub(super) struct Ring {
    /// Each moment's length, then its bytes.
    bytes: VecDeque<u8>,
    limit: usize,
    /// How many of the bytes are whole moments. The rest are the one being written.
    closed: usize,
    /// Of the whole moments, counted from the first that it ever held.
    numbers: Range<u64>,
    /// The moment being written is larger than the ring, and will not be kept.
    has_overflowed: bool,
}

impl Ring {
    pub fn new(limit: usize) -> Ring {
        Ring { bytes: VecDeque::with_capacity(limit), limit, closed: 0, numbers: 0..0, has_overflowed: false }
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        (self.closed, self.numbers) = (0, 0..0);
    }

    pub fn numbers(&self) -> Range<u64> {
        self.numbers.clone()
    }

    /// Starts a moment, in place of one that a panic in the game cut short.
    pub fn open(&mut self) {
        self.bytes.truncate(self.closed);
        self.has_overflowed = false;
        self.extend(&[0; u32::SIZE]);
    }

    pub fn close(&mut self) {
        if !self.has_overflowed {
            let length = (self.bytes.len() - self.closed - u32::SIZE) as u32;
            self.bytes.range_mut(self.closed..).zip(length.to_le_bytes()).for_each(|(place, byte)| *place = byte);
            self.closed = self.bytes.len();
            self.numbers.end += 1;
        }
    }

    /// Those of these moments that it still holds, oldest first.
    pub fn moments(&self, numbers: Range<u64>) -> Vec<u8> {
        let offset = |number: u64| {
            (self.numbers.start..number.min(self.numbers.end)).fold(0, |offset, _| offset + self.size_at(offset))
        };
        self.bytes.range(offset(numbers.start)..offset(numbers.end)).copied().collect()
    }

    /// Of the moment that starts there, with its length.
    fn size_at(&self, offset: usize) -> usize {
        u32::SIZE + u32::from_le_bytes(core::array::from_fn(|index| self.bytes[offset + index])) as usize
    }

    fn forget_oldest(&mut self) {
        let size = self.size_at(0);
        self.bytes.drain(..size);
        self.closed -= size;
        self.numbers.start += 1;
    }
}

impl Sink for Ring {
    fn extend(&mut self, bytes: &[u8]) {
        while self.bytes.len() + bytes.len() > self.limit && self.closed > 0 {
            self.forget_oldest();
        }
        self.has_overflowed |= self.bytes.len() + bytes.len() > self.limit;
        if !self.has_overflowed {
            self.bytes.extend(bytes);
        }
    }
}
