//! Gives each lane, timer, count, state and variable its place in an agent.
//!
//! What can never be alive together shares bytes. What must outlive a run of its node has bytes of its own.

use std::collections::HashMap;

use aicc_runtime::format::{Bookmark, Cell, Field, History, NodeId, NodeKind, STAMP_BYTES, Slot, State, Tally, Width};

use crate::expand::{ExpandedNode, Expansion};
use crate::model::{Destination, Form, StateId, StateKind};

/// A count of bytes from the start of the agent. It may pass the limit, which is checked once, at the end.
type Offset = usize;

fn slot(offset: Offset) -> Slot {
    Slot(offset.min(Slot::NONE.0 as usize) as u32)
}

#[derive(Clone, Copy)]
pub(super) struct StateSlots {
    pub cell: Slot,
    pub since: Slot,
    pub history: Slot,
}

pub(super) struct Memory<'a> {
    expansion: &'a Expansion<'a>,
    pub bytes: Offset,
    /// The cell of each lane, by its root.
    pub lanes: HashMap<NodeId, Slot>,
    pub tallies: HashMap<NodeId, Tally>,
    pub bookmarks: HashMap<NodeId, Bookmark>,
    states: Vec<StateSlots>,
    /// By scope, then by position in its `vars`.
    pub variables: Vec<Vec<Slot>>,
}

impl<'a> Memory<'a> {
    pub fn new(expansion: &'a Expansion<'a>) -> Self {
        let unplaced = StateSlots { cell: Slot::NONE, since: Slot::NONE, history: Slot::NONE };
        let mut memory = Memory {
            expansion,
            bytes: 0,
            lanes: HashMap::new(),
            tallies: HashMap::new(),
            bookmarks: HashMap::new(),
            states: vec![unplaced; expansion.state_ids().count() + 1],
            variables: Vec::new(),
        };
        memory.bytes = if expansion.is_graph() { memory.place_states() } else { memory.place_lane(NodeId::ROOT, 0) };
        memory.place_histories();
        for node in expansion.node_ids().filter(|&node| expansion[node].kind.remembers()) {
            memory.bytes = memory.place_tally(node, memory.bytes);
        }
        for node in expansion.node_ids().filter(|&it| matches!(expansion[it].kind, NodeKind::Resume | NodeKind::Cycle))
        {
            memory.bookmark_mut(node).place = memory.reserve(Cell::SIZE);
        }
        for scope in expansion.scope_ids().map(|scope| &expansion[scope]) {
            let widths =
                scope.behaviour.vars.iter().map(|var| if var.is_timer { Width::Triple } else { var.ty.width() });
            let slots = widths.map(|width| memory.reserve(width.bytes())).collect();
            memory.variables.push(slots);
        }
        memory
    }

    /// Bytes that nothing else uses.
    pub fn reserve(&mut self, bytes: usize) -> Slot {
        self.bytes += bytes;
        slot(self.bytes - bytes)
    }

    pub fn state(&self, state: StateId) -> StateSlots {
        self.states[usize::from(state.0)]
    }

    /// When a state was entered. The graph itself keeps that only if it is asked.
    pub fn since(&mut self, state: StateId) -> Slot {
        if self.state(state).since == Slot::NONE {
            self.state_mut(state).since = self.reserve(STAMP_BYTES);
        }
        self.state(state).since
    }

    fn state_mut(&mut self, state: StateId) -> &mut StateSlots {
        &mut self.states[usize::from(state.0)]
    }

    fn bookmark_mut(&mut self, node: NodeId) -> &mut Bookmark {
        self.bookmarks.entry(node).or_insert(Bookmark { node, place: Slot::NONE, tried: Slot::NONE })
    }

