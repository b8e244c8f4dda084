//! Prepares a scenario for being spread over files.

use super::graph::ids;
use super::{Generator, mend};
use crate::ast::{
    Behaviour, Decorator, Expr, Hook, Operator, Replacement, Scenario, State, Step, Style, Target, Transition, Trigger,
    Variable,
};
use crate::value::Type;
use crate::{reference, schema};

impl Generator {
    pub fn split_style(&mut self) -> Style {
        Style::Split(self.rng.u64(..))
    }

    /// Gives a few nodes a variable that nothing else names, which can go with them to another file.
    pub fn add_counters(&mut self, behaviour: &mut Behaviour) {
        for name in ["visits", "laps"] {
            let counted = Hook::Set(name, Expr::binary(Expr::Name(name), Operator::Add, Expr::int(1)));
            let mut count = 0;
            behaviour.for_each_own_node(&mut |_| count += 1);
            let mut is_chosen = self.one_among(count);
            behaviour.for_each_own_node(&mut |node| {
                if is_chosen() {
                    *node = Decorator::Finally(vec![counted.clone()]).around(node.clone());
                }
            });
            behaviour.declarations.vars.extend((count > 0).then_some(Variable::Plain(name, Type::Int, None)));
        }
    }

    /// Makes many states fit to be a graph of their own: nothing in them leads out, and interrupts lead in.
    pub fn enclose_states(&mut self, scenario: &mut Scenario) {
        scenario.behaviour.for_each_state(&mut |parent| {
            let mut entries = Vec::new();
            for child in parent.children.iter_mut().filter(|child| !child.children.is_empty()) {
                if self.percent(70) {
                    self.enclose(child);
                    entries.extend(self.maybe(50, |this| this.entry(child)));
                }
            }
            parent.interrupts.splice(..0, entries);
        });
        mend(&mut scenario.behaviour);
    }

    fn enclose(&mut self, state: &mut State) {
        let inside = ids(state);
        for child in &mut state.children {
            child.for_each_state(&mut |inner| {
                for transition in inner.interrupts.iter_mut().chain(&mut inner.transitions) {
                    if matches!(transition.to, Some(Target::State(id)) if !inside.contains(&id)) {
                        transition.to = Some(Target::State(self.pick(&inside)));
                    }
                }
            });
        }
    }

    fn entry(&mut self, state: &State) -> Transition {
        let on = Trigger::Events(vec![self.pick_from(schema::EVENTS).name]);
        let when = self.maybe(30, |this| this.without_writes(Self::guard));
        let to = Some(Target::State(self.pick(&ids(state))));
        Transition { on, when, to, reenter: self.percent(30), ..Transition::default() }
    }

    /// Adds reloads and restores that each bring the same behaviour, in one file or in several.
    pub fn add_moves(&mut self, scenario: &mut Scenario) {
        for _ in 0..3 {
            let same = Replacement::Same(if self.percent(35) { Style::Plain } else { self.split_style() });
            let (by_reload, position) = (self.rng.bool(), self.position_in(scenario));
            // A restore settles only if the blob is another, so it would tell the files apart unless all is at rest.
            let by_save = !by_reload && reference::run(scenario).at_rest[position];
            scenario
                .steps
                .insert(position, if by_save { Step::SaveAndRestore(Some(same)) } else { Step::Reload(same) });
        }
    }
}
