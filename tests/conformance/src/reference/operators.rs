//! What the operators and the built-in functions compute.

use std::cmp::Ordering::{Equal, Greater, Less};

use crate::ast::{Function, Operator};
use crate::value::Value::{self, Bool, Float, Int};

pub fn negate(value: Value) -> Value {
    match (value, value.components()) {
        (Int(number), _) => Int(number.saturating_neg()),
        (_, Some(components)) => Value::vector(components.iter().map(|component| -component)),
        _ => Float(-value.float()),
    }
}

/// Every operator but `&&` and `||`, which may not compute their right side.
pub fn binary(left: Value, operator: Operator, right: Value) -> Value {
    let order = match (left, right) {
        (Int(left), Int(right)) => Some(left.cmp(&right)),
        (Int(_) | Float(_), Int(_) | Float(_)) => left.float().partial_cmp(&right.float()),
        _ => (left == right).then_some(Equal),
    };
    match operator {
        Operator::Equal => Bool(order == Some(Equal)),
        Operator::NotEqual => Bool(order != Some(Equal)),
        Operator::Less => Bool(order == Some(Less)),
        Operator::LessOrEqual => Bool(matches!(order, Some(Less | Equal))),
        Operator::Greater => Bool(order == Some(Greater)),
        Operator::GreaterOrEqual => Bool(matches!(order, Some(Greater | Equal))),
        _ => arithmetic(left, operator, right),
    }
}

fn arithmetic(left: Value, operator: Operator, right: Value) -> Value {
    let on_floats = |left: f32, right: f32| match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide => left / right,
        Operator::Remainder if right == 0.0 => 0.0,
        Operator::Remainder => left % right,
        _ => panic!("{operator:?} is not arithmetic"),
    };
    match (left, operator, right) {
        (Int(left), Operator::Add, Int(right)) => Int(left.saturating_add(right)),
        (Int(left), Operator::Subtract, Int(right)) => Int(left.saturating_sub(right)),
        (Int(left), Operator::Multiply, Int(right)) => Int(left.saturating_mul(right)),
        (Int(left), Operator::Remainder, Int(right)) => Int(left.checked_rem(right).unwrap_or(0)),
        _ => match (left.components(), right.components()) {
            (Some(left), Some(right)) => Value::vector(left.iter().zip(right).map(|(l, r)| on_floats(*l, *r))),
            (Some(left), None) => Value::vector(left.iter().map(|l| on_floats(*l, right.float()))),
            (None, Some(right)) => Value::vector(right.iter().map(|r| on_floats(left.float(), *r))),
            (None, None) => Float(on_floats(left.float(), right.float())),
        },
    }
}

pub fn function(name: Function, args: &[Value]) -> Value {
    match (name, args) {
        (Function::Abs, &[Int(x)]) => Int(x.saturating_abs()),
        (Function::Abs, &[x]) => Float(x.float().abs()),
        (Function::Min, &[Int(a), Int(b)]) => Int(a.min(b)),
        (Function::Min, &[a, b]) => Float(a.float().min(b.float())),
        (Function::Max, &[Int(a), Int(b)]) => Int(a.max(b)),
        (Function::Max, &[a, b]) => Float(a.float().max(b.float())),
        (Function::Clamp, &[x, low, high]) => function(Function::Min, &[function(Function::Max, &[x, low]), high]),
        (Function::Int, &[x]) => Int(x.float() as i32),
        (Function::Length, &[vector]) => {
            let components = vector.components().expect("only a vector has a length");
            Float(components.iter().map(|component| component * component).sum::<f32>().sqrt())
        }
        (Function::Distance, &[a, b]) => function(Function::Length, &[arithmetic(a, Operator::Subtract, b)]),
        (Function::Vec2 | Function::Vec3, _) => Value::vector(args.iter().map(|arg| arg.float())),
        (Function::Random, &[low, _]) => Float(low.float()),
        (Function::Sign, &[x]) => Int(x.float().partial_cmp(&0.0).map_or(0, |order| order as i32)),
        (Function::Sqrt, &[x]) => Float(if x.float() > 0.0 { x.float().sqrt() } else { 0.0 }),
        _ => geometry(name, args),
    }
}

fn geometry(name: Function, args: &[Value]) -> Value {
    let tamed = |part: f32| if part.is_nan() { 0.0 } else { f64::from(part.clamp(f32::MIN, f32::MAX)) };
    let parts = |value: &Value| {
        value.components().map_or_else(|| vec![tamed(value.float())], |it| it.iter().copied().map(tamed).collect())
    };
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + a * b);
    let each =
        |a: &[f64], b: &[f64], mix: &dyn Fn(f64, f64) -> f64| a.iter().zip(b).map(|(&a, &b)| mix(a, b)).collect();
    let result: Vec<f64> = match (name, &args.iter().map(parts).collect::<Vec<_>>()[..]) {
        (Function::Dot, [a, b]) => vec![dot(a, b)],
        (Function::Normalize, [v]) if dot(v, v) == 0.0 => vec![0.0; v.len()],
        (Function::Normalize, [v]) => v.iter().map(|part| part / dot(v, v).sqrt()).collect(),
        (Function::Lerp, [from, to, t]) => each(from, to, &|a, b| if a == b { a } else { a * (1.0 - t[0]) + b * t[0] }),
        (Function::MoveTowards, [from, to, _]) => {
            let (gap, step): (Vec<f64>, _) = (each(from, to, &|a, b| b - a), f64::from(args[2].float()));
            let (length, step) = (dot(&gap, &gap).sqrt(), if step > 0.0 { step } else { 0.0 });
            if length <= step { to.clone() } else { each(from, &gap, &|a, gap| a + gap / length * step) }
        }
        _ => panic!("{name:?} does not take {args:?}"),
    };
    if let [number] = result[..] { Float(number as f32) } else { Value::vector(result.iter().map(|&part| part as f32)) }
}

/// Whether another result would be right too: a real roll, or a choice between `0.0` and `-0.0`.
pub fn is_unspecified(name: Function, args: &[Value]) -> bool {
    let has = |zero: f32| args.iter().any(|arg| arg.float().to_bits() == zero.to_bits());
    match name {
        Function::Min | Function::Max | Function::Clamp => has(0.0) && has(-0.0),
        Function::Random => args[0].float() != args[1].float() || !args[0].float().is_finite() || has(-0.0),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_fails_at_the_edges() {
        assert_eq!(binary(Int(i32::MAX), Operator::Add, Int(1)), Int(i32::MAX));
        assert_eq!(binary(Int(i32::MIN), Operator::Remainder, Int(-1)), Int(0));
        assert_eq!(binary(Int(-7), Operator::Remainder, Int(2)), Int(-1));
        assert_eq!(binary(Float(1.5), Operator::Remainder, Int(0)), Float(0.0));
        assert_eq!(binary(Int(1), Operator::Divide, Int(2)), Float(0.5));
        assert_eq!(binary(Float(f32::NAN), Operator::NotEqual, Float(f32::NAN)), Bool(true));
        assert_eq!(negate(Int(i32::MIN)), Int(i32::MAX));
        assert_eq!(function(Function::Int, &[Float(f32::NAN)]), Int(0));
        assert_eq!(function(Function::Clamp, &[Float(f32::NAN), Int(3), Int(1)]), Float(1.0));
    }
}
