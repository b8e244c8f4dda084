//! Generates trees, leaning towards the shapes in which nodes act on one another.

use super::{Generator, Luck, Scope};
use crate::ast::Composite::{self, *};
use crate::ast::{Call, CooldownStart, Declarations, Decorator, Expr, Hook, Node, Operator, Subtree};
use crate::schema;
use crate::value::{Name, Type};

/// The events without data, which alone can be raised.
const PLAIN_EVENTS: [Name; 3] = ["jump", "land", "stun"];

/// The conditions that a scenario turns on and off most often.
pub const SWITCHES: [Name; 3] = ["near", "sees", "hears"];

/// The numbers that a scenario changes most often.
pub const SCORES: [(Name, Type); 2] = [("distance", Type::Float), ("ammo", Type::Int)];

impl Generator {
    pub(super) fn root(&mut self, size: usize) -> Node {
        if self.percent(45) { self.priorities(size) } else { self.node(size) }
    }

    /// A node with roughly `size` nodes in it.
    pub(super) fn node(&mut self, size: usize) -> Node {
        if size <= 1 {
            return self.leaf();
        }
        match self.loaded_roll(38) {
            0..=3 => self.priorities(size),
            4..=6 => self.guarded(size),
            7..=10 => self.composite(&[Sequence, Sequence, Steps, Selector, TryInOrder], size),
            11..=13 => self.composite(&[Parallel, Any, Race], size),
            14 => self.without_writes(|this| this.random_choice(size)),
            15..=18 => self.without_writes(|this| this.utility(size)),
            19..=20 => self.subtree_use(|this| this.node(size - 1)),
            21..=22 => self.handler(size),
            23..=24 => self.timed_loop(size),
            25..=27 if self.is_latest() => self.composite(&[Resume, Cycle], size),
            28 if self.is_latest() => self.shuffle(size),
            29 if self.is_latest() => Decorator::ForEach(self.items()).around(self.node(size - 1)),
            30..=33 if self.has_group() => self.contest(size),
            _ => self.decorator().around(self.node(size - 1)),
        }
    }

    fn children(&mut self, size: usize, mut make: impl FnMut(&mut Self, usize) -> Node) -> Vec<Node> {
        let count = self.pick(&[1, 2, 2, 2, 3, 3, 4, 6]).min(size);
        self.shares(size - 1, count).into_iter().map(|share| make(self, share)).collect()
    }

    fn composite(&mut self, kinds: &[Composite], size: usize) -> Node {
        Node::Composite(self.pick(kinds), self.children(size, Self::node))
    }

    pub(super) fn pick_kind(&mut self, kinds: &[Composite]) -> Composite {
        match self.pick(kinds) {
            Resume if !self.is_latest() => Steps,
            Shuffle | Cycle if !self.is_latest() => TryInOrder,
            kind => kind,
        }
    }

    /// Guarded branches above one that keeps the agent busy: where interruption happens.
    fn priorities(&mut self, size: usize) -> Node {
        let fallback_size = size / 3;
        let mut branches = self.children((size - fallback_size).max(1), Self::guarded);
        branches.push(self.node(fallback_size));
        Node::Composite(Selector, branches)
    }

    /// A branch that is closed some of the time.
    fn guarded(&mut self, size: usize) -> Node {
        let most_gates = self.pick(&[1, 1, 2]);
        let mut nodes = self.several(most_gates, |this| if this.percent(12) { this.got() } else { this.test() });
        nodes.extend(self.shares(size - 1, 1 + size % 2).into_iter().map(|share| self.node(share)));
        let branch = Node::Composite(self.pick_kind(&[Sequence, Sequence, Sequence, Sequence, Steps, Resume]), nodes);
        match self.roll(10) {
            0..=1 => self.cooldown().around(branch),
            2 => self.decorator().around(branch),
            4..=5 if self.has_group() => self.with_token().around(branch),
            3 => Node::Composite(Sequence, vec![self.test(), self.cooldown().around(branch)]),
            _ => branch,
        }
    }

