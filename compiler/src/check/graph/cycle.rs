//! Finds `Immediately` transitions that are sure to go round for ever.

use crate::base::{Code, Problem, quoted};
use crate::check::read::Reader;
use crate::model::{Constant, Destination, Expression, Graph, History, StateId, StateKind, Transition, Trigger};

/// The transition that a leaf is sure to take at once, and the state that has it as its target.
type Hop<'g> = (&'g Transition, StateId);

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Not,
    OnPath,
    Finished,
}

pub fn refuse_immediate_cycles(file: &Reader, graph: &Graph) {
    let first_immediate = |list| <[Transition]>::iter(list).find(|it| matches!(it.on, Trigger::Immediately));
    let firsts: Vec<_> =
        graph.states.iter().map(|it| [&*it.interrupts, &*it.transitions].map(first_immediate)).collect();
    if firsts.iter().flatten().all(Option::is_none) {
        return;
    }
    let position = |state: StateId| usize::from(state.0) - 1;
    let mut visits = vec![Visit::Not; graph.states.len()];
    let mut reported = std::collections::HashSet::new();
    for start in graph.ids().filter(|&state| graph[state].kind == StateKind::Leaf) {
        // Each leaf on the way, with its hop and the leaves after that which are still to be tried.
        let mut path: Vec<(StateId, &Transition, Vec<StateId>)> = Vec::new();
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
                    if reported.insert(cycle[0].1.span) {
                        file.report(endless(graph, cycle));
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
}

/// Nothing is sure once a transition with a guard comes first, since that may lead out.
fn hop<'g>(
    graph: &'g Graph,
    leaf: StateId,
    firsts: impl Fn(StateId) -> [Option<&'g Transition>; 2],
) -> Option<Hop<'g>> {
    let lineage: Vec<StateId> = graph.lineage(leaf).collect();
    let is_skipped = |interrupt: &Transition| {
        !interrupt.reenter && matches!(interrupt.to, Some(Destination::State(target)) if lineage.contains(&target))
    };
    let interrupts = lineage.iter().rev().filter_map(|&state| Some((state, firsts(state)[0]?)));
    let interrupts = interrupts.filter(|(_, interrupt)| !(is_skipped(interrupt) && is_unguarded(interrupt)));
    let transitions = lineage.iter().filter_map(|&state| Some((state, firsts(state)[1]?)));
    let (source, transition) = interrupts.chain(transitions).next()?;
    let may_be_locked =
        lineage.iter().take_while(|&&state| state != source).any(|&state| graph[state].locked.is_some());
    let Destination::State(target) = transition.to? else { return None };
    let is_by_default = transition.history == History::Default || graph[target].kind == StateKind::Leaf;
    (is_unguarded(transition) && is_by_default && (transition.force || !may_be_locked)).then_some((transition, target))
}

fn is_unguarded(transition: &Transition) -> bool {
    let holds = |when: &Expression| matches!(when.constant(), Some(Constant::Bool(true)));
    let has_passed = |after: &Expression| matches!(after.constant(), Some(Constant::Float(..=0.0)));
    transition.when.as_ref().is_none_or(holds) && transition.after.as_ref().is_none_or(has_passed)
}

/// The leaves inside `target` that entering it by default ends in.
fn default_leaves(graph: &Graph, target: StateId) -> Vec<StateId> {
    let (mut leaves, mut waiting) = (Vec::new(), vec![target]);
    while let Some(state) = waiting.pop() {
        match graph[state].kind {
            StateKind::Leaf => leaves.push(state),
            StateKind::States => waiting.extend(graph[state].default_target()),
            StateKind::Layers => waiting.extend(&graph[state].children),
        }
    }
    leaves
}

fn endless(graph: &Graph, cycle: &[(StateId, &Transition, Vec<StateId>)]) -> Problem {
    const MOST_NAMED: usize = 8;
    let name = |step: &(StateId, _, _)| quoted(&graph[step.0].path);
    let mut names: Vec<String> = cycle.iter().take(MOST_NAMED).map(name).collect();
    names.extend((cycle.len() > MOST_NAMED).then(|| "others".into()));
    let message =
        format!("`Immediately` transitions would go round for ever: {} to {}", names.join(" to "), name(&cycle[0]));
    let help = "give one of them a `when` or an `after`, or remove its `on` so that it waits for the next tick";
    let others = cycle.iter().take(MOST_NAMED).skip(1);
    let problem = Problem::new(Code::ImmediateCycle, cycle[0].1.span, message, help);
    others.fold(problem, |problem, step| problem.with_note(step.1.span, "this goes on at once too"))
}
