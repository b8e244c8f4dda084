//! Calls of what the game registers, and the arguments that they and subtrees are given.

use std::sync::Arc;

use super::ExpressionChecker;
use crate::base::{Code, Problem, Span, abridged, quoted};
use crate::check::Symbol;
use crate::check::names::{Space, Wanted};
use crate::check::read::{CallSite, NameRef, Slot, Term, a_type};
use crate::model::{Call, Constant, Expression, ExpressionKind, Function, Parameter, Passing, Place, Type};
use crate::syntax::expression::ExpressionKind as Written;
use crate::syntax::{ValueKind, exact_text, is_identifier};
use crate::vocabulary::Builtin;

impl ExpressionChecker<'_> {
    /// `name(..)` where a value is wanted.
    pub fn call_in_value(&mut self, call: &CallSite<'_>, hint: Option<&Type>) -> Option<Expression> {
        match self.names.find(call.name, Wanted::Function) {
            Some(Symbol::Function(function)) => self.ask(function, call),
            Some(_) => None,
            None => match self.file.word(call.name) {
                Some(Builtin::If) => self.choice(call, hint),
                Some(builtin) => self.builtin(builtin, call),
                None => self.names.unknown(call.name, Wanted::Function).and(None),
            },
        }
    }

    pub fn ask(&mut self, function: Arc<Function>, call: &CallSite<'_>) -> Option<Expression> {
        let ty = function.answer_type()?;
        Some(Expression { span: call.span, ty, kind: ExpressionKind::Ask(self.call(function, call)?) })
    }

    pub fn call(&mut self, function: Arc<Function>, call: &CallSite<'_>) -> Option<Call> {
        let arguments = self.arguments(call, &function.parameters)?;
        self.check_out_arguments(&function.parameters, &arguments, |_| true)?;
        Some(Call { function, arguments })
    }

    /// One for each parameter, with the defaults filled in.
    pub fn arguments(&mut self, call: &CallSite<'_>, parameters: &[Arc<Parameter>]) -> Option<Vec<Expression>> {
        let terms = self.names.bind(call, &Slot::of_parameters(parameters)).terms;
        self.bound_arguments(parameters, terms, call.span)
    }

    /// Checks what a call at `span` gives for each parameter, and fills in the defaults.
    pub fn bound_arguments<'t>(
        &mut self,
        parameters: &[Arc<Parameter>],
        terms: impl IntoIterator<Item = Option<Term<'t>>>,
        span: Span,
    ) -> Option<Vec<Expression>> {
        let mut arguments = Vec::with_capacity(parameters.len());
        for (parameter, term) in parameters.iter().zip(terms) {
            arguments.extend(match (term, &parameter.passing) {
                (Some(term), Passing::Out) => self.out_argument(term, parameter),
                (Some(term), _) => self.argument_value(term, &parameter.ty, &parameter.declaration.name),
                (None, Passing::Optional(default)) => Some(Expression::literal(default.clone(), span)),
                (None, Passing::DeltaTime) => {
                    Some(Expression { span, ty: Type::Float, kind: ExpressionKind::DeltaTime })
                }
                (None, _) => None,
            });
        }
        (arguments.len() == parameters.len()).then_some(arguments)
    }

    /// Checks an argument against its type. For a `Text`, a string is the text itself and not an expression.
    pub fn argument_value(&mut self, term: Term<'_>, ty: &Type, role: &str) -> Option<Expression> {
        if *ty == Type::Text { self.text_argument(term, role) } else { self.typed(term, ty, role) }
    }

    fn text_argument(&mut self, term: Term<'_>, role: &str) -> Option<Expression> {
        if let Some(ValueKind::Text(_)) = term.ron().map(|value| &value.kind) {
            let text = exact_text(self.file.source.text(), term.span())?;
            return Some(Expression::literal(Constant::Text(text.into()), term.span()));
        }
        match term.name() {
            Some(name) if self.is_unquoted_text(name.text) => {
                let mark = if term.ron().is_some() { '"' } else { '\'' };
                let fix = format!("{mark}{}{mark}", name.text);
                let message = format!("`{role}` takes a text, but {} has no quotes", quoted(name.text));
                let help = format!("write `{}`, or name a constant or a parameter that is a `Text`", abridged(&fix));
                self.file.refuse(Problem::new(Code::WrongType, name.span, message, help).with_fix(fix))
            }
            _ => self.typed(term, &Type::Text, role),
        }
    }

    fn is_unquoted_text(&self, name: &str) -> bool {
        match self.names.peek(name, Wanted::Value) {
            Some(symbol) => matches!(symbol, Symbol::Variant(..)),
            None => !self.names.scope.own.is_partial(Space::Value) && !self.is_misspelt_text(name),
        }
    }

    /// Whether the name is close to that of a constant or a parameter that is a `Text`.
    fn is_misspelt_text(&self, name: &str) -> bool {
        let meant = self.names.guess(name, Wanted::Value);
        meant.and_then(|meant| self.names.peek(&meant, Wanted::Value)?.ty()) == Some(Type::Text)
    }

    fn out_argument(&mut self, term: Term<'_>, parameter: &Parameter) -> Option<Expression> {
        let (place, ty) = (self.place(term)?, parameter.ty.clone());
        if *place.ty() != ty {
            let (name, found) = (&parameter.declaration.name, place.ty());
            let message = format!("`{name}` writes {}, but `{}` is {}", a_type(&ty), place.name(), a_type(found));
            let help = format!("give it a variable of the type `{ty}`");
            return self.file.fail(Code::WrongType, term.span(), message, help);
        }
        Some(Expression { span: term.span(), ty, kind: ExpressionKind::Variable(place) })
    }

    /// Refuses a timer as the argument of an `Out` parameter that the game writes.
    pub fn check_out_arguments(
        &mut self,
        parameters: &[Arc<Parameter>],
        arguments: &[Expression],
        goes_to_game: impl Fn(usize) -> bool,
    ) -> Option<()> {
        let is_written =
            |&position: &usize| matches!(parameters[position].passing, Passing::Out) && goes_to_game(position);
        (0..parameters.len())
            .filter(is_written)
            .try_for_each(|position| self.check_written_by_game(&arguments[position]))
    }

    /// Refuses a timer as a variable that takes a value from the game.
    pub(super) fn check_written_by_game(&mut self, variable: &Expression) -> Option<()> {
        match &variable.kind {
            ExpressionKind::Variable(Place::Out(position, _)) => self.size.parameter(*position).goes_to_game = true,
            ExpressionKind::Variable(Place::Own(_, timer) | Place::Group(timer)) if timer.is_timer => {
                let message = format!("`{}` is a `Timer`, which the game cannot write", timer.declaration.name);
                let help = "let the game write a `Float` variable, and `Set` the timer from that";
                return self.file.fail(Code::WrongType, variable.span, message, help);
            }
            _ => {}
        }
        Some(())
    }

    /// The term as one name, if it is like `squad.last_seen`.
    fn dotted_name(&self, term: Term<'_>) -> Option<(String, Span)> {
        match term {
            Term::Ron(value) => {
                let name = NameRef::of(value)?;
                let (group, item) = name.text.split_once('.').filter(|(_, item)| is_identifier(item))?;
                let is_vector = self.names.peek(group, Wanted::Value).is_some() && ["x", "y", "z"].contains(&item);
                let is_meant = self.names.peek(name.text, Wanted::Variable).is_some()
                    || is_identifier(group) && !is_vector && self.names.scope.get(Space::Event, group).is_none();
                is_meant.then(|| (name.text.into(), name.span))
            }
            Term::Inner(inner) => {
                let Written::Members(Some(base), names) = &inner.kind else { return None };
                let [member] = &names[..] else { return None };
                Some((self.group_variable_name(Term::Inner(base).name()?, member)?, inner.span))
            }
        }
    }

    /// The variable that a term names.
    pub fn place(&mut self, term: Term<'_>) -> Option<Place> {
        if let Some(place) = self.used_place(term) {
            return place;
        }
        let dotted = self.dotted_name(term);
        let dotted = dotted.as_ref().map(|(text, span)| NameRef { text, span: *span });
        let Some(name) = dotted.or(term.name()) else {
            let message = format!("{} is not a variable, so it cannot be changed", quoted(self.file.text(term.span())));
            let help = "write just the name of a variable from `vars` or the blackboard; a vector is set as a whole";
            let is_explained = self.file.has_syntax_error(term.span());
            return if is_explained { None } else { self.file.fail(Code::NotAVariable, term.span(), message, help) };
        };
        let Symbol::Variable(place) = self.names.resolve(name, Wanted::Variable)? else { return None };
        Some(place)
    }
}
