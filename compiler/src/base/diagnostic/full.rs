//! The full format: miette draws the marked lines, inside the frame that rustc uses.

use miette::{GraphicalReportHandler, GraphicalTheme, ThemeCharacters, ThemeStyles};

use super::excerpt::Excerpt;
use super::printable::printable;
use super::{Diagnostic, Severity};

const BOLD: &str = "1";
const RED: &str = "1;31";
const YELLOW: &str = "1;33";

pub(super) fn render(diagnostic: &Diagnostic, color: bool) -> String {
    let paint = |style: &str, text: &str| if color { format!("\x1b[{style}m{text}\x1b[0m") } else { text.into() };
    let accent = if diagnostic.severity() == Severity::Error { RED } else { YELLOW };
    let excerpts = excerpts(diagnostic);
    let gutter = excerpts.last().map_or(1, digits_of_line);
    let margin = " ".repeat(gutter + 1);

    let mut lines = vec![
        format!("{}: {}", paint(accent, &diagnostic.heading()), paint(BOLD, &printable(diagnostic.message()))),
        format!("{margin}--> {}", diagnostic.place()),
    ];
    let handler = handler(diagnostic.severity(), color);
    for excerpt in &excerpts {
        lines.push(format!("{margin} |"));
        lines.extend(draw(&handler, excerpt, gutter));
    }
    let help: Vec<_> = diagnostic.help().lines().map(printable).collect();
    lines.push(format!("{margin} = {}: {}", paint(BOLD, "help"), help.join(&format!("\n{margin}         "))));
    lines.join("\n") + "\n\n"
}

/// The lines to show, in the order of the file.
fn excerpts(diagnostic: &Diagnostic) -> Vec<Excerpt<'_>> {
    let mut excerpts: Vec<Excerpt> = Vec::new();
    if diagnostic.source().text().is_empty() {
        return excerpts;
    }
    let notes = diagnostic.notes().iter().map(|(span, note)| (*span, Some(note.as_str())));
    for (span, note) in std::iter::once((diagnostic.span(), None)).chain(notes) {
        let index = excerpts.iter().position(|excerpt| excerpt.has_room_for(span)).unwrap_or_else(|| {
            excerpts.push(Excerpt::around(diagnostic.source(), span));
            excerpts.len() - 1
        });
        excerpts[index].mark(span, note);
    }
    excerpts.sort_by_key(|excerpt| excerpt.window.start);
    excerpts
}

fn digits_of_line(excerpt: &Excerpt) -> usize {
    excerpt.line.ilog10() as usize + 1
}

fn handler(severity: Severity, color: bool) -> GraphicalReportHandler {
    let characters = ThemeCharacters { vbar_break: '|', underbar: '^', ..ThemeCharacters::ascii() };
    let mut styles = ThemeStyles::none();
    if color {
        let ansi = ThemeStyles::ansi();
        styles.highlights = vec![if severity == Severity::Error { ansi.error } else { ansi.warning }.bold()];
    }
    GraphicalReportHandler::new_themed(GraphicalTheme { characters, styles }).without_syntax_highlighting()
}

/// The lines of miette's report that hold the excerpt, without its title and the top and bottom of its box.
fn draw(handler: &GraphicalReportHandler, excerpt: &Excerpt, gutter: usize) -> Vec<String> {
    let mut report = String::new();
    if handler.render_report(&mut report, excerpt).is_err() {
        return Vec::new();
    }
    let padding = " ".repeat(gutter - digits_of_line(excerpt));
    let mut lines: Vec<_> = report.lines().skip(2).map(|line| format!("{padding}{}", line.trim_end())).collect();
    lines.pop();
    lines
}
