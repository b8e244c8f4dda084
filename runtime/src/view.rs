//! Reads an agent's bytes by name, for games, debug panels and tools.

use core::fmt;
use core::time::Duration;

use crate::format::*;
use crate::time::Stamp;
use crate::{Fault, Time, Type, Value, ValueError};

/// What gives an agent's bytes their meaning: a linked blob or a save, and the game's schema.
#[derive(Clone, Copy)]
pub(crate) struct Layout<'a> {
    pub blob: Container<'a>,
    pub schema: Interface<'a>,
}

/// A variable of the blackboard or of the behaviour.
#[derive(Clone, Copy)]
pub(crate) struct Located<'a> {
    pub name: &'a str,
    pub owner: NodeId,
    pub role: Role,
    pub ty: Option<Type<'a>>,
    pub offset: usize,
    pub width: Width,
}

impl Located<'_> {
    pub fn stamp_offset(&self) -> usize {
        Variable::stamp(Slot(self.offset as u32)).0 as usize
    }
}

pub(crate) fn cell(agent: &[u8], slot: Slot) -> Cell {
    Cell::read_at(agent, slot.0 as usize)
}

pub(crate) fn stamp(agent: &[u8], offset: usize) -> Stamp {
    Stamp::from_bits(i64::read_at(agent, offset))
}

impl<'a> Layout<'a> {
    /// The blackboard's variables, then the behaviour's own.
    pub fn variables(self) -> impl Iterator<Item = Located<'a>> {
        let (own_bytes, strings) = (self.blob.summary().own_bytes as usize, self.blob.strings());
        let shared = self.schema.of_kind(EntryKind::Variable).map(move |item| Located {
            name: item.name(),
            owner: NodeId::NONE,
            role: Role::Declared,
            ty: item.ty(),
            offset: own_bytes + item.link(),
            width: item.width(),
        });
        shared.chain(self.blob.variables().iter().map(move |row| Located {
            name: strings.get(row.name),
            owner: row.owner,
            role: row.role,
            ty: strings.type_of(row.ty),
            offset: row.slot.0 as usize,
            width: row.width(),
        }))
    }

    /// The behaviour's own variable wins over one that the game's schema has gained since.
    fn variable(self, name: &str) -> Option<Located<'a>> {
        self.variables().filter(|variable| variable.owner == NodeId::NONE && variable.name == name).last()
    }

    pub fn set(self, agent: &mut [u8], name: &str, value: Value<'_>, now: Time) -> Result<(), ValueError> {
        let variable = self.variable(name).filter(|variable| matches!(variable.role, Role::Declared | Role::Timer));
        let variable = variable.ok_or(ValueError::UnknownName)?;
        let ty = variable.ty.ok_or(ValueError::WrongType)?;
        let raw = self.schema.encode(ty, value).ok_or(ValueError::WrongType)?;
        raw.store(agent, variable.offset, TypeKind::of(ty).width());
        if variable.role == Role::Timer {
            Stamp::at(now).to_bits().write_at(agent, variable.stamp_offset());
        }
        Ok(())
    }

    pub fn state(self, path: &str) -> Option<StateId> {
        let (states, strings) = (self.blob.states(), self.blob.strings());
        path.split('.').try_fold(StateId::ROOT, |parent, name| {
            states.children(parent).find(|&child| states.row(child).is_some_and(|row| strings.get(row.name) == name))
        })
    }

    pub fn explain(self, fault: Fault) -> impl fmt::Display + use<'a> {
        Explained(fault, self.blob)
    }

    pub fn is_active(self, agent: &[u8], state: StateId) -> bool {
        self.blob.states().row(state).is_some_and(|row| cell(agent, row.cell) == Cell::active(state))
    }

    /// The cell of the lane that starts at `root`, if a node of that lane runs.
    pub fn running_in(self, agent: &[u8], root: NodeId) -> Option<Cell> {
        let nodes = self.blob.nodes();
        Some(cell(agent, nodes.row(root)?.lane)).filter(|cell| nodes.subtree(root).contains(cell.position()))
    }
}

struct Explained<'a>(Fault, Container<'a>);

impl fmt::Display for Explained<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Explained(fault, blob) = *self;
        match fault.state() {
            Some(StateId::ROOT) => write!(f, "in the graph: {fault}"),
            Some(state) => write!(f, "in {}: {fault}", StatePath::new(blob, state)),
            None => fault.fmt(f),
        }
    }
}

/// Displays as a state's whole path, such as `Combat.Melee`.
#[derive(Clone, Copy)]
pub struct StatePath<'a> {
    blob: Container<'a>,
    state: StateId,
}

impl<'a> StatePath<'a> {
    pub(crate) fn new(blob: Container<'a>, state: StateId) -> Self {
        StatePath { blob, state }
    }

    /// Which state it is, in its program.
    pub fn id(&self) -> StateId {
        self.state
    }

    /// The last part of the path.
    pub fn name(&self) -> &'a str {
        self.blob.states().row(self.state).map_or("", |row| self.blob.strings().get(row.name))
    }
}

impl fmt::Display for StatePath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parent = self.blob.states().parent(self.state);
        if parent > StateId::ROOT {
            write!(f, "{}.", StatePath::new(self.blob, parent))?;
        }
        f.write_str(self.name())
    }
}

