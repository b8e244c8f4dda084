//! The game as a scenario plays it: answers, scripts and the trace.

use std::collections::HashMap;
use std::fmt::Display;

use crate::ast::{Call, Expr};
use crate::value::{Name, Status, Value};

#[derive(Default)]
pub struct Game<'a> {
    /// The number of the tick in progress or last made.
    pub tick: u32,
    pub trace: Vec<String>,
    /// Each has one value, or the items of a list.
    answers: Vec<(&'a Call, &'a [Value])>,
    scripts: HashMap<Name, Script<'a>>,
}

struct Script<'a> {
    results: &'a [Status],
    place: usize,
}

impl<'a> Game<'a> {
    pub fn log(&mut self, line: impl Display) {
        self.trace.push(format!("{} {line}", self.tick));
    }

    pub fn set_answer(&mut self, pattern: &'a Call, values: &'a [Value]) {
        self.answers.push((pattern, values));
    }

    /// The latest `Answer` that fits a call with these arguments.
    pub fn answer(&self, name: Name, args: &[(Name, Value)]) -> Option<(&'a Call, &'a [Value])> {
        let fits = |pattern: &Call| {
            args.iter().all(|(param, arg)| literal_arg(pattern, param).is_none_or(|v| v.widened_to(arg.ty()) == *arg))
        };
        self.answers.iter().rev().find(|(pattern, _)| pattern.name == name && fits(pattern)).copied()
    }

    pub fn set_script(&mut self, action: Name, results: &'a [Status]) {
        self.scripts.insert(action, Script { results, place: 0 });
    }

    pub fn next_result(&mut self, action: Name, starting: bool) -> Status {
        let Some(script) = self.scripts.get_mut(action) else { return Status::Running };
        let place = if starting { 0 } else { script.place };
        script.place = place + 1;
        script.results[place.min(script.results.len() - 1)]
    }
}

/// An argument of a call in `Send` or `Answer`.
pub fn literal_arg(call: &Call, param: Name) -> Option<Value> {
    call.arg(param).map(|arg| match arg {
        Expr::Literal(value) => *value,
        other => panic!("a scenario passes literals, not {other:?}"),
    })
}
