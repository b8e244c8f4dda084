//! Keeps a group's count of holders right when an agent moves to an edited behaviour.
//!
//! Tickets are copied as variables are, by the names of their tokens. This then settles what that could not.

use alloc::vec::Vec;

use super::SourceAgent;
use crate::Dispatch;
use crate::engine::Machine;
use crate::format::{Container, EntryKind, EntryPointKind, Field, GroupItemId, Interface, NodeId, Role, Variable};
use crate::group::{GroupRequest, Ticket};
use crate::memory::AgentStorage;

#[derive(Default)]
pub(super) struct Tokens {
    /// The tickets that the old agent had.
    held: Vec<Ticket>,
    /// The `WithToken` nodes that run in the new one.
    holders: Vec<NodeId>,
}

fn tickets(blob: Container<'_>) -> impl Iterator<Item = Variable> {
    blob.variables().iter().filter(|variable| variable.role == Role::Ticket)
}

impl Tokens {
    pub fn new(old: SourceAgent<'_>, new: Container<'_>, is_running: impl Fn(NodeId) -> bool) -> Tokens {
        let held = tickets(old.layout.blob).map(|variable| Ticket(u64::read_at(old.agent, variable.slot.0 as usize)));
        Tokens {
            held: held.filter(|&ticket| ticket != Ticket::NONE).collect(),
            holders: tickets(new).map(|variable| variable.owner).filter(|&node| is_running(node)).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.held.is_empty() && self.holders.is_empty()
    }

    /// Gives back each token that no node holds any more, and then takes one for each node that lacks it.
    pub fn settle<S: Dispatch<A::Host>, A: AgentStorage>(&self, new: &mut Machine<'_, S, A>, game: Interface<'_>) {
        let (mut kept, mut lacking) = (Vec::new(), Vec::new());
        for Variable { owner, slot, .. } in tickets(new.blob) {
            match (self.holders.contains(&owner), Ticket(new.agent.get(slot))) {
                (true, Ticket::NONE) => lacking.push(owner),
                (true, ticket) => kept.push(ticket),
                (false, _) => new.agent.put(slot, Ticket::NONE.0),
            }
        }
        // Its token may have another name by now, so each is offered the ticket. Only one will know it.
        for &ticket in self.held.iter().filter(|ticket| !kept.contains(ticket)) {
            for token in game.of_kind(EntryKind::Token) {
                new.ask_group(GroupItemId(token.link() as u16), GroupRequest::Release(ticket));
            }
        }
        for node in lacking {
            new.blob.entry_point(node, EntryPointKind::Limit).map(|code| new.run(code));
        }
    }
}
