//! The debugger on what a game has recorded, whether that comes from a file or piece by piece from the game.

use std::ops::Range;
use std::time::Duration;

use aicc_compiler::base::printable;
use aicc_runtime::View;
use aicc_simulator::Replayed;

use super::Debugger;
use super::frame::{Frame, Line};
use super::remarks::{Remark, Topic};

impl Debugger<'_> {
    /// The number that frames give the latest sheet, if that is new since the last call. The caller draws it itself.
    pub(crate) fn take_new_sheet(&mut self) -> Option<usize> {
        self.bytes -= self.sheets.pop()?.json.len();
        self.number
    }

    /// The frames that are new since the last call, as JSON. The last may still grow, so the next call starts with it.
    pub(crate) fn take_frames(&mut self) -> Vec<String> {
        self.bytes -= self.frames.iter().map(String::len).sum::<usize>();
        self.frames.drain(..).chain(self.open.as_ref().map(Frame::json)).collect()
    }

    /// The game's time in the latest frame.
    pub(crate) fn time(&self) -> Option<Duration> {
        self.open.as_ref().map(|_| self.tick.time)
    }

    /// Shows with the next frame what the user has done to the agent.
    pub(crate) fn add_change(&mut self, text: String) {
        self.pending.log(Line::given(text));
    }

    pub(super) fn take_moment(&mut self, moment: &Replayed<'_>, agent: View<'_>) {
        if self.open.is_none() || moment.tick.number != self.tick.number {
            let skipped = self.open.as_ref().map(|_| self.tick.number.saturating_add(1)..moment.tick.number);
            self.tick = moment.tick;
            self.open_frame(self.tick_title());
            skipped.filter(|ticks| !ticks.is_empty()).into_iter().for_each(|ticks| self.remark_on_gap(ticks));
        } else if self.open.as_ref().is_some_and(|frame| Some(frame.sheet) != self.number) {
            self.open_frame(self.tick_title());
        }
        moment.events.iter().for_each(|event| self.pending.log(Line::given(format!("Send({event})"))));
        self.sent = moment.events.iter().map(|event| printable(event)).collect();
        self.remark_on_events();
        moment.phase.into_iter().for_each(|phase| self.name_phase(phase));
        self.fill_frame(agent);
    }

    pub(super) fn take_reload(&mut self, time: Duration, agent: View<'_>) {
        if !self.current.has_remarks() {
            let text = "something that is not drawn here, such as an expression of an outline".into();
            self.current.remark(Remark { topic: Topic::Edited, verdict: "changed", text, part: None });
        }
        self.take_between_ticks(format!("Reload after tick {}", self.tick.number), time, agent);
    }

    pub(super) fn take_present(&mut self, time: Duration, agent: View<'_>) {
        let title = if self.tick.number == 0 { "As picked".into() } else { format!("After tick {}", self.tick.number) };
        self.take_between_ticks(title, time, agent);
    }

    fn take_between_ticks(&mut self, title: String, time: Duration, agent: View<'_>) {
        self.tick.time = time;
        self.open_frame(title);
        self.open.iter_mut().for_each(Frame::forget_what_ran);
        self.fill_frame(agent);
    }

    fn remark_on_gap(&mut self, skipped: Range<u64>) {
        self.open.iter_mut().for_each(Frame::forget_what_ran);
        let (first, last) = (skipped.start, skipped.end - 1);
        let text = if first == last { format!("tick {first}") } else { format!("ticks {first} to {last}") };
        let verdict = "skipped, to keep up with the game";
        self.pending.remark(Remark { topic: Topic::Skipped, verdict, text, part: None });
    }
}
