//! Code for arguments and hooks.

use aicc_runtime::format::{Instruction, Register, Target};

use super::Lowering;
use super::value::{FIRST, above};
use crate::expand::{ScopeId, Scoped, ScopedHooks};
use crate::model::{Call, Hook, HookKind, Passing};

impl<'a> Lowering<'a> {
    /// Computes the arguments in order, into the registers from `first` on.
    pub(super) fn arguments(&mut self, call: &'a Call, scope: ScopeId, first: Register, next: Target) -> Target {
        self.entries.note_arguments(call);
        call.arguments.iter().enumerate().rev().fold(next, |next, (position, expression)| {
            self.value(Scoped { expression, scope }, above(first, position), next)
        })
    }

    /// Stores what the game left in the registers of the `Out` arguments.
    pub(super) fn write_back(&mut self, call: &'a Call, scope: ScopeId, first: Register, mut next: Target) -> Target {
        for (position, (expression, parameter)) in
            call.arguments.iter().zip(&call.function.parameters).enumerate().rev()
        {
            if matches!(parameter.passing, Passing::Out)
                && let Some(variable) = self.stored(Scoped { expression, scope })
            {
                next = self.store(variable, above(first, position), next);
            }
        }
        next
    }

    pub(super) fn hooks(&mut self, hooks: &'a [Hook], scope: ScopeId, next: Target) -> Target {
        hooks.iter().rfold(next, |next, hook| self.hook(hook, scope, next))
    }

    /// Runs the lists that a state has from its own file and from the graphs that it uses.
    pub(super) fn hook_lists(
        &mut self,
        lists: impl DoubleEndedIterator<Item = ScopedHooks<'a>>,
        next: Target,
    ) -> Target {
        lists.rfold(next, |next, (hooks, scope)| self.hooks(hooks, scope, next))
    }

    fn hook(&mut self, hook: &'a Hook, scope: ScopeId, next: Target) -> Target {
        match &hook.kind {
            HookKind::Call(call) => {
                let (function, next) =
                    (self.entries.function(&call.function), self.write_back(call, scope, FIRST, next));
                let next = self.code.push(Instruction::Call { function, next });
                self.arguments(call, scope, FIRST, next)
            }
            HookKind::Set(place, expression) => {
                let Some(variable) = self.place(place, scope) else { return next };
                let next = self.write(variable, FIRST, true, next);
                self.value(Scoped { expression, scope }, FIRST, next)
            }
            HookKind::Raise(event) => {
                let event = self.entries.event(event);
                self.code.push(Instruction::Raise { event, next })
            }
            HookKind::When { test, then, otherwise } => {
                let (no, yes) = (self.hooks(otherwise, scope, next), self.hooks(then, scope, next));
                self.condition(Scoped { expression: test, scope }, FIRST, yes, no)
            }
        }
    }
}
