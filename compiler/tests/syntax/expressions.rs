//! The expressions inside strings.

use aicc_compiler::base::limits::{EXPRESSION_BRACKETS, OPERATIONS};
use aicc_compiler::base::{Code, Problem, Span};
use aicc_compiler::syntax::expression::{self, Expression, ExpressionKind};
use fastrand::Rng;

use crate::generate::mistyped;
use crate::{on_small_stack, outline_number};

fn parse_literal(literal: &str) -> Result<Expression, Problem> {
    expression::parse(literal, Span::from(0..literal.len()))
}

fn parse(text: &str) -> Result<Expression, Problem> {
    parse_literal(&format!("\"{text}\""))
}

fn outline(expression: &Expression) -> String {
    match &expression.kind {
        ExpressionKind::Bool(value) => value.to_string(),
        ExpressionKind::Number(number) => outline_number(*number),
        ExpressionKind::Text(text) => format!("'{text}'"),
        ExpressionKind::Name(name) => name.clone(),
        ExpressionKind::Negate(operand) => format!("(Negate {})", outline(operand)),
        ExpressionKind::Not(operand) => format!("(Not {})", outline(operand)),
        ExpressionKind::Members(base, names) => {
            names.iter().fold(base.as_deref().map(outline).unwrap_or_default(), |path, name| path + "." + &name.text)
        }
        ExpressionKind::Call(name, arguments) => {
            let arguments = arguments.iter().map(|argument| match &argument.name {
                Some(name) => format!("{}: {}", name.text, outline(&argument.value)),
                None => outline(&argument.value),
            });
            format!("{}({})", name.text, arguments.collect::<Vec<_>>().join(", "))
        }
        ExpressionKind::Chain(first, links) => {
            let links: String = links.iter().map(|it| format!(" {:?} {}", it.operator, outline(&it.operand))).collect();
            format!("({}{links})", outline(first))
        }
    }
}

const VALID: &[(&str, &str)] = &[
    ("a || b and c < 1 + 2 * -d.x", "(a Or (b And (c Less (1 Add (2 Multiply (Negate d.x))))))"),
    ("a * b % c - d + e != f or g", "((((a Multiply b Remainder c) Subtract d Add e) NotEqual f) Or g)"),
    ("not a == !true", "((Not a) Equal (Not true))"),
    ("(a < b) == (c)", "((a Less b) Equal c)"),
    ("1-2 - -2147483648 - - 1e-1", "(1 Subtract 2 Subtract -2147483648 Subtract (Negate 0.1))"),
    ("in(.Combat.Melee) && 血量 >= .5", "(in(.Combat.Melee) And (血量 GreaterOrEqual 0.5))"),
    ("f(clip: 'a b', n: vec2(1,2).x,) / g()", "(f(clip: 'a b', n: vec2(1, 2).x) Divide g())"),
];

#[test]
fn operators_bind_as_the_manual_says() {
    for &(text, expected) in VALID {
        assert_eq!(outline(&parse(text).unwrap()), expected);
    }
}

#[test]
fn spans_are_places_in_the_file() {
    for literal in [r#""'\u{e9}\"' +\n \x62ad""#, r##"r#"'é"' + bad"#"##, "\"1 + \\\n   bad\""] {
        let file = format!("If({literal})");
        let sum = expression::parse(&file, Span::from(3..file.len() - 1)).unwrap();
        let ExpressionKind::Chain(_, links) = sum.kind else { panic!("not a sum") };
        assert_eq!(&file[links[0].span.range()], "+");
        assert!(matches!(&file[links[0].operand.span.range()], "bad" | r"\x62ad"), "{file}");
    }
}

#[test]
fn errors_mark_and_name_the_cause() {
    for (text, marked, cause, fix) in [
        (" ", "\" \"", "empty", None),
        ("a = 1", "=", "compare", Some("==")),
        ("a & b", "&", "not an operator", Some("&&")),
        ("a | b", "|", "not an operator", Some("||")),
        ("a => b", "=>", "not an operator", Some(">=")),
        ("a ＜＝ 1", "＜＝", "full-width", Some("<=")),
        ("a < 0,5", "0,5", "decimal comma", Some("0.5")),
        ("a < 2s", "2s", "not a number", Some("2")),
        ("a < 1e40", "1e40", "out of range", None),
        ("0 < a <= 1", "<=", "chained", None),
        ("a &&", "&&", "ends after", None),
        ("a b", "b", "expected an operator", None),
        ("a + * b", "*", "expected a value", None),
        ("abs(a", "(", "unclosed", None),
        ("a)", ")", "closes nothing", None),
        ("a.", ".", "missing name", None),
        ("f('a)", "'", "unclosed text", None),
        ("f(1, b: 2)", "b: 2", "named", None),
    ] {
        let literal = format!("\"{text}\"");
        let problem = parse_literal(&literal).unwrap_err();
        assert_eq!((&literal[problem.span.range()], problem.fix.as_deref()), (marked, fix), "{text}");
        assert!(problem.message.contains(cause), "{text}: {}", problem.message);
    }
}

#[test]
fn nesting_stops_at_the_limit() {
    on_small_stack(|| {
        for (open, close) in [("(", ")"), ("!", ""), ("a || b && c < d + e * abs(", ")")] {
            let nested = |depth| parse(&format!("{}x{}", open.repeat(depth), close.repeat(depth))).err();
            assert_eq!(nested(EXPRESSION_BRACKETS), None);
            assert_eq!(nested(EXPRESSION_BRACKETS + 1).unwrap().code, Code::LimitExceeded);
        }
    });
}

#[test]
fn length_stops_at_the_limit() {
    let sum = |terms: usize| parse(&format!("x{}", "+1".repeat(terms - 1))).err();
    assert_eq!(sum(OPERATIONS / 2), None);
    assert!(sum(600_000).unwrap().message.contains(&OPERATIONS.to_string()));
}

#[test]
fn a_mistyped_expression_is_marked_inside_its_literal() {
    let mut rng = Rng::with_seed(0);
    for (text, _) in VALID.iter().cycle().take(5000) {
        let literal = format!("\"{}\"", mistyped(&mut rng, text));
        let span = parse_literal(&literal).map_or_else(|problem| problem.span, |expression| expression.span);
        assert!(literal.get(span.range()).is_some(), "{literal}");
    }
}
