//! Takes a scenario's steps, one after another.

use std::collections::{BTreeSet, HashMap};
use std::mem;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use aicc_compiler::Diagnostic;
use aicc_compiler::base::Span;
use aicc_compiler::lower::Detail;
use aicc_compiler::model::{self, Constant, Event, Scenario, Site, Step, StepKind};
use aicc_compiler::vocabulary::LineKind;
use aicc_runtime::dynamic::{self, Schema};
use aicc_runtime::{Actions, Agent, Reloaded};

use crate::clock::Clock;
use crate::game::{Answer, Game};
use crate::loaded::refusal;
use crate::schemas::needed_by_steps;
use crate::script::Script;
use crate::trace::Trace;
use crate::{Failure, FailureKind, LoadedBehaviour, Observer, line_matches};

pub(crate) struct Player<'a> {
    scenario: &'a Scenario,
    detail: Detail,
    /// As [`LoadedBehaviour::load`] takes it.
    needed: Option<Schema>,
    pub loaded: Rc<LoadedBehaviour>,
    pub agent: Agent<Schema>,
    pub game: Game<'a>,
    pub clock: Clock,
    /// Events that wait for the next tick.
    pending: Vec<Sent<'a>>,
    /// The sum of the reloads and restores since the last `ExpectLost`.
    report: Reloaded,
    pub history: History<'a>,
}

pub(crate) type Sent<'a> = (&'a Event, &'a [Constant]);

/// What an `Assert` may ask about, though an agent keeps it only if its behaviour does.
pub(crate) struct History<'a> {
    pub latest_events: HashMap<&'a str, Sent<'a>>,
    pub dt: Duration,
    /// When the agent first ticked, unless it has been stopped since.
    pub started: Option<Duration>,
    /// Apart from the agent's, so that an `Assert` does not change its random numbers.
    pub rng: fastrand::Rng,
}

impl<'a> Player<'a> {
    pub fn new(scenario: &'a Scenario, detail: Detail, observer: &'a mut dyn Observer) -> Result<Self, Diagnostic> {
        let needed = if observer.shows_every_variable() { None } else { needed_by_steps(scenario) };
        let start = site(scenario, Span::default());
        let loaded = Rc::new(LoadedBehaviour::load(&scenario.subject, None, needed.as_ref(), detail, &start)?);
        let expects = scenario.steps.iter().filter(|step| matches!(step.kind, StepKind::Expect { .. })).count();
        let rng = fastrand::Rng::with_seed(scenario.seed);
        Ok(Player {
            scenario,
            detail,
            needed,
            agent: loaded.behaviour.spawn(scenario.seed),
            game: Game::new(&loaded, Trace::new(observer, expects)),
            loaded,
            clock: Clock::new(scenario.dt),
            pending: Vec::new(),
            report: Reloaded::default(),
            history: History { latest_events: HashMap::new(), dt: Duration::ZERO, started: None, rng },
        })
    }

    pub fn play(mut self) -> Result<(), Diagnostic> {
        for step in &self.scenario.steps {
            let mut rounds_left = step.kind.most_ticks().max(1);
            while rounds_left > 0 {
                if self.game.trace.observer.should_stop() {
                    return Ok(());
                }
                rounds_left -= 1;
                self.take(step)?;
                self.game.trace.observer.stepped(step, self.agent.view(self.clock.now()));
                if let Some(fault) = self.game.trace.unexpected_fault.take() {
                    self.fail(step, FailureKind::Fault(fault));
                }
                if let StepKind::TickUntil { test, most } = &step.kind {
                    match self.assert(test) {
                        Ok(()) => break,
                        Err(untrue) if rounds_left == 0 => self.fail(step, FailureKind::TickUntil(untrue, *most)),
                        Err(_) => {}
                    }
                }
            }
        }
        Ok(())
    }

