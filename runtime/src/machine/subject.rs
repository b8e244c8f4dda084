//! The agent at hand, as the interpreter sees it.

use crate::format::*;
use crate::time::Stamp;

/// What a call of the game needs, all at once.
pub(crate) struct Meeting<'a, H: ?Sized> {
    pub host: &'a mut H,
    pub own: &'a mut [u8],
    pub registers: &'a mut [Held],
}

/// One agent's bytes, registers and host. Variables stand behind their own methods, since a crowd keeps them apart.
pub(crate) trait Subject {
    type Host: ?Sized;

    /// Nothing, if the game has no host for this agent.
    fn meet(&mut self) -> Option<Meeting<'_, Self::Host>>;

    fn registers(&self) -> &[Held];

    fn registers_mut(&mut self) -> &mut [Held];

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

/// An agent that is not in a crowd. Its blackboard follows its own memory.
pub(crate) type Alone<'a, H> = Meeting<'a, H>;

impl<H: ?Sized> Subject for Alone<'_, H> {
    type Host = H;

    #[inline(always)]
    fn meet(&mut self) -> Option<Meeting<'_, H>> {
        Some(Meeting { host: self.host, own: self.own, registers: self.registers })
    }

    #[inline(always)]
    fn registers(&self) -> &[Held] {
        self.registers
    }

    #[inline(always)]
    fn registers_mut(&mut self) -> &mut [Held] {
        self.registers
    }

    #[inline(always)]
    fn own(&self) -> &[u8] {
        self.own
    }

    #[inline(always)]
    fn own_mut(&mut self) -> &mut [u8] {
        self.own
    }
}
