//! The instructions that compare a blackboard variable, which find their column once and not for each agent.

use super::SIZE;
use super::columns::{Columnar, Columns};
use crate::engine::within;
use crate::format::{Address, Instruction, Target};

/// Something to do with a comparison, compiled anew for each kind.
pub(super) trait Comparing {
    fn compare<T: Copy>(self, values: &[T; SIZE], holds: impl Fn(T) -> bool, yes: Target, no: Target);
}

/// Hands an instruction to `job`, if it is such a comparison.
#[inline(always)]
pub(super) fn compare(instruction: Instruction, columns: &Columns, row_bytes: u32, job: impl Comparing) -> Option<()> {
    let column = |variable: Address| columns.at(variable.0.checked_sub(row_bytes)? as usize);
    match instruction {
        // An open end is a constant here, so that it costs no comparison.
        Instruction::IfFloat { variable, low: f32::NEG_INFINITY, high, yes, no } => {
            job.compare(f32::of(column(variable)?)?, |value| within(value, f32::NEG_INFINITY, high), yes, no);
        }
        Instruction::IfFloat { variable, low, high: f32::INFINITY, yes, no } => {
            job.compare(f32::of(column(variable)?)?, |value| within(value, low, f32::INFINITY), yes, no);
        }
        Instruction::IfFloat { variable, low, high, yes, no } => {
            job.compare(f32::of(column(variable)?)?, |value| within(value, low, high), yes, no);
        }
        Instruction::IfMagnitude { variable, low, high, yes, no } => {
            job.compare(f32::of(column(variable)?)?, |value| within(value.abs(), low, high), yes, no);
        }
        Instruction::IfInt { variable, low, high, yes, no } => {
            job.compare(i32::of(column(variable)?)?, |value| within(value, low, high), yes, no);
        }
        Instruction::IfVariant { variable, variant, yes, no } => {
            job.compare(i32::of(column(variable)?)?, |value| value == variant.0.into(), yes, no);
        }
        Instruction::IfFlag { variable, yes, no } => job.compare(bool::of(column(variable)?)?, |value| value, yes, no),
        _ => return None,
    }
    Some(())
}
