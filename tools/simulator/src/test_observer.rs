//! The observer of `aicc test`.

use std::collections::{HashMap, HashSet};

use aicc_compiler::expand::{Expansion, default_arguments};
use aicc_compiler::lower::{Probe, ProbeKind};
use aicc_compiler::model::{Constant, Site, StateId};

use crate::{Coverage, Failure, LoadedBehaviour, Observer, PartKind};

/// Collects the failures of one scenario, and what it reaches if that is wanted.
pub struct TestObserver<'a> {
    pub failures: Vec<Failure>,
    coverage: Option<&'a mut Coverage>,
    /// The numbers of agents, their behaviours and their probes, so that each is looked up once.
    seen: HashSet<(usize, usize, usize)>,
    /// Where each state that has not been entered yet is written, by the numbers of its agent and behaviour.
    unentered: HashMap<(usize, usize, StateId), Site>,
}

impl<'a> TestObserver<'a> {
    pub fn new(coverage: Option<&'a mut Coverage>) -> Self {
        TestObserver { failures: Vec::new(), coverage, seen: HashSet::new(), unentered: HashMap::new() }
    }
}

impl Observer for TestObserver<'_> {
    fn loaded(&mut self, loaded: &LoadedBehaviour) {
        if let (Some(coverage), Some(behaviour)) = (&mut self.coverage, &loaded.model) {
            coverage.include(behaviour);
            let arguments = default_arguments(behaviour);
            let expansion = Expansion::new(behaviour, &arguments);
            for state in expansion.state_ids() {
                let declared = expansion[state].declared();
                self.unentered.insert(
                    (loaded.agent, loaded.number, state),
                    expansion.site(declared.scope, declared.written.span),
                );
            }
        }
    }

    fn probe(&mut self, loaded: &LoadedBehaviour, number: usize, probe: &Probe, _: Option<Constant>) {
        let part = match probe.kind {
            ProbeKind::Ticked(..) => PartKind::Node,
            ProbeKind::Taken(..) => PartKind::Transition,
            _ => return,
        };
        if let Some(coverage) = &mut self.coverage
            && self.seen.insert((loaded.agent, loaded.number, number))
        {
            coverage.reach(&probe.site.source, probe.site.span, part);
        }
    }

    fn entered(&mut self, loaded: &LoadedBehaviour, state: StateId) {
        if let (Some(coverage), Some(site)) =
            (&mut self.coverage, self.unentered.remove(&(loaded.agent, loaded.number, state)))
        {
            coverage.reach(&site.source, site.span, PartKind::State);
        }
    }

    fn failure(&mut self, failure: Failure) {
        self.failures.push(failure);
    }
}
