//! Transitions that are never taken, because one that is tried earlier is enabled whenever they are.

use std::collections::{HashMap, HashSet};

use aicc_runtime::format::Data;

use crate::base::{Code, Problem};
use crate::expand::{ExpandedTransition, Expansion, ScopeId};
use crate::lint::comparison::Comparison;
use crate::model::{Destination, Expression, ExpressionKind, Signal, StateId, StateKind, Transition, Trigger};

/// How many earlier transitions with a guard each one is held against. It keeps the time linear.
const MOST_COMPARED: usize = 32;

/// What makes a transition be tried.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum TriggerKey<'a> {
    Poll,
    Immediately,
    Event(&'a str),
    Ending(StateId, u8),
}

struct Candidate<'a> {
    source: StateId,
    is_interrupt: bool,
    to: Option<Destination>,
    transition: &'a Transition,
    scope: ScopeId,
    /// The text of its `when`, unless that may give two answers in a row.
    guard: Option<(ScopeId, &'a str)>,
    comparison: Option<Comparison<'a>>,
}

/// For each trigger, the transitions in one list that may hide others.
type Earlier<'a> = HashMap<TriggerKey<'a>, Vec<&'a Candidate<'a>>>;

struct HiddenFinder<'a> {
    graph: &'a Expansion<'a>,
    /// The states whose transitions may be passed over for another state's lock.
    lockable: HashSet<StateId>,
}

pub(super) fn warnings(graph: &Expansion) -> Vec<Problem> {
    let search = HiddenFinder { graph, lockable: lockable(graph) };
    let candidates: Vec<_> = graph.transitions().map(|transition| Candidate::new(graph, transition)).collect();
    let (mut warnings, mut interrupts) = (Vec::new(), HashMap::<StateId, Earlier>::new());
    for list in candidates.chunk_by(|a, b| (a.source, a.is_interrupt) == (b.source, b.is_interrupt)) {
        let outer: Vec<&Earlier> = graph.lineage(list[0].source).filter_map(|state| interrupts.get(&state)).collect();
        let mut earlier = Earlier::new();
        for candidate in list {
            warnings.extend(search.warning(candidate, &earlier, &outer));
            for trigger in candidate.triggers() {
                let list = earlier.entry(trigger).or_default();
                if list.len() < MOST_COMPARED * if candidate.is_unconditional() { 2 } else { 1 } {
                    list.push(candidate);
                }
            }
        }
        if list[0].is_interrupt {
            interrupts.insert(list[0].source, earlier);
        }
    }
    warnings
}

impl<'a> HiddenFinder<'a> {
    fn warning(&self, later: &Candidate<'a>, earlier: &Earlier<'a>, outer: &[&Earlier<'a>]) -> Option<Problem> {
        // A user may well mean to override a transition of the graph that it uses.
        if later.scope != ScopeId::TOP {
            return None;
        }
        let on = |trigger, list: &Earlier<'a>, hides: &dyn Fn(&Candidate) -> bool| {
            list.get(&trigger)?.iter().copied().find(|it| hides(it))
        };
        let in_list =
            |trigger| on(trigger, earlier, &|first| first.covers(later) && !self.may_be_locked_out(first, later));
        let in_outer = |trigger| outer.iter().find_map(|list| on(trigger, list, &|first| self.preempts(first, later)));
        let hiders: Option<Vec<_>> =
            later.triggers().into_iter().map(|trigger| in_list(trigger).or_else(|| in_outer(trigger))).collect();
        let first = *hiders?.first()?;
        let is_in_list = in_list(later.triggers()[0]).is_some();
        let help = if !is_in_list {
            "interrupts are tried before the states inside; give the interrupt a `when`, or move it to `transitions`"
        } else if first.scope != ScopeId::TOP {
            "those of a used graph are tried first; write this as an interrupt of a state around it, or change that graph"
        } else if first.seconds().zip(later.seconds()).is_some_and(|(first, later)| first < later) {
            "the state is left before this `after` has passed; shorten it, or give the other a `when`"
        } else if later.covers(first) {
            "only the first that fits is taken; give them different `when`s, or remove one"
        } else {
            "only the first that fits is taken, so move this one above the other"
        };
        let cause = if is_in_list { "an earlier one" } else { "an interrupt" };
        let message = format!("this transition is never taken, because {cause} is always taken first");
        let problem = Problem::new(Code::HiddenTransition, later.transition.span, message, help);
        let note =
            if first.scope == ScopeId::TOP { "this is taken instead" } else { "one in this graph is taken instead" };
        Some(problem.with_note(self.graph.own_span(first.scope, first.transition.span), note))
    }