    fn take(&mut self, step: &'a Step) -> Result<(), Diagnostic> {
        let now = self.clock.now();
        match &step.kind {
            StepKind::Tick(_) | StepKind::TickUntil { .. } => self.tick(None),
            StepKind::TickAfter(gap) => self.tick(Some(*gap)),
            StepKind::Phase(phase) => {
                if let Some(phase) = self.loaded.schema().phase(&phase.name) {
                    self.agent.phase(&mut self.game, now, phase);
                }
            }
            StepKind::Stop => {
                self.agent.stop(&mut self.game, now);
                self.history.started = None;
            }
            StepKind::ResetClock => self.clock.reset(),
            StepKind::Send(event, data) => self.pending.push((event, data)),
            // The checker has seen to the name and the type.
            StepKind::Set(variable, value) => {
                _ = self.loaded.variables.set(&mut self.agent, variable.name(), value.value(), now)
            }
            StepKind::Answer { calls, answer } => self.game.add_answer(Answer { calls, values: answer }),
            StepKind::Script { calls, runs } => self.game.add_script(Script::new(calls, runs)),
            StepKind::Show(kinds) => self.game.trace.shown = Some(kinds),
            StepKind::Reload(edited) => {
                self.switch_to(edited, step)?;
                let report = self.agent.reload(&self.loaded.behaviour, &mut self.game, now);
                self.note(report);
            }
            StepKind::SaveAndRestore(edited) => self.save_and_restore(edited.as_ref(), step)?,
            StepKind::Expect { list, lines } => self.expect(*list, lines, step),
            StepKind::ExpectLost(names) => self.expect_lost(names, step),
            StepKind::Assert(claim) => {
                if let Err(untrue) = self.assert(claim) {
                    self.fail(step, FailureKind::Assert(untrue));
                }
            }
        }
        Ok(())
    }

    fn tick(&mut self, gap: Option<f64>) {
        let before = self.clock.now();
        self.clock.advance(gap);
        let tick = self.clock.tick;
        if tick.number > 1 {
            self.history.dt = Duration::from_nanos(self.clock.now().as_nanos() - before.as_nanos());
        }
        self.history.started.get_or_insert(tick.time);
        self.game.trace.tick = tick.number;
        self.game.trace.observer.tick(tick);

        let events: Vec<_> = self.pending.iter().filter_map(|&sent| encode(self.loaded.schema(), sent)).collect();
        self.history.latest_events.extend(self.pending.drain(..).map(|sent| (sent.0.declaration.name.as_str(), sent)));
        let outcome = self.agent.tick(&mut self.game, self.clock.now(), &events);
        self.game.trace.log(LineKind::Result, format_args!("{:?}", outcome.status));
    }

    fn switch_to(&mut self, edited: &model::Subject, step: &Step) -> Result<(), Diagnostic> {
        let site = site(self.scenario, step.span);
        let edited =
            Rc::new(LoadedBehaviour::load(edited, Some(&self.loaded), self.needed.as_ref(), self.detail, &site)?);
        self.game.switch_to(&edited);
        self.loaded = edited;
        Ok(())
    }

    fn save_and_restore(&mut self, edited: Option<&model::Subject>, step: &Step) -> Result<(), Diagnostic> {
        let bytes = Vec::from(self.agent.save(self.clock.now()));
        if let Some(edited) = edited {
            self.switch_to(edited, step)?;
        }
        self.clock.replace();
        // Another seed, so that nothing comes from anywhere but the save.
        self.agent = self.loaded.behaviour.spawn(!self.scenario.seed);
        let restored = self.agent.restore(bytes, Actions::Resume, &mut self.game, self.clock.now());
        self.note(restored.map_err(refusal(&site(self.scenario, step.span)))?);
        Ok(())
    }

    fn note(&mut self, report: Reloaded) {
        self.game.trace.observer.migrated(&report);
        self.report += report;
    }

    fn expect(&mut self, list: Span, expected: &[String], step: &Step) {
        let actual = self.game.trace.take();
        let agree = expected.iter().zip(&actual.lines).all(|(expected, actual)| line_matches(expected, actual));
        if !(agree && expected.len() == actual.lines.len()) {
            let (expected, dropped) = (expected.to_vec(), actual.dropped);
            self.fail(step, FailureKind::Expect { list, expected, actual: actual.lines, dropped });
        }
    }

    fn expect_lost(&mut self, expected: &BTreeSet<String>, step: &Step) {
        let actual = mem::take(&mut self.report).lost;
        if actual.iter().map(|loss| &loss.name).collect::<BTreeSet<_>>() != expected.iter().collect() {
            self.fail(step, FailureKind::ExpectLost { expected: expected.clone(), actual });
        }
    }

    fn fail(&mut self, step: &Step, kind: FailureKind) {
        let failure = Failure { site: site(self.scenario, step.span), tick: self.clock.tick.number, kind };
        self.game.trace.observer.failure(failure);
    }
}

fn site(scenario: &Scenario, span: Span) -> Site {
    Site { source: Arc::clone(&scenario.source), span }
}

/// An event as far as the schema has it. It may have been sent before a reload.
fn encode(schema: &Schema, (event, data): Sent<'_>) -> Option<dynamic::Event> {
    let name = &event.declaration.name;
    let fields = event.fields.iter().zip(data).map(|(field, value)| (field.declaration.name.as_str(), value.value()));
    let fitting: Vec<_> = fields.filter(|&field| schema.event(name, &[field]).is_ok()).collect();
    schema.event(name, &fitting).ok()
}