    /// A branch that is tried for each event, and that tells their data apart or raises what it waits for.
    fn handler(&mut self, size: usize) -> Node {
        let event = self.pick(&["hit", "hit", "hit", "noise", "stun"]);
        let amount = || Expr::EventData { event: "hit", field: "amount" };
        let step = |this: &mut Self, share| match this.roll(8) {
            0..=1 => Node::If(Expr::binary(amount(), Operator::Greater, Expr::Literal(this.literal(Type::Int)))),
            2 => Node::Hook(Hook::Set(this.assignable(Type::Int), amount())),
            3 => Node::Action(Call { name: "shoot", args: vec![("rounds", amount())] }),
            4 if share > 2 => this.handler(share),
            _ => this.node(share),
        };
        let mut nodes = self.children(size.max(2), step);
        let tests = nodes.iter().take_while(|node| node.is_test()).count();
        nodes.insert(self.rng.usize(..=tests), Node::Got(event, self.grace_period(40)));
        let handler = Node::Composite(self.pick_kind(&[Sequence, Sequence, Steps, Resume]), nodes);
        match self.roll(6) {
            0 => self.cooldown().around(handler),
            _ if event != "stun" => handler,
            _ => {
                let raising = Node::Composite(Steps, vec![self.leaf(), Node::Hook(Hook::Raise(event)), self.leaf()]);
                Node::Composite(self.pick(&[Selector, Selector, Any]), vec![handler, raising])
            }
        }
    }

    /// A loop with `Wait`s among its steps.
    fn timed_loop(&mut self, size: usize) -> Node {
        let step = |this: &mut Self, share| match this.roll(8) {
            0..=2 => Node::Wait(this.duration()),
            3 => Decorator::Named(this.label()).around(Node::Wait(this.duration())),
            4..=5 => Node::Hook(this.hook()),
            _ => this.node(share),
        };
        let round = |this: &mut Self| {
            Node::Composite(this.pick_kind(&[Sequence, Steps, Resume]), this.children(size + 1, step))
        };
        let round = if self.percent(15) { self.subtree_use(round) } else { round(self) };
        let times = self.count();
        let loops = [Decorator::Forever, Decorator::Forever, Decorator::UntilFailure, Decorator::Repeat(times)];
        if self.is_latest() && self.percent(20) {
            return Decorator::ForEach(self.items()).around(round);
        }
        self.pick_from(&loops).clone().around(round)
    }

    /// Branches that want the same token.
    fn contest(&mut self, size: usize) -> Node {
        let with_token = self.with_token();
        let rivals = self.children(size + 1, |this, share| with_token.clone().around(this.option(share)));
        Node::Composite(self.pick(&[Any, Any, Parallel, Race, Selector, Resume, Cycle]), rivals)
    }

    fn with_token(&mut self) -> Decorator {
        Decorator::WithToken(self.pick(&schema::TOKENS))
    }

    /// Where luck must not show, all children but one only fail.
    fn shuffle(&mut self, size: usize) -> Node {
        if self.luck == Luck::Real {
            return self.composite(&[Shuffle], size);
        }
        let mut nodes = vec![Node::Fail; self.pick(&[0, 1, 2, 9])];
        nodes.insert(self.rng.usize(..=nodes.len()), self.node(size - 1));
        Node::Composite(Shuffle, nodes)
    }

    fn random_choice(&mut self, size: usize) -> Node {
        let nodes = self.children(size, Self::option);
        let favourite = self.rng.usize(..nodes.len());
        let option = |(position, node)| match self.roll(3) {
            _ if self.luck == Luck::Certain && position != favourite => (Expr::int(0), node),
            0 => (self.computed(Type::Float), node),
            _ => (Expr::float(self.pick(&[0.5, 1.0, 3.0])), node),
        };
        Node::Random(nodes.into_iter().enumerate().map(option).collect())
    }

    fn utility(&mut self, size: usize) -> Node {
        let nodes = self.children(size, Self::option);
        let option = |node| match self.roll(4) {
            1..=2 => (Expr::Name(self.pick(&SCORES).0), node),
            0 => (self.computed(Type::Float), node),
            _ => (Expr::float(self.pick(&[0.25, 0.5, 1.0, 2.0])), node),
        };
        let options = nodes.into_iter().map(option).collect();
        Node::Utility { options, inertia: self.maybe(60, |this| Expr::float(this.pick(&[0.25, 1.0, 2.5]))) }
    }

    fn option(&mut self, size: usize) -> Node {
        if self.percent(50) { self.guarded(size) } else { self.node(size) }
    }

