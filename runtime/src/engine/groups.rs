//! The instructions that use a group.
//!
//! In a crowd each asks for scratch space, though it needs none, because that has the member finish its tick alone. So
//! no other agent comes between a read and the write that follows from it, or between finding a token and taking it.

use super::{Machine, MaybeScratch};
use crate::Dispatch;
use crate::format::{Address, Data, GroupItemId, Nanos, Raw, Register, Slot, Target};
use crate::group::{GroupRequest, Terms, Ticket};
use crate::host::Observation;
use crate::memory::{AgentStorage, HostContext, RegisterValue};

fn terms(number: u16, seconds: f32) -> Terms {
    Terms { number, lease: Nanos::from_seconds(seconds) }
}

impl<'a, S: Dispatch<A::Host>, A: AgentStorage, N: MaybeScratch<'a>> Machine<'a, S, A, N> {
    #[inline(always)]
    pub fn load_group(&mut self, to: Register, variable: GroupItemId, next: Target) -> Option<Target> {
        let value = self.ask_group(variable, GroupRequest::Get)?;
        if let Some(register) = self.agent.registers_mut().get_mut(usize::from(to.0)) {
            *register = RegisterValue { value, out_address: Address::in_group(variable) };
        }
        Some(next)
    }

    #[inline(always)]
    pub fn store_group(
        &mut self,
        variable: GroupItemId,
        from: Register,
        is_traced: bool,
        next: Target,
    ) -> Option<Target> {
        let value = self.raw(from);
        self.ask_group(variable, GroupRequest::Set(value))?;
        if is_traced {
            self.observe(Observation::Set(Address::in_group(variable), value));
        }
        Some(next)
    }

    #[inline(always)]
    pub fn if_token_free(
        &mut self,
        token: GroupItemId,
        number: u16,
        seconds: f32,
        yes: Target,
        no: Target,
    ) -> Option<Target> {
        let answer = self.ask_group(token, GroupRequest::IsFree(terms(number, seconds)))?;
        Some(Self::either(bool::from_raw(answer), yes, no))
    }

    #[inline(always)]
    pub fn hold_token(
        &mut self,
        token: GroupItemId,
        number: u16,
        seconds: f32,
        ticket: Slot,
        yes: Target,
        no: Target,
    ) -> Option<Target> {
        let request = GroupRequest::Hold(terms(number, seconds), Ticket(self.agent.get(ticket)));
        let renewed = Ticket::from_raw(self.ask_group(token, request)?);
        self.agent.put(ticket, renewed.0);
        Some(Self::either(renewed != Ticket::NONE, yes, no))
    }

    #[inline(always)]
    pub fn release_token(&mut self, token: GroupItemId, ticket: Slot, next: Target) -> Option<Target> {
        let request = GroupRequest::Release(Ticket(self.agent.get(ticket)));
        self.ask_group(token, request)?;
        self.agent.put(ticket, Ticket::NONE.0);
        Some(next)
    }

    #[inline(always)]
    pub fn ask_group(&mut self, item: GroupItemId, request: GroupRequest) -> Option<Raw> {
        if A::IS_IN_CROWD {
            self.full()?;
        }
        let Some(HostContext { host, .. }) = self.agent.prepare_call(self.bindings) else { return Some(Raw::ZERO) };
        Some(self.bindings.group(host, item, request, self.now))
    }
}
