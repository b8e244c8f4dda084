//! Code that computes a value into a register. It may use the registers above that one, and leaves those below alone.

use aicc_runtime::format::{Binary, Data, Instruction, Raw, Register, Role, Target};

use super::Lowering;
use super::variables::Stored;
use crate::expand::Scoped;
use crate::model::{Constant, ExpressionKind, FunctionKind, Operation, Type};

/// Where a statement starts, and so where an action's arguments do.
pub(super) const FIRST: Register = Register(0);

pub(super) fn above(register: Register, count: usize) -> Register {
    Register(register.0.saturating_add(count.try_into().unwrap_or(u16::MAX)))
}

/// A value, and what is done to it in turn.
#[derive(Clone, Copy)]
pub(super) struct Applied<'a> {
    pub first: Scoped<'a>,
    pub operations: &'a [Operation],
}

impl<'a> Lowering<'a> {
    pub(super) fn value(&mut self, value: Scoped<'a>, to: Register, next: Target) -> Target {
        let value = self.expansion.simplify(value);
        if let Some(raw) = self.expansion.constant(value) {
            return self.known_value(value, raw, to, next);
        }
        if let Some(stored) = self.stored(value) {
            let next = self.saw(value, to, next);
            return self.load(stored, to, next);
        }
        match &value.expression.kind {
            ExpressionKind::Apply(first, operations) => {
                self.apply(Applied { first: value.part(first), operations }, to, next)
            }
            ExpressionKind::Ask(call) if matches!(call.function.kind, FunctionKind::Query { .. }) => {
                let (function, next) = (self.entries.function(&call.function), self.saw(value, to, next));
                let query = self.code.push(Instruction::Query { function, arguments: to, next });
                self.arguments(call, value.scope, to, query)
            }
            ExpressionKind::Ask(call) if call.function.item_type().is_some() => {
                let (function, next) = (self.entries.function(&call.function), self.saw(value, to, next));
                let count = self.code.push(Instruction::CountItems { function, arguments: to, next });
                self.arguments(call, value.scope, to, count)
            }
            ExpressionKind::Random(ends) => {
                let next = self.saw(value, to, next);
                let roll = self.roll(to, above(to, 1), next);
                let high = self.value(value.part(&ends[1]), above(to, 1), roll);
                self.value(value.part(&ends[0]), to, high)
            }
            ExpressionKind::If(parts) => {
                let [test, if_true, if_false] = parts.each_ref().map(|part| value.part(part));
                let (no, yes) = (self.value(if_false, to, next), self.value(if_true, to, next));
                self.condition(test, to, yes, no)
            }
            &ExpressionKind::Ternary(operator, ref parts) => {
                let registers @ [first, second, third] = [0, 1, 2].map(|position| above(to, position));
                let next = self.code.push(Instruction::Ternary { operator, to, first, second, third, next });
                parts.iter().zip(registers).rfold(next, |next, (part, to)| self.value(value.part(part), to, next))
            }
            ExpressionKind::TimeInState(state) => {
                let state = self.expansion.state_in(value.scope, state.id);
                let (since, next) = (self.memory.since(state), self.saw(value, to, next));
                self.code.push(Instruction::Elapsed { to, since, next })
            }
            _ => {
                let (yes, no) = (self.constant(true, to, next), self.constant(false, to, next));
                self.condition(value, to, yes, no)
            }
        }
    }

    pub(super) fn apply(&mut self, Applied { first, operations }: Applied<'a>, to: Register, next: Target) -> Target {
        let other = above(to, 1);
        let next = operations.iter().rfold(next, |next, operation| {
            let (operator, operand, left, right) = match operation {
                &Operation::Unary(operator) => {
                    return self.code.push(Instruction::Unary { operator, to, from: to, next });
                }
                Operation::Binary(operator, operand) => (*operator, operand, to, other),
                Operation::Swapped(operator, operand) => (*operator, operand, other, to),
            };
            let next = self.code.push(Instruction::Binary { operator, to, left, right, next });
            self.value(first.part(operand), other, next)
        });
        self.value(first, to, next)
    }

    /// Texts and variants are not mere bits: one lies among the strings, and the game numbers the other.
    fn known_value(&mut self, value: Scoped<'a>, raw: Raw, to: Register, next: Target) -> Target {
        let value = match (&value.expression.ty, value.expression.constant()) {
            (Type::Enum(enumeration), _) => {
                let variant = self.entries.variant(enumeration, raw.0[0] as usize);
                return self.code.push(Instruction::Variant { to, variant, next });
            }
            (_, Some(Constant::Text(text))) => self.entries.writer.text(&text),
            _ => raw,
        };
        self.code.push(Instruction::Constant { to, value, next })
    }

    pub(super) fn constant(&mut self, value: impl Data, to: Register, next: Target) -> Target {
        self.code.push(Instruction::Constant { to, value: value.to_raw(), next })
    }

    /// `left = left <operator> right`
    pub(super) fn binary(&mut self, left: Register, operator: Binary, right: Register, next: Target) -> Target {
        self.code.push(Instruction::Binary { operator, to: left, left, right, next })
    }

    /// Replaces `low` by a random number from it up to `high`.
    pub(super) fn roll(&mut self, low: Register, high: Register, next: Target) -> Target {
        let generator = self.implicit(Role::Generator);
        self.code.push(Instruction::Roll { to: low, low, high, generator, next })
    }

    pub(super) fn load(&mut self, stored: Stored, to: Register, mut next: Target) -> Target {
        if let Some(variable) = stored.address.group_item() {
            return self.code.push(Instruction::LoadGroup { to, variable, next });
        }
        if let Some(since) = stored.stamp {
            next = self.binary(to, Binary::AddFloat, above(to, 1), next);
            next = self.code.push(Instruction::Elapsed { to: above(to, 1), since, next });
        }
        self.code.push(Instruction::Load { to, variable: stored.address, width: stored.width, next })
    }

    pub(super) fn store(&mut self, stored: Stored, from: Register, next: Target) -> Target {
        self.write(stored, from, false, next)
    }

    /// A trace shows the writes that the designer wrote.
    pub(super) fn write(&mut self, stored: Stored, from: Register, is_traced: bool, next: Target) -> Target {
        let (Stored { address: variable, width, .. }, next) = (stored, self.restart(stored, next));
        self.code.push(match variable.group_item() {
            Some(variable) => Instruction::StoreGroup { variable, from, is_traced, next },
            None if is_traced => Instruction::Set { variable, from, width, next },
            None => Instruction::Store { variable, from, width, next },
        })
    }

    /// Lets a timer grow from the value that it was just given.
    fn restart(&mut self, stored: Stored, next: Target) -> Target {
        stored.stamp.map_or(next, |since| self.code.push(Instruction::Stamp { since, next }))
    }
}
