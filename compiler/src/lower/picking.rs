//! Code that picks the transitions of a step.
//!
//! The language picks for each active leaf in turn. This code walks the active states once: interrupts on the way
//! down, and transitions on the way back up from the leaves that have picked nothing.

use std::ops::Range;

use aicc_runtime::format::{Instruction, Target, TransitionId};

use super::graph::{Survey, at_top};
use super::outline::ScopeId;
use super::value::FIRST;
use super::{Lowering, ProbeKind, Refusal};
use crate::model::{Destination, Graph, Signal, StateId, StateKind, Transition, Trigger};

/// What a step is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Occasion {
    Poll,
    Signal,
    Immediately,
}

impl Occasion {
    fn concerns(self, transition: &Transition) -> bool {
        self == match transition.on {
            Trigger::Polled => Occasion::Poll,
            Trigger::Signals(_) => Occasion::Signal,
            Trigger::Immediately => Occasion::Immediately,
        }
    }

    fn concerns_any_inside(self, graph: &Graph, state: StateId) -> bool {
        graph[state].children.iter().any(|&child| {
            graph[child].all_transitions().any(|t| self.concerns(t)) || self.concerns_any_inside(graph, child)
        })
    }

    /// Whether several leaves inside a state may each pick a transition of their own.
    fn divides(self, graph: &Graph, state: StateId) -> bool {
        match graph[state].kind {
            StateKind::Layers => self.concerns_any_inside(graph, state),
            _ => graph[state].children.iter().any(|&child| self.divides(graph, child)),
        }
    }
}

#[derive(Clone, Copy)]
struct Step<'s, 'a> {
    survey: &'s Survey<'a>,
    occasion: Occasion,
    /// Where to go once every leaf in the state at hand has picked.
    picked: Target,
    /// If no other layer can pick, a transition is taken on the spot, and then the code goes on here.
    taken: Option<Target>,
}

impl<'a> Lowering<'a> {
    /// Code for the runtime to call, which only picks.
    pub(super) fn picker(&mut self, survey: &Survey<'a>, occasion: Occasion) -> Target {
        self.pick_in(Step { survey, occasion, picked: Target::SUCCESS, taken: None }, StateId::ROOT, Target::SUCCESS)
    }

    /// The step on the polled transitions.
    pub(super) fn poll(&mut self, survey: &Survey<'a>, taken: Target, none: Target) -> Target {
        let (occasion, picked) = (Occasion::Poll, self.code.push(Instruction::TakePicks { next: taken }));
        let none = if occasion.divides(survey.graph, StateId::ROOT) { picked } else { none };
        self.pick_in(Step { survey, occasion, picked, taken: Some(taken) }, StateId::ROOT, none)
    }

    /// Goes to `none` if some leaf in the state has picked nothing.
    fn pick_in(&mut self, step: Step<'_, 'a>, id: StateId, none: Target) -> Target {
        let (graph, state) = (step.survey.graph, &step.survey.graph[id]);
        let (interrupts, divides) = (state.interrupts.len(), step.occasion.divides(graph, id));
        let upwards = Step { taken: step.taken.filter(|_| !divides), ..step };
        let own = self.pick_among(upwards, id, interrupts..interrupts + state.transitions.len(), none);
        let inside = match state.kind {
            StateKind::Layers if divides => self.pick_in_layers(upwards, id, own),
            StateKind::Layers => own,
            _ => self.active_child(&state.children, own, |this, child, own| this.pick_in(step, child, own)),
        };
        self.pick_among(step, id, 0..interrupts, inside)
    }

    fn pick_in_layers(&mut self, step: Step<'_, 'a>, state: StateId, own: Target) -> Target {
        let graph = step.survey.graph;
        let is_heard_above =
            graph.lineage(state).flat_map(|id| &graph[id].transitions).any(|t| step.occasion.concerns(t));
        let mut next = step.picked;
        if is_heard_above {
            next = self.code.push(Instruction::IfDeferred { state, yes: own, no: next });
        }
        for &layer in graph[state].children.iter().rev() {
            let none = if is_heard_above { self.code.push(Instruction::Defer { layer, next }) } else { next };
            next = self.pick_in(Step { picked: next, ..step }, layer, none);
        }
        next
    }

    /// `positions` are those of the state's interrupts, or of its transitions.
    fn pick_among(&mut self, step: Step<'_, 'a>, source: StateId, positions: Range<usize>, none: Target) -> Target {
        let state = &step.survey.graph[source];
        positions.rev().fold(none, |next, position| {
            let (transition, hidden) = match position.checked_sub(state.interrupts.len()) {
                Some(index) => (&state.transitions[index], None),
                None => (&state.interrupts[position], Some(none)),
            };
            if step.occasion.concerns(transition) {
                self.consider(step, source, position, transition, hidden, next)
            } else {
                next
            }
        })
    }

    /// An interrupt whose target is active goes to `hidden`, past the rest of its list.
    fn consider(
        &mut self,
        step: Step<'_, 'a>,
        source: StateId,
        position: usize,
        transition: &'a Transition,
        hidden: Option<Target>,
        next: Target,
    ) -> Target {
        let (id, after) = step.survey.transition(source, position);
        let report = |this: &mut Self, kind: fn(StateId, usize) -> ProbeKind, next| {
            this.probe(kind(source, position), ScopeId::TOP, transition.span, next)
        };
        let refuse = |this: &mut Self, why, next| {
            this.probe(ProbeKind::Refused(source, position, why), ScopeId::TOP, transition.span, next)
        };
        let pick = match step.taken {
            Some(next) => (self.spell_out(step.survey, source, position, transition, next))
                .unwrap_or_else(|| self.code.push(Instruction::Take { transition: id, next })),
            None => self.code.push(Instruction::Pick { transition: id, next: step.picked }),
        };
        let pick = report(self, ProbeKind::Picked, pick);
        let minds_locks = step.survey.has_locks && transition.to.is_some() && !transition.force;
        let if_free = |this: &mut Self, no| {
            let no = refuse(this, Refusal::Locked, no);
            if minds_locks { this.code.push(Instruction::IfFree { transition: id, yes: pick, no }) } else { pick }
        };
        let mut start = if_free(self, next);
        if let (Some(hidden), Some(destination)) = (hidden, transition.to) {
            let active =
                if transition.reenter { if_free(self, hidden) } else { refuse(self, Refusal::Arrived, hidden) };
            start = self.if_arrived(id, destination, active, start);
        }
        if let Some(when) = &transition.when {
            let refused = refuse(self, Refusal::Untrue, next);
            start = self.condition(at_top(when), FIRST, start, refused);
        }
        if let Some(seconds) = after {
            let (since, refused) = (self.memory.since(source), refuse(self, Refusal::TooEarly, next));
            start = self.if_passed(since, seconds, FIRST, start, refused);
        }
        let yes = report(self, ProbeKind::Considered, start);
        let Trigger::Signals(signals) = &transition.on else { return yes };
        signals.iter().rev().fold(next, |no, signal| {
            let test = match signal {
                Signal::Event(event) => Instruction::IfEvent { event: self.event(event), yes, no },
                &Signal::Ending(ending) => Instruction::IfEnded { state: source, ending, yes, no },
            };
            self.code.push(test)
        })
    }

    fn if_arrived(&mut self, transition: TransitionId, destination: Destination, yes: Target, no: Target) -> Target {
        match destination {
            Destination::State(target) => self.if_active(target, yes, no),
            Destination::Previous => self.code.push(Instruction::IfTargetActive { transition, yes, no }),
        }
    }
}
