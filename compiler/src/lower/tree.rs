//! Code for a node, given where each of its results leads.

use aicc_runtime::Status;
use aicc_runtime::format::{Cell, IdRange, Instruction, NodeId, Register, Slot, Target};

use super::events::Look;
use super::value::{FIRST, above};
use super::{Lowering, ProbeKind, Starts};
use crate::expand::{ExpandedNode, Preemptible};
use crate::model::{Call, Expression, ExpressionKind, Form};

/// Where a node's results lead.
#[derive(Clone, Copy)]
pub(super) struct Exits {
    pub success: Target,
    pub failure: Target,
    pub running: Target,
    /// A `Timeout` in this lane may yet turn `Running` into a failure. So `running` takes the node that runs in the
    /// first register, and leaves the lane at it only when it is past the last `Timeout`.
    pub is_timed: bool,
}

impl Exits {
    /// For the root of a lane.
    pub fn new(success: Target, failure: Target, running: Target) -> Exits {
        Exits { success, failure, running, is_timed: false }
    }

    pub fn finishing(self, success: Target, failure: Target) -> Exits {
        Exits { success, failure, ..self }
    }
}

impl<'a> Lowering<'a> {
    /// The tick of a behaviour that is a tree.
    pub(super) fn tree(&mut self) -> Starts {
        let [success, failure, running] = Target::EXITS.map(|exit| self.end_tick(exit));
        let next = self.node(NodeId::ROOT, Exits::new(success, failure, running));
        let next = self.drop_old_events(next);
        let tick = if self.payloads.is_empty() { next } else { self.code.push(Instruction::Receive { next }) };
        Starts { tick, quiet_tick: next, other_phases: Target::SUCCESS }
    }

    pub(super) fn node(&mut self, node: NodeId, exits: Exits) -> Target {
        let probed = self.with_probes(node, exits);
        let start = self.node_by_form(node, probed);
        self.add_entry_points(node, start, Exits { running: exits.running, ..probed });
        start
    }

    fn node_by_form(&mut self, node: NodeId, exits: Exits) -> Target {
        let (expanded, Exits { success, failure, .. }) = (&self.expansion[node], exits);
        match &expanded.written.form {
            Form::Composite(composite, _) => self.try_for_each_event(node, *composite, exits),
            Form::Random { .. } => self.random(node, exits),
            Form::Utility { inertia, .. } => self.utility(node, inertia, exits),
            Form::Decorated(decorator, _) => self.decorator(node, decorator, exits),
            Form::Use(_) => self.only_child(node, exits),
            Form::If(_) => self.if_closed(node, FIRST, failure, success),
            Form::Got(event, _) => self.if_got(node, event, Look::Take, success, failure),
            Form::Chance(probability) => self.chance(node, probability, exits),
            Form::Wait(_) => {
                let (over, waiting) = (self.leave(node, success), self.stay(node, exits));
                let over = self.end_wait(node, over);
                let check = self.if_time_is_up(node, FIRST, over, waiting);
                let start = self.start_wait(node, check);
                self.if_running(node, check, start)
            }
            Form::WaitUntil(value) => {
                let (over, waiting) = (self.leave(node, success), self.stay(node, exits));
                self.condition(expanded.scoped(value), FIRST, over, waiting)
            }
            Form::Action(call) => self.action(node, call, exits),
            Form::Hook(_) => self.effect_hooks(node, success),
            Form::Best(fields) => self.best(node, fields, exits),
            Form::Succeed => success,
            // A behaviour that stands alone has a node for each parameter.
            Form::Fail | Form::Parameter(..) => failure,
            Form::Hold => self.stay(node, exits),
        }
    }

    /// Goes to `yes` if the front of a node that is not running shows that it would fail without doing anything.
    pub(super) fn if_closed(&mut self, node: NodeId, free: Register, yes: Target, no: Target) -> Target {
        match &self.expansion[node].written.form {
            Form::Composite(composite, _) => {
                let from_the_top = self.if_closed_for_each_event(node, *composite, free, yes, no);
                // Only by being entered can a halted `Resume` fail, and so forget its place.
                self.if_resuming(node, no, from_the_top)
            }
            Form::Decorated(decorator, _) => self.if_decorator_closed(node, decorator, free, yes, no),
            Form::Use(_) => self.if_closed(NodeId(node.0 + 1), free, yes, no),
            Form::If(value) => self.condition(self.expansion[node].scoped(value), free, no, yes),
            Form::Got(event, _) => self.if_got(node, event, Look::Peek, no, yes),
            Form::Random { .. } | Form::Utility { .. } | Form::Chance(_) | Form::Wait(_) | Form::WaitUntil(_) => no,
            Form::Action(_) | Form::Hook(_) | Form::Best(_) | Form::Succeed | Form::Fail | Form::Hold => no,
            Form::Parameter(..) => no,
        }
    }

    /// [`if_closed`](Self::if_closed) for a node that is then not ticked, which a debugger wants to know.
    pub(super) fn if_passed_over(&mut self, node: NodeId, free: Register, yes: Target, no: Target) -> Target {
        let yes = self.probe_node(ProbeKind::Closed(node), node, yes);
        self.if_closed(node, free, yes, no)
    }

    pub(super) fn only_child(&mut self, parent: NodeId, exits: Exits) -> Target {
        self.node(NodeId(parent.0 + 1), exits)
    }

