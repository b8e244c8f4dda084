//! `defs`: expressions with names.
//!
//! A behaviour gets a copy of the expression wherever it reads the name, just as if that were written there. So the
//! lints, the code and the identities in a save cannot tell the two apart. A def is measured before anything copies it.

use std::mem;
use std::sync::Arc;

use aicc_runtime::format::Unary;

use super::ExpressionChecker;
use crate::base::Span;
use crate::check::Symbol;
use crate::check::names::Space;
use crate::check::read::{FieldValue, Term};
use crate::model::{Def, Expression, ExpressionKind, Operation, StateName};

impl ExpressionChecker<'_> {
    /// Comes after all other names of the behaviour, its states included.
    pub fn declare_defs(&mut self, map: Option<FieldValue<'_>>) {
        let entries = self.file.entries(map, "def");
        self.names.scope.being_declared = entries.items.iter().map(|(it, _)| it.name.clone()).collect();
        self.names.scope.is_in_def = true;
        self.declare_entries(entries, Space::Value, |values, declaration, value| {
            let value = values.term(Term::Ron(value), None)?;
            values.size.measure_def(values.file, declaration, value).map(|def| Symbol::Def(Arc::new(def)))
        });
        self.names.scope.is_in_def = false;
        self.names.scope.being_declared = Default::default();
    }

    /// What the name of a def stands for at `span`.
    pub(super) fn read_def(&mut self, def: Arc<Def>, span: Span) -> Option<Expression> {
        if !self.names.scope.is_in_def {
            self.size.count_def(self.file, &def, span)?;
        }
        let mut value = Expression { span, ty: def.value.ty.clone(), kind: ExpressionKind::Def(def) };
        let scope = &self.names.scope;
        if !scope.is_in_def && !scope.is_scenario {
            self.folded.push(value.clone());
            write_out(&mut value, scope.timed_state().as_ref());
        }
        Some(value)
    }
}

/// Adds a term to `a && b` or `a || b`. A def that is joined in the same way gives its terms, as if it had no brackets.
pub(super) fn add_term(terms: &mut Vec<Expression>, is_all: bool, term: Expression, is_def: bool) {
    match term.kind {
        ExpressionKind::All(inner) if is_def && is_all => terms.extend(inner),
        ExpressionKind::Any(inner) if is_def && !is_all => terms.extend(inner),
        _ => terms.push(term),
    }
}

/// Replaces each def in a value. `state` is where it is read, and so what `time_in_state` is about.
fn write_out(value: &mut Expression, state: Option<&StateName>) {
    use ExpressionKind::*;
    let (is_all, write_part) = (matches!(value.kind, All(_)), |part: &mut Expression| write_out(part, state));
    match &mut value.kind {
        Def(def) => {
            *value = def.value.clone().at(value.span);
            write_out(value, state);
        }
        Apply(first, operations) => {
            write_out(first, state);
            for operation in operations {
                if let Operation::Binary(_, operand) | Operation::Swapped(_, operand) = operation {
                    write_out(operand, state);
                }
            }
            join_operations(value);
        }
        All(terms) | Any(terms) => {
            for mut term in mem::take(terms) {
                let is_def = matches!(term.kind, Def(_));
                write_out(&mut term, state);
                add_term(terms, is_all, term, is_def);
            }
        }
        Ask(call) => call.arguments.iter_mut().for_each(write_part),
        If(parts) | Ternary(_, parts) => parts.iter_mut().for_each(write_part),
        Random(ends) => ends.iter_mut().for_each(write_part),
        TimeInState(own) => state.into_iter().for_each(|state| own.clone_from(state)),
        Literal(_) | Const(_) | Variable(_) | Parameter(..) | EventField(..) => {}
        DeltaTime | In(_) | CameFrom(_) | Running(_) => {}
    }
}

/// Applies a value's operations anew to its first operand, which was a def and may now have some of its own.
fn join_operations(value: &mut Expression) {
    let ExpressionKind::Apply(first, operations) = mem::replace(&mut value.kind, ExpressionKind::DeltaTime) else {
        return;
    };
    let mut operations = operations.into_iter().peekable();
    let is_widened = operations.next_if(|it| matches!(it, Operation::Unary(Unary::Widen))).is_some();
    let first = if is_widened { first.widened() } else { *first };
    value.kind = operations.fold(first, |so_far, operation| so_far.then(operation, value.ty.clone())).kind;
}
