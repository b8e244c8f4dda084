//! Ticking and halting the nodes of a tree.

use super::agent::{Agent, Site};
use super::events::handled_event;
use super::kept::KeptEvent;
use super::pace::{Pace, is_loop};
use super::time::Countdown;
use crate::ast::{Composite, CooldownStart, Decorator, Expr, Node};
use crate::schema::Token;
use crate::value::Status::{self, Failure, Running, Success};

pub type NodeIndex = usize;

/// A node in its place, with every `Use` expanded, and what it remembers.
pub struct PlacedNode<'a> {
    pub node: &'a Node,
    pub site: Site,
    pub children: Vec<NodeIndex>,
    running: bool,
    pub visit: Visit,
    /// Since it last started.
    pub cooldown: Option<Countdown>,
    successes: i32,
    /// The child of a `Resume` that was halted.
    pub halted_at: Option<usize>,
    /// The child of a `Cycle` that ended last.
    ended_last: Option<usize>,
    /// The events that a `Got` with `within` has yet to get.
    pub kept: Vec<KeptEvent<'a>>,
}

/// What a node forgets when it finishes or is halted.
#[derive(Default)]
pub struct Visit {
    pub countdown: Countdown,
    /// How many rounds a `Repeat` or a `Retry` is to have.
    pub times: i32,
    /// Those that have ended, of a `ForEach` too.
    pub rounds: usize,
    pub pace: Pace,
    holds_token: bool,
    /// The child that a `Cycle` began with.
    first_tried: usize,
}

impl<'a> Agent<'a> {
    pub fn place_node(&mut self, node: &'a Node, site: Site) -> NodeIndex {
        let site = handled_event(node).map_or(site, |event| self.add_handler(event, site));
        let children = match node {
            Node::Composite(_, nodes) => nodes.iter().map(|child| self.place_node(child, site)).collect(),
            Node::Random(options) | Node::Utility { options, .. } => {
                options.iter().map(|(_, child)| self.place_node(child, site)).collect()
            }
            Node::Decorated(_, child) => vec![self.place_node(child, site)],
            Node::Use(subtree, args) => {
                let inside = self.add_scope(&subtree.declarations, args, site);
                vec![self.place_node(&subtree.root, inside)]
            }
            _ => Vec::new(),
        };
        let (visit, cooldown, halted_at, ended_last, kept) = Default::default();
        self.nodes.push(PlacedNode {
            node,
            site,
            children,
            running: false,
            visit,
            cooldown,
            successes: 0,
            halted_at,
            ended_last,
            kept,
        });
        self.nodes.len() - 1
    }

    pub fn tick_node(&mut self, id: NodeIndex) -> Status {
        let PlacedNode { node, running, halted_at, .. } = self.nodes[id];
        let Some(event) = handled_event(node).filter(|_| !running && halted_at.is_none()) else {
            return self.tick_once(id);
        };
        let mut any_succeeded = false;
        let is_left_running = self.any_try(id, event, |agent| {
            let status = agent.tick_once(id);
            any_succeeded |= status == Success;
            status == Running
        });
        if is_left_running { Running } else { any_succeeded.into() }
    }

