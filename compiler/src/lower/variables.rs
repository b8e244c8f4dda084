//! Where the things that expressions read are kept, and the rows that say so.

use aicc_runtime::format::{
    Address, KeptField, NodeId, Payload, Raw, Role, Slot, StateId, Variable, VariableState, VariantId, Width,
};

use super::Lowering;
use crate::expand::{ExpandedScope, ScopeId, Scoped};
use crate::model::{self, Constant, ExpressionKind, Place, Type};

/// Until the agent's own size is known, an address from here on is the index of a blackboard variable's entry.
pub(super) const BLACKBOARD: u32 = 1 << 24;

/// Something in the agent or in a group that can be read.
#[derive(Clone, Copy)]
pub(super) struct Stored {
    pub address: Address,
    pub width: Width,
    /// For a timer, the stamp from which it grows.
    pub stamp: Option<Slot>,
}

impl Stored {
    /// Its address, if the instructions that compare in place can read it there.
    pub fn in_place(self) -> Option<Address> {
        (self.stamp.is_none() && self.address.group_item().is_none()).then_some(self.address)
    }

    fn plain(address: impl Into<Address>, ty: &Type) -> Stored {
        Stored { address: address.into(), width: ty.width(), stamp: None }
    }
}

impl<'a> Lowering<'a> {
    /// Where a value is, if reading it is all that it takes.
    pub(super) fn stored(&mut self, value: Scoped<'a>) -> Option<Stored> {
        let value = self.expansion.resolve(value);
        match &value.expression.kind {
            ExpressionKind::Variable(place) => self.place(place, value.scope),
            ExpressionKind::EventField(event, field) => {
                let id = self.entries.event(event);
                Some(Stored::plain(self.payload(event, *field, self.keeper_of(id)), &value.expression.ty))
            }
            ExpressionKind::DeltaTime => Some(Stored::plain(self.implicit(Role::Clock), &Type::Float)),
            _ => None,
        }
    }

    pub(super) fn place(&mut self, place: &'a Place, scope: ScopeId) -> Option<Stored> {
        match place {
            Place::Blackboard(variable) => {
                Some(Stored::plain(Address(BLACKBOARD + self.entries.variable(variable) as u32), &variable.ty))
            }
            Place::Group(variable) => {
                Some(Stored::plain(Address::in_group(self.entries.group_variable(variable)), &variable.ty))
            }
            Place::Own(position, variable) => {
                let slot = self.memory.variables[scope.0][*position];
                let stamp = variable.is_timer.then(|| Variable::stamp(slot));
                Some(Stored { stamp, ..Stored::plain(slot, &variable.ty) })
            }
            Place::Out(position, _) => self.stored(self.expansion.argument(scope, *position)),
            Place::Used { .. } => None,
        }
    }

    /// The clock or the random numbers, which an agent has only if it needs them.
    pub(super) fn implicit(&mut self, role: Role) -> Slot {
        self.implicit.get(&role).copied().unwrap_or_else(|| {
            let (name, ty) = if role == Role::Clock { ("dt", Some(&Type::Float)) } else { ("", None) };
            let slot = self.add_variable(name, role, ty, NodeId::NONE);
            self.implicit.insert(role, slot);
            slot
        })
    }

    /// Where a field of an event is: in the copy that `keeper` has, or without one that of the latest.
    fn payload(&mut self, event: &'a model::Event, position: usize, keeper: Option<NodeId>) -> Slot {
        let (id, field, owner) = (self.entries.event(event), position as u16, keeper.unwrap_or(NodeId::NONE));
        if let Some(&slot) = self.payloads.get(&(id, field, owner)) {
            return slot;
        }
        let model::Variable { declaration, ty, .. } = &event.fields[position];
        let (name, width) = (format!("{}.{}", event.declaration.name, declaration.name), ty.width());
        let slot = self.add_variable(&name, Role::Payload, Some(ty), owner);
        match keeper {
            Some(node) => {
                let from = self.payload(event, position, None);
                self.tables.kept_fields.push(KeptField { node, width, from, to: slot });
                self.keep_in_inbox(node, &name, field, ty, slot);
            }
            None => self.tables.payloads.push(Payload { event: id, field, width, slot }),
        }
        self.payloads.insert((id, field, owner), slot);
        slot
    }

    /// Adds a variable of the compiler's own, with bytes that nothing else uses.
    pub(super) fn add_variable(&mut self, name: &str, role: Role, ty: Option<&'a Type>, owner: NodeId) -> Slot {
        let row = self.variable_row(name, role, ty);
        let slot = self.memory.reserve(row.bytes());
        self.tables.variables.push(Variable { owner, slot, ..row });
        slot
    }

    /// Adds a row for each of the `vars` of the behaviour and of each use of another file.
    pub(super) fn declare_variables(&mut self) {
        let mut scopes: Vec<_> = self.expansion.scope_ids().collect();
        // Of two with one name the game gets the later, which should be a variant's own and not its base's.
        if self.expansion.is_graph() {
            scopes[..self.expansion[StateId::ROOT].parts.len()].reverse();
        }
        for scope in scopes {
            let ExpandedScope { behaviour, owner, .. } = self.expansion[scope];
            for (position, variable) in behaviour.vars.iter().enumerate() {
                let role = if variable.is_timer { Role::Timer } else { Role::Declared };
                let mut row = self.variable_row(&variable.declaration.name, role, Some(&variable.ty));
                row.owner = owner.map_or(NodeId::NONE, |owner| owner.node);
                if let Some(state) = owner.map(|owner| owner.state).filter(|&state| state != StateId::NONE) {
                    let states = &mut self.tables.variable_states;
                    states.resize(self.tables.variables.len(), VariableState { state: StateId::NONE });
                    states.push(VariableState { state });
                }
                row.slot = self.memory.variables[scope.0][position];
                let default = if variable.is_timer { &Constant::Float(f32::INFINITY) } else { &variable.default };
                self.give_default(&mut row, default);
                self.tables.variables.push(row);
            }
        }
    }

    pub(super) fn give_default(&mut self, row: &mut Variable, default: &'a Constant) {
        match default {
            Constant::Variant(of, position) => row.variant = self.entries.variant(of, *position),
            _ => row.default = default.raw(),
        }
    }

    pub(super) fn variable_row(&mut self, name: &str, role: Role, ty: Option<&'a Type>) -> Variable {
        ty.into_iter().for_each(|ty| self.entries.mention(ty));
        let writer = &mut self.entries.writer;
        let (name, ty) = (writer.name(name), writer.stored_type(ty.map(Type::runtime)));
        let (owner, slot) = (NodeId::NONE, Slot::NONE);
        Variable { name, owner, role, ty, slot, default: Raw::ZERO, variant: VariantId::NONE }
    }
}
