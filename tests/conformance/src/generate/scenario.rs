//! Generates the game's part.

use super::tree::{SCORES, SWITCHES};
use super::{Generator, Kind, Luck, mend};
use crate::ast::{Call, Expr, Param, Passing, Replacement, Scenario, Step, Trigger};
use crate::reference;
use crate::schema::{self, Signature};
use crate::value::{Name, Status, Type, Value};

/// A graph that runs away writes hundreds of lines a settling, and shows nothing new after the first few.
const LONGEST_TRACE: usize = 1500;

impl Generator {
    /// A behaviour and a play of it that ends with `Stop`.
    pub fn scenario(&mut self, kind: Kind) -> Scenario {
        loop {
            let mut scenario = self.whole_scenario(kind);
            let steps_taken = reference::run_until(&scenario, LONGEST_TRACE).at_rest.len();
            // Graphs run away too readily for all of those to be kept.
            if steps_taken == scenario.steps.len() || self.percent(25) {
                scenario.steps.truncate(steps_taken);
                scenario.steps.push(Step::Stop);
                return scenario;
            }
        }
    }

    fn whole_scenario(&mut self, kind: Kind) -> Scenario {
        let behaviour = self.behaviour(kind);
        let mut steps = self.opening();
        for _ in 0..self.pick(&[6, 15, 25, 40]) {
            steps.extend(self.maybe(70, |this| this.several(3, |this| this.change(kind))).unwrap_or_default());
            steps.extend(self.maybe(60, Self::flip_a_switch));
            steps.extend(self.maybe(30, Self::change_a_score));
            steps.extend(self.maybe(25, Self::volley).unwrap_or_default());
            steps.extend(self.tuning(&behaviour.declarations.params));
            steps.push(Step::Tick(self.pick(&[1, 1, 1, 1, 2, 4])));
        }
        let dt = self.pick(&[0.1, 0.1, 0.1, 0.05, 0.25, 1.0 / 30.0, 1.0]);
        Scenario { behaviour, style: self.style(), dt, seed: self.roll(1000), steps }
    }

    /// Adds claims that the reference finds true. They show what the trace does not: writes to `Out` arguments.
    pub fn add_assertions(&mut self, scenario: &mut Scenario) {
        for _ in 0..4 {
            let claim = match self.roll(3) {
                0 => Expr::Running(self.pick_from(schema::ACTIONS).name),
                _ => self.guard(),
            };
            scenario.steps.insert(self.rng.usize(..scenario.steps.len()), Step::Assert(claim));
        }
        for failed in reference::run(scenario).failed_steps {
            if let Step::Assert(claim) = &mut scenario.steps[failed] {
                *claim = Expr::Not(Box::new(claim.clone()));
            }
        }
    }

    /// Has the clock go back now and then.
    pub fn add_clock_resets(&mut self, scenario: &mut Scenario) {
        // It then matters when a timer is first looked at, and the order in which locks are asked is not specified.
        scenario.behaviour.for_each_state(&mut |state| state.locked = None);
        mend(&mut scenario.behaviour);
        for _ in 0..=self.roll(3) {
            scenario.steps.insert(self.rng.usize(..scenario.steps.len()), Step::ResetClock);
        }
    }

    /// Adds reloads and saves that must go unnoticed.
    pub fn add_round_trips(&mut self, scenario: &mut Scenario) {
        // A reload settles, so it does show while an `Immediately` is enabled, and luck hides when that is.
        if self.luck == Luck::Real {
            scenario.behaviour.for_each_state(&mut |state| {
                state.transitions.retain(|transition| transition.on != Trigger::Immediately);
                state.interrupts.retain(|transition| transition.on != Trigger::Immediately);
            });
        }
        let at_rest = reference::run(scenario).at_rest;
        let likelihood = self.pick(&[4, 10, 25]);
        for position in (0..scenario.steps.len()).rev() {
            if self.percent(likelihood) {
                let step = match self.roll(5) {
                    0..=1 if at_rest[position] => Step::Reload(Replacement::Same(self.style())),
                    2 if at_rest[position] => Step::SaveAndRestore(Some(Replacement::Same(self.style()))),
                    _ => Step::SaveAndRestore(None),
                };
                scenario.steps.insert(position, step);
            }
        }
    }

    /// Adds steps that each bring in an edit of the behaviour before.
    pub fn add_edits(&mut self, scenario: &mut Scenario, step: fn(Replacement) -> Step) {
        let mut positions = self.several(6, |this| this.rng.usize(..scenario.steps.len()));
        positions.sort_unstable();
        let mut behaviour = scenario.behaviour.clone();
        for (already_added, position) in positions.into_iter().enumerate() {
            (0..=self.roll(4)).for_each(|_| self.edit(&mut behaviour));
            scenario.steps.insert(position + already_added, step(Replacement::Edited(Box::new(behaviour.clone()))));
        }
    }

