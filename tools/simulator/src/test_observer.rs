//! The observer of `aicc test`.

use std::collections::HashSet;

use aicc_compiler::lower::{Probe, ProbeKind};
use aicc_compiler::model::{Body, Constant, StateId};

use crate::{Coverage, Failure, LoadedBehaviour, Observer, PartKind};

/// Collects the failures of one scenario, and what it reaches if that is wanted.
pub struct TestObserver<'a> {
    pub failures: Vec<Failure>,
    coverage: Option<&'a mut Coverage>,
    /// The numbers of behaviours and their probes, so that each is looked up once.
    seen: HashSet<(usize, usize)>,
}

impl<'a> TestObserver<'a> {
    pub fn new(coverage: Option<&'a mut Coverage>) -> Self {
        TestObserver { failures: Vec::new(), coverage, seen: HashSet::new() }
    }
}

impl Observer for TestObserver<'_> {
    fn loaded(&mut self, loaded: &LoadedBehaviour) {
        if let (Some(coverage), Some(behaviour)) = (&mut self.coverage, &loaded.model) {
            coverage.include(behaviour);
        }
    }

    fn probe(&mut self, loaded: &LoadedBehaviour, number: usize, probe: &Probe, _: Option<Constant>) {
        let part = match probe.kind {
            ProbeKind::Ticked(..) => PartKind::Node,
            ProbeKind::Taken(..) => PartKind::Transition,
            _ => return,
        };
        if let Some(coverage) = &mut self.coverage
            && self.seen.insert((loaded.number, number))
        {
            coverage.reach(&probe.site.source, probe.site.span, part);
        }
    }

    fn entered(&mut self, loaded: &LoadedBehaviour, state: StateId) {
        if let (Some(coverage), Some(behaviour)) = (&mut self.coverage, &loaded.model)
            && let Body::Graph(graph) = &behaviour.body
        {
            coverage.reach(&behaviour.source, graph[state].span, PartKind::State);
        }
    }

    fn failure(&mut self, failure: Failure) {
        self.failures.push(failure);
    }
}