    /// Whether a lock may pass over the first and yet let the later one through.
    fn may_be_locked_out(&self, first: &Candidate, later: &Candidate) -> bool {
        let leaves = |Candidate { to, transition, .. }: &Candidate| match *to {
            Some(Destination::State(target)) => Some((self.graph[target].parent, transition.reenter)),
            Some(Destination::Previous) => Some((self.graph[first.source].parent, transition.reenter)),
            None => None,
        };
        let (first_leaves, later_leaves) = (leaves(first), leaves(later));
        let is_stopped_alike = first_leaves == later_leaves && !later.transition.force;
        self.lockable.contains(&first.source) && first_leaves.is_some() && !first.transition.force && !is_stopped_alike
    }

    /// Whether an interrupt of the state or of one around it is always taken first.
    fn preempts(&self, interrupt: &Candidate, later: &Candidate) -> bool {
        let graph = self.graph;
        if !interrupt.is_unconditional() {
            return false;
        }
        let Some(destination) = interrupt.to else { return true };
        let Destination::State(target) = destination else { return false };
        // It is not taken while its target is active.
        let common = graph.lineage(later.source).find(|&state| graph.is_within(target, state));
        let excludes_target =
            common.is_some_and(|it| it != target && it != later.source && graph[it].kind == StateKind::States);
        let is_locked = graph.lineage(later.source).any(|state| graph[state].has_lock());
        excludes_target && (interrupt.transition.force || !is_locked && !self.lockable.contains(&later.source))
    }
}

impl<'a> Candidate<'a> {
    fn new(graph: &Expansion<'a>, expanded: &ExpandedTransition<'a>) -> Self {
        let ExpandedTransition { written: transition, source, is_interrupt, to, scope, .. } = *expanded;
        let rolls = |when| graph.find(when, |kind| matches!(kind, ExpressionKind::Random(_))).is_some();
        let (when, text) = (expanded.when().filter(|&it| !rolls(it)), graph[scope].behaviour.source.text());
        let guard = when.and_then(|when| Some((scope, text.get(when.expression.span.range())?)));
        let comparison = transition.when.as_ref().and_then(Comparison::of);
        Candidate { source, is_interrupt, to, transition, scope, guard, comparison }
    }

    fn triggers(&self) -> Vec<TriggerKey<'a>> {
        let trigger = |signal: &'a Signal| match signal {
            Signal::Event(event) => TriggerKey::Event(&event.declaration.name),
            Signal::Ending(ending) => TriggerKey::Ending(self.source, *ending as u8),
        };
        match &self.transition.on {
            Trigger::Polled => vec![TriggerKey::Poll],
            Trigger::Immediately => vec![TriggerKey::Immediately],
            Trigger::Signals(signals) => signals.iter().map(trigger).collect(),
        }
    }

    fn is_unconditional(&self) -> bool {
        self.transition.when.is_none() && self.transition.after.is_none()
    }

    /// Its `after`, if that is fixed.
    fn seconds(&self) -> Option<f32> {
        fixed_seconds(&self.transition.after)
    }

    /// Whether its `when`, `held` and `after` are met whenever those of the other do.
    fn covers(&self, other: &Candidate) -> bool {
        let is_wider = self.transition.when.is_none()
            || self.guard.is_some() && self.guard == other.guard
            // One name may mean two variables in two files.
            || self.scope == other.scope
                && self.comparison.as_ref().zip(other.comparison.as_ref()).is_some_and(|(own, other)| own.covers(other));
        let is_no_longer = |own: &Option<Expression>, other| {
            own.is_none() || fixed_seconds(own).zip(fixed_seconds(other)).is_some_and(|(own, other)| own <= other)
        };
        is_wider
            && is_no_longer(&self.transition.after, &other.transition.after)
            && is_no_longer(&self.transition.held, &other.transition.held)
    }
}

fn fixed_seconds(duration: &Option<Expression>) -> Option<f32> {
    Some(f32::from_raw(duration.as_ref()?.constant()?.raw()))
}

/// The states that can be active together with a locked state that is not around them.
fn lockable(graph: &Expansion) -> HashSet<StateId> {
    let locked = graph.state_ids().filter(|&state| graph[state].has_lock());
    let above_lock: HashSet<StateId> = locked.flat_map(|state| graph.lineage(state).skip(1)).collect();
    let is_beside_lock =
        |state| graph.lineage(state).any(|it| graph[it].kind == StateKind::Layers && above_lock.contains(&it));
    graph.state_ids().filter(|&state| above_lock.contains(&state) || is_beside_lock(state)).collect()
}
