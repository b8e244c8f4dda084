//! Holds the parser against the `ron` crate, which says what RON is.

use aicc_compiler::syntax::{Number, Value, ValueKind, parse};
use fastrand::Rng;

use crate::generate::{mistyped, valid_file};

const SEEDS: std::ops::Range<u64> = 0..2000;

/// Checks that `ron` reads the text of each value as the same kind of thing, and each literal as the same value.
fn assert_agrees(text: &str, value: &Value) {
    let written = &text[value.span.range()];
    match (&value.kind, ron::from_str(written).unwrap_or_else(|error| panic!("{written}: {error}"))) {
        (ValueKind::Bool(ours), ron::Value::Bool(theirs)) => assert_eq!(*ours, theirs),
        (ValueKind::Text(ours), ron::Value::String(theirs)) => assert_eq!(*ours, theirs),
        (ValueKind::Number(Number::Whole(ours)), ron::Value::Number(theirs)) => {
            assert_eq!(*ours as f64, theirs.into_f64());
        }
        (ValueKind::Number(Number::Real { single, double }), ron::Value::Number(theirs)) => {
            let theirs = theirs.into_f64();
            assert!([f64::from(*single), *double].map(f64::to_bits).contains(&theirs.to_bits()), "{written}");
        }
        (ValueKind::Name(_), ron::Value::Unit | ron::Value::Option(None)) => {}
        (ValueKind::List(ours), ron::Value::Seq(theirs)) => {
            assert_eq!(ours.len(), theirs.len());
            ours.iter().for_each(|item| assert_agrees(text, item));
        }
        (ValueKind::Map(ours), ron::Value::Map(_)) => {
            ours.iter().flat_map(|(key, value)| [key, value]).for_each(|part| assert_agrees(text, part));
        }
        (ValueKind::Call(ours), theirs) => {
            let has_names = ours.fields.iter().any(|field| field.name.is_some());
            assert_eq!(has_names, matches!(theirs, ron::Value::Map(_)), "{written}");
            ours.fields.iter().for_each(|field| assert_agrees(text, &field.value));
        }
        (ours, theirs) => panic!("{written}: {ours:?} is not {theirs:?}"),
    }
}

#[test]
fn valid_files_are_accepted_and_mean_the_same() {
    for seed in SEEDS.step_by(4) {
        let text = valid_file(&mut Rng::with_seed(seed));
        let document = parse(&text);
        assert_eq!(document.problems, [], "{text}");
        assert!(ron::from_str::<ron::Value>(&text).is_ok(), "{text}");
        assert_agrees(&text, &document.root);
    }
}

#[test]
fn a_mistyped_file_is_accepted_only_if_ron_accepts_it() {
    for seed in SEEDS {
        let mut rng = Rng::with_seed(seed);
        let valid = valid_file(&mut rng);
        let text = mistyped(&mut rng, &valid);
        let document = parse(&text);
        if document.problems.is_empty() {
            assert_eq!(ron::from_str::<ron::Value>(&text).err(), None, "{text}");
            assert_agrees(&text, &document.root);
        }
        for problem in document.problems {
            assert!(text.get(problem.span.range()).is_some(), "{text}: {problem:?}");
        }
    }
}
