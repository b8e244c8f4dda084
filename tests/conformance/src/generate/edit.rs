//! Generates the edits that a designer makes while the game runs.

use super::declarations::VARIABLE_NAMES;
use super::graph::{Features, ids};
use super::{Generator, Kind, Scope, mend};
use crate::ast::{
    Behaviour, Body, Composite, Decorator, Expr, Function, Hook, Node, Passing, State, StateId, Variable,
};
use crate::schema;
use crate::value::{Name, Value};

const EVERY_FEATURE: Features = Features { layers: true, locks: true };

impl Generator {
    /// Makes one edit that leaves the behaviour legal. What it adds mentions only the schema, so it fits in any file.
    pub fn edit(&mut self, behaviour: &mut Behaviour) {
        let is_graph = matches!(behaviour.body, Body::Graph(_));
        match self.roll(20) {
            0 => self.change_kind(behaviour),
            1..=2 => self.change_variables(behaviour),
            3..=5 => self.tune_numbers(behaviour),
            6..=15 if is_graph => self.edit_a_state(behaviour),
            _ => self.edit_a_node(behaviour),
        }
        mend(behaviour);
    }

    fn change_kind(&mut self, behaviour: &mut Behaviour) {
        let new_kind = if matches!(behaviour.body, Body::Tree(_)) { Kind::Graph } else { Kind::Tree };
        let old = std::mem::replace(behaviour, self.behaviour_with(behaviour.declarations.clone(), new_kind));
        if let (Body::Tree(root), Body::Graph(graph)) = (old.body, &mut behaviour.body) {
            graph.children[0].tree = Some(root);
        }
    }

    fn change_variables(&mut self, behaviour: &mut Behaviour) {
        let name = self.pick(&VARIABLE_NAMES);
        let new = self.maybe(70, |this| this.variable(name));
        let vars = &mut behaviour.declarations.vars;
        let old = vars.iter().position(|variable| variable.name() == name).map(|position| vars.remove(position));
        vars.extend(new);
        self.rng.shuffle(vars);
        let Some(old) = old else { return };
        // A timer cannot stand where the old variable was an `Out` argument.
        let still_fits = new.is_some_and(|new| new.ty() == old.ty() && !matches!(new, Variable::Timer(_)));
        if !still_fits {
            let stand_in = schema::BLACKBOARD.iter().find(|variable| variable.ty() == old.ty());
            redirect(behaviour, name, stand_in.expect("the blackboard has every type").name());
        }
    }

    fn tune_numbers(&mut self, behaviour: &mut Behaviour) {
        for (_, value) in &mut behaviour.declarations.consts {
            *value = self.literal(value.ty());
        }
        for param in &mut behaviour.declarations.params {
            param.passing = Passing::Optional(self.literal(param.ty));
        }
        // Counts stay above 0, probabilities at most 1, and the bounds of `random` in order.
        behaviour.for_each_own_expr(&mut |expr| match expr {
            Expr::Function(Function::Random, bounds) => bounds[0] = Expr::int(0),
            Expr::Literal(Value::Int(number @ 2..)) if self.percent(40) => *number = self.rng.i32(1..=4),
            Expr::Literal(Value::Float(number)) if self.percent(40) => {
                *number *= if *number > 0.5 { 0.5 } else { 2.0 };
            }
            _ => {}
        });
    }

    fn edit_a_node(&mut self, behaviour: &mut Behaviour) {
        let mut count = 0;
        behaviour.for_each_node(&mut |_| count += 1);
        let mut is_chosen = self.one_among(count);
        behaviour.for_each_node(&mut |node| {
            if is_chosen() {
                self.edit_node(node);
            }
        });
    }

