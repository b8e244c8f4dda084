//! Prints values: bare where RON can hold them, else as an expression in a string.

use super::Printer;
use super::ron::{Fields, Ron};
use crate::ast::{Call, Expr, Function, Operator, Param, Passing};
use crate::schema;
use crate::value::{Type, Value};

/// From loosest to tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Tightness {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Unary,
    Operand,
}

impl Printer<'_> {
    pub fn value(&mut self, expr: &Expr) -> Ron {
        match expr {
            Expr::Literal(text @ Value::Text(_)) => Ron::atom(text),
            _ if self.whim.one_in(4) => Ron::quoted(&self.expression(expr, Tightness::Or)),
            Expr::Literal(value) => Ron::atom(value),
            Expr::Name(name) => Ron::name(name),
            Expr::Count(list) => Ron::positional("count", [self.call(list)]),
            Expr::Ask(call) => self.call(call),
            Expr::If(parts) => Ron::positional("if", parts.iter().map(|part| self.value(part))),
            Expr::Function(function @ (Function::Random | Function::Vec2 | Function::Vec3), args) => {
                Ron::positional(&function_name(*function), args.iter().map(|arg| self.value(arg)))
            }
            _ => Ron::quoted(&self.expression(expr, Tightness::Or)),
        }
    }

    pub fn call(&mut self, call: &Call) -> Ron {
        if skips_an_argument(call) {
            return self.named_call(call);
        }
        let fields = self.arguments(&call.args, schema::signature(call.name).params);
        self.with_fields(call.name, fields)
    }

    pub fn named_call(&mut self, call: &Call) -> Ron {
        let fields = self.arguments(&call.args, schema::signature(call.name).params);
        if fields.is_empty() { Ron::atom(call.name) } else { Ron::named(call.name, fields) }
    }

    pub fn arguments(&mut self, args: &[(&'static str, Expr)], params: &[Param]) -> Fields {
        let mut argument = |name: &str, arg: &Expr| {
            let param = params.iter().find(|param| param.name == name).expect("every argument has a parameter");
            match arg {
                // Quoted, this name would no longer be plainly a variable.
                Expr::Name(bare) if param.passing == Passing::Out => Ron::name(bare),
                _ if param.ty == Type::Text => self.text(arg),
                _ => self.value(arg),
            }
        };
        args.iter().map(|(name, arg)| (*name, argument(name, arg))).collect()
    }

    /// Never an expression in quotes, which would be the text itself.
    fn text(&mut self, expr: &Expr) -> Ron {
        match expr {
            Expr::Name(bare) => Ron::atom(bare),
            Expr::If(parts) => {
                Ron::positional("if", [self.value(&parts[0]), self.text(&parts[1]), self.text(&parts[2])])
            }
            _ => self.value(expr),
        }
    }

    /// Now and then it becomes a def, which must change nothing.
    fn expression(&mut self, expr: &Expr, needed: Tightness) -> String {
        if !(self.whim.one_in(6) && can_be_a_def(expr)) {
            return self.written_out(expr, needed);
        }
        let text = self.written_out(expr, Tightness::Or);
        let name = format!("def_{}", self.defs.len());
        self.defs.push((name.clone(), text));
        name
    }

    /// In brackets if it binds more loosely than `needed`.
    fn written_out(&mut self, expr: &Expr, needed: Tightness) -> String {
        let (text, tightness) = match expr {
            Expr::Binary(left, operator, right) => {
                let (symbol, word, tightness, of_left, of_right) = syntax(*operator);
                let symbol = word.filter(|_| self.whim.one_in(2)).unwrap_or(symbol);
                let (left, right) = (self.expression(left, of_left), self.expression(right, of_right));
                let text = format!("{left} {symbol} {right}");
                return if tightness < needed || self.whim.one_in(8) { format!("({text})") } else { text };
            }
            Expr::Negate(operand) => (format!("-{}", self.expression(operand, Tightness::Operand)), Tightness::Unary),
            Expr::Not(operand) => {
                let symbol = if self.whim.one_in(2) { "not " } else { "!" };
                (format!("{symbol}{}", self.expression(operand, Tightness::Unary)), Tightness::Unary)
            }
            _ => {
                let text = self.operand(expr);
                let tightness = if text.starts_with('-') { Tightness::Unary } else { Tightness::Operand };
                (text, tightness)
            }
        };
        if tightness < needed { format!("({text})") } else { text }
    }

    fn operand(&mut self, expr: &Expr) -> String {
        if let Some(parameter) = self.out_of_sight(expr) {
            return parameter;
        }
        match expr {
            Expr::Literal(Value::Text(text)) => format!("'{text}'"),
            Expr::Literal(Value::Stance(variant)) if self.whim.one_in(2) => format!("Stance.{variant}"),
            Expr::Literal(value) => value.to_string(),
            Expr::Name(name) => name.to_string(),
            Expr::Dt => "dt".into(),
            Expr::EventData { event, field } => format!("{event}.{field}"),
            Expr::Ask(call) => self.question(call),
            Expr::Count(list) => format!("count({})", self.question(list)),
            Expr::Component(vector, axis) => {
                format!("{}.{}", self.expression(vector, Tightness::Operand), ["x", "y", "z"][*axis])
            }
            Expr::Function(function, args) => self.application(&function_name(*function), args.iter()),
            Expr::If(parts) => self.application("if", parts.iter()),
            Expr::TimeInState => "time_in_state".into(),
            Expr::In(state) => format!("in({})", self.state_name(*state)),
            Expr::CameFrom(state) => format!("came_from({})", self.state_name(*state)),
            Expr::Running(action) => format!("running({action})"),
            Expr::Negate(_) | Expr::Not(_) | Expr::Binary(..) => self.expression(expr, Tightness::Operand),
        }
    }

    fn question(&mut self, call: &Call) -> String {
        if call.args.is_empty() && !self.whim.one_in(3) {
            return call.name.into();
        }
        assert!(!skips_an_argument(call), "arguments in an expression are positional");
        self.application(call.name, call.args.iter().map(|(_, arg)| arg))
    }

    fn application<'e>(&mut self, name: &str, args: impl Iterator<Item = &'e Expr>) -> String {
        let args: Vec<String> = args.map(|arg| self.expression(arg, Tightness::Or)).collect();
        format!("{name}({})", args.join(", "))
    }
}

