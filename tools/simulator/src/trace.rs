//! The lines of a run, kept only for as long as an `Expect` may want them.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use aicc_compiler::base::limits::FILE_BYTES;
use aicc_compiler::base::text::composed;
use aicc_compiler::vocabulary::{LineKind, Words};

use crate::{Observer, Tick};

/// Whether a line of an `Expect` stands for a line of the trace. `3 fault` stands for any fault of tick 3, and
/// `3 a: fault` for any of that agent.
pub fn line_matches(expected: &str, actual: &str) -> bool {
    let is_bare_fault = expected
        .split_once(' ')
        .is_some_and(|(_, rest)| rest.split_once(": ").map_or(rest, |(_agent, rest)| rest) == "fault");
    actual.strip_prefix(expected).is_some_and(|rest| rest.is_empty() || is_bare_fault && rest.starts_with(' '))
}

pub(crate) struct Trace<'a> {
    pub observer: &'a mut dyn Observer,
    /// The number that lines start with.
    pub tick: u64,
    /// The first fault after the last `Expect`, with its agent, until it is taken.
    /// Later ones are most often the same again.
    pub unexpected_fault: Option<(Option<&'a str>, String)>,
    /// What the latest `Show` lists.
    pub shown: Option<&'a BTreeSet<LineKind>>,
    has_faulted: bool,
    expects_ahead: usize,
    unchecked: Unchecked,
    line: String,
}

/// The lines since the last `Expect`, as many as a file could hold.
#[derive(Default)]
pub(crate) struct Unchecked {
    pub lines: Vec<String>,
    pub dropped: u64,
    bytes: usize,
}

impl<'a> Trace<'a> {
    pub fn new(observer: &'a mut dyn Observer, expects_ahead: usize) -> Self {
        Trace {
            observer,
            tick: 0,
            unexpected_fault: None,
            shown: None,
            has_faulted: false,
            expects_ahead,
            unchecked: Unchecked::default(),
            line: String::new(),
        }
    }

    pub fn begin_tick(&mut self, tick: Tick) {
        self.tick = tick.number;
        self.observer.tick(tick);
    }

    pub fn log(&mut self, agent: Option<&str>, kind: LineKind, text: fmt::Arguments<'_>) {
        self.line.clear();
        let (agent, colon) = agent.map_or(("", ""), |name| (name, ": "));
        _ = write!(self.line, "{} {agent}{colon}{} {text}", self.tick, kind.word().name);
        let is_shown = kind == LineKind::Fault || self.shown.is_none_or(|shown| shown.contains(&kind));
        if is_shown || self.observer.shows_every_line() {
            self.observer.line(&self.line);
        }
        if !is_shown || self.expects_ahead == 0 {
            return;
        }
        if self.unchecked.bytes > FILE_BYTES {
            self.unchecked.dropped += 1;
        } else {
            self.unchecked.bytes += self.line.len();
            // As the lines of an `Expect` are, though a text in a call is not.
            self.unchecked.lines.push(composed(&self.line));
        }
    }

    pub fn log_fault(&mut self, agent: Option<&'a str>, fault: impl fmt::Display) {
        self.log(agent, LineKind::Fault, format_args!("{fault}"));
        if self.expects_ahead == 0 && !std::mem::replace(&mut self.has_faulted, true) {
            self.unexpected_fault = Some((agent, fault.to_string()));
        }
    }

    /// Hands the lines so far to an `Expect`.
    pub fn take(&mut self) -> Unchecked {
        self.expects_ahead -= 1;
        std::mem::take(&mut self.unchecked)
    }
}
