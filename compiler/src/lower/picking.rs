//! Code that picks the transitions of a step.
//!
//! The language picks for each active leaf in turn. This code walks the active states once: interrupts on the way
//! down, and transitions on the way back up from the leaves that have picked nothing.

use aicc_runtime::format::{Instruction, Target};

use super::value::FIRST;
use super::{Lowering, ProbeKind, RefusedBecause};
use crate::expand::{ExpandedTransition, Expansion};
use crate::model::{Destination, Signal, StateId, StateKind, Trigger};

/// Which transitions a step looks at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StepKind {
    Poll,
    Signal,
    Immediately,
}

impl StepKind {
    fn looks_at(self, transition: &ExpandedTransition<'_>) -> bool {
        self == match transition.written.on {
            Trigger::Polled => StepKind::Poll,
            Trigger::Signals(_) => StepKind::Signal,
            Trigger::Immediately => StepKind::Immediately,
        }
    }

    /// Whether several leaves inside a state may each pick a transition of their own.
    fn may_pick_several(self, expansion: &Expansion<'_>, id: StateId) -> bool {
        let state = &expansion[id];
        let mut inside = (id.0 + 1..state.end).flat_map(|inner| expansion[StateId(inner)].all_transitions());
        match state.kind {
            StateKind::Layers => inside.any(|transition| self.looks_at(transition)),
            _ => state.children.iter().any(|&child| self.may_pick_several(expansion, child)),
        }
    }
}

#[derive(Clone, Copy)]
struct Step {
    kind: StepKind,
    /// Where to go once every leaf in the state at hand has picked.
    picked: Target,
    /// If no other layer can pick, a transition is taken on the spot, and then the code goes on here.
    taken: Option<Target>,
}

impl<'a> Lowering<'a> {
    /// Code for the runtime to call, which only picks.
    pub(super) fn picker(&mut self, kind: StepKind) -> Target {
        self.pick_in(Step { kind, picked: Target::SUCCESS, taken: None }, StateId::ROOT, Target::SUCCESS)
    }

    /// The step on the polled transitions.
    pub(super) fn poll(&mut self, taken: Target, none: Target) -> Target {
        let (kind, picked) = (StepKind::Poll, self.code.push(Instruction::TakePicks { next: taken }));
        let none = if kind.may_pick_several(self.expansion, StateId::ROOT) { picked } else { none };
        self.pick_in(Step { kind, picked, taken: Some(taken) }, StateId::ROOT, none)
    }

    /// Goes to `none` if some leaf in the state has picked nothing.
    fn pick_in(&mut self, step: Step, id: StateId, none: Target) -> Target {
        let (state, several) = (&self.expansion[id], step.kind.may_pick_several(self.expansion, id));
        let upwards = Step { taken: step.taken.filter(|_| !several), ..step };
        let own = self.pick_among(upwards, &state.transitions, none);
        let inside = match state.kind {
            StateKind::Layers if several => self.pick_in_layers(upwards, id, own),
            StateKind::Layers => own,
            _ => self.active_child(id, own, |this, child, own| this.pick_in(step, child, own)),
        };
        self.pick_among(step, &state.interrupts, inside)
    }

    fn pick_in_layers(&mut self, step: Step, state: StateId, own: Target) -> Target {
        let expansion = self.expansion;
        let may_defer =
            expansion.lineage(state).flat_map(|id| &expansion[id].transitions).any(|it| step.kind.looks_at(it));
        let mut next = step.picked;
        if may_defer {
            next = self.code.push(Instruction::IfDeferred { state, yes: own, no: next });
        }
        for &layer in expansion[state].children.iter().rev() {
            let none = if may_defer { self.code.push(Instruction::Defer { layer, next }) } else { next };
            next = self.pick_in(Step { picked: next, ..step }, layer, none);
        }
        next
    }

    fn pick_among(&mut self, step: Step, list: &[ExpandedTransition<'a>], none: Target) -> Target {
        list.iter().filter(|it| step.kind.looks_at(it)).rfold(none, |next, it| self.consider(step, it, next, none))
    }

    /// Goes to `next` if the transition is not enabled. An interrupt whose target is active goes to `past_list`.
    fn consider(&mut self, step: Step, transition: &ExpandedTransition<'a>, next: Target, past_list: Target) -> Target {
        let ExpandedTransition { id, source, written, .. } = *transition;
        let refuse = |this: &mut Self, why, next| this.probe_transition(ProbeKind::Refused(id, why), transition, next);
        let pick = match step.taken {
            Some(next) => (self.inline_transition(transition, next))
                .unwrap_or_else(|| self.code.push(Instruction::Take { transition: id, next })),
            None => self.pick(transition, step.picked),
        };
        let pick = self.probe_transition(ProbeKind::Picked(id), transition, pick);
        let minds_locks = self.uses.locks && transition.to.is_some() && !written.force;
        let if_free = |this: &mut Self, no| {
            let locked = refuse(this, RefusedBecause::Locked, no);
            let test = Instruction::IfFree { transition: id, yes: pick, no: locked };
            let unopposed = if minds_locks { this.code.push(test) } else { pick };
            this.if_unopposed(transition, unopposed, no)
        };
        let mut start = if_free(self, next);
        if let Some(destination) = transition.to.filter(|_| transition.is_interrupt) {
            let yes = if written.reenter {
                if_free(self, past_list)
            } else {
                refuse(self, RefusedBecause::Arrived, past_list)
            };
            start = match destination {
                Destination::State(target) => self.if_active(target, yes, start),
                Destination::Previous => self.code.push(Instruction::IfTargetActive { transition: id, yes, no: start }),
            };
        }
        start = self.if_when_holds(transition, true, start, next);
        if let Some(&seconds) = self.afters.get(&id) {
            let (since, refused) = (self.memory.since(source), refuse(self, RefusedBecause::TooEarly, next));
            start = self.if_passed(since, seconds, FIRST, start, refused);
        }
        let yes = self.probe_transition(ProbeKind::Considered(id), transition, start);
        let Trigger::Signals(signals) = &written.on else { return yes };
        signals.iter().rfold(next, |no, signal| {
            let test = match signal {
                Signal::Event(event) => Instruction::IfEvent { event: self.entries.event(event), yes, no },
                &Signal::Ending(ending) => Instruction::IfEnded { state: source, ending, yes, no },
            };
            self.code.push(test)
        })
    }
}
