//! What the game is given in a call: arguments, and for a lasting action its memory.

use crate::format::{Container, Data, FunctionId, Raw, Strings, rarely};
use crate::memory::RegisterValue;
use crate::{Status, Text, Time};

/// One call of a lasting action. `M` is the action's memory.
#[derive(Debug)]
#[non_exhaustive]
pub struct Call<'a, M = ()> {
    /// Whether the action starts with this call.
    pub starting: bool,
    /// The time of the tick.
    pub now: Time,
    /// Lives in the agent from call to call, and is reset at each start.
    pub memory: &'a mut M,
}

/// The arguments of one call, in the schema's order.
pub struct Arguments<'a> {
    pub(crate) registers: &'a mut [RegisterValue],
    pub(crate) strings: Strings<'a>,
}

impl<'a> Arguments<'a> {
    #[inline(always)]
    pub(crate) fn register(&self, index: usize) -> RegisterValue {
        self.registers.get(index).copied().unwrap_or(RegisterValue::EMPTY)
    }

    /// An argument of whatever type.
    #[inline(always)]
    pub fn raw(&self, index: usize) -> Raw {
        self.register(index).value
    }

    /// Gives an `Out` parameter of whatever type its new value.
    #[inline(always)]
    pub fn set_raw(&mut self, index: usize, value: Raw) {
        if let Some(register) = self.registers.get_mut(index) {
            register.value = value;
        }
    }

    /// An argument. For an `Out` parameter, the variable's present value.
    #[inline(always)]
    pub fn get<T: Data>(&self, index: usize) -> T {
        T::from_raw(self.raw(index))
    }

    /// An argument of type `Text`.
    #[inline(always)]
    pub fn text(&self, index: usize) -> Text<'a> {
        self.strings.text(self.raw(index))
    }

    /// Gives an `Out` parameter its new value.
    #[inline(always)]
    pub fn set<T: Data>(&mut self, index: usize, value: T) {
        self.set_raw(index, value.to_raw());
    }
}

/// An action's memory, which the agent keeps as bytes.
pub trait ActionMemory: Default {
    /// It takes at least so many. One check of that spares each field its own.
    const BYTES: usize = 0;

    /// Reads it from the start of `bytes`.
    fn load(bytes: &[u8]) -> Self;

    /// Writes it to the start of `bytes`.
    fn store(&self, bytes: &mut [u8]);
}

impl ActionMemory for () {
    #[inline(always)]
    fn load(_: &[u8]) {}

    #[inline(always)]
    fn store(&self, _: &mut [u8]) {}
}

/// A [`Call`] whose memory is still bytes.
pub struct Turn<'a> {
    pub(crate) starting: bool,
    pub(crate) now: Time,
    /// The agent's bytes, from the action's memory on.
    pub(crate) memory: &'a mut [u8],
    pub(crate) blob: Container<'a>,
    pub(crate) function: FunctionId,
}

impl<'a> Turn<'a> {
    /// Puts the blob's defaults into the memory and returns true, if those override the game's.
    #[inline(always)]
    pub(crate) fn takes_blob_defaults(&mut self) -> bool {
        #[cold]
        fn reset(blob: Container<'_>, function: FunctionId, memory: &mut [u8]) -> bool {
            blob.interface().function(function).map(|action| action.reset_memory(memory)).is_some()
        }
        self.blob.directory.overrides_defaults && reset(self.blob, self.function, self.memory)
    }

    /// Whether the action starts, and the `length` bytes of its memory. `reset` writes the game's defaults to those.
    #[inline(always)]
    pub fn bytes(mut self, length: usize, reset: impl FnOnce(&mut [u8])) -> (bool, &'a mut [u8]) {
        let is_fresh = self.starting && length > 0 && !self.takes_blob_defaults();
        let Some(memory) = self.memory.get_mut(..length) else { return (self.starting, &mut []) };
        if is_fresh {
            reset(memory);
        }
        (self.starting, memory)
    }

    /// Runs the action on its memory, and keeps what it left there.
    #[inline(always)]
    pub fn take<M: ActionMemory>(mut self, action: impl FnOnce(Call<'_, M>) -> Status) -> Status {
        if self.memory.len() < M::BYTES {
            rarely();
            return Status::Failure;
        }
        let is_fresh = self.starting && (M::BYTES == 0 || !self.takes_blob_defaults());
        let mut memory = if is_fresh { M::default() } else { M::load(self.memory) };
        let status = action(Call { starting: self.starting, now: self.now, memory: &mut memory });
        memory.store(self.memory);
        status
    }
}
