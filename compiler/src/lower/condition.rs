//! Code that branches on a value. `&&`, `||` and `!` vanish into its targets, and a variable compared with a
//! constant is one instruction.

use std::cmp::Ordering;

use aicc_runtime::format::{Address, Binary, Data, IdRange, Instruction, Raw, Register, State, Target, Unary};

use super::value::{Applied, above};
use super::{Detail, Lowering};
use crate::expand::Scoped;
use crate::model::{ExpressionKind, Operation, StateId, Type};

/// A variable, or its absolute value, that is compared with a constant.
#[derive(Clone, Copy)]
struct Compared {
    variable: Address,
    is_magnitude: bool,
}

/// On which side of a constant a value must lie.
#[derive(Clone, Copy)]
struct Bound {
    side: Ordering,
    or_equal: bool,
    constant: Raw,
}

impl Bound {
    fn floats(self) -> Option<(f32, f32)> {
        let (constant, end) = (f32::from_raw(self.constant), f32::INFINITY);
        match (self.side, self.or_equal) {
            (Ordering::Equal, _) => Some((constant, constant)),
            (Ordering::Less, true) => Some((-end, constant)),
            (Ordering::Less, false) => (constant > -end).then(|| (-end, constant.next_down())),
            (Ordering::Greater, true) => Some((constant, end)),
            (Ordering::Greater, false) => (constant < end).then(|| (constant.next_up(), end)),
        }
    }

    fn ints(self) -> Option<(i32, i32)> {
        let (constant, gap) = (i32::from_raw(self.constant), i32::from(!self.or_equal));
        match self.side {
            Ordering::Equal => Some((constant, constant)),
            Ordering::Less => Some((i32::MIN, constant.checked_sub(gap)?)),
            Ordering::Greater => Some((constant.checked_add(gap)?, i32::MAX)),
        }
    }
}

impl<'a> Lowering<'a> {
    /// `free` is the first register that it may use.
    pub(super) fn condition(&mut self, value: Scoped<'a>, free: Register, yes: Target, no: Target) -> Target {
        let value = self.expansion.simplify(value);
        if let Some(raw) = self.expansion.constant(value) {
            return if bool::from_raw(raw) { yes } else { no };
        }
        match &value.expression.kind {
            ExpressionKind::All(terms) => {
                terms.iter().rfold(yes, |yes, term| self.condition(value.part(term), free, yes, no))
            }
            ExpressionKind::Any(terms) => {
                terms.iter().rfold(no, |no, term| self.condition(value.part(term), free, yes, no))
            }
            ExpressionKind::Apply(first, operations) => {
                self.test_result(Applied { first: value.part(first), operations }, free, yes, no)
            }
            ExpressionKind::If(parts) => {
                let [test, if_true, if_false] = parts.each_ref().map(|part| value.part(part));
                let (no, yes) = (self.condition(if_false, free, yes, no), self.condition(if_true, free, yes, no));
                self.condition(test, free, yes, no)
            }
            _ => self.test_input(value, free, yes, no),
        }
    }

    /// Goes to `yes` if `left < right`, for two `Float`s. The register above both is overwritten.
    pub(super) fn if_less(&mut self, left: Register, right: Register, yes: Target, no: Target) -> Target {
        let to = above(left.max(right), 1);
        let next = self.code.push(Instruction::If { value: to, yes, no });
        self.code.push(Instruction::Binary { operator: Binary::LessFloat, to, left, right, next })
    }

    pub(super) fn if_active(&mut self, state: StateId, yes: Target, no: Target) -> Target {
        self.code.dispatch(self.memory.state(state).cell, &[(IdRange::only(state.0), yes)], no)
    }