    /// A place for a step, before the closing `Stop`.
    pub fn position_in(&mut self, scenario: &Scenario) -> usize {
        self.rng.usize(..scenario.steps.len())
    }

    /// Without scripts and answers, every action would run for ever behind tests that all fail.
    fn opening(&mut self) -> Vec<Step> {
        let scripts = schema::ACTIONS.iter().filter_map(|action| self.maybe(75, |this| this.script(action.name)));
        let mut steps: Vec<Step> = scripts.collect();
        let askable = schema::CONDITIONS.iter().chain(schema::QUERIES);
        steps.extend(askable.filter_map(|asked| self.maybe(70, |this| this.answer(asked))));
        if self.is_latest() {
            steps.extend(schema::LISTS.iter().filter_map(|query| self.maybe(90, |this| this.list_answer(query))));
        }
        steps
    }

    fn change(&mut self, kind: Kind) -> Step {
        let events_end = if kind == Kind::Graph { 59 } else { 35 };
        match self.roll(100) {
            0..=1 => Step::Stop,
            2 => Step::Phase(self.pick(&schema::PHASES)),
            3..=10 if kind == Kind::Graph => Step::Phase(self.pick(&schema::PHASES)),
            3..=14 => {
                let action = self.pick_from(schema::ACTIONS);
                self.script(action.name)
            }
            15..=19 => {
                let query = self.pick_from(schema::QUERIES);
                self.answer(query)
            }
            20..=25 if self.is_latest() => {
                let query = self.pick_from(schema::LISTS);
                self.list_answer(query)
            }
            roll if roll <= events_end => {
                let event = self.pick_from(schema::EVENTS);
                self.send(event)
            }
            85.. => {
                let variable = self.pick(&Vec::from_iter(self.shared_variables()));
                Step::Set(variable.name(), self.game_value(variable.ty()))
            }
            _ => {
                let condition = self.pick_from(schema::CONDITIONS);
                self.answer(condition)
            }
        }
    }

    fn tuning(&mut self, params: &[Param]) -> Option<Step> {
        let Param { name, ty, .. } = self.maybe(if params.is_empty() { 0 } else { 35 }, |this| this.pick(params))?;
        Some(if self.percent(25) { Step::Untune(name) } else { Step::Tune(name, self.game_value(ty)) })
    }

    fn send(&mut self, event: &Signature) -> Step {
        let args = event.params.iter().map(|field| (field.name, Expr::Literal(self.game_value(field.ty))));
        Step::Send(Call { name: event.name, args: args.collect() })
    }

    /// Several events for one tick, mostly of one kind.
    fn volley(&mut self) -> Vec<Step> {
        self.several(4, |this| {
            let event = this.pick(&["hit", "hit", "hit", "noise", "stun"]);
            this.send(schema::signature(event))
        })
    }

    fn flip_a_switch(&mut self) -> Step {
        Step::Answer(Call { name: self.pick(&SWITCHES), args: Vec::new() }, self.literal(Type::Bool))
    }

    fn change_a_score(&mut self) -> Step {
        let (variable, ty) = self.pick(&SCORES);
        Step::Set(variable, self.literal(ty))
    }

    fn script(&mut self, action: Name) -> Step {
        let mut results = vec![Status::Running; self.pick(&[0, 0, 1, 2, 3, 5])];
        results.extend(self.several(2, |this| this.pick(&[Status::Success, Status::Success, Status::Failure])));
        results.extend(self.maybe(15, |_| Status::Running));
        Step::Script(action, results)
    }

    fn answer(&mut self, asked: &Signature) -> Step {
        let pattern = self.pattern(asked);
        Step::Answer(pattern, self.game_value(asked.returns.expect("only conditions and queries are answered")))
    }

    /// Says which calls an `Answer` is for.
    pub(super) fn pattern(&mut self, asked: &Signature) -> Call {
        let argument = |param: &Param| {
            let given = param.passing == Passing::Out || self.percent(30);
            // Whether 0.0 fits -0.0 is not specified.
            let value = Some(self.game_value(param.ty)).filter(|value| given && *value != Value::Float(0.0))?;
            Some((param.name, Expr::Literal(value)))
        };
        Call { name: asked.name, args: asked.params.iter().filter_map(argument).collect() }
    }

    /// Unlike a behaviour, the game has handles to give.
    pub(super) fn game_value(&mut self, ty: Type) -> Value {
        match ty {
            Type::Handle => Value::Handle(self.pick(&[None, Some(1), Some(7), Some(7), Some(1 << 40)])),
            _ => self.literal(ty),
        }
    }
}
