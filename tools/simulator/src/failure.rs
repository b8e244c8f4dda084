//! An `Expect` or an `Assert` that did not hold or a fault that was not expected, and how to tell of it.

use std::collections::BTreeSet;
use std::sync::Arc;

use aicc_compiler::Diagnostic;
use aicc_compiler::base::text::ron_string;
use aicc_compiler::base::{Code, Problem, Span, listed};
use aicc_compiler::model::{Constant, Site};
use aicc_runtime::Loss;

use crate::line_matches;

#[derive(Debug)]
pub struct Failure {
    /// The step.
    pub site: Site,
    /// The number of the last tick before it.
    pub tick: u64,
    /// The agent that it is about, if the scenario names its agents.
    pub agent: Option<String>,
    pub kind: FailureKind,
}

#[derive(Debug)]
pub enum FailureKind {
    Expect {
        /// From bracket to bracket.
        list: Span,
        expected: Vec<String>,
        actual: Vec<String>,
        /// How many lines followed those of `actual`, which is already more than a file can hold.
        dropped: u64,
    },
    ExpectLost {
        expected: BTreeSet<String>,
        actual: Vec<Loss>,
    },
    Assert(Untrue),
    /// With the number of ticks that it made.
    TickUntil(Untrue, u32),
    /// A fault, in words, with no `Expect` after it.
    Fault(String),
}

/// A test that was false, and what it went by.
#[derive(Debug)]
pub struct Untrue {
    pub(crate) claim: Span,
    /// Each input that it read.
    pub(crate) seen: Vec<(Site, Constant)>,
    /// The innermost active states, if it has an `in(..)`.
    pub(crate) active: Option<Vec<String>>,
}

impl Failure {
    pub fn diagnostic(&self) -> Diagnostic {
        let mut problem = match &self.kind {
            FailureKind::Expect { list, expected, actual, .. } => self.unmet(*list, expected, actual),
            FailureKind::ExpectLost { expected, actual } => self.other_losses(expected, actual),
            FailureKind::Assert(untrue) if self.tick == 0 => {
                self.untrue(untrue, "this is false before the first tick".into())
            }
            FailureKind::Assert(untrue) | FailureKind::TickUntil(untrue, 1) => {
                self.untrue(untrue, format!("this is false after tick {}", self.tick))
            }
            FailureKind::TickUntil(untrue, ticks) => {
                self.untrue(untrue, format!("this is still false after {ticks} ticks, at tick {}", self.tick))
            }
            FailureKind::Fault(fault) => {
                let message = format!("tick {} has a fault {fault}", self.tick);
                let (tick, agent) = (self.tick, self.agent.as_ref().map_or(String::new(), |name| format!("{name}: ")));
                let help =
                    format!("mend the graph; if the fault is meant, list `\"{tick} {agent}fault\"` in an `Expect`");
                Problem::new(Code::UnexpectedFault, self.site.span, message, help)
            }
        };
        if let Some(agent) = &self.agent {
            problem.message = format!("for `{agent}`, {}", problem.message);
        }
        Diagnostic::new(Arc::clone(&self.site.source), problem)
    }

    fn unmet(&self, list: Span, expected: &[String], actual: &[String]) -> Problem {
        let same = expected.iter().zip(actual).take_while(|(expected, actual)| line_matches(expected, actual)).count();
        let message = match (expected.get(same), actual.get(same)) {
            (Some(expected), Some(actual)) => format!("expected `{expected}`, but the trace has `{actual}`"),
            (Some(expected), None) => format!("expected `{expected}`, but the trace ends before it"),
            (None, actual) => format!("the trace goes on with `{}`", actual.map_or("", String::as_str)),
        };
        let head = Span { start: self.site.span.start, end: list.start + 1 };
        let help = "if the behaviour is right, `aicc test --update` rewrites the list";
        Problem::new(Code::FailedExpect, head, message, help)
    }

    fn other_losses(&self, expected: &BTreeSet<String>, actual: &[Loss]) -> Problem {
        let names: BTreeSet<&String> = actual.iter().map(|loss| &loss.name).collect();
        let lost = actual.iter().filter(|loss| !expected.contains(&loss.name)).map(|loss| format!("{loss} was lost"));
        let kept = expected.iter().filter(|name| !names.contains(name)).map(|name| format!("`{name}` was not lost"));
        let list = names.iter().map(|name| ron_string(name)).collect::<Vec<_>>().join(", ");
        let help = format!("if that is right, write `ExpectLost([{list}])`");
        Problem::new(Code::FailedExpect, self.site.span, lost.chain(kept).collect::<Vec<_>>().join(", "), help)
    }

    fn untrue(&self, Untrue { claim, seen, active }: &Untrue, message: String) -> Problem {
        let mut facts = Vec::new();
        for (Site { source, span }, value) in seen {
            let fact = format!("`{}` is {value}", source.text().get(span.range()).unwrap_or_default());
            if !facts.contains(&fact) {
                facts.push(fact);
            }
        }
        let mut help = if facts.is_empty() { "it reads nothing that could change".into() } else { facts.join(", ") };
        help += &match active.as_deref() {
            None => String::new(),
            Some([]) => "; no state is active".into(),
            Some(states) => format!("; the agent is in {}", listed(states.iter().map(String::as_str), "and")),
        };
        Problem::new(Code::FailedAssert, *claim, message, help)
    }
}