    fn test_input(&mut self, value: Scoped<'a>, free: Register, yes: Target, no: Target) -> Target {
        let (yes, no) = (self.saw_answer(value, true, free, yes), self.saw_answer(value, false, free, no));
        match &value.expression.kind {
            ExpressionKind::Ask(call) => {
                let (function, yes) =
                    (self.entries.function(&call.function), self.write_back(call, value.scope, free, yes));
                let ask = self.code.push(Instruction::Ask { function, arguments: free, yes, no });
                self.arguments(call, value.scope, free, ask)
            }
            ExpressionKind::In(state) => self.if_active(self.expansion.state_in(value.scope, state.id), yes, no),
            ExpressionKind::CameFrom(state) => {
                let state = self.expansion.state_in(value.scope, state.id);
                let Some(parent) = self.exclusive_parent(state) else { return no };
                let cell = State::came_from_after(self.memory.state(state).since);
                let came_from = self.code.dispatch(cell, &[(IdRange::only(state.0), yes)], no);
                self.if_active(parent, came_from, no)
            }
            _ => {
                let Some(flag) = self.stored(value) else { return no };
                if let Some(variable) = flag.in_place() {
                    return self.code.push(Instruction::IfFlag { variable, yes, no });
                }
                let next = self.code.push(Instruction::If { value: free, yes, no });
                self.load(flag, free, next)
            }
        }
    }

    fn test_result(&mut self, mut value: Applied<'a>, free: Register, mut yes: Target, mut no: Target) -> Target {
        while let [rest @ .., Operation::Unary(Unary::Not)] = value.operations {
            (value.operations, yes, no) = (rest, no, yes);
        }
        if value.operations.is_empty() {
            return self.condition(value.first, free, yes, no);
        }
        self.compare_in_place(value, yes, no).unwrap_or_else(|| {
            let next = self.code.push(Instruction::If { value: free, yes, no });
            self.apply(value, free, next)
        })
    }

    /// The one instruction that does it all, if the value compares a variable with a constant.
    fn compare_in_place(&mut self, value: Applied<'a>, yes: Target, no: Target) -> Option<Target> {
        let (first, (last, before)) = (value.first, value.operations.split_last()?);
        let (operator, operand, side) = match last {
            Operation::Binary(operator, operand) => (*operator, operand, Ordering::Less),
            Operation::Swapped(operator, operand) => (*operator, operand, Ordering::Greater),
            Operation::Unary(_) => return None,
        };
        let (side, or_equal) = match operator {
            // A probe reports the value that was compared, so that must pass through a register.
            _ if self.detail == Detail::Probes => return None,
            Binary::LessFloat | Binary::LessInt => (side, false),
            Binary::AtMostFloat | Binary::AtMostInt => (side, true),
            Binary::EqualFloat | Binary::Same => (Ordering::Equal, true),
            _ => return None,
        };
        let (Compared { variable, is_magnitude }, bound) = match self.expansion.constant(first.part(operand)) {
            Some(constant) => (self.compared(first, before)?, Bound { side, or_equal, constant }),
            None => {
                let widened = |raw, operation: &Operation| match operation {
                    Operation::Unary(operator) => Some(operator.apply(raw)),
                    _ => None,
                };
                let constant = before.iter().try_fold(self.expansion.constant(first)?, widened)?;
                (self.compared(first.part(operand), &[])?, Bound { side: side.reverse(), or_equal, constant })
            }
        };
        let instruction = match &operand.ty {
            Type::Float if is_magnitude => {
                bound.floats().map(|(low, high)| Instruction::IfMagnitude { variable, low, high, yes, no })
            }
            Type::Float => bound.floats().map(|(low, high)| Instruction::IfFloat { variable, low, high, yes, no }),
            Type::Int => bound.ints().map(|(low, high)| Instruction::IfInt { variable, low, high, yes, no }),
            Type::Enum(enumeration) => {
                let variant = self.entries.variant(enumeration, bound.constant.0[0] as usize);
                Some(Instruction::IfVariant { variable, variant, yes, no })
            }
            _ => return None,
        };
        Some(instruction.map_or(no, |instruction| self.code.push(instruction)))
    }

    fn compared(&mut self, first: Scoped<'a>, operations: &'a [Operation]) -> Option<Compared> {
        let first = self.expansion.resolve(first);
        match (operations, &first.expression.kind) {
            ([Operation::Unary(Unary::AbsFloat)], _) => {
                Some(Compared { is_magnitude: true, ..self.compared(first, &[])? })
            }
            ([], ExpressionKind::Apply(inner, operations)) => self.compared(first.part(inner), operations),
            ([], _) => Some(Compared { variable: self.stored(first)?.in_place()?, is_magnitude: false }),
            _ => None,
        }
    }
}