    fn tick_once(&mut self, id: NodeIndex) -> Status {
        let PlacedNode { node, site, running, .. } = self.nodes[id];
        let status = match node {
            Node::Composite(Composite::Sequence, _) if self.earlier_test_fails(id) => Failure,
            Node::Composite(Composite::Sequence | Composite::Steps, _) => self.tick_in_order(id, Success),
            Node::Composite(Composite::Resume, _) => {
                let first = self.nodes[id].halted_at.take().or(self.running_position(id));
                self.tick_from(id, first.unwrap_or(0), Success)
            }
            Node::Composite(Composite::Cycle, _) => self.tick_cycle(id),
            Node::Composite(Composite::Shuffle, nodes) => {
                self.unspecified |= nodes.iter().filter(|node| **node != Node::Fail).count() > 1;
                self.tick_in_order(id, Failure)
            }
            Node::Composite(Composite::Selector, _) => self.tick_selector(id),
            Node::Composite(Composite::TryInOrder, _) => self.tick_in_order(id, Failure),
            Node::Composite(Composite::Parallel, _) => self.tick_together(id, Some(Success)),
            Node::Composite(Composite::Any, _) => self.tick_together(id, Some(Failure)),
            Node::Composite(Composite::Race, _) => self.tick_together(id, None),
            Node::Random(options) => self.tick_random(id, options),
            Node::Utility { options, inertia } => self.tick_utility(id, options, inertia.as_ref()),
            Node::Decorated(decorator, _) => self.tick_decorator(id, decorator),
            Node::Use(..) => self.tick_node(self.nodes[id].children[0]),
            Node::If(value) => self.evaluate(value, site).bool().into(),
            Node::Condition(call) => self.ask(call, site).bool().into(),
            Node::Got(event, None) => self.got(id, event, site).into(),
            Node::Got(event, Some(_)) => self.take_kept(id, event).into(),
            Node::Chance(probability) => {
                let probability = self.evaluate(probability, site).float();
                self.unspecified |= 0.0 < probability && probability < 1.0;
                (probability >= 1.0).into()
            }
            Node::Wait(seconds) => self.tick_wait(id, seconds),
            Node::WaitUntil(value) if self.evaluate(value, site).bool() => Success,
            Node::WaitUntil(_) | Node::Hold => Running,
            Node::Action(call) => {
                self.interrupt();
                let spelt = self.spell_call(call, site);
                let status = self.game.next_result(call.name, !running);
                self.game.log(format_args!("{} {spelt} -> {status:?}", if running { "resume" } else { "start" }));
                status
            }
            Node::Hook(hook) => {
                self.run_hooks(std::slice::from_ref(hook), site);
                Success
            }
            Node::Best { items, score, filter } => self.tick_best(items, score, filter.as_ref(), site),
            Node::Succeed => Success,
            Node::Fail => Failure,
        };
        // A node that is decided leaves nothing running below it.
        if status != Running {
            self.halt_children(id);
            self.nodes[id].visit.holds_token = false;
        }
        self.nodes[id].running = status == Running;
        status
    }

    pub fn halt(&mut self, id: NodeIndex) {
        let PlacedNode { node, site, running: true, .. } = self.nodes[id] else { return };
        if let Node::Composite(Composite::Resume, _) = node {
            self.nodes[id].halted_at = self.running_position(id).filter(|&position| position > 0);
        }
        self.halt_children(id);
        self.nodes[id].running = false;
        self.nodes[id].visit.holds_token = false;
        match node {
            Node::Action(call) => self.game.log(format_args!("halt {}", call.name)),
            Node::Decorated(Decorator::Finally(hooks), _) => self.run_hooks(hooks, site),
            Node::Decorated(Decorator::Cooldown(seconds, CooldownStart::OnAnyEnd), _) => {
                self.nodes[id].cooldown = Some(self.countdown(seconds, site));
            }
            _ => {}
        }
    }

    fn halt_children(&mut self, id: NodeIndex) {
        self.children(id).into_iter().rev().for_each(|child| self.halt(child));
    }

    /// Comes just before every effect.
    pub fn interrupt(&mut self) {
        if let Some(child) = self.interruptible.take() {
            self.halt(child);
        }
    }

    /// Ticks the children from the running one on, for as long as they give `go_on`.
    fn tick_in_order(&mut self, id: NodeIndex, go_on: Status) -> Status {
        self.tick_from(id, self.running_position(id).unwrap_or(0), go_on)
    }

    fn tick_from(&mut self, id: NodeIndex, first: usize, go_on: Status) -> Status {
        let mut results = self.children(id).into_iter().skip(first).map(|child| self.tick_node(child));
        results.find(|status| *status != go_on).unwrap_or(go_on)
    }