impl fmt::Debug for StatePath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A state that an agent is in.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ActiveState<'a> {
    /// Which state it is.
    pub id: StateId,
    /// Its name, and those of the states around it.
    pub path: StatePath<'a>,
    /// How long ago it was entered.
    pub time: Duration,
    /// The sibling that was active before it.
    pub came_from: Option<StatePath<'a>>,
}

/// A node that is running.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RunningNode<'a> {
    /// A built-in node's name, such as `Selector`, or `Action`.
    pub kind: &'static str,
    /// The action's name, the label of a `Named` or the path of a `Use`; otherwise empty.
    pub label: &'a str,
    /// How many nodes are around it.
    pub depth: usize,
    /// The state whose tree it is in.
    pub state: Option<StateId>,
    /// Its line in the file that holds it, unless the blob is stripped.
    pub line: Option<u32>,
    #[doc(hidden)]
    pub id: NodeId,
}

impl RunningNode<'_> {
    /// Whether it is one of the game's actions, whose name is then its label.
    pub fn is_action(&self) -> bool {
        self.kind == NodeKind::Action.name()
    }
}

/// One agent at one moment. Nothing here allocates.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(crate) layout: Layout<'a>,
    agent: &'a [u8],
    now: Time,
}

impl<'a> View<'a> {
    pub(crate) fn new(layout: Layout<'a>, agent: &'a [u8], now: Time) -> Self {
        View { layout, agent, now }
    }

    /// Whether a state is active.
    pub fn is_active(&self, state: StateId) -> bool {
        self.layout.is_active(self.agent, state)
    }

    /// Whether the state with this whole path is active.
    pub fn is_in(&self, path: &str) -> bool {
        self.layout.state(path).is_some_and(|state| self.is_active(state))
    }

    /// The active states, parents first and layers in order.
    pub fn active_states(&self) -> impl Iterator<Item = ActiveState<'a>> + use<'a> {
        let view = *self;
        let (blob, states) = (view.layout.blob, view.layout.blob.states());
        states.ids().zip(states.iter()).skip(1).filter(move |&(id, _)| view.is_active(id)).map(move |(id, row)| {
            let takes_turns = states.row(row.parent).is_some_and(|parent| parent.kind == StateKind::States);
            let before = cell(view.agent, row.came_from()).last_state();
            ActiveState {
                id,
                path: StatePath::new(blob, id),
                time: Duration::from_nanos(stamp(view.agent, row.since.0 as usize).elapsed(view.now).0 as u64),
                came_from: (takes_turns && before != StateId::NONE).then(|| StatePath::new(blob, before)),
            }
        })
    }

    /// The running nodes, in the order of the file.
    pub fn running_nodes(&self) -> impl Iterator<Item = RunningNode<'a>> + use<'a> {
        let view = *self;
        let (blob, nodes, states) = (view.layout.blob, view.layout.blob.nodes(), view.layout.blob.states());
        let in_states = states.ids().zip(states.iter()).filter(move |&(id, _)| view.is_active(id));
        let alone = (!blob.is_graph()).then_some((None, NodeId::ROOT));
        in_states.map(|(id, row)| (Some(id), row.tree)).chain(alone).flat_map(move |(state, root)| {
            view.running_under(root).map(move |(node, row)| RunningNode {
                kind: row.kind.name(),
                label: blob.identity(node).map_or("", |identity| blob.strings().get(identity.label)),
                depth: nodes.lineage(node).count() - 1,
                state,
                line: blob.places().get(usize::from(node.0) - 1).map(|place| place.line),
                id: node,
            })
        })
    }

    /// Passes over each node that does not run with all inside it, whose lanes may hold anything.
    fn running_under(self, root: NodeId) -> impl Iterator<Item = (NodeId, Node)> {
        let nodes = self.layout.blob.nodes();
        let mut next = root;
        core::iter::from_fn(move || {
            while nodes.subtree(root).contains(next.0) {
                let (node, row) = (next, nodes.row(next)?);
                let runs = self.layout.running_in(self.agent, node).is_some();
                next = NodeId(if runs { node.0 + 1 } else { row.end });
                if runs {
                    return Some((node, row));
                }
            }
            None
        })
    }

    /// The variables of the blackboard and of the behaviour's `vars`, with their names.
    pub fn variables(&self) -> impl Iterator<Item = (&'a str, Value<'a>)> + use<'a> {
        let view = *self;
        let named = view.layout.variables().filter(|variable| matches!(variable.role, Role::Declared | Role::Timer));
        named.filter_map(move |variable| Some((variable.name, view.value_of(variable)?)))
    }

    /// One variable's value.
    pub fn get(&self, name: &str) -> Option<Value<'a>> {
        self.value_of(self.layout.variable(name)?)
    }

    fn value_of(&self, variable: Located<'a>) -> Option<Value<'a>> {
        let mut raw = Raw::load(self.agent, variable.offset, variable.width);
        if variable.role == Role::Timer {
            let grown = stamp(self.agent, variable.stamp_offset()).elapsed(self.now).seconds();
            raw = Binary::AddFloat.apply(raw, grown.to_raw());
        }
        self.layout.schema.decode(variable.ty?, raw)
    }
}
