//! What each node can do, worked out from the leaves up. Any test may give either answer.

use aicc_runtime::format::{Data, NodeId, NodeKind};

use crate::expand::Expansion;
use crate::model::{Composite, Form};

/// What ticking a node may give. In doubt, a result is possible.
#[derive(Clone, Copy, Default)]
pub(in crate::lint) struct Results {
    pub success: bool,
    pub failure: bool,
    pub running: bool,
}

/// The first thing that happens when a node is entered.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Opening {
    /// It finishes without asking or doing anything.
    #[default]
    Nothing,
    /// It may fail before it does anything.
    Guard,
    /// This node has an effect or starts to run, come what may.
    Start(NodeId),
}

#[derive(Clone, Copy, Default)]
pub(super) struct Traits {
    pub results: Results,
    pub opening: Opening,
    /// It can run outside of any `Commit`.
    pub is_interruptible: bool,
    /// What follows it does not come round on every tick: it takes time, needs an event or keeps a record.
    pub sets_pace: bool,
    /// The child after which no other is reached.
    pub dead_end: Option<NodeId>,
    /// A later sibling is interruptible.
    pub precedes_interruptible: bool,
    /// An earlier sibling sets the pace.
    pub follows_pace: bool,
    /// An earlier sibling opens with a start.
    pub follows_start: bool,
}

/// The traits of every node, by its id.
pub(super) fn of(expansion: &Expansion) -> Vec<Traits> {
    let mut all = vec![Traits::default(); expansion.node_ids().count() + 1];
    for node in expansion.node_ids().rev() {
        let ids = &expansion[node].children;
        let children: Vec<Traits> = ids.iter().map(|child| all[usize::from(child.0)]).collect();
        all[usize::from(node.0)] = from_children(expansion, node, &children);

        let last_interruptible = children.iter().rposition(|child| child.is_interruptible);
        let first_pace = children.iter().position(|child| child.sets_pace);
        let first_start = children.iter().position(|child| matches!(child.opening, Opening::Start(_)));
        for (position, child) in ids.iter().enumerate() {
            let child = &mut all[usize::from(child.0)];
            child.precedes_interruptible = last_interruptible.is_some_and(|last| position < last);
            child.follows_pace = first_pace.is_some_and(|first| first < position);
            child.follows_start = first_start.is_some_and(|first| first < position);
        }
    }
    all
}

fn from_children(expansion: &Expansion, node: NodeId, children: &[Traits]) -> Traits {
    use NodeKind::*;
    let expanded = &expansion[node];
    let before_last = &children[..children.len().saturating_sub(1)];
    let dead_end = before_last.iter().position(|it| ends_list(&expanded.written.form, it.results));
    let mut results = results(expanded.kind, children);
    let mut opening = opening(expanded.kind, node, children);
    if let scores @ [_, ..] = expanded.written.contents().scores {
        // With an option that can always be picked, it neither guards anything nor fails for want of one.
        let mut options = scores.iter().zip(children);
        let is_fixed = |score| expansion.constant(expanded.scoped(score)).is_some_and(|it| f32::from_raw(it) > 0.0);
        match options.find(|(score, child)| child.opening != Opening::Guard && is_fixed(score)) {
            Some((_, child)) => opening = child.opening,
            None => results.failure = true,
        }
    }
    if matches!(expanded.kind, Repeat | Retry) {
        let count = expanded.limit().and_then(|times| expansion.constant(times));
        if count.is_none_or(|count| i32::from_raw(count) < 1) {
            *(if expanded.kind == Repeat { &mut results.success } else { &mut results.failure }) = true;
        }
    }
    if matches!(expanded.written.form, Form::Parameter(..)) {
        opening = Opening::Guard;
    }
    if dead_end.is_some() {
        // That has its own warning, and what it will give once it is mended is unknown.
        (results.success, results.failure, opening) = (true, true, Opening::Guard);
    }
    let runs_itself = expanded.properties.runs_itself;
    Traits {
        results,
        opening,
        is_interruptible: expanded.kind != Commit && (runs_itself || children.iter().any(|it| it.is_interruptible)),
        sets_pace: runs_itself
            || matches!(expanded.kind, Got | Cooldown | Set)
            || children.iter().any(|it| it.sets_pace),
        dead_end: dead_end.map(|position| expanded.children[position]),
        ..Traits::default()
    }
}

/// Whether a child with these results keeps all later children from being ticked.
fn ends_list(parent: &Form, Results { success, failure, running }: Results) -> bool {
    let Form::Composite(composite, _) = parent else { return false };
    match composite {
        Composite::Sequence | Composite::Steps | Composite::Resume => !success,
        Composite::Selector | Composite::TryInOrder => !failure,
        // Any child may come first.
        Composite::Shuffle | Composite::Cycle => false,
        Composite::Parallel => !success && !running,
        Composite::Any => !failure && !running,
        Composite::Race => !running,
    }
}

fn results(kind: NodeKind, children: &[Traits]) -> Results {
    use NodeKind::*;
    let each = || children.iter().map(|child| child.results);
    let (success, failure) = (each().any(|it| it.success), each().any(|it| it.failure));
    let running = each().any(|it| it.running);
    let (success, failure, running) = match kind {
        Sequence | Steps | Resume | Parallel => (each().all(|it| it.success), failure, running),
        Selector | TryInOrder | Shuffle | Cycle | Any => (success, each().all(|it| it.failure), running),
        Cooldown | MaxSuccesses | WithToken => (success, true, running),
        Timeout => (success, failure || running, running),
        Not => (failure, success, running),
        AlwaysSucceed => (success || failure, false, running),
        AlwaysFail => (false, success || failure, running),
        Repeat | Retry => (success, failure, true),
        ForEach => (true, failure, true),
        Forever => (false, false, true),
        UntilSuccess => (success, false, true),
        UntilFailure => (failure, false, true),
        Race | Random | Utility | Commit | Finally | Every | Named | Use => (success, failure, running),
        If | Got | Chance | Best => (true, true, false),
        Wait | WaitUntil => (true, false, true),
        Instant | Set | Raise | When | Succeed => (true, false, false),
        Fail => (false, true, false),
        Hold => (false, false, true),
        Action => (true, true, true),
    };
    Results { success, failure, running }
}

fn opening(kind: NodeKind, node: NodeId, children: &[Traits]) -> Opening {
    use NodeKind::*;
    let mut each = children.iter().map(|child| child.opening);
    let is_start = |opening: &Opening| matches!(opening, Opening::Start(_));
    match kind {
        If | Got | Chance | Best | Cooldown | MaxSuccesses | WithToken | Random | Utility => Opening::Guard,
        Action | Instant | Set | Raise | When | Wait | WaitUntil | Hold | Finally | Every | ForEach => {
            Opening::Start(node)
        }
        // When a child's guard fails, the next child is tried.
        Selector | TryInOrder | Shuffle | Cycle | Any => each.rfind(is_start).unwrap_or(Opening::Guard),
        Succeed | Fail => Opening::Nothing,
        Sequence | Steps | Resume | Parallel | Race | Not | AlwaysSucceed | AlwaysFail | Repeat | Retry | Forever
        | UntilSuccess | UntilFailure | Timeout | Commit | Named | Use => {
            each.find(|opening| *opening != Opening::Nothing).unwrap_or_default()
        }
    }
}
