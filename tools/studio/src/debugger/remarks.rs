//! What happened in a step besides its reasons: what a reload did, a failed check, an event that was not taken.

use std::time::{Duration, Instant};

use aicc_compiler::base::printable;
use aicc_runtime::{Reloaded, View};
use similar::{Algorithm, DiffTag};

use super::frame::{Mark, StepLog};
use crate::diagram::{Diagram, PartId};

/// After this long, the comparison of two huge behaviours settles for a longer list of changes.
const COMPARING_TIME: Duration = Duration::from_secs(1);

/// In lower case, each is a class in the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Failed,
    Ignored,
    Edited,
    Kept,
    Lost,
    Skipped,
}

pub struct Remark {
    pub topic: Topic,
    pub verdict: &'static str,
    pub text: String,
    pub part: Option<PartId>,
}

/// Each of the events that were sent for a tick, such as `hit(damage: 20)`, if nothing took one of its name.
pub fn untaken<'a>(diagram: &'a Diagram, sent: &'a [String], step: &StepLog) -> impl Iterator<Item = Remark> + use<'a> {
    let takers = step.reasons.iter().filter(|reason| matches!(reason.mark, Mark::Taken | Mark::Success));
    let taken = Vec::from_iter(takers.flat_map(|reason| &diagram[reason.part].events));
    sent.iter().filter_map(move |event| {
        let name = event.split('(').next().unwrap_or_default();
        let verdict = match diagram.kept_events.contains(name) {
            _ if taken.iter().any(|taken| *taken == name) => return None,
            true => "not taken yet: a Got may keep this event",
            false => "nothing took this event",
        };
        Some(Remark { topic: Topic::Ignored, verdict, text: event.clone(), part: None })
    })
}

/// How the picture after a reload differs from the one before.
pub fn edits(old: &Diagram, new: &Diagram) -> Vec<Remark> {
    let ((_, before), (parts, after)) = (outline(old), outline(new));
    let remark = |(was, now): (Option<usize>, Option<usize>)| {
        let (verdict, text) = match (was.map(|at| &before[at]), now.map(|at| &after[at])) {
            (Some(was), Some(now)) => ("changed", format!("{was}\n{now}")),
            (Some(was), None) => ("removed", was.clone()),
            (None, now) => ("added", now.cloned().unwrap_or_default()),
        };
        Remark { topic: Topic::Edited, verdict, text, part: now.and_then(|at| parts[at]) }
    };
    differences(&before, &after).into_iter().map(remark).collect()
}

/// The same for two versions of which only one has a source. It names no parts, since it compares their outlines.
pub fn edits_in_outline(old: &[u8], new: &[u8]) -> impl Iterator<Item = Remark> + use<> {
    edits(&Diagram::of_blob(old), &Diagram::of_blob(new)).into_iter().map(|edit| Remark { part: None, ..edit })
}

/// What a node has become in a later picture: it is in the same place, perhaps with other fields, or has been moved.
pub fn counterpart(old: &Diagram, new: &Diagram, node: PartId) -> Option<PartId> {
    let ((old_parts, before), (new_parts, after)) = (outline(old), outline(new));
    let line = old_parts.iter().position(|part| *part == Some(node))?;
    let differences = differences(&before, &after);
    let added = Vec::from_iter(differences.iter().filter_map(|&(_, now)| now));
    let now = match differences.iter().find(|(was, _)| *was == Some(line)) {
        Some(&(_, changed)) => added.iter().copied().find(|&at| after[at] == before[line]).or(changed),
        None => {
            let kept_before = line - differences.iter().filter(|(was, _)| was.is_some_and(|was| was < line)).count();
            (0..after.len()).filter(|at| added.binary_search(at).is_err()).nth(kept_before)
        }
    };
    new_parts[now?].filter(|&part| new[part].name == old[node].name)
}

/// The positions of the lines that differ, before and after. Those that start with the same word are paired first.
fn differences(before: &[String], after: &[String]) -> Vec<(Option<usize>, Option<usize>)> {
    let deadline = Some(Instant::now() + COMPARING_TIME);
    let [old, new] = [before, after].map(|lines| Vec::from_iter(lines.iter().map(|it| it.split([' ', '(']).next())));
    let mut pairs = Vec::new();
    let blocks = similar::capture_diff_slices_deadline(Algorithm::Myers, before, after, deadline);
    for block in blocks.iter().filter(|block| block.tag() != DiffTag::Equal) {
        let (gone, come) = (block.old_range(), block.new_range());
        for run in similar::capture_diff_deadline(Algorithm::Myers, &old, gone, &new, come, deadline) {
            let (mut gone, mut come) = (run.old_range(), run.new_range());
            pairs.extend((0..gone.len().max(come.len())).map(|_| (gone.next(), come.next())));
        }
    }
    pairs
}

/// A line for all that the picture says but the file's name, and the part that each is of.
fn outline(diagram: &Diagram) -> (Vec<Option<PartId>>, Vec<String>) {
    let mut lines = Vec::from_iter(diagram.constants.iter().map(|it| (None, format!("{} = {}", it.name, it.value))));
    for (id, part) in diagram.ids().zip(&diagram.parts) {
        let label = part.worth().map_or_else(|| part.label(), |worth| format!("{worth}: {}", part.label()));
        lines.extend((id != PartId::ROOT || !part.is_card()).then_some((Some(id), label)));
        lines.extend(part.hooks().iter().map(|(when, does)| (Some(id), format!("{when} {does}"))));
    }
    lines.into_iter().unzip()
}

/// The states and the leaves that go on after a reload or a restore.
pub fn kept(diagram: &Diagram, agent: View<'_>, step: &StepLog) -> Vec<Remark> {
    let states = agent.active_states().map(|state| (diagram.state(state.id), "kept: still active"));
    let nodes = agent.running_nodes().map(|node| (diagram.node(node.id), "kept: still running"));
    let leaves = nodes.filter(|&(node, _)| diagram[node].children.is_empty());
    let untouched = states.chain(leaves).filter(|&(part, _)| !step.has_marked(part));
    let text = |part| if diagram[part].is_card() { diagram[part].name.clone() } else { diagram[part].label() };
    untouched
        .map(|(part, verdict)| Remark { topic: Topic::Kept, verdict, text: text(part), part: Some(part) })
        .collect()
}

pub fn lost(report: &Reloaded) -> impl Iterator<Item = Remark> {
    let texts = report.lost.iter().map(|loss| printable(&loss.to_string()));
    texts.map(|text| Remark { topic: Topic::Lost, verdict: "lost", text, part: None })
}
