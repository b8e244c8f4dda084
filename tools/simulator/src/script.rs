//! A `Script`, and how far an action has got in it.

use aicc_compiler::model::CallPattern;
use aicc_runtime::Status;

pub(crate) struct Script<'a> {
    pub calls: &'a CallPattern,
    /// The lists for the starts to come. The last one stays.
    runs: &'a [Vec<Status>],
    /// What is left of the present list, whose last result stays. Empty before the first call.
    results: &'a [Status],
}

impl<'a> Script<'a> {
    pub fn new(calls: &'a CallPattern, runs: &'a [Vec<Status>]) -> Self {
        Script { calls, runs, results: &[] }
    }

    /// An action that was already running when the script came takes the first list, as a start does.
    pub fn next_result(&mut self, starting: bool) -> Status {
        if starting || self.results.is_empty() {
            self.results = next_or_last(&mut self.runs).map_or(&[], Vec::as_slice);
        }
        next_or_last(&mut self.results).copied().unwrap_or(Status::Running)
    }
}

fn next_or_last<'a, T>(items: &mut &'a [T]) -> Option<&'a T> {
    let (next, rest) = items.split_first()?;
    if !rest.is_empty() {
        *items = rest;
    }
    Some(next)
}
