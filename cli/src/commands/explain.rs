//! `aicc explain`

use aicc_compiler::{Code, Severity};

use crate::console::{BOLD, Console, FAINT, Stream};
use crate::exit::{Error, Exit, Outcome};

/// Explain an error or a warning, with a wrong and a right example
#[derive(clap::Args)]
pub struct Explain {
    /// The word in square brackets, such as unknown_name; without it, all are listed
    code: Option<String>,
}

impl Explain {
    pub fn run(self, console: &mut Console) -> Outcome {
        match self.code {
            Some(written) => explain(find(&written)?, console),
            None => list(console),
        }
        Ok(Exit::Clean)
    }
}

/// Also takes `error[code]`, as it is copied from a message.
fn find(written: &str) -> Result<Code, Error> {
    let name = written.split_once('[').map_or(written, |(_, inside)| inside.trim_end_matches([']', ':']));
    Code::named(name).ok_or_else(|| {
        let help = match Code::nearest(name) {
            Some(meant) => format!("did you mean `{}`?", meant.name()),
            None => "`aicc explain` lists them all".into(),
        };
        Error::new(format_args!("there is no error or warning `{name}`")).help(help)
    })
}

fn list(console: &mut Console) {
    let width = Code::ALL.iter().map(|code| code.name().len()).max().unwrap_or(0);
    for (heading, severity) in [("Errors:", Severity::Error), ("\nWarnings:", Severity::Warning)] {
        console.print(console.paint(Stream::Out, BOLD, heading));
        for code in Code::ALL.iter().filter(|code| code.severity() == severity) {
            let summary = code.explanation().lines().next().unwrap_or_default();
            console.print(format_args!("  {:width$} {summary}", code.name()));
        }
    }
}

/// Prints the Markdown with its headings in bold, and its examples indented in place of their fences.
fn explain(code: Code, console: &mut Console) {
    let is_warning = code.severity() == Severity::Warning;
    let title = format!("{}[{}]", if is_warning { "warning" } else { "error" }, code.name());
    console.print(console.paint(Stream::Out, BOLD, title) + "\n");
    let mut is_example = false;
    for line in code.explanation().lines() {
        if let Some(fence) = line.strip_prefix("```") {
            is_example = !is_example;
            if let Some((_, path)) = fence.split_once(' ') {
                console.print(console.paint(Stream::Out, FAINT, format_args!("    // {path}")));
            }
        } else if is_example {
            console.print(format_args!("    {line}"));
        } else if let Some(heading) = line.strip_prefix("## ") {
            console.print(console.paint(Stream::Out, BOLD, format_args!("{heading}:")));
        } else {
            console.print(line);
        }
    }
    if is_warning {
        console.print(format_args!("\nWhere it is meant, write `// allow({})` on the line above.", code.name()));
    }
}
