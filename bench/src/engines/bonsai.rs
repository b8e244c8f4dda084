//! bonsai-bt. It has no halts, and its reactive selector forgets where a sequence was, so the blackboard keeps the
//! running action and does both jobs, as a game that uses it has to.

use std::marker::PhantomData;

use aicc_runtime::{Status, Time};
use bonsai_bt::{BT, Behavior, Event, UpdateArgs};

use super::{Brain, Leaves};
use crate::trace::Trace;

#[derive(Clone, Copy)]
enum Leaf {
    Guard(usize),
    Action(usize),
    /// A guard and the actions after it.
    Branch(usize),
}

pub struct Tree<L> {
    tree: BT<Leaf, Progress>,
    leaves: PhantomData<L>,
}

/// The tree as a designer would draw it.
pub fn plain<L: Leaves>() -> Tree<L> {
    Tree::of(|branch| {
        let actions = (branch * L::STEPS..(branch + 1) * L::STEPS).map(Leaf::Action);
        let guard = (branch < L::GUARDS).then_some(Leaf::Guard(branch));
        let mut leaves: Vec<_> = guard.into_iter().chain(actions).map(Behavior::Action).collect();
        if leaves.len() == 1 { leaves.remove(0) } else { Behavior::MemorylessSequence(leaves) }
    })
}

/// The fastest form: each branch is one leaf and the root never ends, so that nothing is cloned or allocated.
pub fn best<L: Leaves>() -> Tree<L> {
    Tree::of(|branch| Behavior::Action(Leaf::Branch(branch)))
}

impl<L: Leaves> Tree<L> {
    fn of(branch: impl Fn(usize) -> Behavior<Leaf>) -> Self {
        let root = Behavior::MemorylessSelector((0..L::BRANCHES).map(branch).collect());
        Tree { tree: BT::new(root, Progress::default()), leaves: PhantomData }
    }
}

impl<L: Leaves> Brain<L::Senses> for Tree<L> {
    fn tick(&mut self, senses: &L::Senses, trace: &mut Trace, _: Time) {
        let frame = Event::from(UpdateArgs { dt: 1.0 / 60.0 });
        self.tree.tick(&frame, &mut |leaf, progress| (progress.run::<L>(*leaf.action, senses, trace), 0.0));
        if self.tree.is_finished() {
            self.tree.blackboard_mut().halt::<L>(trace);
            self.tree.reset_bt();
        }
    }
}

#[derive(Default)]
struct Progress {
    running: Option<usize>,
    ticks: i32,
}

impl Progress {
    #[inline]
    fn run<L: Leaves>(&mut self, leaf: Leaf, senses: &L::Senses, trace: &mut Trace) -> bonsai_bt::Status {
        match leaf {
            Leaf::Guard(branch) if L::is_open(branch, senses) => bonsai_bt::Success,
            Leaf::Guard(_) => bonsai_bt::Failure,
            Leaf::Action(action) if action < self.next_in::<L>(action / L::STEPS) => bonsai_bt::Success,
            Leaf::Action(action) if self.finishes::<L>(action, trace) => bonsai_bt::Success,
            Leaf::Action(_) => bonsai_bt::Running,
            Leaf::Branch(branch) if L::is_open(branch, senses) => {
                (self.next_in::<L>(branch)..(branch + 1) * L::STEPS).all(|action| self.finishes::<L>(action, trace));
                bonsai_bt::Running
            }
            Leaf::Branch(branch) if branch + 1 < L::BRANCHES => bonsai_bt::Failure,
            Leaf::Branch(_) => {
                self.halt::<L>(trace);
                bonsai_bt::Running
            }
        }
    }

    /// The action that a branch goes on with.
    fn next_in<L: Leaves>(&self, branch: usize) -> usize {
        self.running.filter(|action| action / L::STEPS == branch).unwrap_or(branch * L::STEPS)
    }

    #[inline]
    fn finishes<L: Leaves>(&mut self, action: usize, trace: &mut Trace) -> bool {
        let starting = self.running != Some(action);
        if starting {
            self.halt::<L>(trace);
            self.ticks = 0;
        }
        self.running = (L::act(action, starting, &mut self.ticks, trace) == Status::Running).then_some(action);
        self.running.is_none()
    }

    fn halt<L: Leaves>(&mut self, trace: &mut Trace) {
        if let Some(action) = self.running.take() {
            L::halt(action, trace);
        }
    }
}
