//! The steps that put an agent and its groups as the game had them before a tick or a phase.

use std::collections::HashSet;

use aicc_compiler::base::text::{ron_string, shortened};
use aicc_compiler::base::{printable, save_text};
use aicc_runtime::dynamic::Schema;
use aicc_runtime::format::EntryKind;
use aicc_runtime::{Agent, LoadError, Param, Time, Value, View};

use super::moments::{GroupUse, Moment, Stretch};
use super::{Fidelity, literal};
use crate::groups::Groups;

/// How wide the text of a comment may be.
const COMMENT_COLUMNS: usize = 108;

/// How far a group's timer may be from what the game read, in seconds, before a readable scenario sets it.
const TIMER_SLACK: f32 = 1e-4;

#[derive(Default)]
pub(super) struct Changes {
    pub steps: Vec<String>,
    /// Whether the steps must come at the moment's own time, and not at that of the last tick.
    pub are_timed: bool,
}

/// The steps for the agent of the first moment, and the seed of a new agent if that draws random numbers.
pub(super) fn start(stretch: &Stretch) -> (Changes, Option<u64>) {
    let Moment { before, now, .. } = &stretch.moments[0];
    let (seed, view) = (before.present_seed(), before.view(*now));
    let mut fresh = stretch.loaded.behaviour.spawn(seed.unwrap_or_default());
    // The variables that the behaviour reads are written out in either case, so that a designer can change them.
    let inputs = stretch.used.interface().of_kind(EntryKind::Variable);
    let inputs = Vec::from_iter(inputs.filter_map(|it| Some(set(it.name(), view.get(it.name())?))));
    let mut steps = follow(stretch, &mut fresh, view, *now).steps;
    let is_fresh = has_same_bytes(&fresh, before, *now);
    steps.retain(|step| !inputs.contains(step) && (is_fresh || step.starts_with("Tune")));
    let restore = (!is_fresh).then(|| restore(stretch, before, *now));
    let steps = restore.into_iter().chain(inputs).chain(steps).collect();
    (Changes { steps, are_timed: false }, seed.filter(|_| is_fresh))
}

/// The steps for what the game did to the agent between two moments.
pub(super) fn between(stretch: &Stretch, last: &Moment, next: &Moment, fidelity: Fidelity) -> Changes {
    let (mut agent, now) = (last.after.clone(), next.now);
    let changes = follow(stretch, &mut agent, next.before.view(now), now);
    let is_same = outline(&agent, now) == outline(&next.before, now)
        && (fidelity == Fidelity::Readable
            || runs_action_with_memory(&agent, now)
            || has_same_bytes(&agent, &next.before, now));
    if is_same && last.now <= now {
        return changes;
    }
    let comment = "// Here the game stopped or replaced the agent, left ticks unrecorded, or put its clock back.";
    Changes { steps: vec![format!("{comment}\n{}", restore(stretch, &next.before, now))], are_timed: true }
}

/// Gives `agent` the variables and the tuning of `goal`.
fn follow(stretch: &Stretch, agent: &mut Agent<Schema>, goal: View<'_>, now: Time) -> Changes {
    let (mut changes, was) = (Changes::default(), agent.clone());
    for ((name, old), (_, new)) in was.view(now).variables().zip(goal.variables()) {
        let is_changed = |old: Value<'_>, new: Value<'_>| literal(old) != literal(new);
        // A subtree's variable may have the name of one that the game can set.
        let differs = |&goal: &Value<'_>| agent.view(now).get(name).is_some_and(|old| is_changed(old, goal));
        let Some(value) = is_changed(old, new).then(|| goal.get(name)).flatten().filter(differs) else { continue };
        let is_own = is_own(stretch, name);
        if is_own || stretch.used.interface().find(EntryKind::Variable, name).is_some() {
            changes.steps.push(set(name, value));
            changes.are_timed |= is_own && matches!(value, Value::Float(_));
        }
        _ = agent.set(name, value, now);
    }
    let tuning = |param: Param<'_>| param.is_tuned.then(|| literal(param.value));
    for (_, new) in was.view(now).params().zip(goal.params()).filter(|&(old, new)| tuning(old) != tuning(new)) {
        let (step, _) = match tuning(new) {
            Some(value) => (format!("Tune({}, {value})", new.name), agent.tune(new.name, new.value)),
            None => (format!("Untune({})", new.name), agent.untune(new.name)),
        };
        changes.steps.push(step);
    }
    changes
}

/// Whether a variable is among the behaviour's `vars`, and not on the game's blackboard.
fn is_own(stretch: &Stretch, name: &str) -> bool {
    stretch.loaded.schema().interface().find(EntryKind::Variable, name).is_none()
        || stretch.model.vars.iter().any(|variable| variable.declaration.name == name)
}

