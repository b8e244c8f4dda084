//! An agent's memory, as the interpreter sees it.

use crate::format::*;
use crate::time::Stamp;

/// Where one agent's bytes are. Variables stand behind their own methods, since they need not lie with the rest.
pub(crate) trait Memory {
    /// The agent's own memory, which [`Slot`]s index.
    fn own(&self) -> &[u8];

    fn own_mut(&mut self) -> &mut [u8];

    #[inline(always)]
    fn load(&self, variable: Address, width: Width) -> Raw {
        Raw::load(self.own(), variable.0 as usize, width)
    }

    #[inline(always)]
    fn store(&mut self, variable: Address, width: Width, value: Raw) {
        value.store(self.own_mut(), variable.0 as usize, width);
    }

    #[inline(always)]
    fn variable<T: Data>(&self, variable: Address) -> T {
        T::from_raw(self.load(variable, T::WIDTH))
    }

    #[inline(always)]
    fn get<F: Field>(&self, slot: Slot) -> F {
        F::read_at(self.own(), slot.0 as usize)
    }

    #[inline(always)]
    fn put<F: Field>(&mut self, slot: Slot, value: F) {
        value.write_at(self.own_mut(), slot.0 as usize);
    }

    #[inline(always)]
    fn cell(&self, slot: Slot) -> Cell {
        self.get(slot)
    }

    #[inline(always)]
    fn stamp(&self, slot: Slot) -> Stamp {
        Stamp::from_bits(self.get(slot))
    }

    #[inline(always)]
    fn put_stamp(&mut self, slot: Slot, stamp: Stamp) {
        self.put(slot, stamp.to_bits());
    }
}

impl Memory for &mut [u8] {
    #[inline(always)]
    fn own(&self) -> &[u8] {
        self
    }

    #[inline(always)]
    fn own_mut(&mut self) -> &mut [u8] {
        self
    }
}
