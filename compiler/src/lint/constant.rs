//! Conditions whose answer is known before the game runs. One that a `const` decides is a switch, and is meant.

use std::collections::HashSet;

use aicc_runtime::format::Data;

use super::comparison::{Comparison, negated, without_conversions};
use super::{own_hooks, own_nodes, own_states, own_values};
use crate::base::{Code, Problem, Span};
use crate::expand::Expansion;
use crate::model::{Constant, Expression, ExpressionKind, Form, HookKind};

pub(super) fn warnings(expansion: &Expansion) -> Vec<Problem> {
    let mut warnings = Vec::new();
    for node in own_nodes(expansion) {
        warnings.extend(match &node.form {
            Form::If(value) => condition(value, ["write `Fail`", "write `Succeed`"]),
            Form::WaitUntil(value) => condition(value, ["write `Hold`", "write `Succeed`"]),
            Form::Chance(probability) => chance(probability),
            _ => None,
        });
    }
    for state in own_states(expansion) {
        let guards = state.all_transitions().filter_map(|transition| transition.when.as_ref());
        warnings.extend(guards.filter_map(|when| condition(when, ["remove the transition", "leave `when` out"])));
        let lock = state.locked.as_ref().filter(|lock| !matches!(lock.kind, ExpressionKind::Literal(_)));
        warnings.extend(lock.and_then(|lock| condition(lock, ["leave `locked` out", "write `locked: true`"])));
    }
    for hook in own_hooks(expansion) {
        if let HookKind::When { test, .. } = &hook.kind {
            warnings.extend(condition(test, ["keep only the hooks of `else`", "keep only the hooks of `then`"]));
        }
    }
    // A condition that is already warned of may owe that to an `if` in it.
    let warned: HashSet<Span> = warnings.iter().map(|warning| warning.span).collect();
    for value in own_values(expansion).filter(|value| !warned.contains(&value.span)) {
        value.walk(&mut |part| {
            if let ExpressionKind::If(parts) = &part.kind {
                warnings.extend(condition(&parts[0], ["keep only the second value", "keep only the first value"]));
            }
        });
    }
    warnings
}

/// `plainly` says how to write a false one and a true one.
fn condition(value: &Expression, plainly: [&str; 2]) -> Option<Problem> {
    let Some((answer, cause)) = known(value) else {
        // A stray `true` in a longer condition does no harm, but comparisons that cancel out were meant to matter.
        let (ExpressionKind::All(terms) | ExpressionKind::Any(terms)) = &negated(value).unwrap_or(value).kind else {
            return None;
        };
        let has_comparisons = |term: &&Expression| !matches!(term.kind, ExpressionKind::Literal(_));
        return terms.iter().filter(has_comparisons).find_map(|term| condition(term, ["remove this part"; 2]));
    };
    let help = match cause.kind {
        ExpressionKind::All(_) => {
            "no value passes all of these comparisons; if one is enough, write `||` for `&&`".into()
        }
        ExpressionKind::Any(_) => {
            "every value passes one of these comparisons; if all must hold, write `&&` for `||`".into()
        }
        _ => format!(
            "if that is meant, {}; for a switch, declare `consts: {{ enabled: {answer} }}` and test `enabled`",
            plainly[usize::from(answer)]
        ),
    };
    let problem = Problem::new(Code::ConstantCondition, value.span, format!("this condition is always {answer}"), help);
    Some(if std::ptr::eq(cause, value) { problem } else { problem.with_note(cause.span, "this part alone decides it") })
}

/// The answer, and the part that gives it.
fn known(value: &Expression) -> Option<(bool, &Expression)> {
    if let Some(inner) = negated(value) {
        return known(inner).map(|(answer, cause)| (!answer, cause));
    }
    if let ExpressionKind::All(terms) | ExpressionKind::Any(terms) = &value.kind {
        let decisive = matches!(value.kind, ExpressionKind::Any(_));
        let answers: Vec<_> = terms.iter().map(known).collect();
        let by_one = answers.iter().flatten().find(|(answer, _)| *answer == decisive);
        let by_all = answers[0].filter(|_| answers.iter().all(Option::is_some));
        let by_bounds = || Comparison::of(value).filter(|it| it.count > 1 && !it.is_tuned)?.constant();
        return by_one.copied().or(by_all).or_else(|| Some((by_bounds()?, value)));
    }
    if let ExpressionKind::If(parts) = &value.kind {
        let [test, if_true, if_false] = parts.each_ref().map(known);
        return match test {
            Some((answer, _)) => {
                if answer {
                    if_true
                } else {
                    if_false
                }
            }
            None => if_true.zip(if_false).filter(|(one, other)| one.0 == other.0).map(|(one, _)| (one.0, value)),
        };
    }
    let mut is_switch = false;
    value.walk(&mut |part| is_switch |= matches!(part.kind, ExpressionKind::Const(_)));
    let answer = value.constant().filter(|_| !is_switch)?;
    Some((bool::from_raw(answer.raw()), value))
}

fn chance(probability: &Expression) -> Option<Problem> {
    if let (Expression { kind: ExpressionKind::If(parts), .. }, operations) = without_conversions(probability)
        && operations.is_empty()
    {
        return parts[1..].iter().find_map(chance);
    }
    let given = match probability.constant()? {
        Constant::Int(whole) => whole as f32,
        other => f32::from_raw(other.raw()),
    };
    (!(0.0..=1.0).contains(&given)).then(|| {
        let message = format!("a `Chance` of {given} {} succeeds", if given > 1.0 { "always" } else { "never" });
        let percent = if (1.0..=100.0).contains(&given) { given } else { 30.0 };
        let help = format!("a probability lies between 0 and 1: for {percent}%, write {}", percent / 100.0);
        Problem::new(Code::ConstantCondition, probability.span, message, help)
    })
}
