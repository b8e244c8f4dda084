//! Prints an `Expect` or an `Assert` that did not hold, for `aicc run` and `aicc test`.

use aicc_compiler::base::printable;
use aicc_simulator::{Diff, Failure, FailureKind};
use similar::ChangeTag;

use super::{OutputFormat, Reporting};
use crate::console::{BAD, Console, FAINT, GOOD, Stream};

/// How many lines that agree are shown around those that do not.
const CONTEXT: usize = 3;
const MOST_LINES: usize = 60;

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
