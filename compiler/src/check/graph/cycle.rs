//! Finds `Immediately` transitions that are sure to go round for ever.

use aicc_runtime::format::Data;

use crate::base::{Code, Problem, quoted};
use crate::check::read::Reader;
use crate::expand::{ExpandedTransition, Expansion, ScopeId, unknown_arguments};
use crate::model::{Behaviour, History, StateId, StateKind, Trigger};

/// The transition that a leaf is sure to take at once, and the state that has it as its target.
type Hop<'g> = (&'g ExpandedTransition<'g>, StateId);

/// A leaf on the way, with its hop and the leaves after that which are still to be tried.
type PathEntry<'g> = (StateId, &'g ExpandedTransition<'g>, Vec<StateId>);

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Not,
    OnPath,
    Finished,
}

/// A circle may lead through several files, so this looks at the graph with those that it uses in place.
pub fn refuse_immediate_cycles(file: &Reader, behaviour: &Behaviour) -> Option<()> {
    if behaviour.states().is_empty() {
        return Some(());
    }
    let arguments = unknown_arguments(behaviour);
    let graph = &Expansion::for_any_user(behaviour, &arguments);
    let first_immediate =
        |list| <[ExpandedTransition]>::iter(list).find(|it| matches!(it.written.on, Trigger::Immediately));
    let states = graph.state_ids().map(|state| &graph[state]);
    let firsts: Vec<_> = states.map(|it| [&*it.interrupts, &*it.transitions].map(first_immediate)).collect();
    if firsts.iter().flatten().all(Option::is_none) {
        return Some(());
    }
    let position = |state: StateId| usize::from(state.0) - 1;
    let mut visits = vec![Visit::Not; firsts.len()];
    let mut reported = std::collections::HashSet::new();
    for start in graph.state_ids().filter(|&state| graph[state].kind == StateKind::Leaf) {
        let mut path: Vec<PathEntry> = Vec::new();
        let mut next = Some(start);
        loop {
            match next.map(|leaf| (leaf, visits[position(leaf)])) {
                Some((leaf, Visit::Not)) => match hop(graph, leaf, |state| firsts[position(state)]) {
                    Some((transition, target)) => {
                        visits[position(leaf)] = Visit::OnPath;
                        path.push((leaf, transition, default_leaves(graph, target)));
                    }
                    None => visits[position(leaf)] = Visit::Finished,
                },
                Some((leaf, Visit::OnPath)) => {
                    let cycle = &path[path.iter().position(|step| step.0 == leaf).unwrap_or(0)..];
                    let problem = endless(graph, cycle);
                    if reported.insert(problem.span) {
                        file.report(problem);
                    }
                }
                Some((_, Visit::Finished)) => {}
                None => {
                    let Some((leaf, ..)) = path.pop() else { break };
                    visits[position(leaf)] = Visit::Finished;
                }
            }
            next = path.last_mut().and_then(|(.., leaves)| leaves.pop());
        }
    }
    reported.is_empty().then_some(())
}

/// Nothing is sure once a transition with a guard comes first, since that may lead out.
fn hop<'g>(
    graph: &'g Expansion<'g>,
    leaf: StateId,
    firsts: impl Fn(StateId) -> [Option<&'g ExpandedTransition<'g>>; 2],
) -> Option<Hop<'g>> {
    let lineage: Vec<StateId> = graph.lineage(leaf).collect();
    let is_skipped = |interrupt: &ExpandedTransition| {
        !interrupt.written.reenter && interrupt.target().is_some_and(|target| lineage.contains(&target))
    };
    let interrupts = lineage.iter().rev().filter_map(|&state| Some((state, firsts(state)[0]?)));
    let interrupts = interrupts.filter(|(_, interrupt)| !(is_skipped(interrupt) && is_unguarded(graph, interrupt)));
    let transitions = lineage.iter().filter_map(|&state| Some((state, firsts(state)[1]?)));
    let (source, transition) = interrupts.chain(transitions).next()?;
    let may_be_locked = lineage.iter().take_while(|&&state| state != source).any(|&state| graph[state].has_lock());
    let (target, written) = (transition.target()?, transition.written);
    let is_by_default = written.history == History::Default || graph[target].kind == StateKind::Leaf;
    (is_unguarded(graph, transition) && is_by_default && (written.force || !may_be_locked))
        .then_some((transition, target))
}

fn is_unguarded(graph: &Expansion, transition: &ExpandedTransition) -> bool {
    let holds = |when| graph.constant(when).is_some_and(bool::from_raw);
    let has_passed = |time| graph.constant(time).is_some_and(|seconds| f32::from_raw(seconds) <= 0.0);
    transition.when().is_none_or(holds) && transition.after().into_iter().chain(transition.held()).all(has_passed)
}

/// The leaves inside `target` that entering it by default ends in.
fn default_leaves(graph: &Expansion, target: StateId) -> Vec<StateId> {
    let (mut leaves, mut waiting) = (Vec::new(), vec![target]);
    while let Some(state) = waiting.pop() {
        match graph[state].kind {
            StateKind::Leaf => leaves.push(state),
            StateKind::States => waiting.extend(graph[state].initial),
            StateKind::Layers => waiting.extend(&graph[state].children),
        }
    }
    leaves
}

fn endless(graph: &Expansion, cycle: &[PathEntry]) -> Problem {
    const MOST_NAMED: usize = 8;
    let name = |step: &PathEntry| quoted(&graph.path(step.0));
    let mut names: Vec<String> = cycle.iter().take(MOST_NAMED).map(name).collect();
    names.extend((cycle.len() > MOST_NAMED).then(|| "others".into()));
    let message =
        format!("`Immediately` transitions would go round for ever: {} to {}", names.join(" to "), name(&cycle[0]));
    let help = "give one of them a `when` or an `after`, or remove its `on` so that it waits for the next tick";
    let mut own = cycle.iter().filter(|step| step.1.scope == ScopeId::TOP).map(|step| step.1.written.span);
    let span = own.next().unwrap_or_else(|| graph.own_span(cycle[0].1.scope, cycle[0].1.written.span));
    let problem = Problem::new(Code::ImmediateCycle, span, message, help);
    own.take(MOST_NAMED - 1).fold(problem, |problem, span| problem.with_note(span, "this goes on at once too"))
}
