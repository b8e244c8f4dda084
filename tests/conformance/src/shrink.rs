//! Makes a failing scenario small enough to read.

use crate::ast::{Behaviour, Decorator, Expr, Hook, Node, Replacement, Scenario, State, Step, Style};
use crate::generate::mend;

const MOST_ATTEMPTS: usize = 6000;

/// Takes things out of the scenario, one at a time, for as long as it still fails.
pub fn shrink(mut scenario: Scenario, still_fails: &mut dyn FnMut(&Scenario) -> bool) -> Scenario {
    let mut nth = 0;
    let mut has_shrunk = false;
    for _ in 0..MOST_ATTEMPTS {
        let mut smaller = scenario.clone();
        let mut cuts = Cuts { to_pass_over: Some(nth) };
        cuts.scenario(&mut smaller);
        if cuts.to_pass_over.is_some() {
            if !std::mem::take(&mut has_shrunk) {
                break;
            }
            nth = 0;
        } else if smaller != scenario && still_fails(&smaller) {
            (scenario, has_shrunk) = (smaller, true);
        } else {
            nth += 1;
        }
    }
    scenario
}

/// Goes through every way of cutting something out, the largest first, and takes exactly one of them.
struct Cuts {
    /// `None` once the cut is made.
    to_pass_over: Option<usize>,
}

impl Cuts {
    fn is_due(&mut self) -> bool {
        let is_due = self.to_pass_over == Some(0);
        self.to_pass_over = self.to_pass_over.and_then(|count| count.checked_sub(1));
        is_due
    }

    fn reset<T: PartialEq>(&mut self, place: &mut T, simplest: T) {
        if *place != simplest && self.is_due() {
            *place = simplest;
        }
    }

    /// Removes a run of items, leaving at least `fewest`.
    fn remove<T>(&mut self, items: &mut Vec<T>, fewest: usize) {
        for length in [32, 8, 1] {
            let runs = if items.len() >= fewest + length { items.len() / length } else { 0 };
            if let Some(run) = (0..runs).find(|_| self.is_due()) {
                let end = items.len() - run * length;
                items.drain(end - length..end);
            }
        }
    }

    fn scenario(&mut self, scenario: &mut Scenario) {
        // The closing `Stop` stays, for the invariants count on it.
        let stop = scenario.steps.pop();
        self.remove(&mut scenario.steps, 0);
        scenario.steps.extend(stop);
        self.reset(&mut scenario.style, Style::Plain);
        self.behaviour(&mut scenario.behaviour);
        for step in &mut scenario.steps {
            match step {
                Step::Tick(count) => self.reset(count, 1),
                Step::AnswerList(_, items) => self.remove(items, 0),
                Step::Script(_, results) => self.remove(results, 1),
                Step::Reload(new) | Step::SaveAndRestore(Some(new)) => match new {
                    Replacement::Same(style) => self.reset(style, Style::Plain),
                    Replacement::Edited(behaviour) => self.behaviour(behaviour),
                },
                _ => {}
            }
        }
    }

    fn behaviour(&mut self, behaviour: &mut Behaviour) {
        if self.to_pass_over.is_none() {
            return;
        }
        behaviour.for_each_state(&mut |state| self.state(state));
        behaviour.for_each_node(&mut |node| self.node(node));
        behaviour.for_each_own_expr(&mut |expr| self.expr(expr));
        if self.is_due() {
            drop_unused_declarations(behaviour);
        }
        if self.to_pass_over.is_none() {
            mend(behaviour);
        }
    }

    fn state(&mut self, state: &mut State) {
        let is_graph = state.name.is_empty();
        self.remove(&mut state.children, usize::from(is_graph));
        self.remove(&mut state.interrupts, 0);
        self.remove(&mut state.transitions, 0);
        self.reset(&mut state.tree, None);
        self.reset(&mut state.locked, None);
        self.reset(&mut state.initial, None);
        self.reset(&mut state.is_final, false);
        state.hook_lists().into_iter().for_each(|hooks| self.remove(hooks, 0));
        for transition in state.interrupts.iter_mut().chain(&mut state.transitions) {
            self.reset(&mut transition.held, None);
            self.reset(&mut transition.when, None);
            self.reset(&mut transition.after, None);
            self.reset(&mut transition.history, None);
            self.reset(&mut transition.reenter, false);
            self.reset(&mut transition.force, false);
        }
    }

    fn node(&mut self, node: &mut Node) {
        if !matches!(node, Node::Succeed | Node::Fail | Node::Hold) {
            if let Some(leaf) = [Node::Succeed, Node::Fail, Node::Hold].into_iter().find(|_| self.is_due()) {
                *node = leaf;
            } else if let Some(child) = node.children().into_iter().find(|_| self.is_due()) {
                *node = child.clone();
            }
        }
        match node {
            Node::Best { filter, .. } => self.reset(filter, None),
            Node::Composite(_, nodes) => self.remove(nodes, 1),
            Node::Random(options) | Node::Utility { options, .. } => self.remove(options, 1),
            Node::Decorated(Decorator::Finally(hooks) | Decorator::Every(_, hooks), _) => self.remove(hooks, 1),
            _ => {}
        }
    }

    /// Only cuts that keep the type, or narrow a `Float` to an `Int`.
    fn expr(&mut self, expr: &mut Expr) {
        use crate::ast::Operator::{Add, And, Or, Remainder, Subtract};
        let operands = match expr {
            Expr::Not(operand) | Expr::Negate(operand) => vec![operand],
            Expr::Binary(left, And | Or | Add | Subtract | Remainder, right) => vec![left, right],
            _ => Vec::new(),
        };
        if let Some(operand) = operands.into_iter().find(|_| self.is_due()) {
            *expr = Expr::clone(operand);
        }
    }
}

fn drop_unused_declarations(behaviour: &mut Behaviour) {
    let mut used = Vec::new();
    behaviour.for_each_own_expr(&mut |expr| {
        if let Expr::Name(name) = expr {
            used.push(*name);
        }
    });
    behaviour.for_each_own_hook(&mut |hook| {
        if let Hook::Set(variable, _) = hook {
            used.push(*variable);
        }
    });
    behaviour.declarations.consts.retain(|(name, _)| used.contains(name));
    behaviour.declarations.vars.retain(|variable| used.contains(&variable.name()));
}
