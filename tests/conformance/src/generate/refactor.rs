//! Generates the edits that are meant to change nothing: labels, wrappers, regrouping, new files and new names.

use super::mend::can_be_done;
use super::{Generator, mend};
use crate::ast::Composite::{Selector, Sequence, Steps, TryInOrder};
use crate::ast::{Behaviour, Body, Declarations, Decorator, Expr, Hook, Node, State, Subtree};
use crate::schema;
use crate::value::{Name, Value};

impl Generator {
    /// A few such edits together. Now and then one does change the meaning, so a caller must look.
    pub fn refactored(&mut self, behaviour: &Behaviour) -> Behaviour {
        let mut edited = behaviour.clone();
        for _ in 0..self.pick(&[1, 1, 2, 4, 8]) {
            let mut count = 0;
            edited.for_each_node(&mut |_| count += 1);
            let mut is_chosen = self.one_among(count);
            edited.for_each_node(&mut |node| {
                if is_chosen() {
                    *node = self.refactored_node(node.clone());
                }
            });
        }
        let mut is_chosen = self.one_among(edited.states().len() + 1);
        edited.for_each_state(&mut |state| {
            if is_chosen() {
                self.refactor_state(state);
            }
        });
        mend(&mut edited);
        edited
    }

    fn refactored_node(&mut self, mut node: Node) -> Node {
        let literal = |value| Node::If(Expr::Literal(Value::Bool(value)));
        let (is_test, can_move) = (node.is_test(), names_only_the_schema(&node));
        match (self.roll(10), &mut node) {
            (0..=1, Node::Composite(kind @ (Steps | Selector | TryInOrder), nodes)) if nodes.len() > 2 => {
                let moved = nodes.split_off(self.rng.usize(1..nodes.len()));
                nodes.push(Node::Composite(*kind, moved));
            }
            (2, Node::Composite(kind @ Steps, nodes)) if !nodes.iter().any(Node::is_test) => *kind = Sequence,
            (3..=4, Node::Composite(Selector | TryInOrder, nodes)) => {
                let look_alike = Node::Composite(Sequence, vec![literal(false), self.pick_from(nodes).clone()]);
                nodes.insert(self.rng.usize(..=nodes.len()), look_alike);
            }
            (0..=2, _) => return Decorator::Named(self.label()).around(node),
            (3..=4, _) => return Node::Composite(Sequence, vec![literal(true), node]),
            (5..=6, _) if !is_test => return Decorator::Timeout(Expr::int(9999)).around(node),
            _ if can_move => {
                return Node::Use(Box::new(Subtree { declarations: Declarations::default(), root: node }), Vec::new());
            }
            _ => return Node::Composite(Selector, vec![node]),
        }
        node
    }

    fn refactor_state(&mut self, state: &mut State) {
        match self.roll(3) {
            0 if !state.name.is_empty() => state.name = self.state_name(),
            // A state around its final children would keep it from being done.
            1 if !state.children.is_empty() && !can_be_done(state) => {
                let (children, layered) = (std::mem::take(&mut state.children), std::mem::take(&mut state.layered));
                state.children.push(State { children, layered, ..self.empty_state() });
            }
            _ if !state.layered && state.children.len() > 2 => self.rng.shuffle(&mut state.children[1..]),
            _ => {}
        }
    }
}

/// Whether a node means the same in any file.
fn names_only_the_schema(node: &Node) -> bool {
    let is_shared = |name: Name| schema::variables().any(|variable| variable.name() == name);
    let mut alone = Behaviour { declarations: Declarations::default(), body: Body::Tree(node.clone()) };
    let mut fits = true;
    alone.for_each_own_expr(&mut |expr| match expr {
        Expr::Name(name) => fits &= is_shared(name),
        Expr::In(_) | Expr::CameFrom(_) | Expr::TimeInState => fits = false,
        _ => {}
    });
    alone.for_each_own_hook(&mut |hook| fits &= !matches!(hook, Hook::Set(name, _) if !is_shared(name)));
    fits
}
