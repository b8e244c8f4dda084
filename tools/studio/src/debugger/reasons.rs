//! Turns a run's probes into results, and into the reasons for them.

use std::collections::HashSet;
use std::sync::Arc;

use aicc_compiler::base::printable;
use aicc_compiler::base::text::source_text;
use aicc_compiler::lower::{Probe, ProbeKind, RefusedBecause};
use aicc_compiler::model::{Constant, Site};
use aicc_runtime::Status;
use aicc_runtime::format::NodeKind;

use super::frame::{Mark, Reason, StepLog};
use crate::Diagram;
use crate::diagram::{PartId, Seen, Shape};

#[derive(Default)]
pub struct Reasoner {
    /// Values that no result has claimed yet. A node's lie above those of the nodes around it.
    seen: Vec<Seen>,
    /// The latest node that gave a result.
    last: Option<(PartId, Mark)>,
}

impl Reasoner {
    pub fn add_probe(&mut self, diagram: &Diagram, probe: &Probe, value: Option<Constant>, step: &mut StepLog) {
        let (part, mark, verdict, seen) = match probe.kind {
            ProbeKind::Saw(_) => return self.seen.extend(value.map(|value| Seen { site: probe.site.clone(), value })),
            ProbeKind::Considered(..) => return self.seen.clear(),
            ProbeKind::Taken(id) => return take(diagram.transition(id), step),
            ProbeKind::Ticked(node, status) => {
                let node = diagram.node(node);
                (node, status.into(), self.verdict(diagram, node, status), self.claim(diagram, node))
            }
            ProbeKind::Closed(node) => {
                let node = diagram.node(node);
                let is_inside =
                    |seen: &Seen| !diagram[node].parent.is_some_and(|it| stands_in(diagram, it, &seen.site));
                (node, Mark::Closed, Some("passed over: it would fail at once"), self.claim_latest(is_inside))
            }
            ProbeKind::Refused(id, refusal) => {
                (diagram.transition(id), Mark::Refused, Some(refused(refusal)), self.claim_latest(|_| true))
            }
            ProbeKind::Picked(id) => {
                (diagram.transition(id), Mark::Refused, Some(PREEMPTED), self.claim_latest(|_| true))
            }
        };
        step.mark(part, mark);
        self.last = Some((part, mark));
        if let Some(verdict) = verdict {
            let reason = Reason { part, mark, verdict, facts: facts(diagram, part, &seen) };
            step.explain(reason);
        }
    }

    /// Nothing for a node that only passes on what its children gave.
    fn verdict(&self, diagram: &Diagram, node: PartId, status: Status) -> Option<&'static str> {
        use {NodeKind::*, Status::*};
        let Shape::Node { kind, .. } = diagram[node].shape else { return None };
        let of_child = self.last.filter(|&(last, _)| diagram[last].parent == Some(node)).map(|(_, mark)| mark);
        Some(match (kind, status, of_child) {
            (If | WaitUntil, Success, _) => "true",
            (If, _, _) => "false",
            (WaitUntil, _, _) => "not true yet",
            (Got, Success, _) => "the event came",
            (Got, _, _) => "the event did not come",
            (Chance, Success, _) => "the roll was won",
            (Chance, _, _) => "the roll was lost",
            (Wait, Success, _) => "the time has passed",
            (Action, Success, _) => "the game says that it succeeded",
            (Action, Failure, _) => "the game says that it failed",
            (When, ..) => "ran the hooks that its test chose",
            (Commit, Running, _) => "committed, so nothing around it is checked",
            (Cooldown, Failure, None) => "still cooling down",
            (MaxSuccesses, Failure, None) => "no successes are left",
            (WithToken, Failure, None) => "no token is free",
            (Timeout, Failure, Some(Mark::Running)) => "out of time",
            (Random | Utility, Failure, None | Some(Mark::Closed)) => "no open option is worth more than 0",
            (Utility, _, _) => "ran its best option",
            (Best, Success, _) => "chose its best item",
            (Best, _, _) => "no item can be chosen",
            (ForEach, Success, _) => "no items are left",
            (Action | Wait | Commit | Cooldown | MaxSuccesses | WithToken | Timeout | Random, ..) => return None,
            (Resume | Shuffle | Cycle, ..) => return None,
            (Sequence | Steps | Selector | TryInOrder | Parallel | Any | Race | Named | Use, ..) => return None,
            (Not | AlwaysSucceed | AlwaysFail | Finally | Every, ..) => return None,
            (Repeat | Retry | ForEach | Forever | UntilSuccess | UntilFailure, ..) => return None,
            (Instant | Set | Raise | Succeed | Fail | Hold, ..) => return None,
        })
    }

    /// The values that a node read.
    fn claim(&mut self, diagram: &Diagram, node: PartId) -> Vec<Seen> {
        let is_own = |Seen { site, .. }: &Seen| stands_in(diagram, node, site) || diagram[node].reading.is_given(site);
        match diagram[node].shape {
            // What hooks read while the option ran may lie above the scores.
            Shape::Node { kind: NodeKind::Utility, .. } => self.seen.extract_if(.., |seen| is_own(seen)).collect(),
            _ => self.claim_latest(is_own),
        }
    }

    fn claim_latest(&mut self, is_own: impl Fn(&Seen) -> bool) -> Vec<Seen> {
        let count = self.seen.iter().rev().take_while(|seen| is_own(seen)).count();
        self.seen.split_off(self.seen.len() - count)
    }
}

/// What a picked transition comes to, unless it is then taken.
const PREEMPTED: &str = "not taken: another transition won";

fn take(transition: PartId, step: &mut StepLog) {
    step.mark(transition, Mark::Taken);
    if let Some(picked) = step.reasons.iter_mut().rfind(|it| it.part == transition && it.verdict == PREEMPTED) {
        (picked.mark, picked.verdict) = (Mark::Taken, "transition taken");
    }
}

fn refused(refusal: RefusedBecause) -> &'static str {
    match refusal {
        RefusedBecause::TooEarly => "not taken: too early",
        RefusedBecause::Untrue => "not taken: false",
        RefusedBecause::NotHeld => "not taken: true, but not yet for long enough",
        RefusedBecause::Locked => "not taken: a state is locked",
        RefusedBecause::Arrived => "not taken: its target is active",
        RefusedBecause::HeldBack => "not taken: it would leave the target of an earlier interrupt",
    }
}

fn stands_in(diagram: &Diagram, part: PartId, site: &Site) -> bool {
    Arc::ptr_eq(&diagram[part].site.source, &site.source) && diagram[part].reading.covers(site.span)
}

/// The scores, then what was read, then the constants; each once.
fn facts(diagram: &Diagram, part: PartId, seen: &[Seen]) -> Vec<(String, String)> {
    let (Site { source, span }, reading) = (&diagram[part].site, &diagram[part].reading);
    // A condition by itself has its answer in the verdict.
    let inputs = seen.iter().filter(|it| !(it.site.span == *span && Arc::ptr_eq(&it.site.source, source)));
    let inputs = inputs.map(|Seen { site, value }| (source_text(&site.source, site.span), value.clone()));
    let all = reading.worths(source, seen).into_iter().chain(inputs).chain(reading.constants.iter().cloned());
    let mut told = HashSet::new();
    all.map(|(name, value)| (name, printable(&value.to_string()))).filter(|fact| told.insert(fact.clone())).collect()
}