fn set(name: &str, value: Value<'_>) -> String {
    format!("Set({name}, {})", literal(value))
}

/// All that can be seen of an agent from outside.
fn outline(agent: &Agent<Schema>, now: Time) -> String {
    let view = agent.view(now);
    let states = Vec::from_iter(view.active_states().map(|state| (state.id, state.time)));
    let nodes = Vec::from_iter(view.running_nodes().map(|node| node.id));
    let (variables, cooldowns) = (Vec::from_iter(view.variables()), Vec::from_iter(view.cooldowns()));
    format!("{states:?} {nodes:?} {variables:?} {cooldowns:?} {:?}", agent.present_seed())
}

/// The copies leave out what nodes that have ended left behind.
fn has_same_bytes(one: &Agent<Schema>, other: &Agent<Schema>, now: Time) -> bool {
    let [one, other] = [one, other].map(|agent| agent.in_build(agent.behaviour(), now).snapshot());
    one == other
}

/// A replay leaves the memory of actions as it was, so the bytes of such an agent say nothing.
fn runs_action_with_memory(agent: &Agent<Schema>, now: Time) -> bool {
    let schema = agent.behaviour().bindings().interface();
    let actions = agent.view(now).running_nodes().filter(|node| node.is_action);
    actions.filter_map(|node| schema.find(EntryKind::Action, node.name)).any(|action| action.memory_bytes() > 0)
}

/// The step, after a comment that says what is in the save.
fn restore(stretch: &Stretch, agent: &Agent<Schema>, now: Time) -> String {
    let view = agent.view(now);
    let states = Vec::from_iter(view.active_states());
    let is_innermost = |path: &str| !states.iter().any(|it| it.path.to_string().starts_with(&format!("{path}.")));
    let states = states.iter().filter(|state| is_innermost(&state.path.to_string()));
    let nodes = Vec::from_iter(view.running_nodes());
    // Labels and leaves tell where it is, and the nodes between them would only be in the way.
    let nodes = nodes.iter().enumerate().filter_map(|(position, node)| {
        let is_leaf = nodes.get(position + 1).is_none_or(|next| next.depth <= node.depth);
        node.label.map(|label| format!("{}({})", node.name, ron_string(label))).or(is_leaf.then(|| node.name.into()))
    });
    let variables = view.variables().filter(|(name, _)| is_own(stretch, name));
    let facts: [(_, Vec<String>); 3] = [
        ("In", states.map(|state| format!("{} for {:.2} s", state.path, state.time.as_secs_f64())).collect()),
        ("Running", nodes.collect()),
        ("With", variables.map(|(name, value)| format!("{name} = {value}")).collect()),
    ];
    let comment = facts.iter().filter(|(_, items)| !items.is_empty()).map(|(lead, items)| {
        format!("// {}\n", shortened(printable(&format!("{lead} {}", items.join(", "))).chars(), COMMENT_COLUMNS))
    });
    format!("{}Restore(\"{}\")", String::from_iter(comment), save_text::encode(agent.save(now).as_ref()))
}

/// The groups as the scenario's steps leave them.
pub(super) struct GroupVariables<'a> {
    schema: &'a Schema,
    groups: Groups,
    fidelity: Fidelity,
}

impl<'a> GroupVariables<'a> {
    pub fn new(stretch: &'a Stretch, fidelity: Fidelity) -> Result<Self, LoadError> {
        let mut groups = Groups::default();
        groups.declare(&stretch.loaded, Time::ZERO)?;
        Ok(GroupVariables { schema: stretch.loaded.schema(), groups, fidelity })
    }

    /// The steps for what others wrote before the agent read it.
    pub fn before(&mut self, moment: &Moment) -> Changes {
        let (mut changes, mut seen, now) = (Changes::default(), HashSet::new(), Time::from(moment.time));
        let schema = self.schema.interface();
        for GroupUse { variable, value, is_write } in &moment.group_uses {
            let Some(item) = schema.items().find(|it| it.kind().is_group_variable() && it.name() == variable) else {
                continue;
            };
            let Some(value) = item.ty().and_then(|ty| schema.decode(ty, *value)) else { continue };
            let is_timer = item.kind() == EntryKind::GroupTimer;
            let is_known = match (self.groups.get(variable, now), value) {
                (Some(Value::Float(known)), Value::Float(read)) if is_timer && self.fidelity == Fidelity::Readable => {
                    known == read || (known - read).abs() < TIMER_SLACK
                }
                (known, _) => known.map(literal) == Some(literal(value)),
            };
            let needs_step = seen.insert(variable) && !is_write && !is_known;
            if needs_step {
                changes.steps.push(set(&ron_string(variable), value));
                changes.are_timed |= is_timer;
            }
            if needs_step || *is_write {
                self.groups.set(variable, value, now);
            }
        }
        changes
    }
}
