//! What `aicc test` makes of the scenarios that it plays: diffs, updated lists and coverage.

mod coverage;
mod diff;
mod update;

use std::collections::HashSet;

use aicc_compiler::lower::{Probe, ProbeKind};
use aicc_compiler::model::{Body, Constant, StateId};

pub use self::coverage::Coverage;
use self::coverage::Part;
pub use self::diff::print_failure;
pub use self::update::update;
use crate::scenario::{Failure, Observer, Subject};

/// Collects the failures of one scenario, and what it reaches if that is wanted.
pub struct Examiner<'a> {
    pub failures: Vec<Failure>,
    coverage: Option<&'a mut Coverage>,
    /// The numbers of subjects and their probes, so that each is looked up once.
    heard: HashSet<(usize, usize)>,
}

impl<'a> Examiner<'a> {
    pub fn new(coverage: Option<&'a mut Coverage>) -> Self {
        Examiner { failures: Vec::new(), coverage, heard: HashSet::new() }
    }
}

impl Observer for Examiner<'_> {
    fn subject(&mut self, subject: &Subject) {
        if let (Some(coverage), Some(behaviour)) = (&mut self.coverage, &subject.model) {
            coverage.include(behaviour);
        }
    }

    fn probe(&mut self, subject: &Subject, number: usize, probe: &Probe, _: Option<Constant>) {
        let part = match probe.kind {
            ProbeKind::Ticked(..) => Part::Node,
            ProbeKind::Taken(..) => Part::Transition,
            _ => return,
        };
        if let Some(coverage) = &mut self.coverage
            && self.heard.insert((subject.number, number))
        {
            coverage.reach(&probe.site.source, probe.site.span, part);
        }
    }

    fn entered(&mut self, subject: &Subject, state: StateId) {
        if let (Some(coverage), Some(behaviour)) = (&mut self.coverage, &subject.model)
            && let Body::Graph(graph) = &behaviour.body
        {
            coverage.reach(&behaviour.source, graph[state].span, Part::State);
        }
    }

    fn failure(&mut self, failure: Failure) {
        self.failures.push(failure);
    }
}
