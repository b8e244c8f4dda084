//! `if(test, a, b)`, whose two values come to one type.

use super::ExpressionChecker;
use crate::base::Code;
use crate::check::read::{CallSite, Slot, Term, described};
use crate::model::{Expression, ExpressionKind, Type};
use crate::vocabulary::{Builtin, Words};

impl ExpressionChecker<'_> {
    pub fn choice(&mut self, call: &CallSite<'_>, hint: Option<&Type>) -> Option<Expression> {
        let terms = self.names.bind(call, &Slot::of_word(Builtin::If.word())).terms;
        let test = terms[0].and_then(|test| self.typed(test, &Type::Bool, "the test of `if`"));
        let sides = [terms[1]?, terms[2]?];
        let [a, b] = if hint.is_some() { sides.map(|side| self.side(side, hint)) } else { self.pair(sides) };
        self.chosen(call, [test, a, b])
    }

    /// Where a `Text` is wanted, a string is the text itself, as it is outside an `if`.
    fn side(&mut self, term: Term<'_>, hint: Option<&Type>) -> Option<Expression> {
        match hint {
            Some(Type::Text) => self.argument_value(term, &Type::Text, "if"),
            _ => self.term(term, hint),
        }
    }

    fn chosen(&mut self, call: &CallSite<'_>, [test, a, b]: [Option<Expression>; 3]) -> Option<Expression> {
        let (a, b) = (a?, b?);
        let (a, b) = match (&a.ty, &b.ty) {
            (one, other) if one == other => (a, b),
            (Type::Int, Type::Float) | (Type::Float, Type::Int) => (a.widened(), b.widened()),
            (one, other) => {
                let message = format!("this is {}, but the value before it is {}", described(other), described(one));
                return self.file.fail(Code::WrongType, b.span, message, "give both values of `if` the same type");
            }
        };
        Some(Expression { span: call.span, ty: a.ty.clone(), kind: ExpressionKind::If(Box::new([test?, a, b])) })
    }
}
