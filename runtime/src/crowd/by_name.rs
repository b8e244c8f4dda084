//! Changes to one member that go by name, since no generated key reaches a behaviour's own `vars` and `params`.

use super::{Crowd, Member};
use crate::{Behaviour, Bindings, Time, Value, ValueError};

impl<S: Bindings> Crowd<S> {
    /// Sets one agent's variable by name, as [`Agent::set`](crate::Agent::set) does.
    ///
    /// # Errors
    ///
    /// If the member has been removed, there is no such variable, or it has another type.
    pub fn set_by_name<'v>(
        &mut self,
        member: Member,
        name: &str,
        value: impl Into<Value<'v>>,
        now: Time,
    ) -> Result<(), ValueError> {
        self.change(member, |behaviour, agent| behaviour.set(agent, name, value.into(), now))
    }

    /// Overrides one of the behaviour's `params` for one agent, as [`Agent::tune`](crate::Agent::tune) does.
    ///
    /// # Errors
    ///
    /// If the member has been removed, there is no such parameter, or it has another type.
    pub fn tune<'v>(&mut self, member: Member, name: &str, value: impl Into<Value<'v>>) -> Result<(), ValueError> {
        self.change(member, |behaviour, agent| behaviour.tune(agent, name, value.into()))
    }

    /// Takes a [`tune`](Crowd::tune) back.
    ///
    /// # Errors
    ///
    /// If the member has been removed, or there is no such parameter.
    pub fn untune(&mut self, member: Member, name: &str) -> Result<(), ValueError> {
        self.change(member, |behaviour, agent| behaviour.untune(agent, name))
    }

    /// Copying the agent back in also wakes it, since its next deadline may have moved.
    fn change(
        &mut self,
        member: Member,
        job: impl FnOnce(&Behaviour<S>, &mut [u8]) -> Result<(), ValueError>,
    ) -> Result<(), ValueError> {
        let (chunk, index) = self.find(member).ok_or(ValueError::Removed)?;
        self.chunks[chunk].copy_out(index, &mut self.buffer);
        job(&self.behaviour, &mut self.buffer)?;
        self.chunks[chunk].copy_in(index, &self.buffer);
        Ok(())
    }
}
