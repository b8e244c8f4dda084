//! The wording of every error in an expression's syntax.

use super::Argument;
use crate::base::limits::{EXPRESSION_BRACKETS, OPERATIONS};
use crate::base::{CONDITIONAL, Code, Problem, Span, abridged};
use crate::syntax::lookalike;

fn syntax(span: Span, message: impl Into<String>, help: impl Into<String>) -> Box<Problem> {
    Problem::new(Code::ExpressionSyntax, span, message, help).into()
}

fn misspelt(span: Span, message: String, meant: &str) -> Box<Problem> {
    syntax(span, message, format!("write `{meant}`")).with_fix(meant).into()
}

pub fn empty(literal: Span) -> Problem {
    *syntax(literal, "this expression is empty", "write something to compute, such as `\"health < 20\"`")
}

pub fn unknown_symbol(span: Span, found: &str) -> Box<Problem> {
    let meant = match found {
        "=" => return misspelt(span, "`=` does not compare two values".into(), "=="),
        "+=" | "-=" | "*=" | "/=" | "%=" | "++" => return assignment(span, found, "ammo"),
        "?" => return conditional(span, "? :"),
        "===" => "==",
        "!==" | "<>" | "~=" | "≠" => "!=",
        "=<" | "≤" => "<=",
        "=>" | "≥" => ">=",
        "&" => "&&",
        "|" => "||",
        _ => return foreign_symbol(span, found),
    };
    misspelt(span, format!("`{found}` is not an operator"), meant)
}

pub fn assignment(span: Span, operator: &str, variable: &str) -> Box<Problem> {
    let variable = abridged(variable);
    let help = format!("that takes a `Set`, as in `Set({variable}, \"{variable} {} 1\")`", &operator[..1]);
    syntax(span, format!("there is no `{operator}`, since an expression cannot change a variable"), help)
}

pub fn conditional(span: Span, form: &str) -> Box<Problem> {
    syntax(span, format!("there is no `{form}` to choose between two values"), CONDITIONAL)
}

/// A symbol that no operator can replace.
fn foreign_symbol(span: Span, found: &str) -> Box<Problem> {
    let first = found.chars().next().unwrap_or_default();
    let help = match first {
        '\'' => return syntax(span, "unclosed text: this quote has no partner", "end the text with `'`"),
        _ if first == '"' || lookalike::is_curly_quote(first) => {
            "text in an expression stands in straight single quotes: `'Idle'`"
        }
        _ if lookalike::ascii(first).is_some() => {
            return lookalike::problem(Code::ExpressionSyntax, span, found).into();
        }
        _ if first.is_control() || lookalike::is_blank(first) => {
            return syntax(span, format!("unexpected invisible character U+{:04X}", first as u32), "remove it");
        }
        '^' | '*' => "there is no operator for powers: multiply, as in `x * x`",
        '[' | ']' | '{' | '}' => "group with round brackets, and write a vector as `vec2(x, y)`",
        _ => "remove it; the operators are `|| && == != < <= > >= + - * / % !`",
    };
    syntax(span, format!("unexpected `{found}` in an expression"), help)
}

pub fn ends_early(span: Span, last: &str) -> Box<Problem> {
    let help = match last {
        "%" => "`%` gives the remainder of a division; for a percentage write a fraction, like `0.25` for 25%".into(),
        _ => format!("add a value after `{last}`, or remove it"),
    };
    syntax(span, format!("the expression ends after `{last}`"), help)
}

pub fn expected_value(span: Span, found: &str) -> Box<Problem> {
    syntax(
        span,
        format!("expected a value, found `{found}`"),
        "write a number, a name or a call before it, or remove it",
    )
}

pub fn expected_operator(span: Span, found: &str) -> Box<Problem> {
    let message = format!("expected an operator, found `{}`", abridged(found));
    match found {
        ")" => syntax(span, "this `)` closes nothing", "remove it, or add the missing `(`"),
        "," => syntax(span, message, "join conditions with `&&` or `||`, and write a vector as `vec2(x, y)`"),
        ":" => syntax(span, message, "a variant is written with a point, as in `Stance.Crouch`"),
        "AND" | "And" => misspelt(span, message, "and"),
        "OR" | "Or" => misspelt(span, message, "or"),
        "is" => misspelt(span, message, "=="),
        "is not" => misspelt(span, message, "!="),
        _ => syntax(span, message, "put an operator such as `&&` or `*` between two values, or `,` between arguments"),
    }
}

pub fn method(span: Span, name: &str) -> Box<Problem> {
    let name = abridged(name);
    let help = format!("write `{name}(..)` with nothing before it, and all that it needs in its brackets");
    syntax(span, format!("`{name}` cannot be called after a `.`"), help)
}

pub fn chained_comparison(second: Span) -> Box<Problem> {
    syntax(second, "comparisons cannot be chained", "join two comparisons with `&&`, as in `0 < x && x < 10`")
}

pub fn missing_member(dot: Span) -> Box<Problem> {
    syntax(dot, "missing name after `.`", "write a name, as in `position.x`, or remove the point")
}

pub fn unclosed_bracket(opener: Span) -> Box<Problem> {
    syntax(opener, "unclosed `(`", "add the missing `)`")
}

pub fn equals_in_call(span: Span) -> Box<Problem> {
    syntax(span, "`=` neither names an argument nor compares", "write `:` after an argument's name, or `==` to compare")
}

pub fn mixed_arguments(odd: &Argument) -> Box<Problem> {
    let span = odd.name.as_ref().map_or(odd.value.span, |name| name.span.to(odd.value.span));
    let help = "give every argument a name, or none of them";
    Problem::new(Code::MixedFields, span, "positional and named arguments cannot be mixed", help).into()
}

pub fn nested_too_deeply(span: Span) -> Box<Problem> {
    let message = format!("this expression is nested deeper than the limit of {EXPRESSION_BRACKETS} levels");
    Problem::new(Code::LimitExceeded, span, message, "remove brackets, or compute a part of it with `Set`").into()
}

pub fn too_many_operations(literal: Span) -> Box<Problem> {
    let message = format!("this expression has more operands and operators than the limit of {OPERATIONS}");
    Problem::new(Code::LimitExceeded, literal, message, "let the game compute it, as a query").into()
}
