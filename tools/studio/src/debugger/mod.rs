//! Listens to a scenario or a replay, and keeps what the page shows of each tick.

mod frame;
mod reasons;

use std::collections::VecDeque;

use aicc_compiler::base::text::source_text;
use aicc_compiler::base::{Source, printable};
use aicc_compiler::lower::Probe;
use aicc_compiler::model::{Constant, Step, StepKind};
use aicc_runtime::{StateId, View};
use aicc_simulator::{Failure, FailureKind, LoadedBehaviour, Observer, Replayed, Tick};

use self::frame::{Frame, Line, Mark, StepLog};
use self::reasons::Reasoner;
use super::Diagram;
use super::page::{Page, Sheet};

/// A page holds no more than this, so that a browser can open it.
const MOST_FRAMES: usize = 10_000;
const MOST_BYTES: usize = 24 << 20;

/// An [`Observer`] that makes a [`Page`] of a run.
#[derive(Default)]
pub struct Debugger<'a> {
    /// Absent for a recording.
    scenario: Option<&'a Source>,
    /// The position of the agent that is drawn. Of the others it shows only the lines.
    agent: usize,
    sheets: Vec<Sheet>,
    /// Of the latest sheet. A blob has none.
    diagram: Option<Diagram>,
    tick: Tick,
    reasoner: Reasoner,
    /// What the game did since the agent last ran, and what the agent has done in the step in progress.
    given: Vec<Line>,
    current: StepLog,
    /// The latest frame, which a phase or a failed check may still add to.
    open: Option<Frame>,
    /// As JSON.
    frames: VecDeque<String>,
    bytes: usize,
    is_cut: bool,
}

impl<'a> Debugger<'a> {
    /// If the scenario is too long, the page shows its start.
    pub fn of_scenario(source: &'a Source, agent: usize) -> Self {
        Debugger { scenario: Some(source), agent, ..Debugger::default() }
    }

    /// If the recording is too long, the page shows its end.
    pub fn of_recording() -> Self {
        Debugger::default()
    }

    /// The page of all that it has observed.
    pub fn finish(mut self, title: String) -> Page {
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
        let sheet = self.sheets.len() - 1;
        let running = self.open.as_ref().filter(|last| last.sheet == sheet).map(|last| last.running.clone());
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
        if let Some(json) = self.open.take().map(Frame::into_json) {
            self.bytes += json.len();
            self.frames.push_back(json);
        }
    }

    /// Adds what has just happened to the latest frame.
    fn fill_frame(&mut self, agent: View<'_>) {
        let (given, step) = (std::mem::take(&mut self.given), std::mem::take(&mut self.current));
        self.reasoner = Reasoner::default();
        if let Some(frame) = &mut self.open {
            frame.add(given, step, self.diagram.as_ref(), agent);
        }
    }

    /// Most phases do nothing in most ticks, and are not worth a line then.
    fn name_phase(&mut self, name: &str) {
        if self.current.has_lines() {
            self.given.push(Line::given(format!("Phase({name})")));
        }
    }

    fn tick_title(&self) -> String {
        if self.tick.number == 0 { "Before the first tick".into() } else { format!("Tick {}", self.tick.number) }
    }
}

impl Observer for Debugger<'_> {
    fn loaded(&mut self, loaded: &LoadedBehaviour) {
        if loaded.agent != self.agent {
            return;
        }
        self.diagram = loaded.model.as_deref().map(Diagram::new);
        let sheet = self.diagram.as_ref().map_or_else(Sheet::of_blob, Sheet::new);
        self.bytes += sheet.0.len();
        self.sheets.push(sheet);
    }

    fn tick(&mut self, tick: Tick) {
        self.tick = tick;
    }

    fn line(&mut self, line: &str) {
        self.current.log(Line::traced(line.split_once(' ').map_or(line, |(_tick, rest)| rest)));
    }

    fn probe(&mut self, loaded: &LoadedBehaviour, _: usize, probe: &Probe, value: Option<Constant>) {
        // What a reload leaves of the old behaviour has no place in the new picture.
        let is_drawn = loaded.agent == self.agent && loaded.number + 1 == self.sheets.len();
        if let Some(diagram) = self.diagram.as_ref().filter(|_| is_drawn) {
            self.reasoner.add_probe(diagram, probe, value, &mut self.current);
        }
    }

    fn entered(&mut self, loaded: &LoadedBehaviour, state: StateId) {
        if let Some(diagram) = self.diagram.as_ref().filter(|_| loaded.agent == self.agent && state != StateId::ROOT) {
            self.current.mark(diagram.state(state), Mark::Visited);
        }
    }

    fn failure(&mut self, failure: Failure) {
        // A fault has its line already.
        if matches!(failure.kind, FailureKind::Fault(_)) {
            return;
        }
        let diagnostic = failure.diagnostic();
        let text = format!("line {}: {}; {}", diagnostic.start().line, diagnostic.message(), diagnostic.help());
        let line = Line::failed(printable(&text));
        match &mut self.open {
            Some(frame) => frame.step.log(line),
            None => self.given.push(line),
        }
    }

    fn stepped(&mut self, step: &Step, agent: View<'_>) {
        use StepKind::{Assert, Expect, ExpectLost, Show};
        if self.is_cut
            || step.agent != self.agent
            || matches!(step.kind, Show(_) | Expect { .. } | ExpectLost(_) | Assert(_))
        {
            return;
        }
        let after = |what: &str| format!("{what} after tick {}", self.tick.number);
        let title = match &step.kind {
            kind if kind.most_ticks() > 0 => Some(self.tick_title()),
            StepKind::Stop => Some(after("Stop")),
            StepKind::Reload(_) => Some(after("Reload")),
            StepKind::SaveAndRestore(_) => Some(after("Restore")),
            StepKind::Phase(phase) => {
                self.name_phase(&phase.name);
                None
            }
            _ => return self.given.extend(self.scenario.map(|source| Line::given(source_text(source, step.span)))),
        };
        match title {
            Some(_) if self.open.is_some() && self.is_full() => return self.is_cut = true,
            Some(title) => self.open_frame(title),
            None => {}
        }
        if self.open.is_some() {
            self.fill_frame(agent);
        }
    }

    fn replayed(&mut self, moment: Replayed<'_>, agent: View<'_>) {
        if self.open.is_none() || moment.tick.number != self.tick.number {
            self.tick = moment.tick;
            self.open_frame(self.tick_title());
        }
        self.given.extend(moment.events.iter().map(|event| Line::given(format!("Send({event})"))));
        moment.phase.into_iter().for_each(|phase| self.name_phase(phase));
        self.fill_frame(agent);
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
