//! The arithmetic of expressions. The interpreter and the compiler's constant folding both use it.

use super::geometry::{dot, lerp, move_towards, normalize};
use crate::format::{Binary, Data, Raw, Ternary, Unary};
use crate::{Vec2, Vec3};

impl Unary {
    /// Integers saturate, so no operand can panic.
    #[inline]
    pub fn apply(self, value: Raw) -> Raw {
        let (int, float) = (i32::from_raw(value), f32::from_raw(value));
        let Vec3 { x, y, z } = Vec3::from_raw(value);
        match self {
            Unary::Copy => value,
            Unary::Not => (!bool::from_raw(value)).to_raw(),
            Unary::Widen => (int as f32).to_raw(),
            Unary::Truncate => (float as i32).to_raw(),
            Unary::NegateInt => int.saturating_neg().to_raw(),
            Unary::NegateFloat => (-float).to_raw(),
            Unary::NegateVector => each(|axis| -component(value, axis)),
            Unary::AbsInt => int.saturating_abs().to_raw(),
            Unary::AbsFloat => float.abs().to_raw(),
            Unary::X => x.to_raw(),
            Unary::Y => y.to_raw(),
            Unary::Z => z.to_raw(),
            Unary::Length2 => square_root(x * x + y * y).to_raw(),
            Unary::Length3 => square_root(x * x + y * y + z * z).to_raw(),
            Unary::SquareRoot => (if float > 0.0 { square_root(float) } else { 0.0 }).to_raw(),
            Unary::Sign => (i32::from(float > 0.0) - i32::from(float < 0.0)).to_raw(),
            Unary::Normalize2 => normalize::<2>(value),
            Unary::Normalize3 => normalize::<3>(value),
        }
    }
}

impl Binary {
    /// Integers saturate, and a remainder by zero is zero.
    #[inline]
    pub fn apply(self, left: Raw, right: Raw) -> Raw {
        let (i, j) = (i32::from_raw(left), i32::from_raw(right));
        let (x, y) = (f32::from_raw(left), f32::from_raw(right));
        match self {
            Binary::Same => (left == right).to_raw(),
            Binary::EqualFloat => (x == y).to_raw(),
            Binary::EqualVec2 => (Vec2::from_raw(left) == Vec2::from_raw(right)).to_raw(),
            Binary::EqualVec3 => (Vec3::from_raw(left) == Vec3::from_raw(right)).to_raw(),
            Binary::LessInt => (i < j).to_raw(),
            Binary::LessFloat => (x < y).to_raw(),
            Binary::AtMostInt => (i <= j).to_raw(),
            Binary::AtMostFloat => (x <= y).to_raw(),
            Binary::AddInt => i.saturating_add(j).to_raw(),
            Binary::AddFloat => (x + y).to_raw(),
            Binary::AddVector => each(|axis| component(left, axis) + component(right, axis)),
            Binary::SubtractInt => i.saturating_sub(j).to_raw(),
            Binary::SubtractFloat => (x - y).to_raw(),
            Binary::SubtractVector => each(|axis| component(left, axis) - component(right, axis)),
            Binary::MultiplyInt => i.saturating_mul(j).to_raw(),
            Binary::MultiplyFloat => (x * y).to_raw(),
            Binary::MultiplyVector => each(|axis| component(left, axis) * y),
            Binary::DivideFloat => (x / y).to_raw(),
            Binary::DivideVector => each(|axis| component(left, axis) / y),
            Binary::RemainderInt => i.checked_rem(j).unwrap_or(0).to_raw(),
            Binary::RemainderFloat => (if y == 0.0 { 0.0 } else { x % y }).to_raw(),
            Binary::MinInt => i.min(j).to_raw(),
            Binary::MaxInt => i.max(j).to_raw(),
            // Not `f32::min` and `f32::max`, which may choose either of two zeros.
            Binary::MinFloat => (if y < x || x.is_nan() { y } else { x }).to_raw(),
            Binary::MaxFloat => (if y > x || x.is_nan() { y } else { x }).to_raw(),
            Binary::Join => Vec2 { x, y }.to_raw(),
            Binary::Extend => Raw([left.0[0], left.0[1], right.0[0]]),
            Binary::Dot2 => dot::<2>(left, right).to_raw(),
            Binary::Dot3 => dot::<3>(left, right).to_raw(),
        }
    }
}

impl Ternary {
    /// No part of the result is NaN.
    #[inline(never)]
    pub fn apply(self, from: Raw, to: Raw, amount: Raw) -> Raw {
        let amount = f32::from_raw(amount);
        match self {
            Ternary::Lerp => lerp(from, to, amount),
            Ternary::MoveTowards1 => move_towards::<1>(from, to, amount),
            Ternary::MoveTowards2 => move_towards::<2>(from, to, amount),
            Ternary::MoveTowards3 => move_towards::<3>(from, to, amount),
        }
    }
}

/// What random bits pick from `low` up to but not including `high`; `low` if nothing lies there.
pub fn random_between(low: f32, high: f32, bits: u64) -> f32 {
    let share = (bits >> 11) as f64 / (1u64 << 53) as f64;
    let value = (f64::from(low) + share * (f64::from(high) - f64::from(low))) as f32;
    if low < high { value.max(low).min(high.next_down()) } else { low }
}

fn component(vector: Raw, axis: usize) -> f32 {
    f32::from_bits(vector.0[axis])
}

fn each(component: impl Fn(usize) -> f32) -> Raw {
    Raw([0, 1, 2].map(|axis| component(axis).to_bits()))
}

#[cfg(feature = "std")]
use hardware_square_root as square_root;
#[cfg(not(feature = "std"))]
use software_square_root as square_root;

#[cfg(any(feature = "std", test))]
fn hardware_square_root(square: f32) -> f32 {
    square.sqrt()
}

/// `core` has no square root. Newton's method in 64 bits rounds to the same 32 as the hardware does.
#[cfg(any(not(feature = "std"), test))]
fn software_square_root(square: f32) -> f32 {
    if square == 0.0 || !square.is_finite() {
        return square;
    }
    newton_square_root(square.into()) as f32
}

/// For a finite number above 0. It is right to the last bit or two, and the same everywhere.
pub(super) fn newton_square_root(square: f64) -> f64 {
    let halved_exponent = f64::from_bits((square.to_bits() >> 1) + (1023 << 51));
    (0..5).fold(halved_exponent, |root, _| 0.5 * (root + square / root))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_roll_never_reaches_its_upper_end() {
        assert_eq!(random_between(1.0, 3.0, 0), 1.0);
        assert_eq!(random_between(1.0, 3.0, u64::MAX), 3.0f32.next_down());
        assert_eq!(random_between(2.0, 2.0, u64::MAX), 2.0);
        assert!(random_between(f32::MIN, f32::MAX, u64::MAX / 2).is_finite());
    }

    #[test]
    fn both_square_roots_agree() {
        for square in (0..=f32::INFINITY.to_bits()).step_by(4096 + 1).map(f32::from_bits) {
            assert_eq!(software_square_root(square), hardware_square_root(square), "{square}");
        }
    }
}
