//! What holds of every trace, whatever the luck and the edits. Each check returns the first breach.

use std::collections::{BTreeMap, BTreeSet};

use crate::ast::{Behaviour, Body, Replacement, Scenario, State, Step};

/// Checks the trace of a scenario that ends with `Stop`.
pub fn check(scenario: &Scenario, trace: &[String]) -> Result<(), String> {
    actions_end_once(trace)?;
    states_are_left_once(trace)?;
    active_states_are_legal(scenario, trace)
}

/// Every start that returned `Running` is matched by exactly one finishing resume or one halt.
fn actions_end_once(trace: &[String]) -> Result<(), String> {
    let mut running: BTreeMap<&str, u32> = BTreeMap::new();
    for (index, line) in trace.iter().enumerate() {
        let (verb @ ("start" | "resume" | "halt"), action) = verb_and_subject(line) else { continue };
        let count = running.entry(action).or_default();
        if verb != "start" {
            *count = count.checked_sub(1).ok_or_else(|| breach(index, line, "the action is not running"))?;
        }
        *count += u32::from(line.ends_with("-> Running"));
    }
    match running.iter().find(|(_, count)| **count > 0) {
        Some((action, _)) => Err(format!("`{action}` neither finished nor was halted")),
        None => Ok(()),
    }
}

/// Every entry is matched by exactly one exit, and both happen while the parent is active.
fn states_are_left_once(trace: &[String]) -> Result<(), String> {
    let mut active = BTreeSet::new();
    for (index, line) in trace.iter().enumerate() {
        let (verb @ ("enter" | "exit"), path) = verb_and_subject(line) else { continue };
        if path.rsplit_once('.').is_some_and(|(parent, _)| !active.contains(parent)) {
            return Err(breach(index, line, "the parent is not active"));
        }
        match verb {
            "enter" if !active.insert(path) => return Err(breach(index, line, "the state is active already")),
            "exit" if !active.remove(path) => return Err(breach(index, line, "the state is not active")),
            _ => {}
        }
    }
    active.first().map_or(Ok(()), |path| Err(format!("`{path}` was never left")))
}

/// Each tick ends with a result, and with one child of every active state active, or all its layers.
fn active_states_are_legal(scenario: &Scenario, trace: &[String]) -> Result<(), String> {
    let mut behaviours = behaviour_of_each_tick(scenario).into_iter();
    let mut active = BTreeSet::new();
    for (index, line) in trace.iter().enumerate() {
        match verb_and_subject(line) {
            ("enter", path) => _ = active.insert(path.to_string()),
            ("exit", path) => _ = active.remove(path),
            ("result", _) => {
                let legal = match &behaviours.next().ok_or_else(|| breach(index, line, "one tick too many"))?.body {
                    Body::Tree(_) => Vec::new(),
                    Body::Graph(graph) => legal_set_nearest_to(&active, graph, ""),
                };
                if active != BTreeSet::from_iter(legal) {
                    return Err(breach(index, line, &format!("the active states are {active:?}")));
                }
            }
            _ => {}
        }
    }
    behaviours.next().map_or(Ok(()), |_| Err("a tick has no result".into()))
}

fn legal_set_nearest_to(active: &BTreeSet<String>, state: &State, prefix: &str) -> Vec<String> {
    let mut children: Vec<_> = state.children.iter().map(|child| (format!("{prefix}{}", child.name), child)).collect();
    if !state.layered {
        children.sort_by_key(|(path, _)| !active.contains(path));
        children.truncate(1);
    }
    let with_inside = |(path, child): (String, &State)| {
        legal_set_nearest_to(active, child, &format!("{path}.")).into_iter().chain([path])
    };
    children.into_iter().flat_map(with_inside).collect()
}

fn behaviour_of_each_tick(scenario: &Scenario) -> Vec<&Behaviour> {
    let mut behaviours = Vec::new();
    let mut current = &scenario.behaviour;
    for step in &scenario.steps {
        match step {
            Step::Tick(count) => behaviours.extend((0..*count).map(|_| current)),
            Step::Reload(Replacement::Edited(edited)) => current = edited,
            Step::Reload(Replacement::Same(_)) => current = &scenario.behaviour,
            _ => {}
        }
    }
    behaviours
}

/// `start` and `chase` in `3 start chase(speed: 1.0) -> Running`.
fn verb_and_subject(line: &str) -> (&str, &str) {
    let mut words = line.split([' ', '(']).skip(1);
    (words.next().unwrap_or_default(), words.next().unwrap_or_default())
}

fn breach(index: usize, line: &str, problem: &str) -> String {
    format!("at line {} of the trace, `{line}`: {problem}", index + 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ast::Style;

    fn lines(trace: &str) -> Vec<String> {
        trace.split("; ").map(|line| format!("1 {line}")).collect()
    }

    #[test]
    fn an_action_ends_exactly_once() {
        let check = |trace| actions_end_once(&lines(trace));
        assert_eq!(
            check("start a(x: 1) -> Running; start a(x: 2) -> Running; resume a(x: 1) -> Failure; halt a"),
            Ok(())
        );
        assert!(check("start a -> Running; resume a -> Running").is_err());
        assert!(check("start a -> Success; halt a").is_err());
        assert!(check("start a -> Running; halt a; resume a -> Running; halt a").is_err());
    }

    #[test]
    fn a_state_is_left_exactly_once_and_before_its_parent() {
        let check = |trace| states_are_left_once(&lines(trace));
        assert_eq!(check("enter A; enter A.B; exit A.B; exit A"), Ok(()));
        assert!(check("enter A; enter A.B; exit A; exit A.B").is_err());
        assert!(check("enter A; enter A; exit A").is_err());
        assert!(check("enter A").is_err());
    }

    #[test]
    fn a_legal_set_has_one_state_or_every_layer() {
        let check = |layered, trace| {
            let children = ["A", "B"].map(|name| State { name: name.into(), ..State::default() }).into();
            let body = Body::Graph(Box::new(State { children, layered, ..State::default() }));
            let behaviour = Behaviour { declarations: Default::default(), body };
            let scenario = Scenario { behaviour, style: Style::Plain, dt: 1.0, seed: 0, steps: vec![Step::Tick(1)] };
            active_states_are_legal(&scenario, &lines(trace)).is_ok()
        };
        let traces = ["result Running", "enter B; result Running", "enter A; enter B; result Running", "enter B"];
        assert_eq!(traces.map(|trace| check(false, trace)), [false, true, false, false]);
        assert_eq!(traces.map(|trace| check(true, trace)), [false, false, true, false]);
    }
}