/// A name may be an `Out` argument, and the name of a state is printed for the place where it stands.
fn can_be_a_def(expr: &Expr) -> bool {
    let mut names_a_state = false;
    expr.clone().for_each(&mut |part| names_a_state |= matches!(part, Expr::In(_) | Expr::CameFrom(_)));
    !names_a_state && !matches!(expr, Expr::Name(_))
}

fn skips_an_argument(call: &Call) -> bool {
    call.args.iter().zip(schema::signature(call.name).params).any(|((name, _), param)| *name != param.name)
}

fn function_name(function: Function) -> String {
    format!("{function:?}").replace("Towards", "_towards").to_lowercase()
}

/// An operator's symbol, its word, its tightness, and the tightness needed on its left and on its right.
fn syntax(operator: Operator) -> (&'static str, Option<&'static str>, Tightness, Tightness, Tightness) {
    use Tightness::{And, Comparison, Or, Product, Sum, Unary};
    match operator {
        Operator::Or => ("||", Some("or"), Or, Or, And),
        Operator::And => ("&&", Some("and"), And, And, Comparison),
        Operator::Equal => ("==", None, Comparison, Sum, Sum),
        Operator::NotEqual => ("!=", None, Comparison, Sum, Sum),
        Operator::Less => ("<", None, Comparison, Sum, Sum),
        Operator::LessOrEqual => ("<=", None, Comparison, Sum, Sum),
        Operator::Greater => (">", None, Comparison, Sum, Sum),
        Operator::GreaterOrEqual => (">=", None, Comparison, Sum, Sum),
        Operator::Add => ("+", None, Sum, Sum, Product),
        Operator::Subtract => ("-", None, Sum, Sum, Product),
        Operator::Multiply => ("*", None, Product, Product, Unary),
        Operator::Divide => ("/", None, Product, Product, Unary),
        Operator::Remainder => ("%", None, Product, Product, Unary),
    }
}
