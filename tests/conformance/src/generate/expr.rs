//! Generates well-typed expressions and calls.

use super::{Generator, Luck};
use crate::ast::Operator::{self, *};
use crate::ast::{Call, Expr, Function, Param, Passing};
use crate::schema::{self, Signature};
use crate::value::{Name, Type, Value};

const COMPARISONS: [Operator; 6] = [Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual];

impl Generator {
    /// A value for a place of this type, which may be an `Int` where a `Float` is wanted. It writes nothing.
    pub(super) fn value(&mut self, ty: Type) -> Expr {
        let depth = self.pick(&[0, 0, 1, 1, 2, 4]);
        self.fitting(ty, depth)
    }

    /// A `Bool` that a scenario is likely to turn on and off.
    pub(super) fn guard(&mut self) -> Expr {
        match self.roll(20) {
            0..=7 => Expr::Ask(self.condition()),
            8..=9 => Expr::Not(Box::new(self.guard())),
            10..=12 => Expr::binary(self.guard(), self.pick(&[And, And, Or]), self.guard()),
            13..=15 => {
                let ty = self.pick(&[Type::Int, Type::Float]);
                Expr::binary(Expr::Name(self.assignable(ty)), self.pick(&COMPARISONS), Expr::Literal(self.literal(ty)))
            }
            16..=17 if !self.scope.states.is_empty() => self.state_question(),
            _ => self.exactly(Type::Bool, 2),
        }
    }

    /// A guard that is not always true, which would count as none in a cycle of `Immediately` transitions.
    pub(super) fn changing_guard(&mut self) -> Expr {
        let changing = match self.roll(4) {
            0 => Expr::Name(self.assignable(Type::Bool)),
            1 => self.state_question(),
            _ => Expr::Ask(self.condition()),
        };
        if self.percent(50) { changing } else { Expr::binary(changing, And, self.guard()) }
    }

    pub(super) fn condition(&mut self) -> Call {
        let may_write = self.scope.may_write;
        let allowed: Vec<_> = schema::CONDITIONS.iter().filter(|condition| may_write || !condition.writes()).collect();
        let condition = self.pick(&allowed);
        self.call(condition)
    }

    pub(super) fn duration(&mut self) -> Expr {
        if let Some(seconds) = self.tunable_number(Type::Float) {
            return seconds;
        }
        match self.roll(12) {
            0 => self.computed(Type::Float),
            1 => Expr::binary(Expr::Name(self.assignable(Type::Int)), Multiply, Expr::float(0.1)),
            2 => Expr::Ask(self.call(schema::signature("clip_length"))),
            3 => self.random(),
            4 => Expr::int(self.pick(&[0, 1, 2])),
            _ => Expr::float(self.pick(&[0.05, 0.1, 0.1001, 0.2, 0.25, 0.3, 0.5, 0.75])),
        }
    }

    /// Now and then a `within` or a `held`. It is never a constant 0, and computing it has no effect.
    pub(super) fn grace_period(&mut self, likelihood: u32) -> Option<Expr> {
        (self.is_latest() && self.percent(likelihood)).then(|| match self.roll(6) {
            0 => Expr::binary(Expr::Name(self.assignable(Type::Int)), Multiply, Expr::float(0.1)),
            _ => self
                .tunable_number(Type::Float)
                .unwrap_or_else(|| Expr::float(self.pick(&[0.05, 0.1, 0.2, 0.25, 0.5, 2.0]))),
        })
    }

    pub(super) fn count(&mut self) -> Expr {
        if let Some(times) = self.tunable_number(Type::Int) {
            return times;
        }
        if self.percent(30) { self.computed(Type::Int) } else { Expr::int(self.rng.i32(1..=3)) }
    }

    /// Depends on a variable, so that no compiler can refuse it as a constant out of range.
    pub(super) fn computed(&mut self, ty: Type) -> Expr {
        let variable = Expr::Name(self.assignable(ty));
        if self.percent(50) {
            return variable;
        }
        Expr::binary(variable, self.pick(&[Add, Subtract, Multiply, Remainder]), self.fitting(ty, 1))
    }

