//! Takes the game's part for one agent of a scenario.

use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use aicc_compiler::model::{Constant, Event, Place, StepKind};
use aicc_compiler::vocabulary::LineKind;
use aicc_runtime::dynamic::{self, Schema};
use aicc_runtime::{Actions, Agent, LoadError, Reloaded, Value};

use crate::LoadedBehaviour;
use crate::game::{Answer, Game};
use crate::script::Script;
use crate::stage::Stage;

pub(crate) struct Player<'a> {
    pub stage: Rc<Stage<'a>>,
    pub loaded: Rc<LoadedBehaviour>,
    pub agent: Agent<Schema>,
    pub game: Game<'a>,
    /// Events that wait for the next tick.
    pending: Vec<Sent<'a>>,
    pub history: History<'a>,
}

pub(crate) type Sent<'a> = (&'a Event, &'a [Constant]);

/// What an `Assert` may ask about, though an agent keeps it only if its behaviour does.
pub(crate) struct History<'a> {
    pub latest_events: HashMap<&'a str, Sent<'a>>,
    pub dt: Duration,
    /// The time since the agent's last tick, if it has had one.
    unticked: Option<Duration>,
    /// When the agent first ticked, unless it has been stopped since.
    pub started: Option<Duration>,
    /// Apart from the agent's, so that an `Assert` does not change its random numbers.
    pub rng: fastrand::Rng,
}

impl History<'_> {
    pub fn pass(&mut self, time: Duration) {
        self.unticked = self.unticked.map(|unticked| unticked + time);
    }
}

impl<'a> Player<'a> {
    pub fn new(stage: &Rc<Stage<'a>>, name: Option<&'a str>, loaded: Rc<LoadedBehaviour>, seed: u64) -> Self {
        let rng = fastrand::Rng::with_seed(seed);
        Player {
            stage: Rc::clone(stage),
            agent: loaded.behaviour.spawn(seed),
            game: Game::new(stage, name, &loaded),
            loaded,
            pending: Vec::new(),
            history: History { latest_events: HashMap::new(), dt: Duration::ZERO, unticked: None, started: None, rng },
        }
    }

    /// Takes a step that concerns this agent alone. The others are the [`Run`](crate::run::Run)'s.
    pub fn take(&mut self, step: &'a StepKind) {
        let now = self.stage.now();
        match step {
            StepKind::Phase(phase) => {
                if let Some(phase) = self.loaded.schema().phase(&phase.name) {
                    self.agent.phase(&mut self.game, now, phase);
                }
                self.game.forget_single_replies();
            }
            StepKind::Stop => {
                self.agent.stop(&mut self.game, now);
                self.history.started = None;
            }
            StepKind::Send(event, data) => self.pending.push((event, data)),
            StepKind::Set(variable, value) => self.set(variable, value.value()),
            StepKind::Tune(param, Some(value)) => _ = self.agent.tune(&param.declaration.name, value.value()),
            StepKind::Tune(param, None) => _ = self.agent.untune(&param.declaration.name),
            StepKind::Answer { calls, answer, is_once } => {
                self.game.add_answer(Answer { calls, values: answer }, *is_once)
            }
            StepKind::Script { calls, runs, is_once } => self.game.add_script(Script::new(calls, runs), *is_once),
            StepKind::PassTime(_) | StepKind::Restore(_) => {}
            StepKind::Tick(_) | StepKind::TickAfter(_) | StepKind::TickUntil { .. } | StepKind::ResetClock => {}
            StepKind::Reload(_) | StepKind::SaveAndRestore(_) | StepKind::Show(_) => {}
            StepKind::Expect { .. } | StepKind::ExpectLost(_) | StepKind::Assert(_) => {}
        }
    }

    pub fn set(&mut self, variable: &Place, value: Value<'_>) {
        match variable {
            Place::Group(_) => _ = self.stage.groups.borrow_mut().set(variable.name(), value, self.stage.now()),
            _ => self.loaded.set(&mut self.agent, variable, value, self.stage.now()),
        }
    }

    pub fn tick(&mut self) {
        self.history.dt = self.history.unticked.replace(Duration::ZERO).unwrap_or_default();
        self.history.started.get_or_insert(self.stage.clock.get().tick.time);
        let events: Vec<_> = self.pending.iter().filter_map(|&sent| encode(self.loaded.schema(), sent)).collect();
        self.history.latest_events.extend(self.pending.drain(..).map(|sent| (sent.0.declaration.name.as_str(), sent)));
        let outcome = self.agent.tick(&mut self.game, self.stage.now(), &events);
        self.game.log(LineKind::Result, format_args!("{:?}", outcome.status));
        self.game.forget_single_replies();
    }

    pub fn restore(&mut self, save: &[u8]) -> Result<Reloaded, LoadError> {
        let now = self.stage.now();
        // To a save, a build with probes looks like an edit, after which a graph would settle.
        let Some(plain) = self.loaded.plain_build_that_made(save) else {
            return self.agent.restore(save, Actions::Resume, &mut self.game, now);
        };
        let mut agent = plain.spawn(0);
        let report = agent.restore(save, Actions::Resume, &mut self.game, now)?;
        self.agent = agent.in_build(&self.loaded.behaviour, now);
        Ok(report)
    }
}

/// An event as far as the schema has it. It may have been sent before a reload.
fn encode(schema: &Schema, (event, data): Sent<'_>) -> Option<dynamic::Event> {
    let name = &event.declaration.name;
    let fields = event.fields.iter().zip(data).map(|(field, value)| (field.declaration.name.as_str(), value.value()));
    let fitting: Vec<_> = fields.filter(|&field| schema.event(name, &[field]).is_ok()).collect();
    schema.event(name, &fitting).ok()
}
