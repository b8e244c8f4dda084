//! Listens to a scenario or a replay, and keeps what the page shows of each tick.

mod frame;
mod reasons;
mod recorded;
mod remarks;

use std::collections::VecDeque;
use std::mem;
use std::time::Duration;

use aicc_compiler::base::text::source_text;
use aicc_compiler::base::{printable, spell_call};
use aicc_compiler::lower::Probe;
use aicc_compiler::model::{Constant, Scenario, Step, StepKind};
use aicc_runtime::{Reloaded, StateId, View};
use aicc_simulator::{Failure, FailureKind, LoadedBehaviour, Observer, Replayed, Tick};

use self::frame::{Frame, Line, StepLog, is_fault};
use self::reasons::Reasoner;
pub(crate) use self::remarks::counterpart;
use self::remarks::{Remark, Topic};
use super::Diagram;
use super::page::{Page, Sheet};

/// A page holds no more than this, so that a browser can open it.
const MOST_FRAMES: usize = 10_000;
const MOST_BYTES: usize = 24 << 20;

/// An [`Observer`] that makes a [`Page`] of a run.
#[derive(Default)]
pub struct Debugger<'a> {
    /// Absent for a recording.
    scenario: Option<&'a Scenario>,
    /// The position of the agent that is drawn. Of the others it shows only the lines.
    agent: usize,
    sheets: Vec<Sheet>,
    /// The [number](LoadedBehaviour::number) of the latest sheet's behaviour.
    number: Option<usize>,
    /// Of the latest sheet.
    diagram: Diagram,
    /// Of the latest sheet, in a recording.
    blob: Vec<u8>,
    tick: Tick,
    reasoner: Reasoner,
    /// What leads up to the next frame: what the game did, and phases.
    pending: StepLog,
    /// The events that wait for the next tick.
    sent: Vec<String>,
    /// What the agent has done in the step in progress.
    current: StepLog,
    /// What the reload or the restore in progress did to each of its agents, in their order.
    reports: VecDeque<Reloaded>,
    /// The latest frame, which a phase or a failed check may still add to.
    open: Option<Frame>,
    /// As JSON.
    frames: VecDeque<String>,
    bytes: usize,
    is_cut: bool,
}

impl<'a> Debugger<'a> {
    /// If the scenario is too long, the page shows its start.
    pub fn of_scenario(scenario: &'a Scenario, agent: usize) -> Self {
        Debugger { scenario: Some(scenario), agent, ..Debugger::default() }
    }

    /// If the recording is too long, the page shows its end.
    pub fn of_recording() -> Self {
        Debugger::default()
    }

    /// The page of all that it has observed.
    pub fn finish(mut self, title: String) -> Page {
        if let Some(frame) = self.open.as_mut().filter(|_| !self.is_cut) {
            frame.step.append(mem::take(&mut self.pending));
        }
        self.close_frame();
        let (end, whole) = if self.scenario.is_some() { ("first", "scenario") } else { ("last", "recording") };
        let cut =
            format!("The {whole} is too long for one page, so only its {end} {} steps are shown.", self.frames.len());
        Page { title, sheets: self.sheets, frames: self.frames.into(), notice: self.is_cut.then_some(cut) }
    }

    fn is_full(&self) -> bool {
        self.frames.len() + usize::from(self.open.is_some()) >= MOST_FRAMES || self.bytes > MOST_BYTES
    }

    /// Starts a frame for what has just happened.
    fn open_frame(&mut self, title: String) {
        let sheet = self.number.unwrap_or_default();
        let running = self.open.as_ref().filter(|last| last.sheet == sheet).map(|last| last.running.clone());
        // Without probes, a node that has finished cannot be told from one that was halted.
        let running = running.filter(|_| !self.diagram.is_outline);
        self.close_frame();
        while self.scenario.is_none()
            && self.is_full()
            && let Some(oldest) = self.frames.pop_front()
        {
            (self.bytes, self.is_cut) = (self.bytes - oldest.len(), true);
        }
        self.open = Some(Frame::new(title, self.tick, sheet, running.unwrap_or_default()));
    }

