//! What valid files parse to, and the limits.

use aicc_compiler::base::Code;
use aicc_compiler::base::limits::FILE_BRACKETS;
use aicc_compiler::syntax::{Number, ValueKind, is_identifier, is_reserved, parse};

use crate::{nested_files, on_small_stack, outline};

fn codes(text: &str) -> Vec<Code> {
    parse(text).problems.iter().map(|problem| problem.code).collect()
}

#[test]
fn every_form_of_value_is_read() {
    for (text, expected) in [
        ("Tree ( a : [ 1 , true , ] , a: {x: (), x: None} )", "Tree(a: [1, true], a: {x: (), x: None})"),
        ("#![enable(implicit_some)] #![type = \"]\"]\n逃跑", "逃跑"),
        ("[r#true, r#1.a-b(r#x: 1)]", "[true, 1.a-b(x: 1)]"),
        ("[0x1F, -0b11, 1_000, +7u8, 99999999999999999999]", "[31, -3, 1000, 7, 99999999999999999999]"),
        ("[.5, 1., -1e-2, 2f32, 1_0.5, inf, -inff64, NaN]", "[0.5, 1.0, -0.01, 2.0, 10.5, inf, -inf, NaN]"),
        (r###"[r##"a"#\n"##, "\"\u{e9}\xc3\xa9\x41\t"]"###, r##"["a\"#\\n", "\"ééA\t"]"##),
        ("\"one \\\n    two\nthree\"", r#""one two\nthree""#),
    ] {
        let document = parse(text);
        assert_eq!(document.problems, [], "{text}");
        assert_eq!(outline(&document.root), expected);
    }
}

#[test]
fn a_float_is_rounded_once() {
    let ValueKind::Number(Number::Real { single, double }) = parse("1.00000005960464477539062501").root.kind else {
        panic!("not a real number");
    };
    assert_eq!((single, double as f32), (1.0000001, 1.0));
}

#[test]
fn numbers_that_do_not_fit_are_refused() {
    for text in ["1e40", "-1e400", "1e40f64", "300u8", "0xFFFFFFFFFFFFFFFFF", &"9".repeat(50)] {
        assert_eq!(codes(text), [Code::NumberOutOfRange], "{text}");
    }
}

#[test]
fn comments_know_the_token_after_them() {
    let text = "// one\n/* two /* nested */ */ [a, // three\r\n b] // four";
    let comments = parse(text).comments;
    let found: Vec<_> = comments.iter().map(|it| (&text[it.span.range()], it.next_token as usize)).collect();
    let (list, b) = (text.find('[').unwrap(), text.find('b').unwrap());
    assert_eq!(found, [("// one", list), ("/* two /* nested */ */", list), ("// three", b), ("// four", text.len())]);
}

#[test]
fn the_deepest_file_fits_a_small_stack() {
    on_small_stack(|| {
        for text in nested_files(FILE_BRACKETS) {
            assert_eq!(codes(&text), []);
        }
    });
}

#[test]
fn deeper_nesting_is_one_error_that_names_the_limit() {
    on_small_stack(|| {
        for text in nested_files(FILE_BRACKETS + 1).into_iter().chain(["[", "a[", "a{"].map(|it| it.repeat(100_000))) {
            let problems = parse(&text).problems;
            assert_eq!(problems.len(), 1);
            assert_eq!(problems[0].code, Code::LimitExceeded);
            assert!(problems[0].message.contains(&FILE_BRACKETS.to_string()));
        }
    });
}

#[test]
fn endless_errors_are_cut_off() {
    let codes = codes(&format!("[{}]", "a ".repeat(50_000)));
    assert_eq!((codes.len(), codes.last()), (10_001, Some(&Code::LimitExceeded)));
}

#[test]
fn names_are_told_from_other_words() {
    assert!(["flee", "_x1", "逃跑", "None"].into_iter().all(is_identifier));
    assert!(!["", "1a", "a b", "a.b", "r#a"].into_iter().any(is_identifier));
    assert!(["Some", "None", "true", "false", "inf", "NaNf32"].into_iter().all(is_reserved));
    assert!(!["none", "info", "nan"].into_iter().any(is_reserved));
}