    fn tick_cycle(&mut self, id: NodeIndex) -> Status {
        let children = self.children(id);
        if !self.nodes[id].running {
            self.nodes[id].visit.first_tried = self.nodes[id].ended_last.map_or(0, |last| (last + 1) % children.len());
        }
        let mut position = self.running_position(id).unwrap_or(self.nodes[id].visit.first_tried);
        loop {
            let status = self.tick_node(children[position]);
            if status != Running {
                self.nodes[id].ended_last = Some(position);
            }
            position = (position + 1) % children.len();
            if status != Failure || position == self.nodes[id].visit.first_tried {
                return status;
            }
        }
    }

    fn earlier_test_fails(&mut self, sequence: NodeIndex) -> bool {
        let Some(running) = self.running_position(sequence).filter(|_| !self.is_committed(sequence)) else {
            return false;
        };
        let earlier = &self.children(sequence)[..running];
        earlier.iter().any(|&child| self.nodes[child].node.is_test() && self.tick_node(child) == Failure)
    }

    fn tick_selector(&mut self, id: NodeIndex) -> Status {
        let Some(running) = self.running_position(id).filter(|_| !self.is_committed(id)) else {
            return self.tick_in_order(id, Failure);
        };
        let children = self.children(id);
        // Nothing runs in the earlier children, so no selector among them has a child of its own to put here.
        self.interruptible = Some(children[running]);
        for &earlier in &children[..running] {
            let status = self.tick_node(earlier);
            if status != Failure {
                self.interrupt();
                return status;
            }
        }
        self.interruptible = None;
        self.tick_from(id, running, Failure)
    }

    /// A child that finishes decides the node, unless it gives `unanimous`, which takes all of them.
    fn tick_together(&mut self, id: NodeIndex, unanimous: Option<Status>) -> Status {
        let entering = !self.nodes[id].running;
        for child in self.children(id) {
            if entering || self.nodes[child].running {
                let status = self.tick_node(child);
                if status != Running && Some(status) != unanimous {
                    return status;
                }
            }
        }
        unanimous.filter(|_| self.running_position(id).is_none()).unwrap_or(Running)
    }

    fn tick_random(&mut self, id: NodeIndex, options: &[(Expr, Node)]) -> Status {
        let (children, site) = (self.children(id), self.nodes[id].site);
        if let Some(running) = self.running_position(id) {
            return self.tick_node(children[running]);
        }
        let mut open = Vec::new();
        for ((weight, _), child) in options.iter().zip(children) {
            if self.evaluate(weight, site).float() > 0.0 && !self.is_closed(child) {
                open.push(child);
            }
        }
        self.unspecified |= open.len() > 1;
        open.first().map_or(Failure, |&child| self.tick_node(child))
    }

    fn tick_utility(&mut self, id: NodeIndex, options: &[(Expr, Node)], inertia: Option<&Expr>) -> Status {
        let (children, site) = (self.children(id), self.nodes[id].site);
        let running = self.running_position(id).map(|position| children[position]);
        if let Some(child) = running.filter(|_| self.is_committed(id)) {
            return self.tick_node(child);
        }
        let (mut winner, mut best) = (None, 0.0);
        for ((score, _), child) in options.iter().zip(children) {
            let mut score = self.evaluate(score, site).float();
            if running == Some(child) && score > 0.0 {
                score += inertia.map_or(0.0, |inertia| self.evaluate(inertia, site).float());
            }
            if score > best && (running == Some(child) || !self.is_closed(child)) {
                (winner, best) = (Some(child), score);
            }
        }
        if winner != running {
            self.halt_children(id);
        }
        winner.map_or(Failure, |child| self.tick_node(child))
    }

