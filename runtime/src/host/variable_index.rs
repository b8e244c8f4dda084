//! Finds a behaviour's variables without going through them all, for tools that do so at every step.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;

use crate::format::{Address, NodeId, Raw, StateId};
use crate::memory::{Layout, Located};
use crate::{Agent, Behaviour, Bindings, Time, Value, ValueError};

/// The variables of one behaviour, by name and by address. The agents that it is given must run that behaviour.
pub struct VariableIndex<S> {
    behaviour: Behaviour<S>,
    by_name: BTreeMap<Box<str>, usize>,
    by_offset: BTreeMap<usize, usize>,
    /// Those of used files, by the `Use` and the state that they belong to.
    by_use: BTreeMap<(NodeId, StateId, Box<str>), usize>,
}

impl<S: Bindings> VariableIndex<S> {
    /// Goes through the variables once.
    pub fn new(behaviour: &Behaviour<S>) -> Self {
        let (mut by_name, mut by_offset, mut by_use) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        for (number, variable) in behaviour.layout().numbered_variables() {
            by_offset.entry(variable.offset).or_insert(number);
            by_name.extend(variable.is_known_to_game().then(|| (variable.name.into(), number)));
            if variable.is_declared() && (variable.owner, variable.state) != (NodeId::NONE, StateId::NONE) {
                by_use.insert((variable.owner, variable.state, variable.name.into()), number);
            }
        }
        VariableIndex { behaviour: behaviour.clone(), by_name, by_offset, by_use }
    }

    /// As [`View::get`](crate::View::get).
    pub fn get<'a>(&'a self, agent: &'a Agent<S>, name: &str, now: Time) -> Option<Value<'a>> {
        agent.view(now).value_of(self.named(name)?)
    }

    /// As [`Agent::set`].
    pub fn set(&self, agent: &mut Agent<S>, name: &str, value: Value<'_>, now: Time) -> Result<(), ValueError> {
        self.behaviour.layout().store(&mut agent.memory, self.named(name).ok_or(ValueError::UnknownName)?, value, now)
    }

    /// Reads a variable of the file that a `Use` node or a state uses.
    #[doc(hidden)]
    pub fn get_used<'a>(
        &'a self,
        agent: &'a Agent<S>,
        user: (NodeId, StateId),
        name: &str,
        now: Time,
    ) -> Option<Value<'a>> {
        agent.view(now).value_of(self.used(user, name)?)
    }

    /// Writes a variable of the file that a `Use` node or a state uses.
    #[doc(hidden)]
    pub fn set_used(
        &self,
        agent: &mut Agent<S>,
        user: (NodeId, StateId),
        name: &str,
        value: Value<'_>,
        now: Time,
    ) -> Result<(), ValueError> {
        let variable = self.used(user, name).ok_or(ValueError::UnknownName)?;
        self.behaviour.layout().store(&mut agent.memory, variable, value, now)
    }

    fn used(&self, (node, state): (NodeId, StateId), name: &str) -> Option<Located<'_>> {
        self.behaviour.layout().variable_numbered(*self.by_use.get(&(node, state, name.into()))?)
    }

    /// The name of the variable at an address, and what `raw` means in its type.
    pub fn at(&self, address: Address, raw: Raw) -> Option<(&str, Value<'_>)> {
        let layout @ Layout { schema, .. } = self.behaviour.layout();
        if let Some(item) = address.group_item() {
            let entry =
                schema.items().find(|entry| entry.kind().is_group_item() && entry.link() == usize::from(item.0))?;
            return Some((entry.name(), schema.decode(entry.ty()?, raw)?));
        }
        let variable = layout.variable_numbered(*self.by_offset.get(&(address.0 as usize))?)?;
        Some((variable.name, schema.decode(variable.ty?, raw)?))
    }

    fn named(&self, name: &str) -> Option<Located<'_>> {
        self.behaviour.layout().variable_numbered(*self.by_name.get(name)?)
    }
}
