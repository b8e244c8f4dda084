//! The instructions that compute, compare and ask the game.

use super::arithmetic::random_between;
use super::{Machine, MaybeScratch};
use crate::Dispatch;
use crate::format::{
    Address, Binary, Data, FunctionId, Jumps, Raw, Register, Slot, Target, Ternary, Unary, VariantId, Width,
};
use crate::host::{Arguments, Observation};
use crate::memory::{AgentStorage, HostContext, RegisterValue};

impl<'a, S: Dispatch<A::Host>, A: AgentStorage, N: MaybeScratch<'a>> Machine<'a, S, A, N> {
    #[inline(always)]
    pub fn raw(&self, register: Register) -> Raw {
        self.agent.registers().get(usize::from(register.0)).map_or(Raw::ZERO, |register| register.value)
    }

    #[inline(always)]
    pub fn register<T: Data>(&self, register: Register) -> T {
        T::from_raw(self.raw(register))
    }

    #[inline(always)]
    pub fn if_float(&mut self, variable: Address, low: f32, high: f32, yes: Target, no: Target) -> Target {
        Self::either(within(self.agent.variable::<f32>(variable), low, high), yes, no)
    }

    #[inline(always)]
    pub fn if_magnitude(&mut self, variable: Address, low: f32, high: f32, yes: Target, no: Target) -> Target {
        Self::either(within(self.agent.variable::<f32>(variable).abs(), low, high), yes, no)
    }

    #[inline(always)]
    pub fn if_int(&mut self, variable: Address, low: i32, high: i32, yes: Target, no: Target) -> Target {
        Self::either(within(self.agent.variable(variable), low, high), yes, no)
    }

    #[inline(always)]
    pub fn if_flag(&mut self, variable: Address, yes: Target, no: Target) -> Target {
        Self::either(self.agent.variable(variable), yes, no)
    }

    #[inline(always)]
    pub fn if_variant(&mut self, variable: Address, variant: VariantId, yes: Target, no: Target) -> Target {
        Self::either(self.agent.variable::<i32>(variable) == variant.0.into(), yes, no)
    }

    #[inline(always)]
    pub fn if_true(&mut self, value: Register, yes: Target, no: Target) -> Target {
        Self::either(self.register(value), yes, no)
    }

    #[inline(always)]
    pub fn choose(&mut self, index: Register, jumps: Jumps, otherwise: Target) -> Target {
        self.jump(jumps, self.register::<i32>(index) as usize, otherwise)
    }

    #[inline(always)]
    pub fn constant(&mut self, to: Register, value: Raw, next: Target) -> Target {
        if let Some(register) = self.agent.registers_mut().get_mut(usize::from(to.0)) {
            register.value = value;
        }
        next
    }

    #[inline(always)]
    pub fn variant(&mut self, to: Register, variant: VariantId, next: Target) -> Target {
        self.constant(to, Raw::word(variant.0.into()), next)
    }

    #[inline(always)]
    pub fn load(&mut self, to: Register, variable: Address, width: Width, next: Target) -> Target {
        let value = self.agent.load(variable, width);
        if let Some(register) = self.agent.registers_mut().get_mut(usize::from(to.0)) {
            *register = RegisterValue { value, out_address: variable };
        }
        next
    }

    #[inline(always)]
    pub fn store(&mut self, variable: Address, from: Register, width: Width, next: Target) -> Target {
        self.agent.store(variable, width, self.raw(from));
        next
    }

    #[inline(always)]
    pub fn set(&mut self, variable: Address, from: Register, width: Width, next: Target) -> Target {
        self.observe(Observation::Set(variable, self.raw(from)));
        self.store(variable, from, width, next)
    }

    #[inline(always)]
    pub fn unary(&mut self, operator: Unary, to: Register, from: Register, next: Target) -> Target {
        self.constant(to, operator.apply(self.raw(from)), next)
    }

    #[inline(always)]
    pub fn binary(&mut self, operator: Binary, to: Register, left: Register, right: Register, next: Target) -> Target {
        self.constant(to, operator.apply(self.raw(left), self.raw(right)), next)
    }

    #[inline(always)]
    pub fn ternary(
        &mut self,
        operator: Ternary,
        to: Register,
        first: Register,
        second: Register,
        third: Register,
        next: Target,
    ) -> Target {
        self.constant(to, operator.apply(self.raw(first), self.raw(second), self.raw(third)), next)
    }

    #[inline(always)]
    pub(super) fn random_bits(&mut self, generator: Slot) -> u64 {
        let (state, bits) = split_mix(self.agent.get(generator));
        self.agent.put(generator, state);
        bits
    }

    #[inline(always)]
    pub fn roll(&mut self, to: Register, low: Register, high: Register, generator: Slot, next: Target) -> Target {
        let bits = self.random_bits(generator);
        self.constant(to, random_between(self.register(low), self.register(high), bits).to_raw(), next)
    }

    #[inline(always)]
    fn answer(&mut self, function: FunctionId, first: Register) -> Raw {
        let Some(HostContext { host, registers, .. }) = self.agent.prepare_call(self.bindings) else {
            return Raw::ZERO;
        };
        let registers = registers.get_mut(usize::from(first.0)..).unwrap_or_default();
        self.bindings.ask(host, function, Arguments { registers, strings: self.blob.strings() })
    }

    #[inline(always)]
    pub fn ask(&mut self, function: FunctionId, arguments: Register, yes: Target, no: Target) -> Target {
        Self::either(bool::from_raw(self.answer(function, arguments)), yes, no)
    }

    #[inline(always)]
    pub fn query(&mut self, function: FunctionId, arguments: Register, next: Target) -> Target {
        let answer = self.answer(function, arguments);
        self.constant(arguments, answer, next)
    }

    #[inline(always)]
    pub fn call(&mut self, function: FunctionId, next: Target) -> Target {
        if let Some(HostContext { host, registers, .. }) = self.agent.prepare_call(self.bindings) {
            self.bindings.call(host, function, Arguments { registers, strings: self.blob.strings() });
        }
        next
    }
}

/// Both ends are compared, so that there is one branch to predict and not two.
#[inline(always)]
pub(crate) fn within<T: PartialOrd>(value: T, low: T, high: T) -> bool {
    (low <= value) & (value <= high)
}

/// The next state and output of SplitMix64, which gives good numbers from any seed, neighbouring ones too.
pub(crate) fn split_mix(state: u64) -> (u64, u64) {
    let state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    (state, mixed ^ mixed >> 31)
}