    pub(super) fn decorator(&mut self) -> Decorator {
        match self.loaded_roll(32) {
            0 => Decorator::Not,
            1 => Decorator::AlwaysSucceed,
            2 => Decorator::AlwaysFail,
            3..=4 => Decorator::Repeat(self.count()),
            5 => Decorator::Retry(self.count()),
            6 => Decorator::Forever,
            7 => Decorator::UntilSuccess,
            8 => Decorator::UntilFailure,
            9..=10 => Decorator::Timeout(self.duration()),
            11..=13 => self.cooldown(),
            14..=15 => Decorator::MaxSuccesses(self.count()),
            16..=20 => Decorator::Finally(self.hooks()),
            21..=22 => Decorator::Every(self.duration(), self.hooks()),
            23 => Decorator::Named(self.label()),
            24 if self.is_latest() => Decorator::ForEach(self.items()),
            25..=27 if self.has_group() => self.with_token(),
            _ => Decorator::Commit,
        }
    }

    fn cooldown(&mut self) -> Decorator {
        let starts = if self.percent(30) { CooldownStart::OnSuccess } else { CooldownStart::OnAnyEnd };
        Decorator::Cooldown(self.duration(), starts)
    }

    pub(super) fn label(&mut self) -> String {
        format!("label{}", self.serial())
    }

    fn subtree_use(&mut self, root: impl FnOnce(&mut Self) -> Node) -> Node {
        let may_write = self.scope.may_write;
        let reusable = self.subtrees.iter().rev().find(|(_, writes)| may_write || !writes).cloned();
        let subtree = match reusable.filter(|_| self.percent(30)) {
            Some((known, _)) => known,
            None => {
                let declarations = Declarations { params: self.params(), ..self.declarations() };
                let scope = Scope { declarations: declarations.clone(), may_write, ..Scope::default() };
                let subtree = Subtree { declarations, root: self.within(scope, root) };
                self.subtrees.push((subtree.clone(), may_write));
                subtree
            }
        };
        let args = self.arguments(&subtree.declarations.params);
        Node::Use(Box::new(subtree), args)
    }

    fn test(&mut self) -> Node {
        match self.roll(20) {
            0..=1 => Decorator::Not.around(self.test()),
            2..=3 => Node::Composite(self.pick(&[Sequence, Selector]), self.several(2, Self::test)),
            4 => Decorator::Named(self.label()).around(self.test()),
            5 => self.subtree_use(Self::test),
            6..=10 => Node::If(self.guard()),
            11..=13 => Node::Condition(self.condition()),
            _ => Node::Condition(Call { name: self.pick(&SWITCHES), args: Vec::new() }),
        }
    }

    fn got(&mut self) -> Node {
        Node::Got(self.pick_from(schema::EVENTS).name, self.grace_period(35))
    }

    fn leaf(&mut self) -> Node {
        match self.roll(51) {
            0..=2 => self.test(),
            3 => self.got(),
            4 => Node::Chance(self.probability()),
            5..=7 => Node::Wait(self.duration()),
            8 => Node::WaitUntil(self.guard()),
            9..=13 => Node::Hook(self.hook()),
            14..=15 => self.pick_from(&[Node::Succeed, Node::Fail, Node::Hold]).clone(),
            16..=27 => self.decorator().around(self.leaf()),
            28..=30 if self.is_latest() => self.best(),
            _ => {
                let action = self.pick_from(schema::ACTIONS);
                Node::Action(self.call(action))
            }
        }
    }

    fn probability(&mut self) -> Expr {
        match (self.luck, self.roll(3)) {
            (Luck::Real, _) => Expr::float(self.pick(&[0.25, 0.5, 0.75])),
            (Luck::Certain, 0) => self.computed(Type::Int),
            (Luck::Certain, _) => Expr::int(self.pick(&[0, 1, 1])),
        }
    }

    pub(super) fn hooks(&mut self) -> Vec<Hook> {
        self.several(2, Self::hook)
    }

    fn hook(&mut self) -> Hook {
        match self.roll(13) {
            12 if self.is_latest() => Hook::When(
                self.without_writes(Self::guard),
                self.hooks(),
                self.maybe(50, Self::hooks).unwrap_or_default(),
            ),
            0..=1 => Hook::Raise(self.pick(&PLAIN_EVENTS)),
            2 => {
                let counter = self.assignable(Type::Int);
                let change = self.pick(&[Operator::Add, Operator::Subtract]);
                Hook::Set(counter, Expr::binary(Expr::Name(counter), change, Expr::int(1)))
            }
            3..=6 => {
                let ty = self.variable_type();
                Hook::Set(self.assignable(ty), self.value(ty))
            }
            _ => {
                let action = self.pick_from(schema::INSTANT_ACTIONS);
                Hook::Instant(self.call(action))
            }
        }
    }
}