    fn tick_wait(&mut self, id: NodeIndex, seconds: &Expr) -> Status {
        let (PlacedNode { site, running, .. }, tick, looped) = (&self.nodes[id], self.game.tick, self.loop_of(id));
        if !running {
            self.nodes[id].visit.countdown = self.countdown(seconds, *site);
            if let Some(deadline) = looped.and_then(|looped| self.nodes[looped].visit.pace.deadline(tick)) {
                self.nodes[id].visit.countdown.backdate(deadline);
            }
        }
        if !self.has_time_passed(id) {
            return Running;
        }
        if let Some(looped) = looped {
            let deadline = self.nodes[id].visit.countdown.deadline(self.now);
            self.nodes[looped].visit.pace.end_wait(deadline, tick);
        }
        Success
    }

    fn tick_decorator(&mut self, id: NodeIndex, decorator: &Decorator) -> Status {
        let PlacedNode { site, running, .. } = self.nodes[id];
        if !running && let Some(at_once) = self.enter_decorator(id, decorator) {
            return at_once;
        }
        if let Decorator::Every(_, hooks) = decorator
            && (!running || self.has_time_passed(id))
        {
            if running {
                self.nodes[id].visit.countdown.start_next_period(self.now);
            }
            self.run_hooks(hooks, site);
        }
        if is_loop(decorator) && self.running_position(id).is_none() {
            self.nodes[id].visit.pace.begin_round(self.game.tick);
            if let Decorator::ForEach(items) = decorator
                && !self.take_next_item(id, items)
            {
                return Success;
            }
        }
        let status = self.tick_node(self.nodes[id].children[0]);
        match (decorator, status) {
            (Decorator::Timeout(_), Running) if self.has_time_passed(id) => Failure,
            (_, Running) => Running,
            (Decorator::Not, _) => (status == Failure).into(),
            (Decorator::AlwaysSucceed, _) => Success,
            (Decorator::AlwaysFail, _) => Failure,
            (Decorator::Repeat(_), Success) | (Decorator::Retry(_), Failure) => {
                let visit = &mut self.nodes[id].visit;
                visit.rounds += 1;
                if visit.rounds as i32 >= visit.times { status } else { Running }
            }
            (Decorator::ForEach(items), Success) => {
                self.nodes[id].visit.rounds += 1;
                if self.next_item(id, items).is_some() { Running } else { Success }
            }
            (Decorator::UntilSuccess, Success) | (Decorator::UntilFailure, Failure) => Success,
            (Decorator::Forever | Decorator::UntilSuccess | Decorator::UntilFailure, _) => Running,
            (Decorator::Cooldown(seconds, CooldownStart::OnAnyEnd), _) | (Decorator::Cooldown(seconds, _), Success) => {
                self.nodes[id].cooldown = Some(self.countdown(seconds, site));
                status
            }
            (Decorator::MaxSuccesses(_), Success) => {
                self.nodes[id].successes += 1;
                Success
            }
            (Decorator::Finally(hooks), _) => {
                self.run_hooks(hooks, site);
                status
            }
            _ => status,
        }
    }

    /// Returns a result if the decorator gives it at once, without running its child.
    fn enter_decorator(&mut self, id: NodeIndex, decorator: &Decorator) -> Option<Status> {
        let site = self.nodes[id].site;
        self.nodes[id].visit = Visit::default();
        match decorator {
            Decorator::Repeat(times) | Decorator::Retry(times) => {
                self.nodes[id].visit.times = self.evaluate(times, site).int();
                if self.nodes[id].visit.times < 1 {
                    return Some(matches!(decorator, Decorator::Repeat(_)).into());
                }
            }
            Decorator::Timeout(seconds) | Decorator::Every(seconds, _) => {
                self.nodes[id].visit.countdown = self.countdown(seconds, site);
            }
            Decorator::Cooldown(..) | Decorator::WithToken(_) if self.is_closed(id) => return Some(Failure),
            Decorator::WithToken(_) => self.nodes[id].visit.holds_token = true,
            Decorator::MaxSuccesses(times) if self.is_used_up(id, times) => return Some(Failure),
            Decorator::Finally(_) => self.interrupt(),
            _ => {}
        }
        None
    }

