//! Sets the lines of an `Expect` against those of the trace.

use std::time::{Duration, Instant};

use aicc_compiler::base::printable;
use similar::{Algorithm, ChangeTag, DiffOp};

use crate::console::{BAD, Console, FAINT, GOOD, Stream};
use crate::report::{OutputFormat, Reporting};
use crate::scenario::{Failure, FailureKind, line_matches};

/// How many lines that agree are shown around those that do not.
const CONTEXT: usize = 3;
const MOST_LINES: usize = 60;

/// After this long, a coarser diff will do.
const PATIENCE: Duration = Duration::from_secs(1);

pub(super) struct Diff<'a> {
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
        let deadline = Some(Instant::now() + PATIENCE);
        let steps = similar::capture_diff_slices_deadline(Algorithm::Myers, &expected, &actual, deadline);
        Diff { expected, actual, steps }
    }
}

/// Prints the failure as a diagnostic, and in the full format an `Expect`'s diff after it.
pub fn print_failure(console: &mut Console, stream: Stream, reporting: Reporting, failure: &Failure) {
    reporting.print_one(console, stream, &failure.diagnostic());
    let (FailureKind::Expect { expected, actual, dropped, .. }, OutputFormat::Full) =
        (&failure.kind, reporting.output_format)
    else {
        return;
    };
    let Diff { expected, actual, steps } = Diff::new(expected, actual);
    let mut lines = Vec::new();
    for (number, group) in similar::group_diff_ops(steps, CONTEXT).iter().enumerate() {
        lines.extend((number > 0).then_some((FAINT, ' ', "...")));
        lines.extend(group.iter().flat_map(|step| step.iter_changes(&expected, &actual)).map(|it| match it.tag() {
            ChangeTag::Equal => (FAINT, ' ', it.value()),
            ChangeTag::Delete => (BAD, '-', it.value()),
            ChangeTag::Insert => (GOOD, '+', it.value()),
        }));
    }
    let mut text =
        format!("    {} {}\n", console.paint(stream, BAD, "- expected"), console.paint(stream, GOOD, "+ happened"));
    for &(style, sign, line) in lines.iter().take(MOST_LINES) {
        text += &format!("    {}\n", console.paint(stream, style, format_args!("{sign} {}", printable(line))));
    }
    if lines.len() > MOST_LINES {
        text += &format!("      ... and {} more\n", (lines.len() - MOST_LINES) as u64 + dropped);
    }
    console.write(stream, text + "\n");
}
