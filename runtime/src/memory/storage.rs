//! How the engine reads and writes one agent, whether that is alone or in a crowd.

use crate::Dispatch;
use crate::format::{Address, Cell, Data, Field, Raw, Slot, Width};
use crate::time::Stamp;

/// What a register holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RegisterValue {
    pub value: Raw,
    /// For an `Out` argument, the variable that it stands for.
    #[cfg_attr(not(feature = "alloc"), expect(dead_code))]
    pub out_address: Address,
}

impl RegisterValue {
    pub const EMPTY: RegisterValue = RegisterValue { value: Raw::ZERO, out_address: Address(0) };
}

/// The host and the agent's bytes, borrowed together for a call of the game.
pub(crate) struct HostContext<'a, H: ?Sized> {
    pub host: &'a mut H,
    pub own: &'a mut [u8],
    pub registers: &'a mut [RegisterValue],
}

/// One agent's bytes, registers and host. Variables stand behind their own methods, since a crowd keeps them apart.
pub(crate) trait AgentStorage {
    type Host: ?Sized;

    const IS_IN_CROWD: bool;

    /// `None` if the game has no host for this agent.
    fn host_context(&mut self) -> Option<HostContext<'_, Self::Host>>;

    /// The same, for a call of the game: the host has been [shown](Dispatch::show_agent) the agent.
    #[inline(always)]
    fn prepare_call(&mut self, bindings: &impl Dispatch<Self::Host>) -> Option<HostContext<'_, Self::Host>> {
        let context = self.host_context()?;
        bindings.show_agent(context.host, context.own);
        Some(context)
    }

    fn registers(&self) -> &[RegisterValue];

    fn registers_mut(&mut self) -> &mut [RegisterValue];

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
pub(crate) type SingleAgent<'a, H> = HostContext<'a, H>;

impl<H: ?Sized> AgentStorage for SingleAgent<'_, H> {
    type Host = H;

    const IS_IN_CROWD: bool = false;

    #[inline(always)]
    fn host_context(&mut self) -> Option<HostContext<'_, H>> {
        Some(HostContext { host: self.host, own: self.own, registers: self.registers })
    }

    #[inline(always)]
    fn registers(&self) -> &[RegisterValue] {
        self.registers
    }

    #[inline(always)]
    fn registers_mut(&mut self) -> &mut [RegisterValue] {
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
