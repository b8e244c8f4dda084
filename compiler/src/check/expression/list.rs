//! Queries that return a list, which only `among` and `count` can ask.

use super::ExpressionChecker;
use crate::base::{Code, quoted};
use crate::check::Symbol;
use crate::check::names::Wanted;
use crate::check::read::{CallSite, Term, a_type};
use crate::model::{Expression, ExpressionKind, Type};
use crate::syntax::expression::{self as written, ExpressionKind as Written};
use crate::syntax::{Value, ValueKind};

impl ExpressionChecker<'_> {
    /// A query that returns a list, with any arguments, as the `Int` that counts its items.
    pub fn list(&mut self, term: Term<'_>) -> Option<Expression> {
        let call = match term {
            Term::Ron(value @ Value { kind: ValueKind::Text(_), .. }) => {
                return match written::parse(self.file.source.text(), value.span) {
                    Ok(inner) => self.list(Term::Inner(&inner)),
                    Err(problem) => self.file.refuse(problem),
                };
            }
            Term::Ron(value) => CallSite::named(value),
            Term::Inner(inner) => match &inner.kind {
                Written::Call(name, arguments) => Some(CallSite::inner(name, arguments, inner.span)),
                _ => term.name().map(|name| CallSite::bare(self.unbracketed(name), inner.span)),
            },
        };
        let Some(call) = call else { return self.not_a_list(term) };
        let Symbol::Function(query) = self.names.resolve(call.name, Wanted::List)? else { return None };
        Some(Expression { span: call.span, ty: Type::Int, kind: ExpressionKind::Ask(self.call(query, &call)?) })
    }

    fn not_a_list<T>(&mut self, term: Term<'_>) -> Option<T> {
        if self.file.has_syntax_error(term.span()) {
            return None;
        }
        let message = format!("{} is not a query that returns a list", quoted(self.file.text(term.span())));
        let help =
            "only the game makes lists: declare a query like `covers: (returns: List(Handle))`, and name it here";
        self.file.fail(Code::WrongForm, term.span(), message, help)
    }

    /// The `into` and `among` of a node, which must agree on the type of an item.
    pub fn variable_and_list(&mut self, into: Option<&Value>, among: Option<&Value>) -> Option<[Expression; 2]> {
        let place = into.and_then(|into| self.place(Term::Ron(into)));
        let list = self.list(Term::Ron(among?))?;
        let (place, span) = (place?, into?.span);
        let ExpressionKind::Ask(call) = &list.kind else { return None };
        let ty = call.function.item_type()?.clone();
        if *place.ty() != ty {
            let (query, variable, found) = (&call.function.declaration.name, place.name(), a_type(place.ty()));
            let message = format!("each item of `{query}` is {}, but `{variable}` is {found}", a_type(&ty));
            return self.file.fail(Code::WrongType, span, message, format!("give it a variable of the type `{ty}`"));
        }
        let variable = Expression { span, ty, kind: ExpressionKind::Variable(place) };
        self.check_written_by_game(&variable)?;
        self.size.count_values(self.file, [&variable, &list])?;
        Some([variable, list])
    }
}
