//! Takes a scenario's steps, one after another, and hands each to the agents that it is for.

use std::collections::BTreeSet;
use std::mem;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use aicc_compiler::Diagnostic;
use aicc_compiler::base::Span;
use aicc_compiler::lower::Detail;
use aicc_compiler::model::{Scenario, Site, Step, StepKind, Subject};
use aicc_runtime::dynamic::Schema;
use aicc_runtime::{Actions, Reloaded};

use crate::clock::Clock;
use crate::failure::Untrue;
use crate::loaded::refusal;
use crate::player::Player;
use crate::schemas::needed_by_steps;
use crate::stage::Stage;
use crate::trace::Trace;
use crate::{Failure, FailureKind, LoadedBehaviour, Observer, line_matches};

pub(crate) struct Run<'a> {
    scenario: &'a Scenario,
    detail: Detail,
    stage: Rc<Stage<'a>>,
    /// One for each agent.
    players: Vec<Player<'a>>,
    /// For each agent, as [`LoadedBehaviour::load`] takes it.
    needed: Vec<Option<Schema>>,
    /// The sum of the reloads and restores since the last `ExpectLost`.
    report: Reloaded,
}

impl<'a> Run<'a> {
    pub fn new(scenario: &'a Scenario, detail: Detail, observer: &'a mut dyn Observer) -> Result<Self, Diagnostic> {
        let is_trimmed = !observer.shows_every_variable();
        let expects = scenario.steps.iter().filter(|step| matches!(step.kind, StepKind::Expect { .. })).count();
        let stage = Rc::new(Stage::new(scenario.dt, Trace::new(observer, expects)));
        let mut run =
            Run { scenario, detail, stage, players: Vec::new(), needed: Vec::new(), report: Reloaded::default() };
        let start = run.site(Span::default());
        for (position, agent) in scenario.agents.iter().enumerate() {
            let needed = is_trimmed.then(|| needed_by_steps(scenario, position)).flatten();
            let loaded = LoadedBehaviour::load(&agent.subject, position, None, needed.as_ref(), detail, &start)?;
            let seed = scenario.seed.wrapping_add(position as u64);
            run.players.push(Player::new(&run.stage, agent.name.as_deref(), Rc::new(loaded), seed));
            run.needed.push(needed);
        }
        // Sources come last, since they know each group as a whole.
        let (sources, blobs): (Vec<_>, Vec<_>) = run.players.iter().partition(|player| player.loaded.model.is_some());
        for player in blobs.into_iter().chain(sources) {
            run.stage.groups.borrow_mut().declare(&player.loaded, run.stage.now()).map_err(refusal(&start))?;
        }
        Ok(run)
    }

    pub fn play(mut self) -> Result<(), Diagnostic> {
        for steps in self.scenario.steps.chunk_by(|one, other| one.span == other.span) {
            let mut rounds_left = steps[0].kind.most_ticks().max(1);
            while rounds_left > 0 {
                if self.stage.trace.borrow().observer.should_stop() {
                    return Ok(());
                }
                rounds_left -= 1;
                self.take(steps)?;
                for step in steps {
                    let agent = self.players[step.agent].agent.view(self.stage.now());
                    self.stage.trace.borrow_mut().observer.stepped(step, agent);
                }
                let fault = self.stage.trace.borrow_mut().unexpected_fault.take();
                if let Some((agent, fault)) = fault {
                    self.fail(&steps[0], agent, FailureKind::Fault(fault));
                }
                if let StepKind::TickUntil { most, .. } = steps[0].kind {
                    match self.first_untrue(steps) {
                        None => break,
                        Some((agent, untrue)) if rounds_left == 0 => {
                            self.fail(&steps[0], agent, FailureKind::TickUntil(untrue, most))
                        }
                        Some(_) => {}
                    }
                }
            }
        }
        Ok(())
    }

    /// Takes what was written as one step, which `steps` has for each of its agents.
    fn take(&mut self, steps: &'a [Step]) -> Result<(), Diagnostic> {
        let first = &steps[0];
        match &first.kind {
            StepKind::Tick(_) | StepKind::TickUntil { .. } => self.tick(steps, None),
            StepKind::TickAfter(gap) => self.tick(steps, Some(*gap)),
            StepKind::PassTime(seconds) => self.move_time(|clock| clock.pass(*seconds)),
            StepKind::ResetClock => self.stage.change_clock(|clock| clock.reset()),
            StepKind::Show(kinds) => self.stage.trace.borrow_mut().shown = Some(kinds),
            StepKind::Reload(edited) => {
                for step in steps {
                    let groups = self.switch_to(edited, step)?;
                    let Player { agent, loaded, game, .. } = &mut self.players[step.agent];
                    let report = agent.reload(&loaded.behaviour, game, self.stage.now());
                    self.note(report, groups);
                }
            }
            StepKind::SaveAndRestore(edited) => self.save_and_restore(edited.as_ref(), steps)?,
            StepKind::Restore(save) => {
                let site = self.site(first.span);
                for step in steps {
                    let report = self.players[step.agent].restore(save).map_err(refusal(&site))?;
                    self.note(report, Reloaded::default());
                }
            }
            StepKind::Expect { list, lines } => self.expect(*list, lines, first),
            StepKind::ExpectLost(names) => self.expect_lost(names, first),
            StepKind::Assert(_) => {
                if let Some((agent, untrue)) = self.first_untrue(steps) {
                    self.fail(first, agent, FailureKind::Assert(untrue));
                }
            }
            _ => steps.iter().for_each(|step| self.players[step.agent].take(&step.kind)),
        }
        Ok(())
    }

