//! Conditions that only compare one variable with fixed values, of which a few samples tell everything.

use aicc_runtime::format::{Binary, Data, Raw, Unary};

use crate::model::{Expression, ExpressionKind, Operation, Type};

/// Every sample is tried on every comparison, so longer conditions are left alone.
const MOST_COMPARISONS: usize = 8;

pub(super) struct Comparison<'a> {
    condition: &'a Expression,
    variable: &'a str,
    /// Values of the variable on both sides of each bound, and on it.
    samples: Vec<Raw>,
    pub count: usize,
    /// One of the bounds is a `const`.
    pub is_tuned: bool,
}

impl<'a> Comparison<'a> {
    pub fn of(condition: &'a Expression) -> Option<Self> {
        let mut comparison = Comparison { condition, variable: "", samples: Vec::new(), count: 0, is_tuned: false };
        comparison.add(condition).map(|()| comparison)
    }

    /// What it gives, if that is the same whatever the variable holds.
    pub fn constant(&self) -> Option<bool> {
        let first = self.holds(*self.samples.first()?);
        self.samples.iter().all(|&sample| self.holds(sample) == first).then_some(first)
    }

    /// Whether it is true whenever `other` is, and that is sometimes.
    pub fn covers(&self, other: &Comparison) -> bool {
        let mut true_for_other = self.samples.iter().chain(&other.samples).filter(|&&it| other.holds(it)).peekable();
        self.variable == other.variable && true_for_other.peek().is_some() && true_for_other.all(|&it| self.holds(it))
    }

    fn holds(&self, sample: Raw) -> bool {
        self.condition.evaluate(&mut |_| Some(sample)).is_some_and(bool::from_raw)
    }

    fn add(&mut self, part: &'a Expression) -> Option<()> {
        let (first, operations) = match &part.kind {
            ExpressionKind::All(terms) | ExpressionKind::Any(terms) => {
                return terms.iter().try_for_each(|it| self.add(it));
            }
            ExpressionKind::If(parts) if part.ty == Type::Bool => return parts.iter().try_for_each(|it| self.add(it)),
            _ => without_conversions(part),
        };
        match operations[..] {
            [] if matches!(first.kind, ExpressionKind::Variable(_)) => self.compare(first, None),
            [] if !std::ptr::eq(first, part) => self.add(first),
            [Operation::Binary(operator, second) | Operation::Swapped(operator, second)] if compares(*operator) => {
                let (second, operations) = without_conversions(second);
                operations.is_empty().then_some(())?;
                let is_first = matches!(first.kind, ExpressionKind::Variable(_));
                if is_first { self.compare(first, Some(second)) } else { self.compare(second, Some(first)) }
            }
            _ => None,
        }
    }

    fn compare(&mut self, variable: &'a Expression, bound: Option<&Expression>) -> Option<()> {
        let ExpressionKind::Variable(place) = &variable.kind else { return None };
        self.count += 1;
        (self.count == 1 || self.count <= MOST_COMPARISONS && self.variable == place.name()).then_some(())?;
        self.variable = place.name();
        let number = match bound {
            Some(bound) => {
                self.is_tuned |= !matches!(bound.kind, ExpressionKind::Literal(_));
                let raw = bound.constant()?.raw();
                if bound.ty == Type::Float { f64::from(f32::from_raw(raw)) } else { f64::from(i32::from_raw(raw)) }
            }
            None => 0.0,
        };
        let (float, int) = (number as f32, number as i32);
        let around = [int.saturating_sub(1), int, int.saturating_add(1)];
        match &variable.ty {
            Type::Bool => self.samples.extend([false, true].map(Data::to_raw)),
            Type::Int => self.samples.extend(around.map(Data::to_raw)),
            Type::Float => self.samples.extend([float.next_down(), float, float.next_up()].map(Data::to_raw)),
            Type::Enum(it) => {
                let variants = around.into_iter().filter(|&variant| (variant as usize) < it.variants.len());
                self.samples.extend(variants.map(Data::to_raw));
            }
            _ => return None,
        }
        Some(())
    }
}

/// The first operand, and its operations other than widening and `!`.
pub(super) fn without_conversions(value: &Expression) -> (&Expression, Vec<&Operation>) {
    let ExpressionKind::Apply(first, operations) = &value.kind else { return (value, Vec::new()) };
    (first, operations.iter().filter(|it| !matches!(it, Operation::Unary(Unary::Widen | Unary::Not))).collect())
}

fn compares(operator: Binary) -> bool {
    use Binary::{AtMostFloat, AtMostInt, EqualFloat, LessFloat, LessInt, Same};
    matches!(operator, Same | EqualFloat | LessInt | LessFloat | AtMostInt | AtMostFloat)
}

/// What a `!` stands before.
pub(super) fn negated(value: &Expression) -> Option<&Expression> {
    match &value.kind {
        ExpressionKind::Apply(inner, operations) if matches!(operations[..], [Operation::Unary(Unary::Not)]) => {
            Some(inner)
        }
        _ => None,
    }
}
