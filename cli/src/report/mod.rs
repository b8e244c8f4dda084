//! Prints diagnostics, each once and in order of place, and sums them up.

mod coverage;
mod failure;
mod repository;

use std::collections::{HashMap, HashSet};

use aicc_compiler::base::printable;
use aicc_compiler::base::text::count;
use aicc_compiler::driver::identity;
use aicc_compiler::{Code, Diagnostic, Format, Severity};

pub use self::coverage::print_coverage;
pub use self::failure::print_failure;
use self::repository::path_in_repository;
use crate::console::{BAD, BOLD, Console, GOOD, Stream};
use crate::exit::Exit;

#[derive(clap::Args, Clone, Copy, Default)]
pub struct Reporting {
    /// How to print errors and warnings
    #[arg(long, value_name = "FORMAT", value_enum, default_value_t)]
    pub output_format: OutputFormat,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
}

#[derive(clap::ValueEnum, Clone, Copy, Default, PartialEq, Eq)]
pub enum OutputFormat {
    /// With the source line and the mistake marked
    #[default]
    Full,
    /// One line each
    Concise,
    /// One JSON object a line
    Json,
    /// Annotations for GitHub Actions
    Github,
}

/// What a run of diagnostics comes to.
pub struct Tally {
    errors: usize,
    warnings: usize,
    are_warnings_denied: bool,
    /// The code that the summary offers to explain.
    example: Option<Code>,
    pub exit: Exit,
}

impl Reporting {
    pub fn print_one(self, console: &mut Console, stream: Stream, diagnostic: &Diagnostic) {
        let format = match self.output_format {
            OutputFormat::Full => Format::Full { color: console.has_color(stream) },
            OutputFormat::Concise => Format::Concise,
            OutputFormat::Json => Format::Json,
            OutputFormat::Github => {
                return console.write(stream, diagnostic.annotation(&path_in_repository(diagnostic.path())));
            }
        };
        console.write(stream, diagnostic.render(format));
    }

    /// Each user of a subtree or a schema repeats its diagnostics, perhaps under another path; those are printed once.
    pub fn print(self, console: &mut Console, stream: Stream, diagnostics: &[Diagnostic]) -> Tally {
        let (mut files, mut seen) = (HashMap::new(), HashSet::new());
        let mut distinct = Vec::new();
        for diagnostic in diagnostics {
            let file = files.entry(diagnostic.path()).or_insert_with(|| identity(diagnostic.path()));
            if seen.insert((file.clone(), diagnostic.span(), diagnostic.code(), diagnostic.message())) {
                distinct.push(diagnostic);
            }
        }
        distinct.sort_by_key(|diagnostic| (&files[diagnostic.path()], diagnostic.span().start));
        distinct.iter().for_each(|diagnostic| self.print_one(console, stream, diagnostic));

        let errors = distinct.iter().filter(|diagnostic| diagnostic.severity() == Severity::Error).count();
        let warnings = distinct.len() - errors;
        // Where there is text to mark, the unreadable file is one that it names, not one that the user did.
        let is_unreadable = |it: &&Diagnostic| it.code() == Code::UnreadableFile && it.source().text().is_empty();
        let exit = if distinct.iter().any(is_unreadable) {
            Exit::Unusable
        } else {
            Exit::clean_if(errors == 0 && (warnings == 0 || !self.deny_warnings))
        };
        let first = distinct.iter().min_by_key(|diagnostic| diagnostic.severity() != Severity::Error);
        let example = first.map(|first| first.code()).filter(|_| self.output_format == OutputFormat::Full);
        Tally { errors, warnings, are_warnings_denied: self.deny_warnings, example, exit }
    }
}

impl Tally {
    /// Prints and counts a warning that has no place in a source.
    pub fn warn(&mut self, console: &mut Console, message: &str) {
        console.note(format_args!("{}: {}", console.paint(Stream::Err, BOLD, "warning"), printable(message)));
        self.warnings += 1;
        self.exit = self.exit.max(Exit::clean_if(!self.are_warnings_denied));
    }

    /// Prints the last line of a command: what it did, then `results` and the counts, such as `1 error, 2 warnings`.
    pub fn sum_up(&self, console: &mut Console, done: &str, results: impl IntoIterator<Item = String>) -> Exit {
        let denied = if self.are_warnings_denied { " (denied)" } else { "" };
        let mut parts: Vec<_> = results.into_iter().collect();
        parts.extend((self.errors > 0).then(|| count(self.errors, "error")));
        parts.extend((self.warnings > 0).then(|| count(self.warnings, "warning") + denied));
        let verdict = if parts.is_empty() { "no problems".into() } else { parts.join(", ") };
        let verdict = console.paint(Stream::Err, if self.exit == Exit::Clean { GOOD } else { BAD }.bold(), verdict);
        if let Some(code) = self.example {
            console.note(format_args!("For an explanation with examples, run `aicc explain {}`.", code.name()));
        }
        console.note(format_args!("{done}: {verdict}"));
        self.exit
    }
}
