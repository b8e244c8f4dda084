//! One mistake gives one error that names its cause, and the rest of the file is still read.

use aicc_compiler::base::{Code, Source};
use aicc_compiler::syntax::parse;

use crate::outline;

/// A file with `node` on line 4, and on line 6 a mistake that must still be found.
fn tree_with(node: &str) -> String {
    format!(
        r#"Tree(
    schema: "goblin",
    root: Selector([
        {node},
        play("Run"),
        Wait(1e40),
    ]),
)"#
    )
}

/// A node, a word of its error, and the node after the error's fix if it has one that mends all.
const MISTAKES: &[(&str, &str, Option<&str>)] = &[
    ("Steps([a b])", "missing comma", Some("Steps([a, b])")),
    ("Steps([a，b])", "full-width", Some("Steps([a,b])")),
    ("Steps([a; b])", "comma", Some("Steps([a, b])")),
    ("Steps([a,, b])", "no item", Some("Steps([a, b])")),
    ("Steps([a,\u{3000}b])", "full-width space", Some("Steps([a, b])")),
    ("Steps([x: a, y: b])", "no names", None),
    ("chase（3）", "full-width", None),
    ("chase(３)", "full-width", Some("chase(3)")),
    ("chase(speed：3)", "full-width", Some("chase(speed:3)")),
    ("chase(speed = 3)", "not by `=`", Some("chase(speed : 3)")),
    ("chase(\"speed\": 3)", "without quotes", Some("chase(speed: 3)")),
    ("chase(speed: 3, range 2)", "missing colon", Some("chase(speed: 3, range: 2)")),
    ("chase(speed: )", "missing value", None),
    ("chase(speed: 3,5)", "decimal comma", Some("chase(speed: 3.5)")),
    ("chase(3.5f)", "not a number", Some("chase(3.5)")),
    ("chase(@)", "unexpected `@`", None),
    ("chase(Some(3))", "RON's own", None),
    ("Cooldown(5, a, starts: OnSuccess)", "named", None),
    ("play(“Idle”)", "curly quotes", Some("play(\"Idle\")")),
    ("play(\"Idle”)", "curly quote", Some("play(\"Idle\")")),
    ("play('Idle')", "single quotes", Some("play(\"Idle\")")),
    ("play(\"Idle)", "unclosed string", None),
    ("Steps([play(\"Idle), play(\"Run\")])", "unclosed string", None),
    ("If(\"length(\"Idle\") > 1\")", "ends the string early", None),
    ("Use(\"parts\\melee.ron\")", "escape", None),
    ("Use(parts/melee.ron)", "string", Some("Use(\"parts/melee.ron\")")),
    ("If(health < 20)", "string", Some("If(\"health < 20\")")),
    ("If(!sees)", "string", Some("If(\"!sees\")")),
    ("If(not sees)", "string", Some("If(\"not sees\")")),
    ("If((a + 1) * min(b, 2) >= c-1)", "string", Some("If(\"(a + 1) * min(b, 2) >= c-1\")")),
    ("Steps([a, b)", "unclosed `[`", Some("Steps([a, b])")),
    ("Steps([a, b]", "unclosed `(`", Some("Steps([a, b])")),
    ("Steps([a, b))", "does not close", Some("Steps([a, b])")),
    ("Steps([a, b)]", "wrong order", Some("Steps([a, b])")),
    ("Steps([a, b]))", "closes nothing", None),
    ("Steps([a, b]])", "closes nothing", None),
    ("Steps(a, b])", "closes nothing", None),
    ("Steps[a, b]", "missing `(`", None),
    ("Steps[a, b])", "missing `(`", None),
    ("Steps([If\"a\"), b])", "missing `(`", Some("Steps([If(\"a\"), b])")),
    ("Not(Cooldown 5, a))", "missing `(`", Some("Not(Cooldown (5, a))")),
    ("chase speed: 3)", "missing `(`", Some("chase (speed: 3)")),
    ("on: hit, to: Idle)", "missing `(`", Some("(on: hit, to: Idle)")),
    ("Steps({a, b})", "no value", None),
];