    /// Whether the front of a node that is not running shows that it would fail without doing anything.
    fn is_closed(&mut self, id: NodeIndex) -> bool {
        match handled_event(self.nodes[id].node) {
            _ if self.nodes[id].halted_at.is_some() => false,
            Some(event) => !self.any_try(id, event, |agent| !agent.is_closed_once(id)),
            None => self.is_closed_once(id),
        }
    }

    fn is_closed_once(&mut self, id: NodeIndex) -> bool {
        let is_gate = |node: &Node| node.is_test() || matches!(node, Node::Got(..));
        let (node, children) = (self.nodes[id].node, self.children(id));
        match node {
            Node::Got(event, Some(_)) => !self.has_kept(id, event),
            _ if is_gate(node) => self.tick_node(id) == Failure,
            Node::Composite(Composite::Sequence | Composite::Steps | Composite::Resume, nodes) => {
                let leading_gates = nodes.iter().take_while(|node| is_gate(node)).count();
                children.into_iter().take(leading_gates + 1).any(|child| self.is_closed(child))
            }
            Node::Composite(Composite::Selector | Composite::TryInOrder | Composite::Shuffle | Composite::Cycle, _) => {
                children.into_iter().all(|child| self.is_closed(child))
            }
            Node::Decorated(Decorator::Cooldown(..), _) => {
                self.nodes[id].cooldown.as_mut().is_some_and(|it| !it.has_passed(self.now))
                    || self.is_closed(children[0])
            }
            Node::Decorated(Decorator::WithToken(token), _) => !self.is_free(*token) || self.is_closed(children[0]),
            Node::Decorated(Decorator::MaxSuccesses(times), _) => {
                self.is_used_up(id, times) || self.is_closed(children[0])
            }
            Node::Decorated(Decorator::Timeout(_) | Decorator::Commit | Decorator::Named(_), _) | Node::Use(..) => {
                self.is_closed(children[0])
            }
            _ => false,
        }
    }

    /// The agent is alone in its group and renews every lease on every tick, so none lapses.
    fn is_free(&self, token: Token) -> bool {
        let holds = |placed: &&PlacedNode| {
            placed.visit.holds_token
                && matches!(placed.node, Node::Decorated(Decorator::WithToken(it), _) if *it == token)
        };
        self.nodes.iter().filter(holds).count() < token.number
    }

    fn is_used_up(&mut self, id: NodeIndex, times: &Expr) -> bool {
        self.evaluate(times, self.nodes[id].site).int() <= self.nodes[id].successes
    }

    /// Whether a `Commit` runs at or below this node.
    fn is_committed(&self, id: NodeIndex) -> bool {
        let PlacedNode { node, children, running, .. } = &self.nodes[id];
        let commits = matches!(node, Node::Decorated(Decorator::Commit, _));
        *running && (commits || children.iter().any(|&child| self.is_committed(child)))
    }

    pub fn is_action_running(&self, action: &str) -> bool {
        self.nodes
            .iter()
            .any(|placed| placed.running && matches!(placed.node, Node::Action(call) if call.name == action))
    }

    pub fn countdown(&mut self, seconds: &Expr, site: Site) -> Countdown {
        Countdown::new(self.now, self.evaluate(seconds, site).float())
    }

    fn has_time_passed(&mut self, id: NodeIndex) -> bool {
        self.nodes[id].visit.countdown.has_passed(self.now)
    }

    fn children(&self, id: NodeIndex) -> Vec<NodeIndex> {
        self.nodes[id].children.clone()
    }

    fn running_position(&self, id: NodeIndex) -> Option<usize> {
        self.nodes[id].children.iter().position(|&child| self.nodes[child].running)
    }
}
