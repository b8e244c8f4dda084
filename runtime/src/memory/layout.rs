//! Where things lie in an agent's bytes.

use crate::format::{
    Cell, Container, EntryKind, Field, Interface, NodeId, Role, Slot, StateId, TypeKind, Variable, Width,
};
use crate::time::Stamp;
use crate::{Time, Type, Value, ValueError};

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
    /// The state that uses the graph which declares it, if any.
    pub state: StateId,
    pub role: Role,
    pub ty: Option<Type<'a>>,
    pub offset: usize,
    pub width: Width,
}

impl Located<'_> {
    /// Whether a schema or a behaviour declares it. The rest are the compiler's own.
    pub fn is_declared(&self) -> bool {
        matches!(self.role, Role::Declared | Role::Timer)
    }

    /// Whether the game can get and set it by name, as it cannot those of a subtree or of a graph that a state uses.
    pub fn is_known_to_game(&self) -> bool {
        self.is_declared() && self.owner == NodeId::NONE && matches!(self.state, StateId::NONE | StateId::ROOT)
    }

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
        self.numbered_variables().map(|(_, variable)| variable)
    }

    pub fn numbered_variables(self) -> impl Iterator<Item = (usize, Located<'a>)> {
        let count = self.schema.0.entries().len() + self.blob.variables().len();
        (0..count).filter_map(move |number| Some((number, self.variable_numbered(number)?)))
    }

    /// The schema's entries are numbered first, and then the behaviour's own variables.
    pub fn variable_numbered(self, number: usize) -> Option<Located<'a>> {
        let Some(position) = number.checked_sub(self.schema.0.entries().len()) else {
            return self.schema.item(number).filter(|item| item.kind() == EntryKind::Variable).map(|item| Located {
                name: item.name(),
                owner: NodeId::NONE,
                state: StateId::NONE,
                role: Role::Declared,
                ty: item.ty(),
                offset: self.blob.summary().own_bytes as usize + item.link(),
                width: item.width(),
            });
        };
        let strings = self.blob.strings();
        self.blob.variables().get(position).map(|row| Located {
            name: strings.get(row.name),
            owner: row.owner,
            state: self.blob.variable_states().get(position).map_or(StateId::NONE, |row| row.state),
            role: row.role,
            ty: strings.type_of(row.ty),
            offset: row.slot.0 as usize,
            width: row.width(),
        })
    }

    /// The behaviour's own variable wins over one that the game's schema has gained since.
    pub fn variable(self, name: &str) -> Option<Located<'a>> {
        self.variables().filter(|variable| variable.is_known_to_game() && variable.name == name).last()
    }

    pub fn set(self, agent: &mut [u8], name: &str, value: Value<'_>, now: Time) -> Result<(), ValueError> {
        self.store(agent, self.variable(name).ok_or(ValueError::UnknownName)?, value, now)
    }

    pub fn store(self, agent: &mut [u8], variable: Located<'_>, value: Value<'_>, now: Time) -> Result<(), ValueError> {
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

    pub fn is_active(self, agent: &[u8], state: StateId) -> bool {
        self.blob.states().is_active(agent, state)
    }

    /// The cell of the lane that starts at `root`, if a node of that lane runs.
    pub fn running_in(self, agent: &[u8], root: NodeId) -> Option<Cell> {
        let nodes = self.blob.nodes();
        Some(cell(agent, nodes.row(root)?.lane)).filter(|cell| nodes.subtree(root).contains(cell.position()))
    }
}
