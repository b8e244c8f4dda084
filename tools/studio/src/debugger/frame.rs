//! One stop of the page's slider: a tick with its phases, or else a stop, a reload or a restore.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use aicc_compiler::base::printable;
use aicc_runtime::{Status, View};
use aicc_simulator::Tick;
use serde_json::json;

use super::remarks::{Remark, Topic};
use crate::Diagram;
use crate::diagram::PartId;

/// The most lines, and the most reasons, that are kept of one frame.
const MOST_ENTRIES: usize = 5000;

/// What became of a part. Where several apply, the last of this list is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    /// A state that was entered, and left again.
    Visited,
    Active,
    Refused,
    Taken,
    Closed,
    Halted,
    Failure,
    Success,
    Running,
}

impl From<Status> for Mark {
    fn from(status: Status) -> Mark {
        match status {
            Status::Success => Mark::Success,
            Status::Failure => Mark::Failure,
            Status::Running => Mark::Running,
        }
    }
}

/// What the page calls a mark or a topic.
fn class(variant: impl Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

/// To the millisecond.
fn rounded(seconds: f32) -> f64 {
    (f64::from(seconds) * 1000.0).round() / 1000.0
}

/// Why a part gave its result.
#[derive(PartialEq, Eq)]
pub struct Reason {
    pub part: PartId,
    pub mark: Mark,
    pub verdict: &'static str,
    /// What it read, and the value of each.
    pub facts: Vec<(String, String)>,
}

/// Whether a line of the trace, without its tick, tells of a fault. It may start with its agent's name.
pub fn is_fault(line: &str) -> bool {
    line.split(' ').find(|word| !word.ends_with(':')) == Some("fault")
}

/// A line of the trace, after its class in the page.
pub struct Line(&'static str, String);

impl Line {
    /// What the game did.
    pub fn given(text: String) -> Line {
        Line("given", printable(&text))
    }

    pub fn traced(text: &str) -> Line {
        Line(if is_fault(text) { "failed" } else { "traced" }, printable(text))
    }

    /// A check of the scenario that did not hold.
    pub fn failed(text: String) -> Line {
        Line("failed", text)
    }
}

/// What the agent did in one step.
#[derive(Default)]
pub struct StepLog {
    marks: BTreeMap<PartId, Mark>,
    pub reasons: Vec<Reason>,
    remarks: Vec<Remark>,
    lines: Vec<Line>,
    /// The state that each transition to `Previous` led to.
    pub returned_to: BTreeMap<PartId, PartId>,
    is_cut: bool,
}

impl StepLog {
    pub fn mark(&mut self, part: PartId, mark: Mark) {
        self.marks.entry(part).and_modify(|earlier| *earlier = mark.max(*earlier)).or_insert(mark);
    }

    pub fn log(&mut self, line: Line) {
        if self.has_room(self.lines.len()) {
            self.lines.push(line);
        }
    }

    /// A graph looks at its `Immediately` transitions many times a tick, so a refusal is not told twice.
    pub fn explain(&mut self, reason: Reason) {
        if self.has_room(self.reasons.len()) && !(reason.mark == Mark::Refused && self.reasons.contains(&reason)) {
            self.reasons.push(reason);
        }
    }

    /// A graph that cannot settle has the same fault several times a tick, which is told once.
    pub fn remark(&mut self, remark: Remark) {
        let is_repeat = remark.topic == Topic::Failed && self.remarks.last().is_some_and(|it| it.text == remark.text);
        if !is_repeat && self.has_room(self.remarks.len()) {
            self.remarks.push(remark);
        }
    }

    /// Takes in what happened next.
    pub fn append(&mut self, later: StepLog) {
        later.lines.into_iter().for_each(|line| self.log(line));
        later.reasons.into_iter().for_each(|reason| self.explain(reason));
        later.remarks.into_iter().for_each(|remark| self.remark(remark));
        later.marks.into_iter().for_each(|(part, mark)| self.mark(part, mark));
        self.returned_to.extend(later.returned_to);
        self.is_cut |= later.is_cut;
    }

    pub fn has_marked(&self, part: PartId) -> bool {
        self.marks.contains_key(&part)
    }

    pub fn has_remarks(&self) -> bool {
        !self.remarks.is_empty()
    }

    pub fn has_lines(&self) -> bool {
        !self.lines.is_empty()
    }

    fn has_room(&mut self, entries: usize) -> bool {
        self.is_cut |= entries >= MOST_ENTRIES;
        entries < MOST_ENTRIES
    }
}

pub struct Frame {
    title: String,
    tick: Tick,
    pub sheet: usize,
    pub step: StepLog,
    was_running: BTreeSet<PartId>,
    pub running: BTreeSet<PartId>,
    /// With the seconds spent in each.
    active: Vec<(PartId, f64)>,
    /// What is left of each cooldown, and where each `Previous` leads.
    notes: BTreeMap<PartId, String>,
    variables: Vec<(String, String)>,
}

impl Frame {
    pub fn new(title: String, tick: Tick, sheet: usize, was_running: BTreeSet<PartId>) -> Frame {
        let (step, running, active, notes, variables) = Default::default();
        Frame { title, tick, sheet, step, was_running, running, active, notes, variables }
    }

    /// For a frame that does not follow on from the one before, so that what ran then is not shown as halted.
    pub fn forget_what_ran(&mut self) {
        self.was_running.clear();
    }

    /// Takes in one run of the agent, and how that left it.
    pub fn add(&mut self, run: StepLog, diagram: &Diagram, agent: View<'_>) {
        self.step.append(run);
        self.variables = agent.variables().map(|(name, value)| (printable(name), value.to_string())).collect();
        let tuned = agent.params().filter(|param| param.is_tuned);
        self.variables.extend(tuned.map(|param| (printable(param.name), format!("{} (tuned)", param.value))));
        self.running = agent.running_nodes().map(|node| diagram.node(node.id)).collect();
        self.active = agent.active_states().map(|it| (diagram.state(it.id), it.time.as_secs_f64())).collect();
        let cooldowns = agent.cooldowns().map(|(node, left)| (diagram.node(node), format!("{} s left", rounded(left))));
        let open = diagram.returns.iter().filter(|it| agent.is_active(it.source));
        let open = open.map(|it| (it.row, diagram.state(agent.previous(it.source).unwrap_or(it.initial))));
        let returns = open.chain(self.step.returned_to.clone()).map(|(row, to)| (row, diagram[to].name.clone()));
        self.notes = cooldowns.chain(returns).collect();
    }

    /// As `Frame` in page/model.js.
    pub fn json(&self) -> String {
        let StepLog { marks, reasons, remarks, lines, is_cut, .. } = &self.step;
        let mut marks = marks.clone();
        // Whatever ran and did not finish was halted, unless it runs still.
        for &node in &self.was_running {
            marks.entry(node).or_insert(Mark::Halted);
        }
        marks.values_mut().filter(|mark| **mark == Mark::Running).for_each(|mark| *mark = Mark::Halted);
        marks.extend(self.running.iter().map(|&node| (node, Mark::Running)));
        marks.extend(self.active.iter().map(|&(state, _)| (state, Mark::Active)));
        let cut = is_cut.then(|| Line::given(format!("Only {MOST_ENTRIES} lines and reasons of a step are kept.")));

        let remarks = remarks.iter().map(|it| (class(it.topic), it.verdict, &it.text, it.part.map(|part| part.0)));
        json!({
            "title": self.title,
            "tick": self.tick.number,
            "time": self.tick.time.as_secs_f64(),
            "sheet": self.sheet,
            "marks": Vec::from_iter(marks.into_iter().map(|(part, mark)| (part.0, class(mark)))),
            "times": Vec::from_iter(self.active.iter().map(|(state, seconds)| (state.0, seconds))),
            "reasons": Vec::from_iter(reasons.iter().map(|it| (it.part.0, class(it.mark), it.verdict, &it.facts))),
            "remarks": Vec::from_iter(remarks),
            "notes": Vec::from_iter(self.notes.iter().map(|(part, note)| (part.0, note))),
            "variables": self.variables,
            "trace": Vec::from_iter(lines.iter().chain(&cut).map(|Line(class, text)| (class, text))),
        })
        .to_string()
    }
}
