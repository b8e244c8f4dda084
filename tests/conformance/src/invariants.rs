//! What holds of every trace, whatever the luck and the edits. Each check returns the first breach.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::replace;
use std::ops::Range;

use crate::ast::{Behaviour, Body, Node, Replacement, Scenario, State, Step, Variable};
use crate::{Migration, Played, schema};

/// Checks the trace of a scenario that ends with `Stop`.
pub fn check(scenario: &Scenario, played: &Played) -> Result<(), String> {
    actions_end_once(&played.trace)?;
    states_are_sound(scenario, played)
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

/// The paths of the active states.
type Active = BTreeSet<String>;

/// Every entry is matched by exactly one exit, and both happen while the parent is active. Each tick ends with a
/// result, and with one child of every active state active, or all its layers.
fn states_are_sound(scenario: &Scenario, Played { trace, migrations }: &Played) -> Result<(), String> {
    let (mut behaviour, mut migrations) = (&scenario.behaviour, migrations.iter());
    let (mut active, mut next_line) = (Active::new(), 0);
    for step in &scenario.steps {
        match step {
            Step::Tick(count) => {
                for _ in 0..*count {
                    let result = (next_line..trace.len()).find(|&index| verb_and_subject(&trace[index]).0 == "result");
                    let result = result.ok_or("a tick has no result")?;
                    follow(&mut active, trace, replace(&mut next_line, result + 1)..result)?;
                    if !is_legal(&active, behaviour) {
                        return Err(breach(result, &trace[result], &format!("the active states are {active:?}")));
                    }
                }
            }
            Step::Reload(Replacement::Edited(edited)) => {
                let migration = migrations.next().ok_or("a reload has no report")?;
                follow(&mut active, trace, replace(&mut next_line, migration.lines.end)..migration.lines.start)?;
                if [behaviour, edited].iter().all(|it| matches!(it.body, Body::Tree(_))) {
                    halts_are_reported(trace, migration)?;
                }
                follow_reload(&mut active, trace, migration, [replace(&mut behaviour, edited), edited])?;
            }
            _ => {}
        }
    }
    if trace[next_line..].iter().any(|line| verb_and_subject(line).0 == "result") {
        return Err("there is one tick too many".into());
    }
    follow(&mut active, trace, next_line..trace.len())?;
    active.first().map_or(Ok(()), |path| Err(format!("`{path}` was never left")))
}

fn follow(active: &mut Active, trace: &[String], lines: Range<usize>) -> Result<(), String> {
    for (index, line) in lines.clone().zip(&trace[lines]) {
        let (verb @ ("enter" | "exit"), path) = verb_and_subject(line) else { continue };
        if path.rsplit_once('.').is_some_and(|(parent, _)| !active.contains(parent)) {
            return Err(breach(index, line, "the parent is not active"));
        }
        match verb {
            "enter" if !active.insert(path.into()) => return Err(breach(index, line, "the state is active already")),
            "exit" if !active.remove(path) => return Err(breach(index, line, "the state is not active")),
            _ => {}
        }
    }
    Ok(())
}

/// A state may stay active under another name or parent, with no line in the trace. But as many stay as were not left,
/// and one that is still there under its name stays itself.
fn follow_reload(
    active: &mut Active,
    trace: &[String],
    migration: &Migration,
    [old, new]: [&Behaviour; 2],
) -> Result<(), String> {
    let Migration { lines, states_left, active_states, lost } = migration;
    let wrong = |problem: String| Err(format!("in the reload at line {} of the trace: {problem}", lines.start + 1));
    let exits = lines.clone().filter(|&index| verb_and_subject(&trace[index]).0 == "exit");
    let exits: Vec<usize> = exits.take(*states_left).collect();
    let mut left = exits.iter().map(|&index| verb_and_subject(&trace[index]).1);
    if let Some(path) = left.find(|path| !lost.contains(&format!("State {path}"))) {
        return wrong(format!("`{path}` is left, and is not in the report"));
    }
    if let Some(name) =
        variables(old).difference(&variables(new)).find(|name| !lost.contains(&format!("Variable {name}")))
    {
        return wrong(format!("`{name}` is gone, and is not in the report"));
    }
    let arrival = exits.last().map_or(lines.start, |last| last + 1);
    follow(active, trace, lines.start..arrival)?;

    let mut kept: Active = active_states.iter().cloned().collect();
    for line in trace[arrival..lines.end].iter().rev() {
        match verb_and_subject(line) {
            ("enter", path) => _ = kept.remove(path),
            ("exit", path) => _ = kept.insert(path.into()),
            _ => {}
        }
    }
    let stays_itself = |(_, before): &(String, &State)| {
        let mut same =
            new.states().into_iter().filter(|(_, after)| (after.id, &after.name) == (before.id, &before.name));
        same.all(|(path, _)| kept.contains(&path))
    };
    if kept.len() != active.len() || !old.states().iter().filter(|(path, _)| active.contains(path)).all(stays_itself) {
        return wrong(format!("{active:?} became {kept:?}"));
    }
    *active = kept;
    follow(active, trace, arrival..lines.end)?;
    if *active != active_states.iter().cloned().collect() || !(active.is_empty() || is_legal(active, new)) {
        return wrong(format!("the active states are {active_states:?}, and by the trace {active:?}"));
    }
    Ok(())
}

/// The names in the `vars` of a behaviour and of its subtrees, and on the blackboard.
fn variables(behaviour: &Behaviour) -> BTreeSet<&'static str> {
    let mut names: BTreeSet<_> =
        behaviour.declarations.vars.iter().chain(schema::BLACKBOARD).map(Variable::name).collect();
    behaviour.clone().for_each_node(&mut |node| {
        if let Node::Use(subtree, _) = node {
            names.extend(subtree.declarations.vars.iter().map(Variable::name));
        }
    });
    names
}

