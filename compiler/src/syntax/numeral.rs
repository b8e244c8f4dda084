//! Recognises numbers as people write them and RON does not: with a unit, a separator, or as a range.

use super::lookalike;
use crate::base::{Code, Problem, Span, abridged, quoted};

/// Units of time, with their length as a fraction of seconds.
const TIME_UNITS: &[(&[&str], f64, f64)] = &[
    (&["s", "sec", "secs", "second", "seconds"], 1.0, 1.0),
    (&["ms", "msec", "millis", "milliseconds"], 1.0, 1000.0),
    (&["min", "mins", "minute", "minutes"], 60.0, 1.0),
];

const OTHER_UNITS: &[&str] = &["frames", "ticks", "times", "m", "metres", "meters", "deg", "degrees", "percent"];

fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

pub(super) fn is_unit(word: &str) -> bool {
    OTHER_UNITS.contains(&word) || TIME_UNITS.iter().any(|(names, ..)| names.contains(&word))
}

/// `2 seconds` as `2` and `seconds`.
fn split_unit(text: &str) -> (&str, &str) {
    let number = text.trim_end_matches(char::is_alphabetic);
    (number.trim_end(), &text[number.len()..])
}

/// The seconds in a text like `500ms`.
fn seconds(text: &str) -> Option<String> {
    let (number, unit) = split_unit(text);
    let (_, times, parts) = TIME_UNITS.iter().find(|(names, ..)| names.contains(&unit))?;
    Some(((finite(number)? * times / parts) as f32).to_string())
}

/// The call of `random` for a text like `1-3`, whose ends must rise.
fn random_between(text: &str, separator: &str) -> Option<String> {
    let (low, high) = text.split_once(separator)?;
    (finite(low)? < finite(high)?).then(|| format!("random({low}, {high})"))
}

/// What a text like `500ms` or `1-3` means where a duration is wanted.
pub(crate) fn as_duration(text: &str) -> Option<String> {
    seconds(text).or_else(|| random_between(&text.replace(' ', ""), "-"))
}

/// What a text like `25%` means where a probability is wanted.
pub(crate) fn as_probability(text: &str) -> Option<String> {
    finite(&format!("{}e-2", text.strip_suffix('%')?.trim_end())).map(|fraction| fraction.to_string())
}

/// Explains a malformed number. Only its place tells whether a unit may be converted, so that fix is the checker's.
pub(super) fn not_a_number(written: &str, span: Span, code: Code) -> Problem {
    if written.chars().any(|c| lookalike::ascii(c).is_some()) {
        return lookalike::problem(code, span, written);
    }
    let problem = |help: String| Problem::new(code, span, format!("{} is not a number", quoted(written)), help);
    let (number, unit) = split_unit(written);
    if matches!(unit, "f" | "F") && finite(number).is_some() {
        problem(format!("write {}, without a suffix", quoted(number))).with_fix(number)
    } else if let Some(seconds) = seconds(written) {
        let is_same = finite(&seconds) == finite(number);
        problem(format!("write {}, since durations are always seconds", quoted(&seconds)))
            .with_fix_if(is_same.then_some(number))
    } else if let Some(random) = random_between(written, "..") {
        problem(format!("write {}, for a number between the two", quoted(&random))).with_fix(random)
    } else {
        problem("write a number like `3`, `0.5` or `1e-3`, without a unit".into())
    }
}

/// The problem with `1-3`, which looks like a range and would be worked out as -2.
pub(super) fn range(code: Code, span: Span, written: &str) -> Option<Problem> {
    let random = random_between(written, "-")?;
    let message = format!("{} is not a range, and as a subtraction it is negative", quoted(written));
    let help = format!("write {} for a number between the two, or else the negative number itself", quoted(&random));
    Some(Problem::new(code, span, message, help))
}

/// Whether these could be the two groups of digits in `1,000` or `12 500`.
pub(super) fn are_thousands(first: &str, second: &str) -> bool {
    let first = first.trim_start_matches('-');
    let are_digits = first.bytes().chain(second.bytes()).all(|byte| byte.is_ascii_digit());
    are_digits && matches!(first.len(), 1..=3) && !first.starts_with('0') && second.len() == 3
}

/// Explains `3,5`, and `1,500`, which is another number from one country to the next.
pub(crate) fn comma_in_number(code: Code, span: Span, found: &str) -> Problem {
    let fraction = found.replace(',', ".");
    if found.split_once(',').is_some_and(|(first, second)| are_thousands(first, second)) {
        let help =
            format!("write `{}` if it separates thousands, or `{fraction}` for a fraction", found.replace(',', ""));
        return Problem::new(code, span, format!("the number `{found}` has a comma in it"), help);
    }
    let message = format!("`{}` has a decimal comma", abridged(found));
    Problem::new(code, span, message, format!("write `{}`, with a point", abridged(&fraction))).with_fix(fraction)
}

/// Explains `1 000`.
pub(super) fn space_in_number(span: Span, first: &str, second: &str) -> Problem {
    let help = format!("write `{first}{second}` for one number, or put a comma between two");
    Problem::new(Code::Syntax, span, format!("`{first} {second}` is neither one number nor two"), help)
}
