//! Which calls an `Answer` or a `Script` is for, and what it writes to their `Out` parameters.

use aicc_compiler::model::{CallPattern, Constant, Passing};
use aicc_runtime::Value;
use aicc_runtime::dynamic::Invocation;
use aicc_runtime::format::EntryKind;

/// Whether the pattern is for a call whose arguments `argument` gives by name.
pub(crate) fn fits<'v>(pattern: &CallPattern, argument: impl Fn(&str) -> Option<Value<'v>>) -> bool {
    given(pattern, false).all(|(name, wanted)| match (wanted.value(), argument(name)) {
        (_, None) => true,
        // A reload may have widened the parameter.
        (Value::Int(wanted), Some(Value::Float(given))) => wanted as f32 == given,
        (wanted, Some(given)) => wanted == given,
    })
}

/// Whether the pattern is for this function, and [`fits`] the call.
pub(crate) fn is_for<'v>(pattern: &CallPattern, function: &str, argument: impl Fn(&str) -> Option<Value<'v>>) -> bool {
    pattern.function.declaration.name == function && fits(pattern, argument)
}

/// The values for `Out` parameters, by name.
pub(crate) fn outputs(pattern: &CallPattern) -> impl Iterator<Item = (&str, &Constant)> {
    given(pattern, true)
}

/// Writes `Out` parameters, except those that a reload has left with another type.
pub(crate) fn write<'a>(call: &mut Invocation<'_>, outputs: impl Iterator<Item = (&'a str, &'a Constant)>) {
    for (name, value) in outputs {
        if let Some(parameter) = call.function.member(name).filter(|member| member.kind() == EntryKind::OutParameter) {
            _ = call.write(parameter, value.value());
        }
    }
}

fn given(pattern: &CallPattern, out: bool) -> impl Iterator<Item = (&str, &Constant)> {
    let arguments = pattern.function.parameters.iter().zip(&pattern.arguments);
    arguments
        .filter(move |(parameter, _)| matches!(parameter.passing, Passing::Out) == out)
        .filter_map(|(parameter, argument)| Some((parameter.declaration.name.as_str(), argument.as_ref()?)))
}