/// Every action that a reload of a tree halts is in the report, unless the tree itself halts it as it moves on.
fn halts_are_reported(trace: &[String], Migration { lines, lost, .. }: &Migration) -> Result<(), String> {
    let lines_before_moving_on = lines.clone().take_while(|&index| verb_and_subject(&trace[index]).0 == "halt");
    for index in lines_before_moving_on {
        let action = verb_and_subject(&trace[index]).1;
        if !lost.iter().any(|loss| loss.split(' ').take(2).eq(["Action", action])) {
            return Err(breach(index, &trace[index], "the action is not in the report"));
        }
    }
    Ok(())
}

fn is_legal(active: &Active, behaviour: &Behaviour) -> bool {
    match &behaviour.body {
        Body::Tree(_) => active.is_empty(),
        Body::Graph(graph) => *active == Active::from_iter(legal_set_nearest_to(active, graph, "")),
    }
}

fn legal_set_nearest_to(active: &Active, state: &State, prefix: &str) -> Vec<String> {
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

/// `start` and `chase` in `3 start chase(speed: 1.0) -> Running`.
pub fn verb_and_subject(line: &str) -> (&str, &str) {
    let mut words = line.split([' ', '(']).skip(1);
    (words.next().unwrap_or_default(), words.next().unwrap_or_default())
}

fn breach(index: usize, line: &str, problem: &str) -> String {
    format!("at line {} of the trace, `{line}`: {problem}", index + 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ast::{StateId, Style};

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

    fn graph(names: [&str; 2], layered: bool) -> Behaviour {
        let state = |(name, id): (&str, u32)| State { id: StateId(id), name: name.into(), ..State::default() };
        let children = names.into_iter().zip(1..).map(state).collect();
        let body = Body::Graph(Box::new(State { children, layered, ..State::default() }));
        Behaviour { declarations: Default::default(), body }
    }

    fn is_sound(layered: bool, steps: Vec<Step>, trace: &str, migrations: Vec<Migration>) -> bool {
        let scenario = Scenario { behaviour: graph(["A", "B"], layered), style: Style::Plain, dt: 1.0, seed: 0, steps };
        states_are_sound(&scenario, &Played { trace: lines(trace), migrations }).is_ok()
    }

    #[test]
    fn a_state_is_left_exactly_once_and_before_its_parent() {
        let check = |trace| is_sound(false, Vec::new(), trace, Vec::new());
        assert!(check("enter A; enter A.B; exit A.B; exit A"));
        assert!(!check("enter A; enter A.B; exit A; exit A.B"));
        assert!(!check("enter A; enter A; exit A"));
        assert!(!check("enter A"));
    }

    #[test]
    fn a_legal_set_has_one_state_or_every_layer() {
        let check = |layered, trace| is_sound(layered, vec![Step::Tick(1)], trace, Vec::new());
        let traces = [
            "result Running",
            "enter B; result Running; exit B",
            "enter A; enter B; result Running; exit B; exit A",
            "enter B; exit B",
        ];
        assert_eq!(traces.map(|trace| check(false, trace)), [false, true, false, false]);
        assert_eq!(traces.map(|trace| check(true, trace)), [false, false, true, false]);
    }

    #[test]
    fn a_reload_may_rename_an_active_state_but_not_swap_it_for_another() {
        let check = |names, active: &str| {
            let steps = vec![Step::Tick(1), Step::Reload(Replacement::Edited(Box::new(graph(names, false))))];
            let migration = Migration { lines: 2..2, active_states: vec![active.into()], ..Migration::default() };
            is_sound(false, steps, &format!("enter A; result Running; exit {active}"), vec![migration])
        };
        assert_eq!([check(["A", "C"], "A"), check(["C", "B"], "C"), check(["A", "C"], "C")], [true, true, false]);
    }
}
