//! The observer of `aicc test`.

use std::collections::HashSet;

use aicc_compiler::lower::{Probe, ProbeKind};
use aicc_compiler::model::{Body, Constant, StateId};

use crate::{Coverage, Failure, Observer, PartKind, Subject};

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
            ProbeKind::Ticked(..) => PartKind::Node,
            ProbeKind::Taken(..) => PartKind::Transition,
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
            coverage.reach(&behaviour.source, graph[state].span, PartKind::State);
        }
    }

    fn failure(&mut self, failure: Failure) {
        self.failures.push(failure);
    }
}