    fn close_frame(&mut self) {
        if let Some(json) = self.open.take().map(|frame| frame.json()) {
            self.bytes += json.len();
            self.frames.push_back(json);
        }
    }

    /// Adds what has just happened to what leads up to the next frame.
    fn end_run(&mut self) {
        self.pending.append(mem::take(&mut self.current));
        self.reasoner = Reasoner::default();
    }

    /// Adds what has just happened, and what led up to it, to the latest frame.
    fn fill_frame(&mut self, agent: View<'_>) {
        self.end_run();
        if let Some(frame) = &mut self.open {
            frame.add(mem::take(&mut self.pending), &self.diagram, agent);
        }
    }

    /// Most phases do nothing in most ticks, and are not worth a line then.
    fn name_phase(&mut self, name: &str) {
        if self.current.has_lines() {
            self.pending.log(Line::given(format!("Phase({name})")));
        }
    }

    fn remark_on_events(&mut self) {
        let sent = mem::take(&mut self.sent);
        if !self.diagram.is_outline {
            remarks::untaken(&self.diagram, &sent, &self.current).for_each(|remark| self.current.remark(remark));
        }
    }

    fn remark_on_migration(&mut self, report: &Reloaded, agent: View<'_>) {
        let kept = (!self.diagram.is_outline).then(|| remarks::kept(&self.diagram, agent, &self.current));
        remarks::lost(report).chain(kept.into_iter().flatten()).for_each(|remark| self.current.remark(remark));
    }

    /// Takes in a step of the agent, and gives the title of its frame if it has one of its own.
    fn take_step(&mut self, scenario: &Scenario, step: &Step, agent: View<'_>) -> Option<String> {
        let after = |what: &str| Some(format!("{what} after tick {}", self.tick.number));
        match &step.kind {
            kind if kind.most_ticks() > 0 => {
                self.remark_on_events();
                return Some(self.tick_title());
            }
            StepKind::Stop => return after("Stop"),
            StepKind::Reload(_) => return after("Reload"),
            StepKind::SaveAndRestore(_) | StepKind::Restore(_) => return after("Restore"),
            StepKind::Phase(phase) => {
                let ends_tick =
                    self.open.is_some() && !self.pending.has_lines() && closes_tick(steps_after(scenario, step));
                self.name_phase(&phase.name);
                if ends_tick { self.fill_frame(agent) } else { self.end_run() }
            }
            kind if is_check(kind) => {}
            kind => {
                if let StepKind::Send(event, data) = kind {
                    let fields =
                        event.fields.iter().zip(data).map(|(it, value)| format!("{}: {value}", it.declaration.name));
                    self.sent.push(printable(&spell_call(&event.declaration.name, fields)));
                }
                self.end_run();
                self.pending.log(Line::given(source_text(&scenario.source, step.span)));
            }
        }
        // No tick is left to show these steps with.
        let is_last = self.pending.has_lines() && steps_after(scenario, step).next().is_none();
        is_last
            .then(|| if self.tick.number == 0 { self.tick_title() } else { format!("After tick {}", self.tick.number) })
    }

    fn tick_title(&self) -> String {
        if self.tick.number == 0 { "Before the first tick".into() } else { format!("Tick {}", self.tick.number) }
    }
}

fn is_check(step: &StepKind) -> bool {
    matches!(step, StepKind::Show(_) | StepKind::Expect { .. } | StepKind::ExpectLost(_) | StepKind::Assert(_))
}

/// The later steps of the same agent.
fn steps_after<'a>(scenario: &'a Scenario, step: &'a Step) -> impl Iterator<Item = &'a StepKind> {
    let later = &scenario.steps[scenario.steps.partition_point(|other| other.span.start <= step.span.start)..];
    later.iter().filter(|other| other.agent == step.agent).map(|other| &other.kind)
}

/// Whether a phase with these steps after it ends a tick. Any other leads up to the next, and is shown with that.
fn closes_tick<'a>(mut later: impl Iterator<Item = &'a StepKind>) -> bool {
    later.find(|step| !matches!(step, StepKind::Phase(_))).is_none_or(|next| {
        is_check(next) || matches!(next, StepKind::Stop | StepKind::Reload(_) | StepKind::SaveAndRestore(_))
    })
}

