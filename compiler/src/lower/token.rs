//! Code for `WithToken`.

use aicc_runtime::format::{Instruction, NodeId, Register, Role, Target};

use super::Lowering;
use super::value::FIRST;
use crate::expand::Expansion;
use crate::model::{Decorator, Form, Token};

/// The token of a `WithToken`.
pub(super) fn token_of<'a>(expansion: &Expansion<'a>, node: NodeId) -> Option<&'a Token> {
    if let Form::Decorated(Decorator::WithToken(token), _) = &expansion[node].written.form { Some(token) } else { None }
}

impl<'a> Lowering<'a> {
    /// Gives each `WithToken` bytes of its own, which are zero while it does not run.
    pub(super) fn place_tickets(&mut self) {
        for node in self.expansion.node_ids() {
            if let Some(token) = token_of(self.expansion, node) {
                let slot = self.add_variable(&token.declaration.name, Role::Ticket, None, node);
                self.tickets.insert(node, slot);
            }
        }
    }

    /// `child` is the start of the child's code, which gives the token back as it ends.
    pub(super) fn with_token(&mut self, node: NodeId, token: &'a Token, child: Target, failure: Target) -> Target {
        let lost = self.halt_inside(node, failure);
        let renewing = self.hold_token(node, token, child, lost);
        let taking = self.hold_token(node, token, child, failure);
        let entering = self.if_no_token(node, token, FIRST, failure, taking);
        self.if_running(node, renewing, entering)
    }

    /// Goes to `yes` if no token is free, or the child is closed.
    pub(super) fn if_no_token(
        &mut self,
        node: NodeId,
        token: &'a Token,
        free: Register,
        yes: Target,
        no: Target,
    ) -> Target {
        let is_free = self.if_passed_over(NodeId(node.0 + 1), free, yes, no);
        let (&Token { number, lease: seconds, .. }, token) = (token, self.entries.token(token));
        self.code.push(Instruction::IfTokenFree { token, number, seconds, yes: is_free, no: yes })
    }

    pub(super) fn hold_token(&mut self, node: NodeId, token: &'a Token, yes: Target, no: Target) -> Target {
        let (&Token { number, lease: seconds, .. }, token) = (token, self.entries.token(token));
        self.code.push(Instruction::HoldToken { token, number, seconds, ticket: self.tickets[&node], yes, no })
    }

    pub(super) fn release_token(&mut self, node: NodeId, next: Target) -> Target {
        let Some(token) = token_of(self.expansion, node).map(|token| self.entries.token(token)) else { return next };
        self.code.push(Instruction::ReleaseToken { token, ticket: self.tickets[&node], next })
    }
}
