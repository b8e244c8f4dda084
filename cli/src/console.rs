//! Standard output and standard error, with colour where it is wanted and no crash on a closed pipe.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use aicc_compiler::base::printable;
use anstream::stream::{AsLockedWrite, RawStream};
use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};

use crate::exit::{Error, Exit, Outcome};

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const BOLD: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    /// For what a command was asked for.
    Out,
    /// For how it went.
    Err,
}

pub struct Console {
    out: Sink,
    err: Sink,
    /// What is written while it is [holding](Console::holding).
    held: Option<Vec<(Stream, String)>>,
}

struct Sink {
    writer: Box<dyn Write>,
    color: bool,
    /// Nothing more is written after the first.
    error: Option<io::Error>,
}

impl Sink {
    fn new(raw: impl RawStream + AsLockedWrite + 'static, choice: clap::ColorChoice) -> Sink {
        let color = match choice {
            clap::ColorChoice::Auto => AutoStream::choice(&raw) != ColorChoice::Never,
            choice => choice == clap::ColorChoice::Always,
        };
        let writer: Box<dyn Write> = if color { Box::new(AutoStream::always(raw)) } else { Box::new(raw) };
        Sink { writer: Box::new(BufWriter::new(writer)), color, error: None }
    }

    fn attempt(&mut self, job: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        if self.error.is_none() {
            self.error = job(&mut self.writer).err();
        }
    }
}

impl Console {
    pub fn new(choice: clap::ColorChoice) -> Console {
        Console { out: Sink::new(io::stdout(), choice), err: Sink::new(io::stderr(), choice), held: None }
    }

    /// Writes the text as it is. The two streams keep their order among each other.
    pub fn write(&mut self, stream: Stream, text: impl Display) {
        if let Some(held) = &mut self.held {
            return held.push((stream, text.to_string()));
        }
        match stream {
            Stream::Out => self.out.attempt(|out| write!(out, "{text}")),
            Stream::Err => {
                self.flush();
                self.err.attempt(|err| write!(err, "{text}").and_then(|()| err.flush()));
            }
        }
    }

    /// Does a job without printing anything, and gives what it would have printed.
    pub fn holding<T>(&mut self, job: impl FnOnce(&mut Console) -> T) -> (T, Vec<(Stream, String)>) {
        self.held = Some(Vec::new());
        (job(self), self.held.take().unwrap_or_default())
    }

    /// A line on standard output.
    pub fn print(&mut self, line: impl Display) {
        self.write(Stream::Out, format_args!("{line}\n"));
    }

    /// A line on standard error.
    pub fn note(&mut self, line: impl Display) {
        self.write(Stream::Err, format_args!("{line}\n"));
    }

    pub fn flush(&mut self) {
        self.out.attempt(|out| out.flush());
    }

    /// Whether standard output takes no more.
    pub fn is_closed(&self) -> bool {
        self.out.error.is_some()
    }

    pub fn has_color(&self, stream: Stream) -> bool {
        if stream == Stream::Out { self.out.color } else { self.err.color }
    }

    pub fn paint(&self, stream: Stream, style: Style, text: impl Display) -> String {
        if self.has_color(stream) { format!("{style}{text}{style:#}") } else { text.to_string() }
    }

    pub fn print_error(&mut self, error: &Error) {
        let Some(message) = &error.message else { return };
        let heading = self.paint(Stream::Err, BAD.bold(), "error");
        self.note(format_args!("{heading}: {}", printable(message)));
        if let Some(help) = &error.help {
            let heading = self.paint(Stream::Err, BOLD, "help");
            self.note(format_args!(" {heading}: {}", printable(help)));
        }
    }

    /// Tells of a command's error, if it had one, and of output that was lost to anything but a closed pipe.
    pub fn conclude(&mut self, outcome: Outcome) -> Exit {
        self.flush();
        let lost = self.out.error.as_ref().filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
        let lost = lost.map(|error| Error::new(format_args!("cannot write to standard output: {error}")));
        lost.map_or(outcome, Err).unwrap_or_else(|error| {
            self.print_error(&error);
            error.exit
        })
    }
}