    pub(super) fn call(&mut self, signature: &Signature) -> Call {
        Call { name: signature.name, args: self.arguments(signature.params) }
    }

    pub(super) fn arguments(&mut self, params: &[Param]) -> Vec<(Name, Expr)> {
        let argument = |param: &Param| match param.passing {
            Passing::Optional(_) if self.percent(35) => None,
            Passing::Out => Some((param.name, Expr::Name(self.out_argument(param.ty)))),
            _ if self.percent(40) => Some((param.name, Expr::Literal(self.literal(param.ty)))),
            _ => Some((param.name, self.value(param.ty))),
        };
        params.iter().filter_map(argument).collect()
    }

    fn fitting(&mut self, ty: Type, depth: u32) -> Expr {
        let ty = if ty == Type::Float && self.percent(30) { Type::Int } else { ty };
        self.exactly(ty, depth)
    }

    fn exactly(&mut self, ty: Type, depth: u32) -> Expr {
        let Some(depth) = depth.checked_sub(1).filter(|_| self.percent(85)) else { return self.operand(ty) };
        match ty {
            _ if self.is_latest() && self.percent(12) => {
                Expr::If(Box::new([self.exactly(Type::Bool, depth), self.exactly(ty, depth), self.exactly(ty, depth)]))
            }
            Type::Bool => self.logic(depth),
            Type::Int | Type::Float => self.arithmetic(ty, depth),
            Type::Vec2 | Type::Vec3 => self.geometry(ty, depth),
            Type::Handle | Type::Stance | Type::Text => self.operand(ty),
        }
    }

    fn operand(&mut self, ty: Type) -> Expr {
        let in_graph = !self.scope.states.is_empty();
        let queries: Vec<_> = schema::QUERIES.iter().filter(|query| query.returns == Some(ty)).collect();
        match (self.roll(12), ty) {
            (0..=2, _) => Expr::Literal(self.literal(ty)),
            (3..=4, Type::Bool) => Expr::Ask(self.without_writes(Self::condition)),
            (3, _) if !queries.is_empty() => Expr::Ask(self.call(queries[0])),
            (4, Type::Int) if self.is_latest() => Expr::Count(self.list()),
            (4, Type::Float) => Expr::Dt,
            (5, Type::Int) => Expr::EventData { event: "hit", field: "amount" },
            (5, Type::Float) => Expr::EventData { event: "noise", field: "volume" },
            (5, Type::Handle) => Expr::EventData { event: "noise", field: "source" },
            (6, Type::Float) if in_graph => Expr::TimeInState,
            (5..=6, Type::Bool) if in_graph => self.state_question(),
            _ => self.readable(ty).map_or_else(|| Expr::Literal(self.literal(ty)), Expr::Name),
        }
    }

    fn state_question(&mut self) -> Expr {
        let state = self.scope.states[self.rng.usize(..self.scope.states.len())];
        if self.percent(50) { Expr::In(state) } else { Expr::CameFrom(state) }
    }

    fn logic(&mut self, depth: u32) -> Expr {
        let (ty, operator) = match self.roll(8) {
            0 => return Expr::Not(Box::new(self.exactly(Type::Bool, depth))),
            1..=2 => (Type::Bool, self.pick(&[And, Or])),
            3..=4 => (self.pick(&Type::OF_VARIABLES), self.pick(&[Equal, NotEqual])),
            _ => (Type::Float, self.pick(&COMPARISONS)),
        };
        Expr::binary(self.fitting(ty, depth), operator, self.fitting(ty, depth))
    }