#[test]
fn one_mistake_gives_one_error_and_hides_no_later_one() {
    for &(node, cause, mended) in MISTAKES {
        let source = Source::new("", tree_with(node));
        let problems = parse(source.text()).problems;
        let lines: Vec<_> = problems.iter().map(|problem| source.position(problem.span.start).line).collect();
        assert_eq!(lines, [4, 6], "{node}: {problems:#?}");
        assert!(problems[0].message.contains(cause), "{node}: {}", problems[0].message);
        if let Some(mended) = mended {
            let mut text = source.text().to_owned();
            text.replace_range(problems[0].span.range(), problems[0].fix.as_ref().unwrap());
            assert_eq!(text, tree_with(mended));
        }
    }
}

#[test]
fn mistakes_in_the_file_as_a_whole() {
    for (text, code, cause, tree) in [
        ("", Code::Syntax, "empty", "?"),
        ("// nothing\n", Code::Syntax, "empty", "?"),
        ("// goblin\rTree()\r", Code::Syntax, "CR alone", "?"),
        ("[a, // one\rb,\r]\r", Code::Syntax, "CR alone", "[a]"),
        ("[a, // one\rb,\nc]", Code::Syntax, "CR alone", "[a, c]"),
        ("# goblin\nTree()", Code::Syntax, "`#`", "Tree()"),
        ("#![enable(magic)]\nTree()", Code::Syntax, "magic", "Tree()"),
        ("Tree()\nTree()", Code::Syntax, "after the end", "Tree()"),
        ("Tree { root: a }", Code::Syntax, "missing `(`", "?"),
        ("Tree(a: 1, /* b: 2)", Code::Syntax, "unclosed comment", "Tree(a: 1)!"),
        ("Tree(a: r#\"x\")", Code::Syntax, "unclosed string", "Tree(a: ?)!"),
        ("Tree(root: Steps([a, chase(speed: ", Code::Syntax, "file ends", "Tree(root: Steps([a, chase(speed: ?)!])!)!"),
        ("Tree(\n  a:\n  b: 2,\n)", Code::Syntax, "missing value", "Tree(a: ?, b: 2)!"),
        ("Tree(\n  a: f(1,\n  b: 2,\n)", Code::Syntax, "unclosed `(`", "Tree(a: f(1)!, b: 2)"),
        ("Tree(\n  a: f(1)),\n  b: 2,\n)", Code::Syntax, "closes nothing", "Tree(a: f(1), b: 2)!"),
        ("Tree(a: 1, 2)", Code::MixedFields, "named", "Tree(a: 1, 2)!"),
        ("[\n<<<<<<< HEAD\na,\n=======\nb(\n>>>>>>> theirs\nc]", Code::MergeConflict, "conflict", "[a, c]"),
    ] {
        let document = parse(text);
        let [problem] = &document.problems[..] else { panic!("{text}: {:#?}", document.problems) };
        assert_eq!((problem.code, outline(&document.root).as_str()), (code, tree), "{text}");
        assert!(problem.message.contains(cause), "{text}: {}", problem.message);
    }
}

#[test]
fn an_unclosed_bracket_has_a_note_at_its_opener() {
    let problems = parse("Steps([a, b)").problems;
    assert_eq!(problems[0].notes[0].0.range(), 6..7);
}

#[test]
fn leaving_out_any_one_closer_or_comma_gives_one_error() {
    let text = tree_with("Steps([If(\"a\"), Use(\"b\", (c: {d: 1, e: [f]}))])").replace("1e40", "1");
    for (at, _) in text.match_indices([')', ']', '}', ',']) {
        let is_trailing_comma = text[at..].starts_with(',') && text[at + 1..].trim_start().starts_with([')', ']']);
        let damaged = [&text[..at], &text[at + 1..]].concat();
        assert_eq!(parse(&damaged).problems.len(), usize::from(!is_trailing_comma), "{damaged}");
    }
}
