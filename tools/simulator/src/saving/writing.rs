//! Puts a scenario's steps in order, and lays them out.

use std::collections::HashSet;

use aicc_compiler::base::Code;
use aicc_compiler::base::text::ron_string;
use aicc_compiler::syntax;
use aicc_compiler::vocabulary::{LineKind, Words};

use super::agent::{self, GroupVariables};
use super::moments::Stretch;
use super::replies::Replies;
use super::timing::{TICK, Timing};
use super::{Fidelity, ScenarioError};

/// The kinds of line that are left out if most ticks have them.
const ROUTINE_KINDS: [LineKind; 3] = [LineKind::Resume, LineKind::Set, LineKind::Result];

/// A scenario of no more ticks than this shows every line.
const FEW_TICKS: usize = 3;

/// A scenario that does not know yet where its behaviour is.
pub(super) struct Draft {
    comment: String,
    /// All that follows `behaviour`.
    fields: String,
}

/// A tick of the game, with its phases.
struct Frame<'a> {
    /// As the game numbers it.
    tick: u64,
    steps: Vec<String>,
    lines: Vec<&'a str>,
}

impl Draft {
    pub fn new(stretch: &Stretch, fidelity: Fidelity) -> Result<Draft, ScenarioError> {
        let mut timing = Timing::fitting(&Vec::from_iter(stretch.ticks().map(|tick| tick.time)));
        let (mut replies, mut groups) = (Replies::new(&stretch.moments), GroupVariables::new(stretch, fidelity)?);
        let (hidden, (start, seed)) = (hidden_kinds(stretch), agent::start(stretch));
        // An agent that is restored into an edited graph may ask at once, so the answers come before it.
        let mut opening = Vec::from_iter(show(&hidden));
        opening.extend(replies.first_answers());

        let (mut frames, mut start) = (Vec::<Frame>::new(), Some(start));
        for (position, moment) in stretch.moments.iter().enumerate() {
            let of_groups = groups.before(moment);
            let of_agent = start
                .take()
                .unwrap_or_else(|| agent::between(stretch, &stretch.moments[position - 1], moment, fidelity));
            let is_timed =
                of_groups.are_timed || of_agent.are_timed || moment.phase.is_some() && fidelity == Fidelity::Exact;
            let mut steps = std::mem::take(&mut opening);
            steps.extend(is_timed.then(|| timing.pass_to(moment.time)).flatten());
            steps.extend(of_groups.steps.into_iter().chain(of_agent.steps).chain(replies.steps(position)));
            steps.extend(moment.events.iter().map(|event| format!("Send({event})")));
            steps.push(match &moment.phase {
                Some(phase) => format!("Phase({phase})"),
                None => timing.tick_at(moment.time),
            });
            let lines = moment.lines.iter().map(String::as_str).filter(|line| !hidden.contains(&kind_of(line)));
            match frames.last_mut().filter(|frame| frame.tick == moment.tick) {
                Some(frame) => {
                    frame.steps.extend(steps);
                    frame.lines.extend(lines);
                }
                None => frames.push(Frame { tick: moment.tick, steps, lines: lines.collect() }),
            }
        }

        let seed = seed.map_or(String::new(), |seed| format!("seed: {seed},\n"));
        let fields = format!("dt: {},\n{seed}steps: [\n{}],\n", timing.dt, steps_text(&frames));
        let ticks = stretch.ticks().map(|moment| moment.tick);
        let comment = match (ticks.clone().next().unwrap_or_default(), ticks.last().unwrap_or_default()) {
            (first, last) if first == last => format!("Saved from tick {first} of a game."),
            (1, last) => format!("Saved from ticks 1 to {last} of a game."),
            (first, last) => format!("Saved from ticks {first} to {last} of a game, which count from 1 here."),
        };
        Ok(Draft { comment, fields })
    }

    pub fn text(&self, behaviour_path: &str) -> Result<String, ScenarioError> {
        let Draft { comment, fields } = self;
        let text = format!("// {comment}\nScenario(\nbehaviour: {},\n{fields})\n", ron_string(behaviour_path));
        syntax::format(&text).map_err(|problems| match problems.into_iter().next() {
            Some(problem) if problem.code != Code::LimitExceeded => ScenarioError::Unwritable(problem.message),
            _ => ScenarioError::TooLong,
        })
    }
}

/// An `Expect` follows each frame that has lines, so that an edit fails only the frames that it changes.
fn steps_text(frames: &[Frame<'_>]) -> String {
    let (mut text, mut lines, mut plain_ticks) = (String::new(), Vec::new(), 0);
    for (position, frame) in frames.iter().enumerate() {
        for step in &frame.steps {
            if step == TICK {
                plain_ticks += 1;
            } else {
                text += &format!("{}{step},\n", ticks(&mut plain_ticks));
            }
        }
        lines.extend(frame.lines.iter().map(|line| ron_string(line)));
        let next = frames.get(position + 1);
        let goes_on_alike = next.is_some_and(|next| next.steps == [TICK] && !next.lines.is_empty());
        if next.is_none() || !lines.is_empty() && !goes_on_alike {
            let list = if lines.len() > 1 { format!("\n{},\n", lines.join(",\n")) } else { lines.concat() };
            text += &format!("{}Expect([{list}]),\n\n", ticks(&mut plain_ticks));
            lines.clear();
        }
    }
    text
}

/// One step for the plain ticks that are not written yet.
fn ticks(count: &mut usize) -> String {
    match std::mem::take(count) {
        0 => String::new(),
        1 => format!("{TICK},\n"),
        count => format!("{TICK}({count}),\n"),
    }
}

fn kind_of(line: &str) -> &str {
    line.split(' ').nth(1).unwrap_or_default()
}

fn hidden_kinds(stretch: &Stretch) -> Vec<&'static str> {
    let count = stretch.ticks().count();
    let is_routine = |kind: &&str| {
        let moments = stretch.moments.iter().filter(|moment| moment.lines.iter().any(|line| kind_of(line) == *kind));
        count > FEW_TICKS && moments.map(|moment| moment.tick).collect::<HashSet<_>>().len() * 2 > count
    };
    ROUTINE_KINDS.iter().map(|kind| kind.word().name).filter(is_routine).collect()
}

fn show(hidden: &[&str]) -> Option<String> {
    let kinds = LineKind::MEANINGS.iter().filter(|&&kind| kind != LineKind::Fault).map(|kind| kind.word().name);
    let shown = Vec::from_iter(kinds.filter(|kind| !hidden.contains(kind)));
    (!hidden.is_empty()).then(|| format!("Show([{}])", shown.join(", ")))
}
