//! A buffer of a fixed size, in which new moments push out the oldest.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use crate::format::Field;

pub(super) struct Ring {
    /// Each moment's length, then its bytes.
    bytes: VecDeque<u8>,
    limit: usize,
    /// How many of the bytes are whole moments. The rest are the one being written.
    closed: usize,
    /// The moment being written is larger than the ring, and will not be kept.
    has_overflowed: bool,
}

impl Ring {
    pub fn new(limit: usize) -> Ring {
        Ring { bytes: VecDeque::with_capacity(limit), limit, closed: 0, has_overflowed: false }
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.closed = 0;
    }

    /// Starts a moment, in place of one that a panic in the game cut short.
    pub fn open(&mut self) {
        self.bytes.truncate(self.closed);
        self.has_overflowed = false;
        self.put(0_u32);
    }

    pub fn put<F: Field>(&mut self, field: F) {
        let mut buffer = [0; 32];
        const { assert!(F::SIZE <= 32) };
        field.write(&mut buffer);
        self.extend(&buffer[..F::SIZE]);
    }

    pub fn extend(&mut self, bytes: &[u8]) {
        while self.bytes.len() + bytes.len() > self.limit && self.closed > 0 {
            self.forget_oldest();
        }
        self.has_overflowed |= self.bytes.len() + bytes.len() > self.limit;
        if !self.has_overflowed {
            self.bytes.extend(bytes);
        }
    }

    pub fn close(&mut self) {
        if !self.has_overflowed {
            let length = (self.bytes.len() - self.closed - u32::SIZE) as u32;
            self.bytes.range_mut(self.closed..).zip(length.to_le_bytes()).for_each(|(place, byte)| *place = byte);
            self.closed = self.bytes.len();
        }
    }

    /// The whole moments, oldest first.
    pub fn moments(&self) -> Vec<u8> {
        self.bytes.range(..self.closed).copied().collect()
    }

    fn forget_oldest(&mut self) {
        let length = u32::SIZE + u32::from_le_bytes(core::array::from_fn(|index| self.bytes[index])) as usize;
        self.bytes.drain(..length);
        self.closed -= length;
    }
}
