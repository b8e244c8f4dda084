//! The textbook behaviour tree: each agent owns a tree of boxed nodes.

use std::marker::PhantomData;

use aicc_runtime::{Status, Time};

use super::{Brain, Leaves};
use crate::trace::Trace;

pub type Boxed<S> = Box<dyn Node<S>>;

/// The running branch that the one being tried would interrupt. An action halts it before it starts.
type Rival<'a, S> = Option<&'a mut Boxed<S>>;

pub trait Node<S> {
    fn tick(&mut self, senses: &S, trace: &mut Trace, rival: &mut Rival<'_, S>) -> Status;

    fn halt(&mut self, trace: &mut Trace);
}

impl<S> Brain<S> for Boxed<S> {
    fn tick(&mut self, senses: &S, trace: &mut Trace, _: Time) {
        Node::tick(&mut **self, senses, trace, &mut None);
    }
}

/// A selector for the root: it tries its children from the first on every tick.
pub fn selector<S: 'static>(children: Vec<Boxed<S>>) -> Boxed<S> {
    Box::new(Selector(Children { nodes: children, running: None }))
}

/// A sequence whose first child is a test, which is checked again while a later one runs.
pub fn sequence<S: 'static>(children: Vec<Boxed<S>>) -> Boxed<S> {
    Box::new(Sequence(Children { nodes: children, running: None }))
}

pub fn test<L: Leaves, const BRANCH: usize>() -> Boxed<L::Senses> {
    Box::new(Test::<L, BRANCH>(PhantomData))
}

pub fn action<L: Leaves, const BRANCH: usize, const STEP: usize>() -> Boxed<L::Senses> {
    Box::new(Action::<L, BRANCH, STEP> { is_running: false, ticks: 0, leaves: PhantomData })
}

struct Children<S> {
    nodes: Vec<Boxed<S>>,
    running: Option<usize>,
}

impl<S> Children<S> {
    fn halt(&mut self, trace: &mut Trace) {
        if let Some(running) = self.running.take() {
            self.nodes[running].halt(trace);
        }
    }

    /// Ticks the nodes from `first` on, for as long as they give `go_on`.
    #[inline]
    fn run(&mut self, first: usize, go_on: Status, senses: &S, trace: &mut Trace, rival: &mut Rival<'_, S>) -> Status {
        self.running = None;
        for (index, node) in self.nodes.iter_mut().enumerate().skip(first) {
            let status = Node::tick(&mut **node, senses, trace, rival);
            if status != go_on {
                self.running = (status == Status::Running).then_some(index);
                return status;
            }
        }
        go_on
    }
}

struct Selector<S>(Children<S>);

impl<S> Node<S> for Selector<S> {
    fn tick(&mut self, senses: &S, trace: &mut Trace, _: &mut Rival<'_, S>) -> Status {
        let running = self.0.running.unwrap_or(0);
        let (earlier, rest) = self.0.nodes.split_at_mut(running);
        let mut rival = rest.first_mut();
        for (index, node) in earlier.iter_mut().enumerate() {
            let status = Node::tick(&mut **node, senses, trace, &mut rival);
            if status != Status::Failure {
                self.0.running = (status == Status::Running).then_some(index);
                return status;
            }
        }
        self.0.run(running, Status::Failure, senses, trace, &mut None)
    }

    fn halt(&mut self, trace: &mut Trace) {
        self.0.halt(trace);
    }
}

struct Sequence<S>(Children<S>);

impl<S> Node<S> for Sequence<S> {
    fn tick(&mut self, senses: &S, trace: &mut Trace, rival: &mut Rival<'_, S>) -> Status {
        if Node::tick(&mut *self.0.nodes[0], senses, trace, rival) == Status::Failure {
            self.0.halt(trace);
            return Status::Failure;
        }
        self.0.run(self.0.running.unwrap_or(1), Status::Success, senses, trace, rival)
    }

    fn halt(&mut self, trace: &mut Trace) {
        self.0.halt(trace);
    }
}

struct Test<L, const BRANCH: usize>(PhantomData<L>);

impl<L: Leaves, const BRANCH: usize> Node<L::Senses> for Test<L, BRANCH> {
    fn tick(&mut self, senses: &L::Senses, _: &mut Trace, _: &mut Rival<'_, L::Senses>) -> Status {
        if L::is_open(BRANCH, senses) { Status::Success } else { Status::Failure }
    }

    fn halt(&mut self, _: &mut Trace) {}
}

struct Action<L, const BRANCH: usize, const STEP: usize> {
    is_running: bool,
    ticks: i32,
    leaves: PhantomData<L>,
}

impl<L: Leaves, const BRANCH: usize, const STEP: usize> Node<L::Senses> for Action<L, BRANCH, STEP> {
    fn tick(&mut self, _: &L::Senses, trace: &mut Trace, rival: &mut Rival<'_, L::Senses>) -> Status {
        if !self.is_running {
            self.ticks = 0;
            if let Some(interrupted) = rival.take() {
                interrupted.halt(trace);
            }
        }
        let status = L::act(BRANCH * L::STEPS + STEP, !self.is_running, &mut self.ticks, trace);
        self.is_running = status == Status::Running;
        status
    }

    fn halt(&mut self, trace: &mut Trace) {
        self.is_running = false;
        L::halt(BRANCH * L::STEPS + STEP, trace);
    }
}