    fn edit_node(&mut self, node: &mut Node) {
        use Composite::{Any, Cycle, Parallel, Race, Resume, Selector, Sequence, Shuffle, Steps, TryInOrder};
        let kind =
            self.pick_kind(&[Sequence, Steps, Resume, Selector, TryInOrder, Shuffle, Cycle, Parallel, Any, Race]);
        let size = self.pick(&[1, 1, 4]);
        match (self.roll(10), &mut *node) {
            (0..=2, Node::Composite(_, nodes)) => nodes.insert(self.rng.usize(..=nodes.len()), self.node(size)),
            (3..=4, Node::Composite(_, nodes)) => self.remove_one(nodes),
            (5..=6, Node::Composite(_, nodes)) => self.move_one(nodes),
            (7, Node::Composite(old_kind, _)) => *old_kind = kind,
            (0..=1, Node::Random(options) | Node::Utility { options, .. }) => {
                options.insert(self.rng.usize(..=options.len()), (Expr::float(0.75), self.node(size)));
            }
            (2..=3, Node::Random(options) | Node::Utility { options, .. }) if options.len() > 1 => {
                // The option that goes may have had the only weight above 0.
                self.remove_one(options);
                options[0].0 = Expr::int(1);
            }
            (4..=6, Node::Random(options) | Node::Utility { options, .. }) => self.rng.shuffle(options),
            (0..=3, Node::Decorated(Decorator::Named(label), _)) => *label = self.label(),
            (0..=1, Node::Decorated(decorator, _)) => *decorator = self.decorator(),
            (2..=6, Node::Decorated(_, inner)) => *node = Node::clone(inner),
            _ => {
                *node = match self.roll(4) {
                    0 => self.node(size),
                    1 => Decorator::Named(self.label()).around(node.clone()),
                    2 => Node::Composite(kind, vec![node.clone(), self.node(size)]),
                    _ => self.decorator().around(node.clone()),
                }
            }
        }
    }

    /// Moves a child to another place among its siblings, or into one of them.
    fn move_one(&mut self, nodes: &mut Vec<Node>) {
        let moved = nodes.remove(self.rng.usize(..nodes.len()));
        let position = self.rng.usize(..=nodes.len());
        match nodes.get_mut(position) {
            Some(Node::Composite(_, nephews)) if self.percent(40) => nephews.push(moved),
            _ => nodes.insert(position, moved),
        }
    }

    fn edit_a_state(&mut self, behaviour: &mut Behaviour) {
        let Body::Graph(graph) = &mut behaviour.body else { return };
        let states = ids(graph);
        let mut is_chosen = self.one_among(states.len() + 1);
        self.within(Scope { states, ..Scope::default() }, |this| {
            graph.for_each_state(&mut |state| {
                if is_chosen() {
                    this.edit_state(state);
                }
            });
        });
    }

    fn edit_state(&mut self, state: &mut State) {
        let children: Vec<StateId> = state.children.iter().map(|child| child.id).collect();
        match (self.roll(12), children.is_empty()) {
            (0..=1, _) => {
                let mut child = self.empty_state();
                self.furnish(&mut child, &children, EVERY_FEATURE);
                state.children.insert(self.rng.usize(..=children.len()), child);
            }
            (2..=4, false) if children.len() == 1 && !state.name.is_empty() => state.children.clear(),
            (2..=4, false) => self.remove_one(&mut state.children),
            (5..=6, false) => self.rng.shuffle(&mut state.children),
            (7..=8, false) => state.layered = !state.layered,
            (9, false) => state.initial = Some(self.pick(&children)),
            (2..=4 | 10, _) if !state.name.is_empty() => state.name = self.state_name(),
            (5..=6, _) => state.tree = self.maybe(60, |this| this.node(2)),
            (7, _) => (state.enter, state.exit) = (self.hooks(), self.hooks()),
            (8, _) => state.is_final = !state.is_final,
            _ => {
                self.remove_one(&mut state.transitions);
                let added = self.transition(state, &[], EVERY_FEATURE);
                state.transitions.insert(0, added);
            }
        }
    }

    /// Never the last one.
    fn remove_one<T>(&mut self, items: &mut Vec<T>) {
        if items.len() > 1 {
            items.remove(self.rng.usize(..items.len()));
        }
    }

    /// Answers true on one of its first `count` calls.
    pub(super) fn one_among(&mut self, count: usize) -> impl FnMut() -> bool + use<> {
        let chosen = self.rng.usize(..count.max(1));
        let mut calls = 0..;
        move || calls.next() == Some(chosen)
    }
}

/// Makes every use of one variable a use of another.
fn redirect(behaviour: &mut Behaviour, from: Name, to: Name) {
    behaviour.for_each_own_expr(&mut |expr| {
        if *expr == Expr::Name(from) {
            *expr = Expr::Name(to);
        }
    });
    behaviour.for_each_own_hook(&mut |hook| match hook {
        Hook::Set(variable, _) if *variable == from => *variable = to,
        _ => {}
    });
}
