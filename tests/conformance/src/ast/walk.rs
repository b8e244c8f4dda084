//! Visits to the parts of a behaviour, for the code that edits and shrinks one. Parents come first.

use super::{Behaviour, Body, Call, Decorator, Expr, Hook, Items, Node, State};

impl Behaviour {
    pub fn for_each_state(&mut self, visit: &mut dyn FnMut(&mut State)) {
        if let Body::Graph(graph) = &mut self.body {
            graph.for_each_state(visit);
        }
    }

    /// The nodes of this file and of its subtrees.
    pub fn for_each_node(&mut self, visit: &mut dyn FnMut(&mut Node)) {
        self.for_each_tree(&mut |root| root.for_each_node(visit));
    }

    /// The nodes in which this file's declarations are in scope.
    pub fn for_each_own_node(&mut self, visit: &mut dyn FnMut(&mut Node)) {
        self.for_each_tree(&mut |root| root.for_each_own_node(visit));
    }

    fn for_each_tree(&mut self, visit: &mut dyn FnMut(&mut Node)) {
        match &mut self.body {
            Body::Tree(root) => visit(root),
            Body::Graph(graph) => graph.for_each_state(&mut |state| state.tree.iter_mut().for_each(&mut *visit)),
        }
    }

    pub fn for_each_own_hook(&mut self, visit: &mut dyn FnMut(&mut Hook)) {
        self.for_each_state(&mut |state| state.hook_lists().into_iter().flatten().for_each(|it| it.for_each(visit)));
        self.for_each_own_node(&mut |node| node.hooks().iter_mut().for_each(|it| it.for_each(visit)));
    }

    /// Every expression of this file, operands included.
    pub fn for_each_own_expr(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        let mut visit_all = |values: Vec<&mut Expr>| values.into_iter().for_each(|value| value.for_each(visit));
        self.for_each_state(&mut |state| visit_all(state.values()));
        self.for_each_own_node(&mut |node| visit_all(node.values()));
        self.for_each_own_hook(&mut |hook| visit_all(hook.values()));
    }
}

impl State {
    pub fn for_each_state(&mut self, visit: &mut dyn FnMut(&mut State)) {
        visit(self);
        self.children.iter_mut().for_each(|child| child.for_each_state(visit));
    }

    pub fn hook_lists(&mut self) -> Vec<&mut Vec<Hook>> {
        let mut lists = vec![&mut self.enter, &mut self.update, &mut self.exit];
        lists.extend(self.phases.iter_mut().map(|(_, hooks)| hooks));
        lists.extend(self.interrupts.iter_mut().chain(&mut self.transitions).map(|transition| &mut transition.hooks));
        lists
    }

    fn values(&mut self) -> Vec<&mut Expr> {
        let transitions = self.interrupts.iter_mut().chain(&mut self.transitions);
        let guards = transitions.flat_map(|it| [&mut it.when, &mut it.held, &mut it.after]).flatten();
        guards.chain(&mut self.locked).collect()
    }
}

impl Node {
    fn for_each_node(&mut self, visit: &mut dyn FnMut(&mut Node)) {
        self.for_each_own_node(&mut |node| {
            visit(node);
            if let Node::Use(subtree, _) = node {
                subtree.root.for_each_node(visit);
            }
        });
    }

    fn for_each_own_node(&mut self, visit: &mut dyn FnMut(&mut Node)) {
        visit(self);
        self.children().into_iter().for_each(|child| child.for_each_own_node(visit));
    }

    /// The children in the same file.
    pub fn children(&mut self) -> Vec<&mut Node> {
        match self {
            Node::Composite(_, nodes) => nodes.iter_mut().collect(),
            Node::Random(options) | Node::Utility { options, .. } => options.iter_mut().map(|(_, node)| node).collect(),
            Node::Decorated(_, node) => vec![node],
            _ => Vec::new(),
        }
    }

    fn hooks(&mut self) -> &mut [Hook] {
        match self {
            Node::Decorated(Decorator::Finally(hooks) | Decorator::Every(_, hooks), _) => hooks,
            Node::Hook(hook) => std::slice::from_mut(hook),
            _ => &mut [],
        }
    }

    fn values(&mut self) -> Vec<&mut Expr> {
        use Decorator::{Cooldown, Every, MaxSuccesses, Repeat, Retry, Timeout};
        match self {
            Node::Random(options) => options.iter_mut().map(|(weight, _)| weight).collect(),
            Node::Utility { options, inertia } => options.iter_mut().map(|(score, _)| score).chain(inertia).collect(),
            Node::Decorated(Repeat(times) | Retry(times) | MaxSuccesses(times), _) => vec![times],
            Node::Decorated(Timeout(seconds) | Cooldown(seconds, _) | Every(seconds, _), _) => vec![seconds],
            Node::Decorated(Decorator::ForEach(items), _) => items.values(),
            Node::Best { items, score, filter } => items.values().into_iter().chain([score]).chain(filter).collect(),
            Node::Use(_, args) => args.iter_mut().map(|(_, arg)| arg).collect(),
            Node::If(value) | Node::Chance(value) | Node::Wait(value) | Node::WaitUntil(value) => vec![value],
            Node::Got(_, within) => within.iter_mut().collect(),
            Node::Condition(call) | Node::Action(call) => call.values(),
            _ => Vec::new(),
        }
    }
}

impl Hook {
    fn for_each(&mut self, visit: &mut dyn FnMut(&mut Hook)) {
        visit(self);
        if let Hook::When(_, then, otherwise) = self {
            then.iter_mut().chain(otherwise).for_each(|hook| hook.for_each(visit));
        }
    }

    fn values(&mut self) -> Vec<&mut Expr> {
        match self {
            Hook::Instant(call) => call.values(),
            Hook::Set(_, value) | Hook::When(value, ..) => vec![value],
            Hook::Raise(_) => Vec::new(),
        }
    }
}

impl Items {
    fn values(&mut self) -> Vec<&mut Expr> {
        [&mut self.into].into_iter().chain(self.among.values()).collect()
    }
}

impl Call {
    fn values(&mut self) -> Vec<&mut Expr> {
        self.args.iter_mut().map(|(_, arg)| arg).collect()
    }
}

impl Expr {
    pub fn for_each(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        visit(self);
        let operands: Vec<&mut Expr> = match self {
            Expr::Ask(call) | Expr::Count(call) => call.values(),
            Expr::Negate(operand) | Expr::Not(operand) | Expr::Component(operand, _) => vec![operand],
            Expr::Binary(left, _, right) => vec![left, right],
            Expr::If(parts) => parts.iter_mut().collect(),
            Expr::Function(_, args) => args.iter_mut().collect(),
            _ => Vec::new(),
        };
        operands.into_iter().for_each(|operand| operand.for_each(visit));
    }
}