    fn tick(&mut self, steps: &[Step], gap: Option<f64>) {
        self.move_time(|clock| clock.advance(gap));
        self.stage.trace.borrow_mut().begin_tick(self.stage.clock.get().tick);
        steps.iter().for_each(|step| self.players[step.agent].tick());
    }

    fn move_time(&mut self, change: impl FnOnce(&mut Clock)) {
        let before = self.stage.now();
        self.stage.change_clock(change);
        let passed = Duration::from_nanos(self.stage.now().as_nanos() - before.as_nanos());
        self.players.iter_mut().for_each(|player| player.history.pass(passed));
    }

    /// The first agent for which the test of an `Assert` or a `TickUntil` is false.
    fn first_untrue(&mut self, steps: &[Step]) -> Option<(Option<&'a str>, Untrue)> {
        steps.iter().find_map(|step| {
            let (StepKind::Assert(test) | StepKind::TickUntil { test, .. }) = &step.kind else { return None };
            let player = &mut self.players[step.agent];
            player.assert(test, &self.scenario.source).err().map(|untrue| (player.game.name, untrue))
        })
    }

    /// Loads an agent's next behaviour, and gives what its schema has done to the groups.
    fn switch_to(&mut self, edited: &Subject, step: &Step) -> Result<Reloaded, Diagnostic> {
        let (site, needed, player) =
            (self.site(step.span), self.needed[step.agent].as_ref(), &mut self.players[step.agent]);
        player.loaded =
            Rc::new(LoadedBehaviour::load(edited, step.agent, Some(&player.loaded), needed, self.detail, &site)?);
        player.game.switch_to(&player.loaded);
        self.stage.groups.borrow_mut().declare(&player.loaded, self.stage.now()).map_err(refusal(&site))
    }

    /// With all the agents it stands for a saved game, so the groups are saved too and the clock is another.
    fn save_and_restore(&mut self, edited: Option<&Subject>, steps: &[Step]) -> Result<(), Diagnostic> {
        let (then, site) = (self.stage.now(), self.site(steps[0].span));
        if steps.len() == self.players.len() {
            self.stage.change_clock(|clock| clock.replace());
            self.stage.groups.borrow_mut().save_and_restore(then, self.stage.now()).map_err(refusal(&site))?;
        }
        for step in steps {
            let save = self.players[step.agent].agent.save(then);
            let groups = edited.map(|edited| self.switch_to(edited, step)).transpose()?;
            let Player { agent, loaded, game, .. } = &mut self.players[step.agent];
            // Another seed, so that nothing comes from anywhere but the save.
            *agent = loaded.behaviour.spawn(!self.scenario.seed);
            let report = agent.restore(save, Actions::Resume, game, self.stage.now()).map_err(refusal(&site))?;
            self.note(report, groups.unwrap_or_default());
        }
        Ok(())
    }

    fn note(&mut self, mut report: Reloaded, of_groups: Reloaded) {
        report += of_groups;
        self.stage.trace.borrow_mut().observer.migrated(&report);
        self.report += report;
    }

    fn expect(&mut self, list: Span, expected: &[String], step: &Step) {
        let actual = self.stage.trace.borrow_mut().take();
        let agree = expected.iter().zip(&actual.lines).all(|(expected, actual)| line_matches(expected, actual));
        if !(agree && expected.len() == actual.lines.len()) {
            let (expected, dropped) = (expected.to_vec(), actual.dropped);
            self.fail(step, None, FailureKind::Expect { list, expected, actual: actual.lines, dropped });
        }
    }

    fn expect_lost(&mut self, expected: &BTreeSet<String>, step: &Step) {
        let actual = mem::take(&mut self.report).lost;
        if actual.iter().map(|loss| &loss.name).collect::<BTreeSet<_>>() != expected.iter().collect() {
            self.fail(step, None, FailureKind::ExpectLost { expected: expected.clone(), actual });
        }
    }

    fn fail(&self, step: &Step, agent: Option<&str>, kind: FailureKind) {
        let (site, tick) = (self.site(step.span), self.stage.clock.get().tick.number);
        self.stage.trace.borrow_mut().observer.failure(Failure { site, tick, agent: agent.map(String::from), kind });
    }

    fn site(&self, span: Span) -> Site {
        Site { source: Arc::clone(&self.scenario.source), span }
    }
}
