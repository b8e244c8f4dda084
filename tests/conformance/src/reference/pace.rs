//! The `Wait`s of a loop, which count from each other's deadlines.

use super::agent::Agent;
use super::time::Nanos;
use super::tree::NodeIndex;
use crate::ast::{Composite, Decorator, Node};

/// What a loop knows of its run.
#[derive(Default)]
pub struct Pace {
    round: u32,
    /// The tick in which that round began.
    round_began: u32,
    last_wait: Option<EndedWait>,
}

#[derive(Clone, Copy)]
struct EndedWait {
    deadline: Nanos,
    tick: u32,
    round: u32,
}

impl Pace {
    pub fn begin_round(&mut self, tick: u32) {
        (self.round, self.round_began) = (self.round + 1, tick);
    }

    pub fn end_wait(&mut self, deadline: Nanos, tick: u32) {
        self.last_wait = Some(EndedWait { deadline, tick, round: self.round });
    }

    /// The deadline from which a `Wait` that is entered in this tick may count.
    pub fn deadline(&self, tick: u32) -> Option<Nanos> {
        let ended = self.last_wait?;
        (ended.tick == tick || ended.round + 1 == self.round && self.round_began == tick).then_some(ended.deadline)
    }
}

pub fn is_loop(decorator: &Decorator) -> bool {
    use Decorator::{ForEach, Forever, Repeat, Retry, UntilFailure, UntilSuccess};
    matches!(decorator, Repeat(_) | Retry(_) | Forever | UntilSuccess | UntilFailure | ForEach(_))
}

impl Agent<'_> {
    /// The loop whose child a `Wait` is, or whose `Sequence`, `Steps` or `Resume` it is a child of.
    pub fn loop_of(&self, wait: NodeIndex) -> Option<NodeIndex> {
        let mut around = self.parent_past_labels(wait)?;
        if let Node::Composite(Composite::Sequence | Composite::Steps | Composite::Resume, _) = self.nodes[around].node
        {
            around = self.parent_past_labels(around)?;
        }
        matches!(self.nodes[around].node, Node::Decorated(decorator, _) if is_loop(decorator)).then_some(around)
    }

    fn parent_past_labels(&self, id: NodeIndex) -> Option<NodeIndex> {
        let parent = self.nodes.iter().position(|placed| placed.children.contains(&id))?;
        match self.nodes[parent].node {
            Node::Use(..) | Node::Decorated(Decorator::Named(_), _) => self.parent_past_labels(parent),
            _ => Some(parent),
        }
    }
}
