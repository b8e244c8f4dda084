//! Expressions, and the calls that they and the nodes make to the game.

use super::agent::{Agent, Site};
use super::game::literal_arg;
use super::{operators, time};
use crate::ast::{Call, Expr, Operator, Param, Passing};
use crate::schema;
use crate::value::{Name, Value};

impl<'a> Agent<'a> {
    pub fn evaluate(&mut self, expr: &Expr, site: Site) -> Value {
        match expr {
            Expr::Literal(value) => *value,
            Expr::Name(name) => self.read(name, site),
            Expr::Dt => Value::Float(time::seconds(self.dt)),
            Expr::EventData { event, field } => self.read_data(event, field, site),
            Expr::Ask(call) => self.ask(call, site),
            Expr::Count(list) => Value::Int(self.ask_for_list(list, site).len() as i32),
            Expr::Negate(operand) => operators::negate(self.evaluate(operand, site)),
            Expr::Not(operand) => Value::Bool(!self.evaluate(operand, site).bool()),
            Expr::Binary(left, operator, right) => match (self.evaluate(left, site), operator) {
                (decided @ Value::Bool(true), Operator::Or) | (decided @ Value::Bool(false), Operator::And) => decided,
                (_, Operator::Or | Operator::And) => self.evaluate(right, site),
                (left, _) => operators::binary(left, *operator, self.evaluate(right, site)),
            },
            Expr::Component(vector, axis) => {
                Value::Float(self.evaluate(vector, site).components().expect("only a vector has components")[*axis])
            }
            Expr::Function(function, args) => {
                let args: Vec<Value> = args.iter().map(|arg| self.evaluate(arg, site)).collect();
                self.unspecified |= operators::is_unspecified(*function, &args);
                operators::function(*function, &args)
            }
            Expr::If(parts) => {
                let [test, if_true, if_false] = &**parts;
                let side = if self.evaluate(test, site).bool() { if_true } else { if_false };
                self.evaluate(side, site)
            }
            Expr::TimeInState => {
                Value::Float(time::seconds(time::elapsed(&mut self.states[site.state].entered_at, self.now)))
            }
            Expr::In(state) => Value::Bool(self.states[self.state_index(*state)].active),
            Expr::CameFrom(state) => Value::Bool(self.came_from(self.state_index(*state))),
            Expr::Running(action) => Value::Bool(self.is_action_running(action)),
        }
    }

    /// Asks a condition or a query. A condition that answers true writes its `Out` arguments.
    pub fn ask(&mut self, call: &Call, site: Site) -> Value {
        let signature = schema::signature(call.name);
        let returns = signature.returns.expect("only conditions and queries are asked");
        let Some((pattern, &[answer])) = self.find_answer(call, site) else { return returns.zero() };
        if answer == Value::Bool(true) {
            for param in signature.params.iter().filter(|param| param.passing == Passing::Out) {
                match literal_arg(pattern, param.name) {
                    Some(value) => _ = self.assign(out_variable(call, param), value, site),
                    None => self.unspecified = true,
                }
            }
        }
        answer.widened_to(returns)
    }

    pub fn ask_for_list(&mut self, call: &Call, site: Site) -> &'a [Value] {
        self.find_answer(call, site).map_or(&[], |(_, items)| items)
    }

    fn find_answer(&mut self, call: &Call, site: Site) -> Option<(&'a Call, &'a [Value])> {
        let ins = schema::signature(call.name).params.iter().filter(|param| param.passing != Passing::Out);
        let args: Vec<_> = ins.map(|param| (param.name, self.argument(call, param, site))).collect();
        self.game.answer(call.name, &args)
    }

    /// Computes an action's arguments, and spells the call as the trace does.
    pub fn spell_call(&mut self, call: &Call, site: Site) -> String {
        let spell = |param: &Param| match param.passing {
            Passing::Out => format!("{}: {}", param.name, self.declared_name(out_variable(call, param), site)),
            _ => format!("{}: {}", param.name, self.argument(call, param, site)),
        };
        let args: Vec<String> = schema::signature(call.name).params.iter().map(spell).collect();
        if args.is_empty() { call.name.to_string() } else { format!("{}({})", call.name, args.join(", ")) }
    }

    fn argument(&mut self, call: &Call, param: &Param, site: Site) -> Value {
        match (call.arg(param.name), param.passing) {
            (Some(arg), _) => self.evaluate(arg, site).widened_to(param.ty),
            (None, Passing::Optional(default)) => default,
            (None, _) => panic!("`{}` needs `{}`", call.name, param.name),
        }
    }
}

fn out_variable(call: &Call, param: &Param) -> Name {
    let Some(Expr::Name(variable)) = call.arg(param.name) else { panic!("`{}` takes a variable", param.name) };
    variable
}
