//! Gives each lane, timer, count, state and variable its place in an agent.
//!
//! What can never be alive together shares bytes. What must outlive a run of its node has bytes of its own.

use aicc_runtime::format::{Cell, Field, History, NodeId, NodeKind, STAMP_BYTES, Slot, State, Tally, Width};

use super::outline::Outline;
use crate::model::{Body, Destination, Form, Graph, StateId, StateKind};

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

pub(super) struct Memory {
    pub bytes: Offset,
    /// By node; only the roots of lanes have one.
    lanes: Vec<Slot>,
    /// By node.
    tallies: Vec<Option<Tally>>,
    states: Vec<StateSlots>,
    /// By scope, then by position in its `vars`.
    pub variables: Vec<Vec<Slot>>,
}

impl Memory {
    pub fn new(outline: &Outline<'_>) -> Memory {
        let nodes = outline.ids().count() + 1;
        let unplaced = StateSlots { cell: Slot::NONE, since: Slot::NONE, history: Slot::NONE };
        let mut memory = Memory {
            bytes: 0,
            lanes: vec![Slot::NONE; nodes],
            tallies: vec![None; nodes],
            states: vec![unplaced; outline.state_trees.len() + 1],
            variables: Vec::new(),
        };
        match &outline.scopes[0].behaviour.body {
            Body::Tree(_) => memory.bytes = memory.place_lane(outline, NodeId::ROOT, 0),
            Body::Graph(graph) => memory.place_graph(outline, graph),
        }
        for node in outline.ids().filter(|&node| outline[node].kind.remembers()) {
            memory.bytes = memory.place_tally(outline, node, memory.bytes);
        }
        for scope in &outline.scopes {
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

    pub fn lane(&self, root: NodeId) -> Slot {
        self.lanes[usize::from(root.0)]
    }

    pub fn tally(&self, node: NodeId) -> Option<Tally> {
        self.tallies[usize::from(node.0)]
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

    /// Each of these methods places something from `start` on, and says where it ends.
    fn place_lane(&mut self, outline: &Outline<'_>, root: NodeId, start: Offset) -> Offset {
        self.lanes[usize::from(root.0)] = slot(start);
        let nodes = (root.0..outline[root].end()).map(|number| &outline[NodeId(number)]);
        let action_bytes = nodes.filter(|placed| placed.lane == root).map(|placed| match &placed.node.form {
            Form::Action(call) => call.function.memory_bytes(),
            _ => 0,
        });
        self.place_node(outline, root, start + Cell::SIZE + action_bytes.max().unwrap_or(0))
    }

    fn place_node(&mut self, outline: &Outline<'_>, node: NodeId, start: Offset) -> Offset {
        let kind = outline[node].kind;
        let start = if kind.remembers() { start } else { self.place_tally(outline, node, start) };
        outline.children(node).into_iter().fold(start, |end, child| match kind {
            _ if kind.is_parallel() => self.place_lane(outline, child, end),
            // Its earlier branches are tried while a later one is alive.
            NodeKind::Selector => self.place_node(outline, child, end),
            _ => end.max(self.place_node(outline, child, start)),
        })
    }

    fn place_tally(&mut self, outline: &Outline<'_>, node: NodeId, start: Offset) -> Offset {
        let placed = &outline[node];
        let Some(limit) = placed.node.limit() else { return start };
        let constant = outline.constant(placed.scoped(limit));
        // `MaxSuccesses` looks at its count only on entry, so it has no need to keep it.
        let computed = constant.is_none() && placed.kind != NodeKind::MaxSuccesses;
        let constant = constant.unwrap_or_default().0[0];
        self.tallies[usize::from(node.0)] = Some(Tally { node, slot: slot(start), computed, constant });
        start + Tally::bytes(placed.kind) + if computed { u32::SIZE } else { 0 }
    }

    fn place_graph(&mut self, outline: &Outline<'_>, graph: &Graph) {
        // Cells share bytes with cells alone, so that nothing else can be taken for an active state.
        self.state_mut(StateId::ROOT).cell = slot(0);
        let cells_end = self.place_cells(graph, StateId::ROOT, Cell::SIZE);
        self.bytes = self.place_state(outline, graph, StateId::ROOT, cells_end);

        let mut depths = vec![History::Default; self.states.len()];
        for (state, transition) in graph.ids().flat_map(|id| graph[id].all_transitions().map(move |t| (id, t))) {
            let targets = match &transition.to {
                _ if transition.history == History::Default => &[],
                Some(Destination::State(target)) => std::slice::from_ref(target),
                Some(Destination::Previous) => &graph[graph[state].parent].children[..],
                None => &[],
            };
            for target in targets.iter().map(|target| usize::from(target.0)) {
                depths[target] = depths[target].max(transition.history);
            }
        }
        for state in graph.ids() {
            let (index, parent) = (usize::from(state.0), usize::from(graph[state].parent.0));
            if depths[parent] == History::Deep {
                depths[index] = History::Deep;
            }
            if depths[index] != History::Default && graph[state].kind != StateKind::Leaf {
                self.state_mut(state).history = self.reserve(Cell::SIZE);
            }
        }
    }

    fn place_cells(&mut self, graph: &Graph, parent: StateId, start: Offset) -> Offset {
        graph[parent].children.iter().fold(start, |end, &child| {
            let own = if graph[parent].kind == StateKind::Layers { end } else { start };
            self.state_mut(child).cell = slot(own);
            end.max(self.place_cells(graph, child, own + Cell::SIZE))
        })
    }

    fn place_state(&mut self, outline: &Outline<'_>, graph: &Graph, state: StateId, start: Offset) -> Offset {
        let tree = outline.state_tree(state);
        let start = if tree == NodeId::NONE { start } else { self.place_lane(outline, tree, start) };
        graph[state].children.iter().fold(start, |end, &child| {
            let is_layer = graph[state].kind == StateKind::Layers;
            let (own, bytes) = if is_layer { (end, STAMP_BYTES) } else { (start, State::TURN_BYTES) };
            self.state_mut(child).since = slot(own);
            end.max(self.place_state(outline, graph, child, own + bytes))
        })
    }
}
