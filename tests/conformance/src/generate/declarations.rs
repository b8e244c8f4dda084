//! Generates constants, variables and parameters, and finds the names in scope.

use super::Generator;
use crate::ast::{Declarations, Expr, Function, Operator, Param, Passing, Variable};
use crate::schema;
use crate::value::{Name, Type, Value};

/// Subtrees draw on the same names as their users, to show that each file has its own.
pub const VARIABLE_NAMES: [Name; 5] = ["combo", "mood", "since", "goal", "怒气"];
const CONSTANT_NAMES: [Name; 3] = ["pace", "limit", "tuning"];
const PARAM_NAMES: [Name; 3] = ["reach", "amount", "choice"];

impl Generator {
    pub(super) fn declarations(&mut self) -> Declarations {
        let constant = |this: &mut Self| {
            let ty = this.pick(&[Type::Float, Type::Float, Type::Int, Type::Bool]);
            this.literal(ty)
        };
        Declarations {
            params: Vec::new(),
            consts: CONSTANT_NAMES.into_iter().filter_map(|name| Some((name, self.maybe(35, constant)?))).collect(),
            vars: VARIABLE_NAMES.into_iter().filter_map(|name| self.maybe(35, |this| this.variable(name))).collect(),
        }
    }

    pub(super) fn variable(&mut self, name: Name) -> Variable {
        if self.percent(25) {
            return Variable::Timer(name);
        }
        let ty = self.variable_type();
        Variable::Plain(name, ty, self.maybe(50, |this| this.literal(ty)))
    }

    pub(super) fn params(&mut self) -> Vec<Param> {
        PARAM_NAMES.into_iter().filter_map(|name| self.maybe(55, |this| this.param(name))).collect()
    }

    /// Half of all behaviours have none, since a constant is compiled in other ways.
    pub(super) fn tunable_params(&mut self) -> Vec<Param> {
        if !self.is_latest() || self.percent(50) {
            return Vec::new();
        }
        let types = [Type::Float, Type::Int, self.variable_type()];
        let param = |(name, ty)| Param { name, ty, passing: Passing::Optional(self.literal(ty)) };
        PARAM_NAMES.into_iter().zip(types).map(param).collect()
    }

    /// A number that is made only of a parameter and literals, and so follows a `Tune` at once.
    pub(super) fn tunable_number(&mut self, ty: Type) -> Option<Expr> {
        let param = Expr::Name(self.scope.tunable.iter().find(|param| param.ty == ty)?.name);
        let other = if ty == Type::Float { Expr::float(0.5) } else { Expr::int(2) };
        self.maybe(30, |this| match this.roll(4) {
            0 => Expr::binary(param, this.pick(&[Operator::Add, Operator::Multiply]), other),
            1 => Expr::Function(Function::Min, vec![param, other]),
            _ => param,
        })
    }

    /// Those that the game can set.
    pub(super) fn shared_variables(&self) -> impl Iterator<Item = Variable> + use<> {
        let of_group = if self.has_group() { schema::GROUP_VARIABLES } else { &[] };
        schema::BLACKBOARD.iter().chain(of_group).copied()
    }

    fn param(&mut self, name: Name) -> Param {
        let ty = if self.percent(10) { Type::Text } else { self.variable_type() };
        let passing = match self.roll(3) {
            0 if ty != Type::Text => Passing::Out,
            1 => Passing::Optional(self.literal(ty)),
            _ => Passing::Required,
        };
        Param { name, ty, passing }
    }

    pub(super) fn variable_type(&mut self) -> Type {
        if self.percent(60) { self.pick(&[Type::Bool, Type::Int, Type::Float]) } else { self.pick(&Type::OF_VARIABLES) }
    }

    /// Drawn from few values, so that comparisons come out both ways and answers fit calls.
    pub(super) fn literal(&mut self, ty: Type) -> Value {
        match ty {
            Type::Bool => Value::Bool(self.rng.bool()),
            Type::Int => Value::Int(self.pick(&[-1, 0, 1, 1, 2, 2, 3, 7])),
            Type::Float => Value::Float(self.pick(&[-1.5, 0.0, 0.1, 0.25, 0.3, 0.5, 1.0, 2.0, 3.5, 100.0])),
            Type::Vec2 => Value::vector([(); 2].map(|()| self.literal(Type::Float).float())),
            Type::Vec3 => Value::vector([(); 3].map(|()| self.literal(Type::Float).float())),
            Type::Handle => Value::Handle(None),
            Type::Stance => Value::Stance(self.pick(&schema::STANCES)),
            Type::Text => Value::Text(self.pick(&["Idle", "Swing", "a + b"])),
        }
    }

    /// A variable, a constant or a parameter. There is one of every type but `Text`.
    pub(super) fn readable(&mut self, ty: Type) -> Option<Name> {
        let Declarations { params, consts, .. } = &self.scope.declarations;
        let constants = consts.iter().map(|(name, value)| (*name, value.ty()));
        let fixed = constants.chain(params.iter().map(|param| (param.name, param.ty)));
        let names: Vec<Name> = fixed.filter(|(_, of)| *of == ty).map(|(name, _)| name).collect();
        if !names.is_empty() && self.percent(60) {
            return Some(self.pick(&names));
        }
        (ty != Type::Text).then(|| self.assignable(ty))
    }

    pub(super) fn assignable(&mut self, ty: Type) -> Name {
        self.pick_variable(|variable| variable.ty() == ty)
    }

    pub(super) fn out_argument(&mut self, ty: Type) -> Name {
        self.pick_variable(|variable| matches!(variable, Variable::Plain(_, of, _) if *of == ty))
    }

    fn pick_variable(&mut self, suits: impl Fn(&Variable) -> bool) -> Name {
        let Declarations { params, vars, .. } = &self.scope.declarations;
        let outs = params.iter().filter(|param| param.passing == Passing::Out);
        let outs = outs.map(|param| Variable::Plain(param.name, param.ty, None));
        let variables = self.shared_variables().chain(vars.iter().copied()).chain(outs);
        let names: Vec<Name> = variables.filter(suits).map(|variable| variable.name()).collect();
        self.pick(&names)
    }
}