    /// Places a lane's cell, the memory of its actions and its nodes from `start` on, and says where they end.
    fn place_lane(&mut self, root: NodeId, start: Offset) -> Offset {
        self.lanes.insert(root, slot(start));
        let nodes = self.expansion.within(root).map(|node| &self.expansion[node]);
        let action_bytes = nodes.filter(|node| node.lane == root).map(|node| match &node.written.form {
            Form::Action(call) => call.function.memory_bytes(),
            _ => 0,
        });
        self.place_node(root, start + Cell::SIZE + action_bytes.max().unwrap_or(0))
    }

    fn place_node(&mut self, node: NodeId, start: Offset) -> Offset {
        let ExpandedNode { kind, properties, ref children, .. } = self.expansion[node];
        let start = match kind {
            NodeKind::Shuffle | NodeKind::Cycle => {
                self.bookmark_mut(node).tried = slot(start);
                start + Bookmark::tried_bytes(children.len())
            }
            _ if kind.has_tally() && !kind.remembers() => self.place_tally(node, start),
            _ => start,
        };
        children.iter().fold(start, |end, &child| match kind.is_parallel() {
            true => self.place_lane(child, end),
            // Earlier branches are tried while a later one is alive.
            false if properties.preempts => self.place_node(child, end),
            false => end.max(self.place_node(child, start)),
        })
    }

    fn place_tally(&mut self, node: NodeId, start: Offset) -> Offset {
        let (kind, limit) = (self.expansion[node].kind, self.expansion[node].limit());
        let constant = limit.and_then(|limit| self.expansion.constant(limit));
        // `MaxSuccesses` looks at its limit only on entry, so it has no need to keep it.
        let computed = limit.is_some() && constant.is_none() && kind != NodeKind::MaxSuccesses;
        let constant = constant.unwrap_or_default().0[0];
        self.tallies.insert(node, Tally { node, slot: slot(start), computed, constant });
        start + Tally::bytes(kind) + if computed { u32::SIZE } else { 0 }
    }

    fn place_states(&mut self) -> Offset {
        // Cells share bytes with cells alone, so that nothing else can be taken for an active state.
        self.state_mut(StateId::ROOT).cell = slot(0);
        let cells_end = self.place_cells(StateId::ROOT, Cell::SIZE);
        self.place_state(StateId::ROOT, cells_end)
    }

    /// Gives a cell to each state that a transition may enter by its history.
    fn place_histories(&mut self) {
        let expansion = self.expansion;
        let mut depths = vec![History::Default; self.states.len()];
        for transition in expansion.transitions().filter(|it| it.written.history != History::Default) {
            let targets = match &transition.to {
                Some(Destination::State(target)) => std::slice::from_ref(target),
                Some(Destination::Previous) => &expansion[expansion[transition.source].parent].children[..],
                None => &[],
            };
            for target in targets.iter().map(|target| usize::from(target.0)) {
                depths[target] = depths[target].max(transition.written.history);
            }
        }
        for state in expansion.state_ids() {
            let (index, parent) = (usize::from(state.0), usize::from(expansion[state].parent.0));
            if depths[parent] == History::Deep {
                depths[index] = History::Deep;
            }
            if depths[index] != History::Default && expansion[state].kind != StateKind::Leaf {
                self.state_mut(state).history = self.reserve(Cell::SIZE);
            }
        }
    }

    fn place_cells(&mut self, parent: StateId, start: Offset) -> Offset {
        let parent = &self.expansion[parent];
        parent.children.iter().fold(start, |end, &child| {
            let own = if parent.kind == StateKind::Layers { end } else { start };
            self.state_mut(child).cell = slot(own);
            end.max(self.place_cells(child, own + Cell::SIZE))
        })
    }

    fn place_state(&mut self, state: StateId, start: Offset) -> Offset {
        let state = &self.expansion[state];
        let start = state.tree.map_or(start, |tree| self.place_lane(tree, start));
        state.children.iter().fold(start, |end, &child| {
            let (own, bytes) =
                if state.kind == StateKind::Layers { (end, STAMP_BYTES) } else { (start, State::TURN_BYTES) };
            self.state_mut(child).since = slot(own);
            end.max(self.place_state(child, own + bytes))
        })
    }
}
