//! The built-in functions that blend, step and measure, on vectors of `N` parts. A `Float` is a vector of one.
//!
//! They work in 64 bits, where no product of two `Float`s overflows or vanishes, so none can give NaN. They use only
//! `+ - * /`, which IEEE 754 defines to the bit, so every platform agrees.

use core::array::from_fn;

use super::arithmetic::newton_square_root;
use crate::format::Raw;

/// NaN counts as 0, and an infinity as the nearest finite number.
fn finite(number: f32) -> f64 {
    if number.is_nan() { 0.0 } else { number.clamp(f32::MIN, f32::MAX).into() }
}

fn unpack<const N: usize>(vector: Raw) -> [f64; N] {
    from_fn(|axis| finite(f32::from_bits(vector.0[axis])))
}

fn pack<const N: usize>(parts: [f64; N]) -> Raw {
    Raw(from_fn(|axis| parts.get(axis).map_or(0, |&part| (part as f32).to_bits())))
}

fn sum_of_products<const N: usize>(left: [f64; N], right: [f64; N]) -> f64 {
    (0..N).fold(0.0, |sum, axis| sum + left[axis] * right[axis])
}

#[inline(never)]
pub(super) fn dot<const N: usize>(left: Raw, right: Raw) -> f32 {
    sum_of_products::<N>(unpack(left), unpack(right)) as f32
}

#[inline(never)]
pub(super) fn normalize<const N: usize>(vector: Raw) -> Raw {
    let parts = unpack::<N>(vector);
    let square = sum_of_products(parts, parts);
    if square == 0.0 {
        return Raw::ZERO;
    }
    let length = newton_square_root(square);
    pack(parts.map(|part| part / length))
}

/// Exact at both ends, and wherever the two agree.
pub(super) fn lerp(from: Raw, to: Raw, share: f32) -> Raw {
    let (from, to, share) = (unpack::<3>(from), unpack::<3>(to), finite(share));
    let blend = |from: f64, to: f64| if from == to { from } else { from * (1.0 - share) + to * share };
    pack::<3>(from_fn(|axis| blend(from[axis], to[axis])))
}

pub(super) fn move_towards<const N: usize>(from: Raw, to: Raw, step: f32) -> Raw {
    let (from, to) = (unpack::<N>(from), unpack::<N>(to));
    let step = if step > 0.0 { f64::from(step) } else { 0.0 };
    let gap: [f64; N] = from_fn(|axis| to[axis] - from[axis]);
    let square = sum_of_products(gap, gap);
    if square <= step * step {
        return pack(to);
    }
    let length = if N == 1 { gap[0].abs() } else { newton_square_root(square) };
    pack::<N>(from_fn(|axis| from[axis] + gap[axis] / length * step))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::{Binary, Data, Ternary, Unary, hash, hash_on};

    const EDGES: [f32; 14] = [
        0.0,
        -0.0,
        0.1,
        1.0,
        -3.0,
        7e5,
        1e-45,
        -1e-30,
        1e30,
        f32::MAX,
        f32::MIN,
        f32::INFINITY,
        f32::NEG_INFINITY,
        f32::NAN,
    ];

    fn raw(parts: [f32; 3]) -> Raw {
        Raw(parts.map(f32::to_bits))
    }

    #[test]
    fn no_input_gives_nan_and_every_bit_is_pinned() {
        let mut pinned = hash(&[]);
        for [a, b, c] in EDGES.into_iter().flat_map(|a| EDGES.map(|b| EDGES.map(|c| [a, b, c]))).flatten() {
            let (one, other) = (raw([a, b, c]), raw([b, 2.5, a]));
            let unary = [Unary::SquareRoot, Unary::Normalize2, Unary::Normalize3].map(|it| it.apply(one));
            let binary = [Binary::Dot2, Binary::Dot3].map(|it| it.apply(one, other));
            let ternary = Ternary::ALL.iter().map(|it| it.apply(one, other, c.to_raw()));
            for bits in ternary.chain(unary).chain(binary).flat_map(|result| result.0) {
                assert!(!f32::from_bits(bits).is_nan(), "{a} {b} {c}");
                pinned = hash_on(pinned, &bits.to_le_bytes());
            }
        }
        assert_eq!(pinned, 0xd629_cbb7_88d8_0353);
    }

    #[test]
    fn the_longest_and_the_shortest_vectors_have_a_direction() {
        for size in [1e-45, 1e-30, 0.1, 1e30, f32::MAX, f32::INFINITY] {
            assert_eq!(normalize::<3>(raw([0.0, -size, 0.0])), raw([0.0, -1.0, 0.0]), "{size}");
        }
    }

    #[test]
    fn ends_are_reached_exactly() {
        let finite_edges = EDGES.into_iter().filter(|edge| edge.is_finite());
        for (from, to) in finite_edges.clone().flat_map(|from| finite_edges.clone().map(move |to| (from, to))) {
            let ends = |function: fn(Raw, Raw, f32) -> Raw, all_the_way| {
                [0.0, all_the_way].map(|amount| f32::from_raw(function(from.to_raw(), to.to_raw(), amount)))
            };
            assert_eq!(ends(lerp, 1.0), [from, to]);
            assert_eq!(ends(move_towards::<1>, f32::INFINITY), [from, to]);
        }
    }
}
