//! Sets the lines of an `Expect` against those of the trace.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp};

use crate::line_matches;

/// After this long, a coarser diff will do.
const TIME_LIMIT: Duration = Duration::from_secs(1);

pub struct Diff<'a> {
    pub expected: Vec<&'a str>,
    /// A fault stands as `3 fault` if that is how it is expected.
    pub actual: Vec<&'a str>,
    pub steps: Vec<DiffOp>,
}

impl<'a> Diff<'a> {
    pub fn new(expected: &'a [String], actual: &'a [String]) -> Diff<'a> {
        let expected: Vec<_> = expected.iter().map(String::as_str).collect();
        let loose: Vec<_> = expected.iter().copied().filter(|line| line.ends_with(" fault")).collect();
        let as_expected = |line: &'a String| loose.iter().copied().find(|it| line_matches(it, line)).unwrap_or(line);
        let actual: Vec<_> = actual.iter().map(as_expected).collect();
        let deadline = Some(Instant::now() + TIME_LIMIT);
        let steps = similar::capture_diff_slices_deadline(Algorithm::Myers, &expected, &actual, deadline);
        Diff { expected, actual, steps }
    }
}