    fn action(&mut self, node: NodeId, call: &'a Call, exits: Exits) -> Target {
        let (expanded, lane, function) =
            (&self.expansion[node], self.lane(node), self.entries.function(&call.function));
        let running = if exits.is_timed { self.stay(node, exits) } else { exits.running };
        let [success, failure] =
            [exits.success, exits.failure].map(|next| self.code.thread_jumps(lane, Cell::IDLE, next));
        let [success, failure, running] =
            [success, failure, running].map(|next| self.write_back(call, expanded.scope, FIRST, next));
        let act = self.code.push(Instruction::Act { lane, node, function, success, failure, running });
        let mut start = self.arguments(call, expanded.scope, FIRST, act);
        // `Act` interrupts its own lane, which is soon enough unless the halt could change an argument.
        let asks = |it| self.expansion.find(expanded.scoped(it), |kind| matches!(kind, ExpressionKind::Ask(_)));
        let halt_matters = match expanded.preemptible {
            Preemptible::Nothing => false,
            Preemptible::Plain => call.arguments.iter().any(|argument| asks(argument).is_some()),
            Preemptible::WithCleanup => !call.arguments.is_empty(),
        };
        if halt_matters {
            start = self.code.push(Instruction::Interrupt { lane, node, next: start });
        }
        self.interrupt_from(self.expansion[expanded.lane].parent, start)
    }

    fn chance(&mut self, node: NodeId, probability: &'a Expression, exits: Exits) -> Target {
        let (rolled, one) = (above(FIRST, 1), above(FIRST, 2));
        let next = self.if_less(rolled, FIRST, exits.success, exits.failure);
        let next = self.roll(rolled, one, next);
        let next = self.constant(1.0, one, next);
        let next = self.constant(0.0, rolled, next);
        self.value(self.expansion[node].scoped(probability), FIRST, next)
    }

    /// Runs the hooks of a node that is being entered.
    pub(super) fn effect_hooks(&mut self, node: NodeId, next: Target) -> Target {
        let expanded = &self.expansion[node];
        let hooks = expanded.written.contents().hooks;
        let first = self.hooks(hooks, expanded.scope, next);
        if hooks.is_empty() { next } else { self.interrupt_from(node, first) }
    }

    /// Before an effect: halts the later branch of any `Selector` around the node, in its lane or an outer one.
    pub(super) fn interrupt_from(&mut self, mut node: NodeId, mut next: Target) -> Target {
        while node != NodeId::NONE {
            let expanded = &self.expansion[node];
            if expanded.preemptible != Preemptible::Nothing {
                next = self.code.push(Instruction::Interrupt { lane: self.lane(node), node, next });
            }
            node = self.expansion[expanded.lane].parent;
        }
        next
    }

    pub(super) fn lane(&self, node: NodeId) -> Slot {
        self.memory.lanes[&self.expansion[node].lane]
    }

    pub(super) fn if_running(&mut self, node: NodeId, yes: Target, no: Target) -> Target {
        self.resume(node, &[(node, yes)], no)
    }

    /// Goes on with whichever of some nodes in the lane of `parent` is running.
    pub(super) fn resume(&mut self, parent: NodeId, entries: &[(NodeId, Target)], otherwise: Target) -> Target {
        let can_run = entries.iter().filter(|(node, _)| self.expansion[*node].can_run);
        let cases: Vec<_> = can_run.map(|&(node, entry)| (self.expansion[node].ids, entry)).collect();
        self.code.dispatch(self.lane(parent), &cases, otherwise)
    }

    /// Gives `Running`, with the lane at this node.
    pub(super) fn stay(&mut self, node: NodeId, exits: Exits) -> Target {
        if exits.is_timed {
            return self.constant(i32::from(node.0), FIRST, exits.running);
        }
        self.code.push(Instruction::Park { lane: self.lane(node), node, next: exits.running })
    }

    /// Clears the lane if it was left at this node, which is finishing.
    pub(super) fn leave(&mut self, node: NodeId, next: Target) -> Target {
        self.halt(self.lane(node), IdRange::only(node.0), false, next)
    }

    /// Halts whatever runs inside a node that is not parallel.
    pub(super) fn halt_inside(&mut self, node: NodeId, next: Target) -> Target {
        self.halt_part(node, self.expansion[node].inside(), next)
    }

    /// Halts whichever of `ids` runs, all of which lie within `node`.
    pub(super) fn halt_part(&mut self, node: NodeId, ids: IdRange, next: Target) -> Target {
        let ExpandedNode { can_run, holds_cleanup, .. } = self.expansion[node];
        if can_run { self.halt(self.lane(node), ids, holds_cleanup, next) } else { next }
    }

    pub(super) fn halt(&mut self, lane: Slot, run: IdRange, has_cleanup: bool, next: Target) -> Target {
        if !has_cleanup && self.code.will_halt(next, lane, run) {
            return next;
        }
        self.code.push(Instruction::Halt { lane, run, next })
    }

    /// Puts a probe ahead of each exit.
    fn with_probes(&mut self, node: NodeId, exits: Exits) -> Exits {
        let mut report = |status, next| self.probe_node(ProbeKind::Ticked(node, status), node, next);
        let (success, failure) = (report(Status::Success, exits.success), report(Status::Failure, exits.failure));
        Exits { success, failure, running: report(Status::Running, exits.running), ..exits }
    }
}