impl Observer for Debugger<'_> {
    fn loaded(&mut self, loaded: &LoadedBehaviour) {
        if loaded.agent != self.agent || self.number.replace(loaded.number) == Some(loaded.number) {
            return;
        }
        let old = mem::replace(&mut self.diagram, Diagram::of(&loaded.subject()));
        if loaded.number > 0 && old.is_outline == self.diagram.is_outline {
            remarks::edits(&old, &self.diagram).into_iter().for_each(|edit| self.current.remark(edit));
        } else if !self.blob.is_empty() {
            remarks::edits_in_outline(&self.blob, loaded.blob()).for_each(|edit| self.current.remark(edit));
        }
        if self.scenario.is_none() {
            self.blob = loaded.blob().into();
        }
        let sheet = Sheet::new(&self.diagram);
        self.bytes += sheet.json.len();
        self.sheets.push(sheet);
    }

    fn migrated(&mut self, report: &Reloaded) {
        self.reports.push_back(report.clone());
    }

    fn tick(&mut self, tick: Tick) {
        self.tick = tick;
    }

    fn line(&mut self, line: &str) {
        let line = line.split_once(' ').map_or(line, |(_tick, rest)| rest);
        self.current.log(Line::traced(line));
        if is_fault(line) {
            let verdict = "the graph has a fault";
            self.current.remark(Remark { topic: Topic::Failed, verdict, text: printable(line), part: None });
        }
    }

    fn probe(&mut self, loaded: &LoadedBehaviour, _: usize, probe: &Probe, value: Option<Constant>) {
        // What a reload leaves of the old behaviour has no place in the new picture.
        if loaded.agent == self.agent && self.number == Some(loaded.number) {
            self.reasoner.add_probe(&self.diagram, probe, value, &mut self.current);
        }
    }

    fn entered(&mut self, loaded: &LoadedBehaviour, state: StateId) {
        if loaded.agent == self.agent && state != StateId::ROOT {
            self.reasoner.add_entry(&self.diagram, self.diagram.state(state), &mut self.current);
        }
    }

    fn failure(&mut self, failure: Failure) {
        // A fault has been told of with its line.
        if matches!(failure.kind, FailureKind::Fault(_)) {
            return;
        }
        let diagnostic = failure.diagnostic();
        let text = format!("line {}: {}; {}", diagnostic.start().line, diagnostic.message(), diagnostic.help());
        // An `Assert` has seen what leads up to the next frame, if anything does.
        let is_ahead = matches!(failure.kind, FailureKind::Assert(_)) && self.pending.has_lines();
        let step = self.open.as_mut().filter(|_| !is_ahead).map_or(&mut self.pending, |frame| &mut frame.step);
        step.log(Line::failed(printable(&text)));
        step.remark(Remark { topic: Topic::Failed, verdict: "a check failed", text: printable(&text), part: None });
    }

    fn stepped(&mut self, step: &Step, agent: View<'_>) {
        let report = self.reports.pop_front();
        let Some(scenario) = self.scenario.filter(|_| !self.is_cut && step.agent == self.agent) else { return };
        report.inspect(|report| self.remark_on_migration(report, agent));
        match self.take_step(scenario, step, agent) {
            Some(_) if self.open.is_some() && self.is_full() => self.is_cut = true,
            Some(title) => {
                self.open_frame(title);
                self.fill_frame(agent);
            }
            None => {}
        }
    }

    fn replayed(&mut self, moment: Replayed<'_>, agent: View<'_>) {
        self.take_moment(&moment, agent);
    }

    fn reloaded(&mut self, time: Duration, agent: View<'_>) {
        self.take_reload(time, agent);
    }

    fn shown(&mut self, time: Duration, agent: View<'_>) {
        self.take_present(time, agent);
    }

    fn shows_every_variable(&self) -> bool {
        true
    }

    fn shows_every_line(&self) -> bool {
        true
    }

    fn should_stop(&self) -> bool {
        self.is_cut
    }
}