    fn arithmetic(&mut self, ty: Type, depth: u32) -> Expr {
        let (vector, axes) = self.pick(&[(Type::Vec2, 2), (Type::Vec3, 3)]);
        match (self.roll(20), ty) {
            (0, _) => Expr::Negate(Box::new(self.exactly(ty, depth))),
            (1, _) => Expr::Function(Function::Abs, self.numbers(ty, 1, depth)),
            (2..=3, _) => Expr::Function(self.pick(&[Function::Min, Function::Max]), self.numbers(ty, 2, depth)),
            (4, _) => Expr::Function(Function::Clamp, self.numbers(ty, 3, depth)),
            (5..=6, Type::Int) => Expr::Function(Function::Int, vec![self.exactly(Type::Float, depth)]),
            (7, Type::Int) => {
                Expr::binary(self.exactly(ty, depth), self.pick(&[Add, Subtract, Multiply]), Expr::int(i32::MAX))
            }
            (5..=6, Type::Float) => Expr::binary(self.fitting(ty, depth), Divide, self.fitting(ty, depth)),
            (7, Type::Float) => Expr::Component(Box::new(self.exactly(vector, depth)), self.rng.usize(..axes)),
            (8, Type::Float) => Expr::Function(Function::Length, vec![self.exactly(vector, depth)]),
            (9, Type::Float) => {
                Expr::Function(Function::Distance, vec![self.exactly(vector, depth), self.exactly(vector, depth)])
            }
            (10, Type::Float) => self.random(),
            (11, Type::Int) if self.is_latest() => {
                Expr::Function(Function::Sign, vec![self.fitting(Type::Float, depth)])
            }
            (11, Type::Float) if self.is_latest() => Expr::Function(Function::Sqrt, vec![self.fitting(ty, depth)]),
            (12, Type::Float) if self.is_latest() => {
                Expr::Function(Function::Dot, vec![self.exactly(vector, depth), self.exactly(vector, depth)])
            }
            (13..=14, Type::Float) if self.is_latest() => self.blend(ty, depth),
            _ => {
                let [left, right] = self.numbers(ty, 2, depth).try_into().expect("two were asked for");
                Expr::binary(left, self.pick(&[Add, Subtract, Multiply, Remainder]), right)
            }
        }
    }

    fn blend(&mut self, ty: Type, depth: u32) -> Expr {
        let args = [ty, ty, Type::Float].map(|ty| self.fitting(ty, depth));
        Expr::Function(self.pick(&[Function::Lerp, Function::MoveTowards]), args.into())
    }

    /// Numbers whose common type is exactly `ty`.
    fn numbers(&mut self, ty: Type, count: usize, depth: u32) -> Vec<Expr> {
        let deciding = self.rng.usize(..count);
        (0..count).map(|i| if i == deciding { self.exactly(ty, depth) } else { self.fitting(ty, depth) }).collect()
    }

    fn geometry(&mut self, ty: Type, depth: u32) -> Expr {
        let (constructor, axes) = if ty == Type::Vec2 { (Function::Vec2, 2) } else { (Function::Vec3, 3) };
        match self.roll(10) {
            0 => Expr::Negate(Box::new(self.exactly(ty, depth))),
            1..=2 => Expr::binary(self.exactly(ty, depth), self.pick(&[Add, Subtract]), self.exactly(ty, depth)),
            3 => {
                Expr::binary(self.exactly(ty, depth), self.pick(&[Multiply, Divide]), self.fitting(Type::Float, depth))
            }
            4 => Expr::binary(self.fitting(Type::Float, depth), Multiply, self.exactly(ty, depth)),
            5 if self.is_latest() => Expr::Function(Function::Normalize, vec![self.exactly(ty, depth)]),
            6..=7 if self.is_latest() => self.blend(ty, depth),
            _ => Expr::Function(constructor, (0..axes).map(|_| self.fitting(Type::Float, depth)).collect()),
        }
    }

    fn random(&mut self) -> Expr {
        let low = self.pick(&[0.0, 0.1, 0.25]);
        let high = if self.luck == Luck::Real { low + 0.5 } else { low };
        Expr::Function(Function::Random, [low, high].map(|bound| Expr::Literal(Value::Float(bound))).into())
    }
}
