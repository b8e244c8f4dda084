//! The groups of a schema.

use std::sync::Arc;

use aicc_runtime::limits::TOKEN_HOLDERS;

use crate::base::Code;
use crate::check::Symbol;
use crate::check::expression::{ExpressionChecker, TypeUse};
use crate::check::names::Space;
use crate::check::read::{Entries, Term};
use crate::model::{Constant, Declaration, Group, Place, Token, Type};
use crate::syntax::Value;
use crate::vocabulary::Record;

/// Also declares its variables and tokens, under names like `squad.attack`.
pub fn group(values: &mut ExpressionChecker, declaration: &Declaration, value: &Value) -> Option<Symbol> {
    let fields = values.file.record(value, Record::Group);
    if fields.as_ref().is_none_or(|fields| fields.bound.has_unmatched) {
        values.names.scope.own_mut().mark_partial(&[Space::Value, Space::Token]);
    }
    let fields = fields?;
    if values.names.scope.get(Space::Group, &declaration.name).is_some() {
        // The group is reported as declared twice, which says all there is to say of its items.
        values.names.scope.own_mut().mark_partial(&[Space::Value, Space::Token]);
        return None;
    }
    let [mut vars, mut tokens] =
        [("vars", "variable"), ("tokens", "token")].map(|(field, noun)| values.file.entries(fields.get(field), noun));
    values.file.limit_parameters(&vars.items, "variables")?;
    values.file.limit_parameters(&tokens.items, "tokens")?;
    if values.file.check_distinct(vars.items.iter().chain(&tokens.items).map(|(it, _)| it)).is_none() {
        values.names.scope.own_mut().mark_partial(&[Space::Value, Space::Token]);
        return None;
    }
    if vars.items.is_empty()
        && tokens.items.is_empty()
        && !(vars.is_partial || tokens.is_partial || fields.bound.has_unmatched)
    {
        let help = "give it `vars`, `tokens` or both, as in `(tokens: { attack: 2 })`";
        return values.file.fail(Code::MissingField, value.span, "this group has nothing to share", help);
    }
    for Entries { items, .. } in [&mut vars, &mut tokens] {
        items.iter_mut().for_each(|(item, _)| item.name = format!("{}.{}", declaration.name, item.name));
    }

    let mut group = Group { declaration: declaration.clone(), vars: Vec::new(), tokens: Vec::new() };
    values.declare_entries(vars, Space::Value, |values, declaration, value| {
        let variable = Arc::new(values.variable(declaration, value, TypeUse::Own)?);
        group.vars.push(Arc::clone(&variable));
        Some(Symbol::Variable(Place::Group(variable)))
    });
    let lease = fields.value("lease").and_then(|value| lease(values, value));
    values.declare_entries(tokens, Space::Token, |values, declaration, value| {
        let token = Arc::new(Token { declaration: declaration.clone(), number: number(values, value)?, lease: lease? });
        group.tokens.push(Arc::clone(&token));
        Some(Symbol::Token(token))
    });
    Some(Symbol::Group(Arc::new(group)))
}

fn number(values: &mut ExpressionChecker, value: &Value) -> Option<u16> {
    let Constant::Int(number) = values.constant(Term::Ron(value), &Type::Int, "the number of a token")? else {
        return None;
    };
    if number < 1 {
        let message = format!("a token cannot have {number} holders");
        values.file.fail(Code::CountBelowOne, value.span, message, "write 1 or more")
    } else if number as usize > TOKEN_HOLDERS {
        let message = format!("this is more holders than the limit of {TOKEN_HOLDERS}");
        values.file.fail(
            Code::LimitExceeded,
            value.span,
            message,
            "have the game split its agents among several groups",
        )
    } else {
        Some(number as u16)
    }
}

fn lease(values: &mut ExpressionChecker, value: &Value) -> Option<f32> {
    match values.constant(Term::Ron(value), &Type::Float, "lease")? {
        Constant::Float(seconds) if seconds > 0.0 && seconds.is_finite() => Some(seconds),
        seconds => {
            let help = "write more seconds than ever pass between two ticks of an agent, such as `2`";
            values.file.fail(Code::NumberOutOfRange, value.span, format!("a lease cannot last {seconds} seconds"), help)
        }
    }
}
