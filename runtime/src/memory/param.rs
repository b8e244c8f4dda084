//! The `params` of the outermost behaviour, which each agent holds so that the game can tune them.

use core::fmt;

use super::Layout;
use crate::format::{EntryKind, Field, Item, NodeId, Raw, Role, Variable};
use crate::{Type, Value, ValueError};

/// One of a behaviour's `params` that the game can [tune](crate::Program::tune), as an inspector would show it.
#[derive(Clone, Copy)]
pub struct Param<'a> {
    /// What the file calls it.
    pub name: &'a str,
    /// What the behaviour reads.
    pub value: Value<'a>,
    /// What the file says.
    pub default: Value<'a>,
    /// Whether the game has overridden the default, if only with the same value.
    pub is_tuned: bool,
    enumeration: Option<Item<'a>>,
}

impl<'a> Param<'a> {
    /// The names that it can be given, if its type is an enum.
    pub fn variants(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.enumeration.into_iter().flat_map(|enumeration| enumeration.members()).map(|variant| variant.name())
    }
}

impl fmt::Debug for Param<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Param { name, value, default, is_tuned, .. } = self;
        let mut fields = f.debug_struct("Param");
        fields.field("name", name).field("value", value).field("default", default).field("is_tuned", is_tuned);
        fields.finish_non_exhaustive()
    }
}

impl<'a> Layout<'a> {
    /// As an agent has them, or without one as the file does.
    pub fn params(self, agent: Option<&'a [u8]>) -> impl Iterator<Item = Param<'a>> {
        self.param_rows().filter_map(move |row| {
            let (strings, offset) = (self.blob.strings(), row.slot.0 as usize);
            let ty = strings.type_of(row.ty)?;
            let value = agent.map_or(row.first_value(), |agent| Raw::load(agent, offset, row.width()));
            Some(Param {
                name: strings.get(row.name),
                value: self.schema.decode(ty, value)?,
                default: self.schema.decode(ty, row.first_value())?,
                is_tuned: agent.is_some_and(|agent| bool::read_at(agent, Variable::tuned_flag(offset, row.width()))),
                enumeration: if let Type::Enum(name) = ty { self.schema.find(EntryKind::Enum, name) } else { None },
            })
        })
    }

    /// Overrides a parameter, or without a value gives it back to the file.
    pub fn tune(self, agent: &mut [u8], name: &str, value: Option<Value<'_>>) -> Result<(), ValueError> {
        let strings = self.blob.strings();
        let row = self.param_rows().find(|row| strings.get(row.name) == name).ok_or(ValueError::UnknownName)?;
        let raw = match value {
            Some(value) => strings.type_of(row.ty).and_then(|ty| self.schema.encode(ty, value)),
            None => Some(row.first_value()),
        };
        let offset = row.slot.0 as usize;
        raw.ok_or(ValueError::WrongType)?.store(agent, offset, row.width());
        value.is_some().write_at(agent, Variable::tuned_flag(offset, row.width()));
        Ok(())
    }

    /// Whether an agent has a node's duration or count at present. Nodes that take turns share those bytes.
    pub fn has_limit(self, agent: &[u8], node: NodeId) -> bool {
        let (nodes, states) = (self.blob.nodes(), self.blob.states());
        let is_in_active_state = || {
            let root = nodes.lineage(node).last();
            states.ids().zip(states.iter()).any(|(id, row)| Some(row.tree) == root && self.is_active(agent, id))
        };
        nodes.row(node).is_some_and(|row| row.kind.remembers())
            || nodes.lineage(node).all(|id| self.running_in(agent, id).is_some())
                && (!self.blob.is_graph() || is_in_active_state())
    }

    fn param_rows(self) -> impl Iterator<Item = Variable> {
        self.blob.variables().iter().filter(|row| row.role == Role::Param)
    }
}
